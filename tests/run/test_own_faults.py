"""What is wrong with a test itself is named as that, and never blamed on the driver."""

import pytest

from support import MORE_DRIVERS, POCL, ROOT, WRONG_STORE, check, faulty, litmus, lone_threads, run, threads, write
from support.computations import computation
from support.sampling import run_until, weak

CASES = ROOT / "tests/checker/cases"
STORE = "atomic_store_explicit(x, 1, memory_order_relaxed);"


def words(text):
    return " ".join(text.split())


def test_a_conversion_out_of_range_crashes_nothing():
    done = run(CASES / "float-out-of-range.litmus", "--iterations", "1k")
    assert (done.status, done.test["verdict"]) == (4, "inconclusive") and done.test["instances"] > 0, done
    assert "out of the integer's range" in done.err


UNDEFINED_IN_C = [
    ("float x = 1e30", "int r = *x; uint s = *x; long t = -*x; uchar u = *x;",
     "0:r=2147483647 0:s=4294967295 0:t=-9223372036854775808 0:u=255 x=1e+30"),
    ("double x = -1.0", "size_t r = *x; short s = *x * 65536;", "0:r=0 0:s=-32768 x=-1"),
    ("float x = NAN", "int r = *x; int s = x[(int)NAN] == 0;", "0:r=0 0:s=0 x=nan(0x7fc00000)"),
    ("int x = INT_MAX", "int r = *x + 1 > *x; int s = *x * 2 / 2; int t = -(*x + 1); int u = *x << 33;",
     "0:r=0 0:s=-1 0:t=-2147483648 0:u=-2 x=2147483647"),
    ("float x = 0", "*x = 1; *(global uint *)x = 0x40000000; float r = *x; *x = 4; uint s = *(global uint *)x;",
     "0:r=2 0:s=1082130432 x=4"),
    ("double x = 2", "size_t r = as_size_t(*x); intptr_t s = *(global intptr_t *)x;",
     "0:r=4611686018427387904 0:s=4611686018427387904 x=2"),
]


@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
def test_a_kernel_defines_what_c_does_not(driver):
    for index, (declaration, body, state) in enumerate(UNDEFINED_IN_C):
        text = computation(declaration, body).replace("OpenCL test", f"OpenCL t{index}")
        assert check(text)["states"] == [state]
        write(text, f"all/{index}.litmus")
    done = run("all", "--iterations", "1k", OCL_ICD_VENDORS=driver)
    for index, (*_, state) in enumerate(UNDEFINED_IN_C):
        assert [outcome["state"] for outcome in done.tests[f"t{index}"]["outcomes"]] == [state], done


@pytest.mark.parametrize("divisor", ["0", "-1", "*x", "(char)256", "1 - 1", "min(0, 1)", "(int)0.5"])
@pytest.mark.parametrize("statement", ["int r = *x / ({});", "*x %= {};"])
def test_a_division_that_could_trap_is_refused(statement, divisor):
    assert "positive constant" in check(computation("int x = INT_MIN", statement.format(divisor)))["error"]


@pytest.mark.parametrize("trouble", ["crash", "hang"])
def test_a_racy_test_answers_for_its_own_crash(trouble):
    path = write(threads("*x = 1;", "*x = 2;", parameters="global int *x"))
    done = run(path, "--timeout", "5s", **faulty(launch=trouble))
    assert (done.status, done.test["verdict"]) == (4, "racy") and "no fault that the" in done.test["reason"], done


def test_a_test_that_can_deadlock_never_passes():
    done = run(CASES / "two-locks.litmus", "--iterations", "1k", "--output", "night")
    assert (done.status, done.test["verdict"], done.test["hangs"]) == (4, "inconclusive", True), done
    assert "deadlock" in done.test["reason"] and "busy" not in done.out
    assert litmus("report", "night").status == 4
    assert run(CASES / "two-locks.litmus", "--iterations", "1k", "--output", "night", "--resume").status == 4


def test_a_deadlock_stands_out_among_other_tests():
    path = write(threads("while (!atomic_load(x)) {}", "atomic_store(y, 1);"))
    done = litmus("run", path, lone_threads(1), "--iterations", "1k")
    assert "test: inconclusive" in done.out and "never leaves the loop at line 4" in words(done.out), done


def test_a_test_that_can_deadlock_can_still_fail():
    waits = "int r = atomic_load(y); while (r) {}"
    path = write(threads(waits + STORE, "atomic_store(y, 1);", groups=[0, 0], condition="exists (x=0)"))
    done = run(path, "--iterations", "1k", **WRONG_STORE)
    assert (done.status, done.test["verdict"], done.test["hangs"]) == (1, "fail", True), done


@pytest.mark.parametrize("condition, mark, is_ruled_out", [
    ("exists (x=1)", "meets", False), ("~exists (x=1)", "meets", True), ("forall (x=2)", "breaks", True),
    ("~exists (x=2)", None, False), ("forall (x=1)", None, False), ("locations [x]", None, False),
])
@pytest.mark.slow
def test_run_marks_what_the_condition_asks_about(condition, mark, is_ruled_out):
    path = write(threads(STORE, condition=condition))
    done = litmus("run", path, "--iterations", "1k")
    assert done.status == 0 and ("\n* x=1 " in done.out) == (f"(* {mark} the condition)" in done.out) == bool(mark)
    said = "that the test rules out was seen, and the model allows it"
    assert (said in words(done.out)) == is_ruled_out, done
    assert (said in words(litmus("run", path, lone_threads(1), "--iterations", "1k").out)) == is_ruled_out
    done = run(path, "--iterations", "1k")
    assert done.test["outcomes"][0].get("ruled_out", False) == (said in done.err) == is_ruled_out


def test_store_buffering_that_a_test_rules_out_is_no_failure(two_cores):
    done = run_until(weak, CASES / "stated-never.litmus", rate=0.01)
    assert done.status == 0 and [o["state"] for o in done.test["outcomes"] if "ruled_out" in o] == ["0:r=0 1:r=0"]
    assert "the model allows it" in done.err


def test_a_forbidden_outcome_is_not_excused_for_being_ruled_out():
    done = litmus("run", write(threads(STORE, condition="forall (x=1)")), "--iterations", "1k", **WRONG_STORE)
    assert done.status == 1 and "\n* x=7 " in done.out and "not at fault" not in words(done.out), done


def test_an_outcome_beyond_a_list_that_may_be_incomplete_is_disputed():
    endless = "while (atomic_load(y) >= 0) atomic_store(y, atomic_load(y) + 0x100000);"
    done = run(write(threads(endless + STORE, condition="forall (x=0)")), "--iterations", "1k")
    assert (done.status, done.test["verdict"], done.test["incomplete"]) == (4, "inconclusive", True), done
    assert [(outcome["state"], outcome["class"]) for outcome in done.test["outcomes"]] == [("x=1", "disputed")]
    assert "the model does not forbid it" in done.err
