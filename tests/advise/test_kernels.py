"""`advise` on what real kernels write: barriers, shared code, code that never runs, and many threads."""

import pytest
from test_advise import advise, assert_right, fixes

from support import check, litmus, lock, threads, write
from support.crowds import LOCAL_BARRIER, case, crowd, narrow_lock, reduction, scan

BARRIER = "barrier(CLK_GLOBAL_MEM_FENCE);"
PLAIN = "global int *x, global int *y"


def parts(piece):
    return [(part["kind"], part["thread"], part["line"]) for part in piece["parts"]]


def kinds(piece):
    return {part["kind"] for part in piece["parts"]}


def test_a_tree_sum_gets_its_barrier_before_atomics_that_leave_it_to_timing():
    barrier, atomics = fixes(case("tree-sum-no-barrier"))
    assert parts(barrier) == [("add-barrier", t, line) for t, line in enumerate([8, 16, 23, 30])]
    assert "inside the loop" in barrier["summary"] and barrier["source"].count(LOCAL_BARRIER) == 8
    assert barrier["timing"] is False and barrier["results"].endswith("total=4.")
    assert kinds(atomics) == {"make-atomic"} and atomics["timing"] is True
    assert "depends on timing: total can end as 3 or as 4" in litmus("advise", "test.litmus").out


@pytest.mark.parametrize("text, added", [
    (reduction(4, ""), 4), (reduction(64, ""), 64), (scan(4, first=""), 4), (scan(8, second=""), 8),
    (scan(4, "", ""), 8), (scan(64, first=""), 64),
    (threads("*x = 1;", "int r = *x;", parameters=PLAIN, groups=[0, 0], condition="exists (1:r=0)"), 2),
], ids=["sum-4", "sum-64", "scan-4", "scan-8", "scan-without-both", "scan-64", "two-codes"])
def test_missing_barriers_are_added_to_every_thread(text, added):
    first = fixes(text)[0]
    assert kinds(first) == {"add-barrier"} and len(first["parts"]) == added and not first["timing"]


def test_no_barrier_is_offered_between_work_groups():
    [piece] = fixes(threads("*x = 1;", "*y = *x;", parameters=PLAIN))
    assert kinds(piece) == {"make-atomic"} and piece["results"].endswith("y can end as 0 or as 1.")


def test_a_barrier_is_not_put_where_a_thread_has_returned():
    text = crowd(4, "a[ID] = 1;\nif (ID == 3) return;\nout[ID] = a[ID + 1];", initial="int a[4]; int out[4];",
                 parameters="local int *a, global int *out")
    assert fixes(text)[0]["source"].count(f"] = 1;\n{LOCAL_BARRIER}\nif (") == 4


@pytest.mark.parametrize("dead", [f"if (0) {{ {BARRIER} }}", f"if (*y) {{ {BARRIER} atomic_store(z, 1); }}",
                                  f"for (int i = 0; i < 0; i++) {BARRIER}", f"return; {BARRIER}"])
def test_code_that_never_runs_is_not_weakened(dead):
    text = threads(f"*x = 1;\n{BARRIER}\n{dead}", f"{BARRIER}\nint r = *x;\n{dead}", groups=[0, 0],
                   parameters=PLAIN + ", global atomic_int *z", condition="exists (1:r=0)")
    assert advise(write(text))[0]["finding"] == "minimal"


def test_code_that_never_runs_is_not_strengthened():
    text = crowd(4, "if (ID < 2)\n  *x = 1;", apart=True, parameters="global int *x")
    assert [[thread for _, thread, _ in parts(piece)] for piece in fixes(text)] == [[0, 1]]


@pytest.mark.parametrize("text", [case("two-locks"), case("two-locks").replace("exists (n != 2)", ""),
                                  lock().replace("atomic_store_explicit(x, 0", "atomic_store_explicit(x, 1", 1)],
                         ids=["two-locks", "no-condition", "never-unlocked"])
def test_a_test_that_can_deadlock_is_not_called_right(text):
    head, advice = advise(write(text))
    assert (head["finding"], head["hangs"], advice) == ("deadlock", True, []) and "right" not in head["summary"]


def test_a_missing_acquire_is_the_first_advice():
    assert fixes(case("missing-acquire"))[0]["summary"] == "make P1's load of y acquire (line 10)"


def test_both_narrow_scopes_are_widened():
    [piece] = fixes(case("scope-wording"))
    assert [(part["from"]["scope"], part["to"]["scope"]) for part in piece["parts"]] == [("work-group", "device")] * 2


@pytest.mark.parametrize("name, finding", [
    ("two-stages", "minimal"), ("barrier-in-loop", "minimal"), ("short-neighbours", "minimal"),
    ("float-add-bits", "minimal"), ("inexact-bystander", "minimal"), ("tree-sum-8", "minimal"),
    ("counter-20", "minimal"), ("early-return", "no-help"), ("as-uint-hint", "interleaving"),
    ("impossible-condition", "impossible-condition"),
])
def test_cases_that_get_no_advice(name, finding):
    assert advise(write(case(name)))[0]["finding"] == finding


@pytest.mark.parametrize("text", [
    case("atomic-register"),
    case("barrier-in-loop").replace("CLK_LOCAL", "CLK_GLOBAL"),
    threads("*x = max(*x, 3);", "*y = min(*x, 2);", parameters=PLAIN),
    threads("*x = 1.5f;", "uint r = as_uint(*x);", parameters="global float *x"),
    threads("*(global uint *)x = as_uint(1.5f);", "float r = *x;", parameters="global float *x"),
    threads("atomic_or((volatile global uint *)x, 1);", "float r = *x;", parameters="volatile global float *x"),
    threads("h[0] = 1;\natomic_store_explicit(x, 1, memory_order_relaxed);",
            "if (!atomic_load_explicit(x, memory_order_relaxed)) return;\nint r = h[0];",
            parameters="global ushort *h, global atomic_int *x", initial="ushort h[2];"),
    threads("h[0] = 1;", "int r = h[0];", parameters="local uchar *h", initial="uchar h[2];", groups=[0, 0]),
], ids=["atomic-register", "barrier-flags", "min-max", "as-uint", "cast", "cast-atomic", "return", "bytes"])
def test_the_wider_language_is_rewritten_into_tests_that_pass(text):
    assert fixes(text)


def test_a_narrow_access_is_never_made_atomic():
    head, _ = advise(write(threads("*h = 1;", "*h = 2;", parameters="global ushort *h")))
    assert head["finding"] == "no-help" and "8 or 16 bits" in head["reason"]


def test_an_inexact_value_holds_back_only_what_depends_on_it():
    text = case("inexact-bystander").replace("seq_cst", "relaxed").replace("exists", "locations [0:f;]\nexists")
    assert check(text)["incomplete"] and fixes(text)
    asked = text.replace("exists (0:r0=0 /\\ 1:r0=0)", "exists (0:f=0.25)")
    head, advice = advise(write(asked))
    assert (head["finding"], advice) == ("no-help", []) and "cannot list all outcomes" in head["reason"]
    racy = case("tree-sum-no-barrier").replace("part[0] = 1;", "part[0] = 1; float f = 0.1f * 3.0f;")
    assert fixes(racy)[0]["results"].endswith("same: total=4.")


def test_threads_that_share_their_code_change_together():
    text = narrow_lock(4)
    _, advice = advise(write(text))
    assert_right(text, advice)
    assert "memory_scope_work_group" not in advice[0]["source"] and advice[0]["summary"].count("in P0 to P3") == 2


def test_advice_for_64_threads_fits_a_screen_and_its_whole_diff_can_be_had():
    out = litmus("advise", write(reduction(64, ""))).out
    assert len(out.splitlines()) < 40 and "--diff 1 prints them all" in out
    assert litmus("advise", "test.litmus", "--diff", 1).out.count(f"+  {LOCAL_BARRIER}") == 64


def test_a_fix_that_is_too_big_to_check_is_not_vouched_for():
    [head] = litmus("advise", write(narrow_lock(64)), "--format", "json", "--time-limit", "1h").records("advise")
    assert head["incomplete"] and head["count"] == 0 and "two or three threads" in head["reason"]
