"""Each kind of fault, in the language as kernels use it."""

import pytest

from launches import check_code, options, refusal, text_of
from support import litmus, shows, write

PRELUDE = """typedef struct { int key; float weight[2]; } Node;
typedef union { uint whole; uchar bytes[4]; } Word;
#define ID get_global_id(0)
#define RELAXED memory_order_relaxed
inline void wait_for_group(void) { barrier(CLK_LOCAL_MEM_FENCE); }
"""


def kernel(parameters, body):
    """The body starts at line 7."""
    return f"{PRELUDE}kernel void k({parameters}) {{\n{body}\n}}\n"


@pytest.mark.parametrize("parameters, body, launch, fault, text", [
    ("global Node *a", "if (ID) a[1].key = 1; else a[1].weight[1] = 2;", (1, 2, "a[2]"), "none", ""),
    ("global Node *a", "if (ID) a[1] = a[0]; else a[1].weight[1] = 2;", (1, 2, "a[2]"), "race", "on a[1].weight[1] "),
    ("global Word *a", "a->bytes[ID] = 1;", (1, 4, "a[1]"), "none", ""),
    ("global Word *a", "if (ID) a->bytes[2] = 1; else a->whole = 0;", (1, 2, "a[1]"), "race", "on a[0].whole "),
    ("global float4 *a", "a[ID] = sqrt(a[ID].wzyx) / 3;", (2, 2, "a[4]"), "none", ""),
    ("global int *a", "vstore2((int2)1, 0, a + ID);", (1, 2, "a[3]"), "race", "on a[1] "),
    ("global int *a", "local int t[2][2]; t[get_local_id(1)][0] = 1;", ("2,1", "2,2", "a[1]"), "race",
     "on t[0][0] between the plain write by work-item (0,0) of work-group (0,0) ... work-item (1,0) of work-"),
    ("global int *a", "a[get_global_id(1) * 4 + ID] = 1;", ("2,2", "2,2", "a[16]"), "none", ""),
    ("global int *a", "a[ID * 3000] = 1; a[3000] = 2;", (1, 2, "a[9000]"), "race", "on a[3000] "),
    ("global int *a", "a[get_sub_group_id()] = 1;", (1, 2, "a[2]", "--sub-group-size", 1), "none", ""),
    ("global int *a", "a[get_sub_group_id()] = 1;", (1, 2, "a[2]", "--sub-group-size", 2), "race", "on a[0] "),
    ("global atomic_int *a", "atomic_fetch_add_explicit(a, 1, RELAXED, memory_scope_work_group);", (2, 1, "a[1]"),
     "race", "work-item 0 of work-group 0 and work-item 0 of work-group 1 are in different work-groups"),

    ("int n", "if (ID >= n) return; wait_for_group();", (2, 2, "n=2"), "none", ""),
    ("int n", "if (ID >= n) return; wait_for_group();", (2, 2, "n=3"), "barrier",
     "work-item 0 of work-group 1 reaches the barrier at line 5, but work-item 1 of work-group 1 ends without it"),
    ("", "if (ID) wait_for_group();\nelse wait_for_group();", (1, 2, ""), "barrier",
     "at line 5 by way of line 8, but work-item 1 reaches the barrier at line 5 by way of line 7"),
    ("", "barrier(ID ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);", (1, 2, ""), "barrier", "gives it other flags"),
    ("", "for (int i = 0; i < 2; i++) if (i == ID) wait_for_group();", (1, 2, ""), "barrier",
     "reaches it in another round"),
    ("", "for (int i = ID; i < 4; i += 2) wait_for_group();", (1, 2, ""), "none", ""),
    ("global int *a", "a[ID] = work_group_scan_inclusive_add(a[ID]);", (1, 4, "a[4]"), "none", ""),
    ("global int *a", "if (ID) a[ID] = work_group_reduce_add(1);", (1, 2, "a[2]"), "barrier", "at line 7"),
    ("global int *a", "a[ID] = 1; a[1 - ID] = work_group_all(1);", (1, 2, "a[2]"), "race", "lacks the flag"),

    ("global int *a", "local int t[4]; t[get_local_id(0) + 1] = 0;", (2, 4, "a[1]"), "index",
     "work-item 3 of work-group 0 accesses t[4] at line 7, but there is only t[0] to t[3]"),
    ("global int *a", "a[(int)ID - 1] = 0;", (1, 2, "a[2]"), "index", "work-item 0 accesses a[-1] at line 7"),
    ("global int *a, global int *n", "a[atomic_inc(n)] = 0;", (1, 3, "a[2] n[1]"), "index", "accesses a[2] at line 7"),
    ("global Node *a", "a[ID + 1].key = 0;", (1, 2, "a[2]"), "index", "work-item 1 accesses a[2].key at line 7"),
    ("global int *a", "int own[2] = {0}; a[ID] = own[ID];", (1, 3, "a[3]"), "index",
     "work-item 2 accesses memory outside any variable at line 7"),
    ("global int *a", "a = 0; *a = 1;", (1, 1, "a[1]"), "index", "accesses memory outside any variable at line 7"),

    ("", "local int t[2][2]; t[0][ID + 1] = 0;", (1, 2, ""), "index",
     "work-item 1 accesses memory outside its row, member or vector at line 7"),
    ("global Node *a", "a->weight[atomic_inc(&a[1].key) - 1] = 0;", (1, 2, "a[2]"), "index", "outside its row, member"),
    ("", "int2 v = 0; v[ID + 1] = 1;", (1, 2, ""), "index",
     "work-item 1 accesses memory outside its row, member or vector"),
    ("global Node *a", "global float *end = &a[ID].weight[2]; end[-1] = 0;", (1, 2, "a[2]"), "none", ""),

    ("int n", "for (uint i = n; i >= 0; i--) {}", (1, 2, "n=3"), "hang", "for ever in the loop at line 7"),
    ("global int *a", "int s = 0; for (int i = 0; i < 3; i *= 2) s++; a[ID] = s;", (1, 2, "a[2]"), "hang",
     "loop at line 7"),
    ("", "int s = 0; for (int i = 0; i < 300; i++) s++; assert(s == 300);", (1, 1, ""), "none", ""),
    ("global atomic_int *a", "while (atomic_load(a) < 3) {}", (1, 1, "a[1]"), "hang",
     "work-item 0 waits for ever in the loop at line 7, where a[0] stays 0"),
    ("global atomic_int *a", "while (atomic_exchange(a + ID, 1)) {}\nwhile (atomic_exchange(a + 1 - ID, 1)) {}\n"
     "atomic_store(a, 0); atomic_store(a + 1, 0);", (2, 1, "a[2]"), "hang", "work-group 1 waits for ever ... line 8"),

    ("", "assert(ID < 8);\nassert(ID != 5);", (1, 8, ""), "assertion", "the assertion at line 8 fails in work-item 5"),
    ("global int *a", "assert(atomic_inc(a) == ID);", (2, 1, "a[1]"), "assertion",
     "the assertion at line 7 can fail in work-item 0 of work-groups 0 and 1"),
    ("global int *a", "assert(atomic_inc(a) < 4);", (2, 2, "a[1]"), "none", ""),
    ("global int *a", "assert(atomic_inc(a) < 3);", (1, 4, "a[1]"), "assertion", "fail in work-items 0 to 3"),
    ("global int *a", "assert(atomic_xchg(a, ID) != 1);", (1, 16, "a[1]"), "assertion", "line 7 can fail"),

    ("global atomic_int *a, global int *b", "while (!atomic_load(a)) b[0] = 1;", (1, 1, "a[1] b[1]"), "unknown",
     "the loop at line 7 does more than wait"),
    ("global float *a", "a[0] *= 0.1f; if (a[0] * 0.7f > 1) a[1] = 1;", (1, 1, "a={3,0}"), "unknown",
     "the result at line 7 is not exact"),
    ("global int *a", "*a = 1;", (1, 2, "a[1]", "--model", "sc"), "unknown", "the model sc knows no races"),
])
def test_the_fault_is_named(parameters, body, launch, fault, text):
    record = check_code(kernel(parameters, body), *launch)
    assert record["fault"] == fault and shows(text_of(record), text), record
    assert record["states"] == record["disputed"] == []


@pytest.mark.parametrize("prelude", ["", "a[0] = a[0]; f[0] = f[0];"], ids=["folded", "from memory"])
def test_built_in_functions_reach_assertions(prelude):
    facts = [
        "mul_hi(n, 5) == -1 && mul_hi((uint)n, 5u) == 4", "abs_diff(n, 2) == 5 && abs_diff((uint)n, ~0u) == 2",
        "hadd(n, 0) == -2 && rhadd(n, 0) == -1 && hadd((uint)n, 3u) == 1u << 31",
        "add_sat(n, INT_MIN) == INT_MIN && sub_sat(INT_MAX, n) == INT_MAX && add_sat(n, 1) == -2",
        "add_sat((uchar)n, (uchar)9) == 255 && sub_sat(1u, (uint)n) == 0", "bitselect(n, 2, 3) == -2",
        "isnan(f[1]) == 1 && !isnan(f[2]) && isinf(f[2]) && !isinf(f[1]) && isfinite(f[0]) && !isfinite(f[2])",
        "isnan(vload2(0, f)).y == -1", "dot((float2)(f[0], 1), (float2)(2, 4)) == 9",
        "length((float2)(3, 4)) == 5 && distance((float2)(4, 5), (float2)1) == 5",
        "convert_int_rtn(-1.5f) == -2 && convert_int_rtp(1.2f) == 2 && convert_uint_rte(2.5f) == 2",
    ]
    body = f"{prelude} int n = a[0];" + "".join(f"\nassert({fact});" for fact in facts)
    record = check_code(kernel("global int *a, global float *f", body), 1, 1, "a={-3} f={2.5,nan,-inf}")
    assert record["fault"] == "none", record["faults"]


def test_a_search_that_is_not_whole_does_not_read_as_sound():
    write(kernel("global atomic_int *a, global int *b", "while (!atomic_load(a)) b[0] = 1;"), "k.cl")
    for command in ["check", "--expect", "never"], ["explain"]:
        done = litmus(*command, "k.cl", *options(1, 1, "a[1] b[1]"))
        assert "was not checked in full" in done.out and "no race" not in done.out and "loop at line 7" in done.out


def test_a_weak_execution_that_fails_an_assertion_is_explained():
    write(kernel("global atomic_int *a", """if (ID) { int flag = atomic_load_explicit(a + 1, RELAXED);
        assert(atomic_load_explicit(a, RELAXED) >= flag);
        } else { atomic_store_explicit(a, 1, RELAXED); atomic_store_explicit(a + 1, 1, RELAXED); }"""), "k.cl")
    done = litmus("explain", "k.cl", *options(1, 2, "a[2]"))
    assert shows(done.out, """The kernel has an assertion that can fail.
        An execution that gives a failure of the assertion at line 8 in work-item 1: ...
        The code needs a release. Work-item 0's relaxed store of 1 to a[1] (line 9) is not a release"""), done


def test_a_line_in_a_header_is_named_with_its_file_and_its_call():
    write("// sets\nvoid set(global int *p) { *p = VALUE; }\n", "lib/set.h")
    code = '#include "set.h"\nkernel void k(global int *a) {\n  set(a);\n}\n'
    [race] = check_code(code, 1, 2, "a[1]", "-Ilib", "-DVALUE=1")["faults"]
    assert "work-item 1's plain write (line 2 of set.h)" in race["text"]
    assert [race["places"][0][key] for key in ("file", "line", "called_from")] == ["lib/set.h", 2, 3]
    done = litmus("check", "k.cl", *options(1, 2, "a[1]"), "-I", "lib", "-D", "VALUE=1")
    assert shows(done.out, "lib/set.h:2: void set(global int *p) { *p = VALUE; } called from k.cl:3: set(a);"), done


@pytest.mark.parametrize("parameters, body, cause", [
    ("read_only image2d_t image, global int *a", "*a = read_imagei(image, (int2)0).x;", "images"),
    ("write_only pipe int out, global int *a", "write_pipe(out, a);", "pipes"),
    ("global float *a", "a[(int)exp(a[0])] = 1;", "an address, a branch or an assertion depends on"),
    ("global int *a", "a[work_group_broadcast(a[0], 0)] = 1;", "... the result of 'work_group_broadcast'"),
])
def test_what_cannot_be_followed_is_refused_with_its_line(parameters, body, cause):
    message = refusal(kernel(parameters, body), 1, 1, "a[4]")
    assert shows(message, f"k.cl:7:...: cannot follow the kernel: {cause}... {body}"), message
