"""Barriers in loops and branches, and `return`, on real drivers and on broken ones."""

import pytest

from support import (MORE_DRIVERS, POCL, ROOT, RUSTICL, assert_only_known_bugs, count, faulty, litmus, planted, run,
                     threads, write)
from support.control_flow import (B, G, SHAPES, SUB, SUB_GROUP_SHAPES, blocks_in_kernel, folder_of, handing_over,
                                  in_one_group, in_sub_groups)

CASES = ROOT / "tests/checker/cases"
SOME = ["nested", "jumps", "read-branch", "told-return", "two-groups"]


def states(test):
    return [outcome["state"] for outcome in test["outcomes"]]


def test_a_barrier_in_a_loop_passes():
    done = run(CASES / "barrier-in-loop.litmus", "--iterations", "10k")
    assert (done.status, done.test["verdict"], states(done.test)) == (0, "pass", ["1:sum=3"]), done


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("shape, blocks", [
    ("for", [["for"]]), ("do", [["do"]]), ("nested", [["for", "for"]]), ("if-else", [["for", "if"], ["for", "else"]]),
    ("read-count", [["for"]]), ("read-branch", [["if"], ["else"], ["if"]]),
    ("told-count", [["for"]]), ("told-branch", [["if"], ["else"], ["if"]]),
])
def test_barriers_reach_the_driver_in_their_loops_and_branches(shape, blocks, layout):
    text = SHAPES[shape][0].replace("CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE")
    kernel = litmus("show", "--kernel", "--layout", layout, write(text)).out
    assert blocks_in_kernel(kernel) == [each for each in blocks for _ in range(2)]


@pytest.mark.parametrize("driver, layout, names", [
    (POCL, "cpu", SOME),
    *(pytest.param(driver, layout, [*SHAPES, *SUB_GROUP_SHAPES], marks=pytest.mark.long)
      for driver in [POCL, RUSTICL, *MORE_DRIVERS] for layout in ["cpu", "gpu"]),
])
@pytest.mark.slow
def test_each_shape_gives_its_one_sum(driver, layout, names):
    shapes = {name: {**SHAPES, **SUB_GROUP_SHAPES}[name] for name in names}
    folder = folder_of(shapes)
    done = run(folder, "--iterations", "1k", "--layout", layout, OCL_ICD_VENDORS=driver)
    for name, test in assert_only_known_bugs(done, needs_evidence=False).items():
        if test["verdict"] == "skip":
            assert name in SUB_GROUP_SHAPES and "lacks sub-groups" in test["reason"], test
        else:
            assert states(test) == [f"sum={shapes[name][1]}"] and count(test, "forbidden") == 0, test
            assert test["verdict"] in ("pass", "inconclusive"), test


@pytest.mark.parametrize("shape", ["for", "if-else", "read-count"])
@pytest.mark.slow
def test_a_driver_that_drops_them_fails(shape):
    dropped = faulty(find=r"(AT_BARRIER\(\d\)\);\s*)barrier\(\w+\)", replace=r"\1")
    done = run(write(SHAPES[shape][0]), "--iterations", "1k", **dropped)
    assert (done.status, done.test["verdict"]) == (1, "fail"), done


@pytest.mark.parametrize("declaration, bound, other, asks_leader", [
    ("int n = 3", "*n", "", False), ("char n = -3", "-*n", "", False), ("ushort n[2] = {9, 3}", "n[1]", "", False),
    ("long n = 0x300000000", "*n >> 32", "", False), ("char n = -3", "*(global uchar *)n - 250", "", True),
    ("int n[2] = {1, 3}", "n[n[0]]", "", True), ("int n = 1", "*n", "*n = 3;", True),
    ("int n = 1", "*n", "atomic_compare_exchange_strong(x, n, 0);", True),
])
@pytest.mark.slow
def test_a_count_that_no_thread_writes_adds_no_barrier_to_hide_a_dropped_one(declaration, bound, other, asks_leader):
    loop = f"{G} for (int i = 0; i < ({bound}); i++) {{{{ {{}} {G} }}}}"
    path = write(threads(other + loop.format("if (i % 2) *sum *= 2;"), loop.format("if (i % 2 == 0) *sum += 5;"),
                         parameters=f"global {declaration.split()[0]} *n, global int *sum, global atomic_int *x",
                         initial=f"{declaration}; x = 3;", groups=[0, 0], condition="locations [sum]"))
    assert ("LEADER_SAYS(0)" in litmus("show", "--kernel", path).out) == asks_leader
    assert states(run(path, "--iterations", "1k").test) == ["sum=15"]
    if not asks_leader:
        assert run(path, "--iterations", "1k", **planted("barrier-ends-loop")).test["verdict"] == "fail"


def test_a_wrong_trip_count_in_one_thread_fails_and_does_not_hang():
    text = in_one_group(f"for (int i = 0; i < *n; i++) {B}", f"for (int i = 0; i < *n + 0; i++) {{ {B} *sum += 1; }}")
    done = run(write(text), "--iterations", "1k", **faulty(find=r"at_n \+ \(uint\)0", replace="at_n + (uint)1"))
    assert (done.status, states(done.test)) == (1, ["sum=4"]), done


def test_a_loop_that_the_driver_cuts_short_is_no_pass_though_the_outcome_is_allowed():
    text = in_one_group(f"*l = 1; for (int i = 0; i < 3; i++) {B}", f"for (int i = 0; i < 3; i++) {B} *sum = *l;")
    done = run(write(text), "--iterations", "1k", **faulty(find="our_i < 3", replace="our_i < 2"))
    assert (done.status, done.test["verdict"]) == (3, "error") and "different barriers" in done.test["reason"], done


@pytest.mark.slow
def test_a_loop_that_the_driver_never_leaves_ends_and_is_no_pass():
    done = run(write(SHAPES["for"][0]), "--iterations", "1k", **faulty(find="our_i < 4", replace="1"))
    assert done.test["verdict"] == "inconclusive" and done.test["instances"] == 0, done


@pytest.mark.parametrize("text", [
    (CASES / "early-return.litmus").read_text(),
    in_one_group(f"for (int i = 0; i < 2; i++) {B}", f"for (int i = 0; i < 1; i++) {B} *sum = 1;"),
    in_one_group(f"if (*n) {B}", "*sum = 1;"),
], ids=["return", "loop", "branch"])
@pytest.mark.slow
def test_threads_that_miss_a_barrier_are_racy_and_the_driver_is_not_blamed(text):
    done = run(write(text), "--iterations", "1k")
    assert done.test["verdict"] == "racy" and done.test["instances"] > 0 and "error" not in done.test, done


@pytest.mark.slow
def test_a_loop_longer_than_a_refill_of_the_budget_still_runs():
    done = run(write(handing_over("for (int i = 0; i < 20; i++) PASS(i)!")), "--iterations", "10k", "--layout", "gpu")
    assert (states(done.test), done.test["gave_up"]) == (["sum=190"], 0), done


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_sub_groups_with_barriers_of_their_own_are_skipped_with_the_reason(driver):
    text = in_sub_groups(in_one_group(SUB, SUB, f"*l = 1; {SUB} {SUB}", f"{SUB} {SUB} *sum = *l;"), 0, 0, 1, 1)
    done = run(write(text), "--iterations", "1k", OCL_ICD_VENDORS=driver)
    assert done.test["verdict"] == "skip" and "pass different barriers" in done.test["reason"], done
