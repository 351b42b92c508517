"""`hunt` on a real driver. No test waits for a budget to end a hunt that has something to find: it is stopped then."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support import LITMUS, MORE_DRIVERS, POCL, faulty, litmus, run, write
from support.nights import RESULTS, nightly
from support.saved_results import failure, night, result

# Its rounds are all of the family hunt-values, whose failures need no luck.
VALUES = ["--shard", "2/13"]
WRONG_XOR = faulty(find="atomic_fetch_xor", replace="atomic_fetch_and")


def hunt_until(is_enough, *options, how=signal.SIGTERM, **environment):
    """Returns the exit status, and the records that were printed."""
    records = []
    with subprocess.Popen([LITMUS, "hunt", "--output", "out", "--format", "json", "--budget", "10m", *options],
                          env={**os.environ, **environment}, stdout=subprocess.PIPE) as process:
        is_stopped = False
        for line in process.stdout:
            records += [json.loads(line)] if line.endswith(b"\n") else []
            if not is_stopped and is_enough(records):
                process.send_signal(how)
                is_stopped = True
    assert is_stopped, "the budget was spent first"
    return process.returncode, records


def of_type(records, kind="test"):
    return [record for record in records if record["type"] == kind]


def reduced_tests(records):
    return [test for test in of_type(records) if test.get("reduced")]


def is_past(number):
    return lambda records: any(test["round"] > number for test in of_type(records))


@pytest.mark.long
def test_a_killed_hunt_resumes_reduces_merges_and_reports():
    hunt_until(lambda records: len(of_type(records)) > 10, "--seed", "3", *VALUES, how=signal.SIGKILL, **WRONG_XOR)
    [results] = Path("out").glob("*.jsonl")
    saved = [json.loads(line) for line in results.read_text().split("\n")[:-1]]
    waiting = {test["name"] for test in of_type(saved, "progress")}
    assert len(waiting) > 1 and litmus("report", results).status == 1

    for options, said in [((), "never overwritten"), (("--resume", "--seed", "4"), "another seed")]:
        refusal = litmus("hunt", "--output", "out", *VALUES, *options)
        assert refusal.status == 2 and said in refusal.err, refusal
    assert "it holds a hunt" in litmus("run", "SB+rlx", "--output", results, "--resume").err

    status, records = hunt_until(is_past(2), "--resume", *VALUES, **WRONG_XOR)
    tests = {test["name"]: test for test in of_type(records)}
    assert status == 1 and len(tests) == len(of_type(records)) and all(tests[name]["finding"] for name in waiting)
    assert {test["round"] for test in tests.values()} == {2, 15}
    [reduced] = [test for test in tests.values() if test.get("reduced")]
    finding = Path(f"out/{reduced['finding']}.litmus")
    assert reduced["traits"] == "one-thread xor,unused" and finding.name.startswith("new-")
    assert finding.read_text() == reduced["source"]
    assert {tests[name]["finding"] for name in waiting} == {reduced["finding"]}
    assert run(finding, **WRONG_XOR).status == 1 and run(finding).status == 0
    assert run("--replay", results, reduced["name"], **WRONG_XOR).status == 1

    lines = litmus("report", results, "--format", "expectations").out
    assert lines.count("\nlike 'one-thread xor,unused' untriaged") == 1
    review = litmus("report", results, "--expectations", write(lines, "known"), "--format", "json")
    assert "new-failure" not in review.records("review")[0]["changes"], review


@pytest.mark.long
def test_two_faults_are_two_findings_and_each_failure_joins_one_that_it_uses():
    _, records = hunt_until(is_past(15), "--seed", "3", *VALUES,
                            **faulty(find="atomic_fetch_(xor|or)", replace="atomic_fetch_and"))
    causes = {test["finding"]: test["traits"].split()[1].split(",")[0] for test in reduced_tests(records)}
    assert sorted(causes.values()) == ["or", "xor"]
    joined = [test for test in of_type(records) if test.get("finding") in causes]
    assert len(joined) > 6 and all(f"atomic_fetch_{causes[test['finding']]}" in test["source"] for test in joined)


def test_options_that_build_nothing_are_no_finding():
    done = litmus("hunt", "--output", "out", "--build-options=-nonsense")
    assert done.status == 3 and "--build-options" in done.err and not Path("out").exists(), done


@pytest.mark.long
def test_a_program_that_is_too_large_for_the_compiler_is_no_finding_and_teaches_later_rounds():
    _, records = hunt_until(is_past(2), "--seed", "3", *VALUES, "--timeout", "12s",
                            **faulty(build="hang", when=r"void body_20\(", log="builds"))
    assert not of_type(records, "incident") and "error" not in {test["verdict"] for test in of_type(records)}
    assert 1 <= Path("builds").read_text().split().count("1") <= 2


@pytest.mark.long
def test_a_crash_is_a_finding():
    status, records = hunt_until(reduced_tests, "--seed", "1",
                                 "--shard", "11/13", **faulty(build="crash", when="atomic_fetch_xor"))
    [reduced] = reduced_tests(records)
    assert status == 3 and reduced["verdict"] == "error" and reduced["source"].count(";\n") <= 2, reduced
    assert "atomic_fetch_xor" in Path(f"out/{reduced['finding']}.litmus").read_text()


@pytest.mark.long
@pytest.mark.parametrize("driver", [driver for driver in MORE_DRIVERS if "intel" in driver] or [POCL])
def test_a_real_bug_is_found_reduced_and_named(driver, two_cores):
    status, records = hunt_until(reduced_tests, "--seed", "1",
                                 "--shard", "1/13", OCL_ICD_VENDORS=driver)
    reduced = reduced_tests(records)[0]
    assert status == 1 and reduced["finding"] == f"known-{reduced['known_bug']}", reduced
    assert reduced["source"].count(";\n") <= 12


@pytest.mark.long
def test_a_hunt_that_finds_nothing_ends_with_its_budget_and_joins_the_night():
    done = nightly("Xor+rlx+local", "--iterations", "1k", "--hunt", "2s", "--label", "commit=abc")
    [results] = RESULTS.glob("latest/findings/device1/*.jsonl")
    records = [json.loads(line) for line in results.read_text().splitlines()]
    assert records[0]["labels"]["commit"] == "abc" and records[0]["budget"] == 2 and not records[-1]["not_run"]
    assert "there are no results" not in done.out and done.status in (0, 1, 4), done
    results.unlink()
    again = nightly("--report", RESULTS / "latest")
    assert again.status == 3 and "no results of the hunt" in again.out, again


def test_a_hunt_that_judges_nothing_is_not_green():
    done = litmus("hunt", "--output", "out", "--budget", "1ms")
    assert done.status == 4 and "NOTHING SHOWN" in done.out, done


@pytest.mark.parametrize("arguments, said", [
    ((), "needs a folder"), (("--output", "out", "SB+rlx"), "no operand"),
    (("--output", "out", "--budget", "0"), "--budget"), (("--output", "out", "--format", "herd"), "--format"),
    (("--output", "out", "--device", "nowhere"), "nowhere")])
def test_bad_usage_writes_nothing(arguments, said):
    done = litmus("hunt", *arguments)
    assert done.status == 2 and said in done.err and not Path("out").exists(), done


def test_hunted_tests_are_no_baseline():
    old = night("old", result("Sound"), result("hunt-1-1-1", round=1))
    done = litmus("diff", old, night("new", result("Sound"), result("hunt-2-1-1", round=1)), "--format", "json")
    assert done.status == 0 and not done.records("change"), done


@pytest.mark.parametrize("pattern, excuses", [
    ("ordering min|max,!real", True), ("max,unused fence", True), ("max,!unused", False), ("max,fence", False),
    ("ordering min", False)])
def test_a_like_line_excuses_what_its_pattern_matches(pattern, excuses):
    lines = write(f"like '{pattern}' https://bugs.example.org/1\n", "known")
    for fields, status in [({"traits": "groups,ordering fence,release max,unused"}, 0 if excuses else 1), ({}, 1)]:
        results = night("night", result("Sound"), failure("hunt-1-1-1", round=1, **fields))
        assert litmus("report", results, "--expectations", lines).status == status


def test_a_bad_pattern_is_refused():
    done = litmus("report", night("night", result("Sound")), "--expectations", write("like 'max,,' link\n", "known"))
    assert done.status == 2 and "known:1: 'max,,' is no pattern" in done.err, done
