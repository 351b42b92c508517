"""Files as people save them, OpenCL C as they paste it, and input past the limits."""

import subprocess
from pathlib import Path

import pytest

from support import LITMUS, SB_FILE, check, litmus, threads, write

SB = SB_FILE.read_text()
IS_SANITIZED = b"__asan_init" in Path(LITMUS).read_bytes()


@pytest.mark.parametrize("saved", [
    SB.replace("\n", "\r\n"), "\ufeff" + SB, SB.replace("  ", "\t").rstrip(), SB.replace("OpenCL", "OPENCL"),
    SB.replace("OpenCL", "opencl"), SB.replace("global ", "__global "), SB.replace("{\n", "{ // größer ≥\n"),
    "\ufeff\r\n" + SB.replace("\n", " \r\n").rstrip(),
], ids=["crlf", "bom", "tabs", "upper", "lower", "underscores", "comment", "all"])
def test_files_as_people_save_them(saved):
    assert check(saved) == check(SB)


@pytest.mark.parametrize("name", ["my test.litmus", "a|b.litmus", "größe $(x) [1]*.litmus"])
def test_any_file_name(name):
    assert litmus("check", "--format", "json", write(SB, name)).records("check") == [{**check(SB), "file": name}]


@pytest.mark.parametrize("locale", ["C", "tr_TR.ISO-8859-9", "de_DE.UTF-8"])
def test_any_locale(locale):
    language, _, encoding = locale.partition(".")
    if encoding:
        subprocess.run(["localedef", "-i", language, "-f", encoding, f"./{locale}"], check=True)
        point = subprocess.check_output(["locale", "decimal_point"], env={"LC_ALL": locale, "LOCPATH": "."})
        assert point == b",\n", "the locale did not load"
    text = threads("atomic_store(x, 1.5f); // größer", parameters="global atomic_float *x", condition="exists (x=1.5)")
    path = write(text.replace("OpenCL test", 'OPENCL TITLE\n"größer"'), "größe.litmus")
    for command in ["check", path], ["check", "--format", "json", path], ["show", "--kernel", path]:
        done = litmus(*command, LC_ALL=locale, LOCPATH=".")
        assert (done.status, done.out) == (0, litmus(*command, LC_ALL="C.UTF-8").out)


@pytest.mark.parametrize("saved", [SB.encode().replace(b"Each", b"\xc9ach"), SB.encode("utf-16")],
                         ids=["latin", "utf-16"])
def test_bytes_that_are_not_utf8(saved):
    assert "not UTF-8" in check(saved)["error"]


@pytest.mark.parametrize("body, state", [
    ("int r; r = atomic_load(&x);", "0:r=5"), ("volatile uint r = 0xffffffffU;", "0:r=4294967295"),
    ("register long r = 010L + 1ul;", "0:r=9"), ("int r = INT_MAX;", "0:r=2147483647"),
    ("int r = atomic_load((volatile __global atomic_int * volatile)x);", "0:r=5"),
])
def test_pasted_opencl_c_works(body, state):
    record = check(threads(body, initial="atomic_int x = ATOMIC_VAR_INIT(5);", parameters="__global atomic_int *x"))
    assert record["states"] == [f"{state} x=5"]


@pytest.mark.parametrize("body, advice", [
    ("int r = get_global_id(0);", "write its number"), ("#pragma unroll", "no preprocessor"),
    ("goto end;", "use 'if'"), ("int r = abs(1);", "'?:'"), ("int4 r;", "each member or component"),
    ("uint32_t r = 1;", "write int or uint"), ("__syncthreads();", "write barrier("),
    ("int r = atomic_load(*x);", "remove the '*'"), ("atomic_compare_exchange_strong(x, 0, 1);", "'&register'"),
    ("barrier(CLK_LOCAL_MEM_FENCE + CLK_GLOBAL_MEM_FENCE);", "'|' between flags"), ("*x++;", "'(*x)++'"),
    ("long while = 1;", "another name"),
    ("int r, s; r = 1, s = 2;", "two statements"), ("__local int t;", "'local int *x'"),
    ("if (1) *x = 1; *y = 1; else *x = 2;", "braces"), ("int r = &x;", "after '*'"), ("mine(x);", "write its body"),
])
def test_other_opencl_c_is_told_what_to_write(body, advice):
    assert advice in check(threads(body))["error"]


@pytest.mark.parametrize("function, advice", [
    ("assert", "in the condition"), ("static_assert", "in the condition"), ("convert_int_sat", "a cast"),
    ("as_uint4", "scalars"), ("fmax", "'max'"), ("clamp", "'min'"), ("mad24", "operators"), ("popcount", "a number"),
    ("sqrt", "a number"), ("vload4", "no vectors"), ("isnan", "comparisons"), ("async_work_group_copy", "a barrier"),
    ("sub_group_reduce_add", "local memory"), ("printf", "remove it"), ("to_global", "a cast"),
])
def test_a_built_in_that_is_missing_has_no_body_to_write(function, advice):
    message = check(threads(f"{function}(1);"))["error"].splitlines()[0]
    assert f"'{function}' is not supported" in message and advice in message and "body" not in message


@pytest.mark.parametrize("condition", ["exists (z=1)", "exists (3:r=1)", "exists (0:r=1)", "exists (=1)"])
def test_a_condition_whose_first_name_is_wrong(condition):
    assert check(threads("atomic_store(x, 1);", condition=condition))["error"].startswith("test.litmus:6:")


def relaxed_loads(count, location="x"):
    return "".join(f"int {location}{n} = atomic_load_explicit({location}, memory_order_relaxed);" for n in range(count))


STORES = "".join(f"atomic_store_explicit(x, {n}, memory_order_relaxed);" for n in range(6))
TOO_BIG = {
    "1 MiB": SB + " " * 2**20,
    "100000 terms": threads("int r;" + "r = 1;" * 30000),
    "nesting": threads("int r = " + "(" * 5000 + "1" + ")" * 5000 + ";"),
    "64 threads": threads(*["atomic_store(x, 1);"] * 65),
    "64 registers": threads(relaxed_loads(65)),
    "64 locations": threads("", initial="".join(f"int a{n};" for n in range(65))),
    "1024 locations and array elements": threads("", initial="int a[1025];"),
    "4096 events": threads("atomic_store(x, 1);" * 4100),
    "4096 paths": threads("if (atomic_load(x)) atomic_store(y, 1);" * 13, "atomic_store(x, 1);"),
    "100000 final states": threads(STORES, *[relaxed_loads(1)] * 7),
    "steps of search": threads(*[STORES] * 8),
}


@pytest.mark.parametrize("cause", TOO_BIG)
@pytest.mark.plain
def test_past_a_limit_comes_a_refusal_and_no_states(cause):
    # The sanitizer maps terabytes for itself.
    cap = [] if IS_SANITIZED else ["prlimit", f"--as={2**30}"]
    done = litmus("check", "--format", "json", write(TOO_BIG[cause]), prefix=cap)
    [record] = done.records("check")
    assert done.status == 2 and cause in record["error"].replace(",", "") and "states" not in record


def test_an_endless_file_is_refused():
    done = litmus("check", "/dev/zero")
    assert done.status == 2 and "1 MiB" in done.err
