"""The simulated GPU's built-in functions, against pocl's or against their definitions."""

import itertools
import math
import struct

import pytest

from support import POCL
from support.simulator import launch, words

SIGNED = ["char", "short", "int", "long"]
INTEGERS = SIGNED + ["u" + name for name in SIGNED]
REALS = ["float", "double"]
MODES = ["", "_rte", "_rtz", "_rtp", "_rtn"]
ITEMS = 256

# Each work-item has its own operands x, y and z of each type, and the vectors u, v and w that they make.
PREAMBLE = """
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
constant long integers[] = {0, 1, -1, 2, 7, -100, 127, 128, 32767, -32768, INT_MAX, INT_MIN, 0x1000001,
                            LONG_MAX, LONG_MIN, 0x123456789abcdef1};
constant double reals[] = {0, -0., 1, -1, .3, -.5, 2.5, -3.5, 7.25, 255.5, -4e4, 3e9, 1e19, INFINITY, -INFINITY,
                           __builtin_nan("")};
#define OPERANDS(T, values) T x = values[i % 16], y = values[i / 16], z = values[(i + i / 16 * 5 + 3) % 16]; \\
    T##3 u = (T##3)(x, y, z), v = u.yzx, w = u.zxy; T p; int n = i / 16 - 8, e; (void)(u, v, w, p, n, e);
"""

INTEGER_CALLS = """abs(x) abs_diff(x,y) add_sat(x,y) sub_sat(x,y) hadd(x,y) rhadd(x,y) mul_hi(x,y) mad_hi(x,y,z)
    mad_sat(x,y,z) clz(x) popcount(x) rotate(x,y) min(x,y) max(x,y) clamp(x,min(y,z),max(y,z)) bitselect(x,y,z)
    select(x,y,z) select(u,v,w).z max(u,y).z add_sat(u,v).y mad_hi(u,v,w).z""".split()
EXACT_CALLS = """ceil(x) floor(x) rint(x) round(x) trunc(x) fabs(x) logb(x) ilogb(x) sign(x) copysign(x,y) fdim(x,y)
    fmod(x,y) remainder(x,y) nextafter(x,y) ldexp(x,n) fma(x,y,z) step(x,y) fmin(x,y)+0 fmax(x,y)+0 minmag(x,y)+0
    maxmag(x,y)+0 fract(x,&p)+0 (fract(x,&p),p) modf(x,&p) (modf(x,&p),p) frexp(x,&e) (frexp(x,&e),e) isequal(x,y)
    isnotequal(x,y) isgreater(x,y) isgreaterequal(x,y) isless(x,y) islessequal(x,y) islessgreater(x,y) isordered(x,y)
    isunordered(x,y) isnan(x) isinf(x) isfinite(x) isnormal(x) signbit(x) isless(u,v).z isinf(u).y isnormal(u).y
    signbit(u).y any(u<v) all(u!=v) select(u,v,u<w).y floor(u).z ldexp(u,n).y fmin(u,y).z+0""".split()
ROUNDED_CALLS = [f"{name}(x)" for name in """acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 exp10
    expm1 lgamma log log10 log1p log2 rsqrt sin sinh sqrt tan tanh tgamma degrees radians""".split()] + """atan2(x,y)
    hypot(x,y) pow(x,y) pown(x,n) powr(x,y) sincos(x,&p) (sincos(x,&p),p) mad(x,y,z) mix(x,y,(T).25) dot(u,v)
    smoothstep((T)-1,(T)3,x) length(u) distance(u,v) normalize(u).y cross(u,v).z""".split()


def conversions(source):
    """Without _sat, a real that is out of range may give anything."""
    suffixes = ["_sat" + mode for mode in MODES] if source in REALS else ["", "_sat"]
    return ([f"convert_{target}{suffix}(x)" for target in INTEGERS for suffix in suffixes] +
            [f"as_int(convert_float{mode}(x)) & -(x == x)" for mode in MODES] +
            [f"as_long(convert_double{mode}(x)) & -(x == x)" for mode in MODES] +
            ["convert_uchar3_sat(u).z", "as_int(convert_float3(u).y) & -(y == y)"])


def results(calls, result_type, **environment):
    """For each type and call, its value in each work-item."""
    blocks = [f"{{\n#undef T\n#define T {name}\nOPERANDS({name}, {'reals' if name in REALS else 'integers'})\n" +
              "".join(f"*out = {call}; out += {ITEMS};\n" for call in of_type) + "}\n"
              for name, of_type in calls.items()]
    names = [(name, call) for name, of_type in calls.items() for call in of_type]
    source = (f"{PREAMBLE}kernel void k(global {result_type} *out) {{\n"
              f"int i = get_global_id(0); out += i;\n{''.join(blocks)}}}")
    done = launch(source, ITEMS, 1, 8 * ITEMS * len(names), options="-w", **environment)
    assert done.returncode == 0, done.stderr
    return dict(zip(names, struct.iter_unpack(f"{ITEMS}{'d' if result_type == 'double' else 'q'}", done.stdout)))


def differences(calls, result_type, agree):
    ours, theirs = results(calls, result_type), results(calls, result_type, OCL_ICD_VENDORS=POCL)
    assert len(ours) == sum(map(len, calls.values()))
    wrong = {name: [(item, a, b) for item, (a, b) in enumerate(zip(values, theirs[name])) if not agree(name, a, b)]
             for name, values in ours.items()}
    return {name: items[:3] for name, items in wrong.items() if items}


@pytest.mark.long
def test_integer_functions_and_conversions_agree_with_pocl():
    calls = {name: conversions(name) + (INTEGER_CALLS if name in INTEGERS else []) for name in INTEGERS + REALS}
    calls["int"] += ["upsample(x,(uint)y)", "upsample((char)x,(uchar)y)", "mad24(x>>8,y>>24,z>>1)", "any(x)", "all(u)"]
    assert not differences(calls, "long", lambda _, a, b: a == b)


@pytest.mark.long
def test_real_functions_agree_with_pocl():
    def agree(name, a, b):
        tolerance = 1e-5 if name[0] == "float" else 1e-13
        return repr(a) == repr(b) or name[1] in ROUNDED_CALLS and math.isclose(a, b, rel_tol=tolerance, abs_tol=1e-37)

    assert not differences({name: EXACT_CALLS + ROUNDED_CALLS for name in REALS}, "double", agree)


def test_vectors_and_halves_are_loaded_and_stored():
    source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
                constant short table[] = {1, 2, 3, 4, 5, 6};
                kernel void k(global int *x) {
                    local int l[16];
                    half h[4];
                    vstore3(convert_int3(vload3(1, table)), 1, x);
                    vstore16(abs((int16)-9) > 3 ? 7 : 0, 0, l);
                    vstore2(vload2(7, l) + ctz((int2)(8, 0)), 0, x);
                    vstore_half2((float2)(2049, 2051), 1, h);
                    vstore2(convert_int2(vload_half2(1, h)), 3, x);
                    x[8] = convert_half_rtp(2049);
                    x[9] = convert_half_rtz(1e9);
                    vstore2(convert_int2_rte(sqrt((half2)(81, 3))), 5, x);
                }"""
    assert words(source, count=12) == [10, 39, 0, 4, 5, 6, 2048, 2052, 2050, 65504, 9, 2]


@pytest.mark.parametrize("group, size, name", [("work_group", 40, "int"), ("sub_group", 32, "float")])
def test_collectives_combine_the_values_of_a_group(group, size, name):
    calls = [f"{kind}_{operation}(v)" for kind in ("reduce", "scan_inclusive", "scan_exclusive")
             for operation in ("add", "min", "max")] + ["broadcast(v, 2)", "all(v > -8)", "any(v > 12)"]
    stores = "".join(f"*x++ = convert_int_sat({group}_{call});" for call in calls)
    source = f"""kernel void k(global int *x) {{
                     {name} v = (int)get_global_id(0) * 7 % 23 - 8;
                     x += {len(calls)} * get_global_id(0);
                     {stores}
                 }}"""
    values = [item * 7 % 23 - 8 for item in range(75)]
    expected = []
    for _, members in itertools.groupby(range(75), lambda item: (item // 40, item % 40 // size)):
        offers = [values[item] for item in members]
        for rank in range(len(offers)):
            for part in (offers, offers[:rank + 1], offers[:rank]):
                expected += [sum(part), min(part, default=2**31 - 1), max(part, default=-2**31)]
            expected += [offers[2], min(offers) > -8, max(offers) > 12]
    assert words(source, 75, 40, len(expected)) == expected
