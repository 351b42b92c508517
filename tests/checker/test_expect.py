"""`check --expect`, as a grading script uses it."""

import pytest

from support import ROOT, litmus, lock, threads, write

BAD, GOOD = "1:r0=1 1:r1=0", "1:r0=1 1:r1=1"
RACY, SPLIT = (ROOT / f"litmus/lessons/{name}.litmus" for name in ("MP+volatile-flag", "Add+split"))


def expect(test, *expectations):
    return litmus("check", "--format", "json", test, *(f"--expect={value}" for value in expectations))


@pytest.mark.parametrize("test, expectation, status", [
    ("MP+fences", "NEVER", 0), ("MP+fences", "reachable", 1), ("MP+rlx", "reachable", 0),
    ("MP+fences", f"never:{BAD}", 0), ("MP+fences", f"never:{GOOD}", 1), ("MP+rlx", f"never:{BAD}", 1),
    ("MP+fences", f"reachable:{GOOD}", 0), ("MP+fences", f"reachable:{BAD}", 1),
    ("MP+fences", r"never:exists (1:r0=1 /\ 1:r1=0)", 0), ("MP+fences", "never:1:r0=1; 1:r1=0;", 0),
    ("MP+fences", r"never:x!=1 \/ y!=1", 0), ("MP+fences", "never:not x=1", 0), ("MP+fences", "never:forall x=0", 1),
    (RACY, "never:false", 1), (RACY, "reachable:1:r0=1", 1),
    ("MP+rlx", "race-free", 0), (RACY, "race-free", 1),
    ("MP+rlx", "racy", 1), (RACY, "racy", 0), ("MP+fences", "opencl-c", 0),
    ("MP+fences", "minimal", 0), ("MP+sc", "minimal", 1), ("MP+rlx", "minimal", 1),
    ("MP+fences", "same-code:MP+rlx", 0), ("SB+sc", "same-code:MP+rlx", 1), ("MP+fences+wg", "same-code:MP+rlx", 1),
    ("Add+rlx", f"same-effect:{SPLIT}", 0), (SPLIT, f"same-effect:{SPLIT}", 1),
])
def test_each_expectation(test, expectation, status):
    done = expect(test, expectation)
    [record] = done.records("check")
    assert (done.status, record["met"], bool(done.err)) == (status, not status, bool(status)), done


def test_the_files_own_condition_does_not_count_and_each_expectation_is_judged():
    file = write(litmus("show", "MP+rlx").out.replace("1:r1=0", "1:r1=0 /\\ x=0"))
    done = expect(file, "never", f"never:{BAD}", f"reachable:{GOOD}", "same-code:MP+rlx")
    findings = done.records("check")[0]["expectations"]
    assert done.status == 1 and [finding["met"] for finding in findings] == [True, False, True, True]
    assert findings[1] == {"expect": f"never:{BAD}", "met": False, "reason": f"it can end with {BAD}"}
    assert "met" not in expect(file).records("check")[0]


def test_minimality_is_that_of_the_other_expectations():
    assert expect("MP+fences", "minimal", f"never:{BAD}").status == 0
    [record] = expect("MP+fences", "minimal", "race-free").records("check")
    assert [change["change"] for change in record["expectations"][0]["weaker"]] == ["remove the fence"] * 2
    assert expect(write(lock()), "minimal", "race-free").status == 0


def test_what_the_checker_cannot_vouch_for_is_not_met():
    endless = write(threads("while (atomic_load(x) == 0) atomic_fetch_add(y, 1);", "atomic_store(x, 1);"))
    for expectation in "never:y=100", "reachable:y=100", "race-free":
        done = expect(endless, expectation)
        assert done.status == 1 and "cannot list all its outcomes: the loop at line 4" in done.err
    for expectation in "never:n=7", "reachable:n=2":
        done = expect(ROOT / "tests/checker/cases/two-locks.litmus", expectation)
        assert done.status == 1 and "deadlock" in done.err


def test_a_disputed_outcome_is_neither_forbidden_nor_reachable():
    sequence = write(threads("atomic_store_explicit(x, 1, memory_order_relaxed);"
                             "atomic_store_explicit(y, 1, memory_order_release);"
                             "atomic_store_explicit(y, 2, memory_order_relaxed);",
                             "int r0 = atomic_load_explicit(y, memory_order_acquire);"
                             "int r1 = atomic_load_explicit(x, memory_order_relaxed);"))
    for expectation in "never", "reachable":
        done = expect(sequence, f"{expectation}:1:r0=2 1:r1=0")
        assert done.status == 1 and "the answer is disputed: one reading" in done.err


def test_a_condition_that_nothing_could_meet_gets_a_warning():
    done = expect("MP+rlx", "never:1:r1=77")
    assert done.status == 0 and "warning" in done.err and "77" in done.err


@pytest.mark.parametrize("expectation, cause", [
    ("nevr", "did you mean 'never'"), ("never:", "expected"), ("never:1:r7=0", "no register 'r7'"),
    ("never:x=1)", "expected"), ("minimal:x", "takes nothing"), ("same-code", "needs the original"),
    ("same-effect:nowhere", "'nowhere'"), ("never:\033", "control character"),
])
def test_a_bad_expectation_is_never_met(expectation, cause):
    done = expect("MP+fences", expectation)
    assert done.status == 2 and cause in done.err and not any(record["met"] for record in done.records("check"))


def test_a_kernel_takes_only_never():
    done = litmus("check", write("", "k.cl"), "--groups", "1", "--local", "1", "--expect", "minimal")
    assert done.status == 2 and "only '--expect never'" in done.err
