"""`run --fail-fast` stops at the first result that decides the exit status, and hides nothing of that."""

import json
from pathlib import Path

import pytest

from support import faulty, litmus, lone_threads, run, write

FAST = ["--iterations", "1000", "--fail-fast"]
T1_AND_T3_WRONG = faulty(find=r"\)at_x, [13],", replace=")at_x, 7,")


def verdicts(done):
    return {name: test["verdict"] for name, test in done.tests.items()}


@pytest.mark.slow
def test_it_stops_at_a_failure_and_resumes_up_to_the_next():
    arguments = [lone_threads(5), *FAST, "--output", "a.jsonl", "--resume"]
    first = run(*arguments, **T1_AND_T3_WRONG)
    assert first.status == 1 and verdicts(first) == {"t0": "pass", "t1": "fail"}, first
    assert first.records("summary")[0]["not_run"] == 3 and "--fail-fast stopped the run" in first.err
    assert Path("a.jsonl").read_text() == first.out

    report = litmus("report", "a.jsonl")
    assert report.status == 1 and "3 selected tests did not finish" in report.out, report
    excused = litmus("report", "a.jsonl", "--expectations", write("fail t1 x=7 BUG-1\n", "known"))
    assert excused.status == 3 and "3 selected tests did not finish" in excused.out, excused

    second = litmus("run", *arguments, **T1_AND_T3_WRONG)
    assert second.status == 1 and "1 test did not finish, since --fail-fast" in second.out, second
    assert second.out.splitlines()[-1].startswith("FAILED: 2 tests")
    last = run(*arguments, **T1_AND_T3_WRONG)
    assert last.status == 1 and len(last.tests) == 5 and "--fail-fast" not in last.err, last
    saved = map(json.loads, Path("a.jsonl").read_text().splitlines())
    assert [record["name"] for record in saved if record["type"] == "test"] == ["t0", "t1", "t2", "t3", "t4"]


def test_an_expected_failure_does_not_stop_it():
    done = run(lone_threads(5), *FAST, "--expectations", write("fail t1 x=7 BUG-1\n", "known"), **T1_AND_T3_WRONG)
    assert done.status == 1 and verdicts(done) == {"t0": "pass", "t1": "fail", "t2": "pass", "t3": "fail"}, done


def test_under_a_budget_it_stops_at_the_first_failing_launch():
    done = run(lone_threads(5), "--fail-fast", "--budget", "10m", **T1_AND_T3_WRONG)
    assert done.status == 1 and (done.test["name"], done.test["launches"]) == ("t1", 1), done
    assert done.records("summary")[0]["not_run"] == 4


@pytest.mark.long
def test_it_stops_at_an_error_unless_that_is_expected():
    broken = faulty(find=r"\)at_x, 1,", replace=")at_x, undeclared,")
    done = run(lone_threads(3), *FAST, **broken)
    assert done.status == 3 and verdicts(done) == {"t0": "pass", "t1": "error"}, done
    done = run("t", *FAST, "--expectations", write("error t1 BUG-1\n", "known"), **broken)
    assert done.status == 0 and len(done.tests) == 3 and "--fail-fast" not in done.err, done


def test_a_replay_refuses_it():
    done = litmus("run", "--replay", "a.jsonl", "t1", "--fail-fast")
    assert done.status == 2 and "takes no --fail-fast" in done.err
