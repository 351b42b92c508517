"""How a run is divided, labelled and gated: budgets, shards, build options and expectations."""

import hashlib
import json

import pytest

from support import WRONG_STORE, faulty, litmus, lone_threads, run, write

QUICK = ["--iterations", "10k"]


@pytest.mark.slow
def test_a_budget_gives_every_test_a_time_slice_before_any_gets_a_second():
    tests = lone_threads(4)
    for budget in ["2s", "8s", "60s"]:
        done = run(tests, "--budget", budget)
        slices = done.records("progress")
        if len(slices) >= 8:
            break
    assert done.status == 0 and len(done.records("test")) == 4, done
    assert [(each["name"], each["launches"]) for each in slices[:4]] == [(f"t{n}", 16) for n in range(4)]
    for name, test in done.tests.items():
        counts = [each["instances"] for each in slices if each["name"] == name]
        assert counts == sorted(set(counts)) and counts[0] < counts[-1] == test["instances"]
        assert sum(outcome["count"] for outcome in test["outcomes"]) == test["instances"]


def test_a_budget_is_only_a_limit_when_the_iterations_are_stated():
    done = run(lone_threads(2), "--budget", "1h", "--iterations", "5M")
    assert done.status == 0 and [test["instances"] >= 5e6 for test in done.records("test")] == [True, True]


def test_a_test_that_the_budget_left_out_is_not_green():
    done = run(lone_threads(2), "--budget", "500ms", "--timeout", "1h", **faulty(build="hang"))
    assert done.status == 3 and not done.tests and done.records("summary")[0]["not_run"] == 2
    assert "the budget is spent" in done.err


def test_a_failed_build_under_a_budget_costs_one_test():
    done = run("SB+rlx", "Xor+rlx", "MP+rlx", "--budget", "1h", "--iterations", "1M",
               **faulty(find=r"atomic_fetch_xor_explicit\(", replace="not OpenCL("))
    assert done.status == 3 and len(done.records("test")) == 3
    assert {name for name, test in done.tests.items() if test["instances"] < 1e6} == {"Xor+rlx"}


@pytest.mark.slow
def test_three_shards_hold_the_tests_of_one_run():
    tests = lone_threads(8)
    whole = run(tests, *QUICK)
    shards = [run(tests, *QUICK, "--shard", f"{i}/3", "--output", f"{i}.jsonl") for i in (1, 2, 3)]
    hashes = sorted(test["hash"] for test in whole.records("test"))
    assert sorted(test["hash"] for shard in shards for test in shard.records("test")) == hashes
    selection = hashlib.sha256("".join(f"{hash}\n" for hash in hashes).encode()).hexdigest()
    assert all(shard.tests and shard.records("run")[0]["selection"] == selection for shard in shards)

    merged = litmus("report", "--format", "json", "1.jsonl", "2.jsonl", "3.jsonl")
    assert merged.status == 0 and sorted(test["hash"] for test in merged.records("test")) == hashes
    assert litmus("report", "1.jsonl", "3.jsonl").status == 3
    assert set(shards[0].tests) < set(run(lone_threads(16), *QUICK, "--shard", "1/3").tests)


def test_an_empty_shard_is_a_finished_run():
    shards = [run(lone_threads(1), *QUICK, "--shard", f"{i}/2", "--output", f"{i}.jsonl") for i in (1, 2)]
    [empty] = [shard for shard in shards if not shard.tests]
    assert empty.status == 4 and json.loads(empty.out.splitlines()[-1])["not_run"] == 0
    assert litmus("report", "1.jsonl", "2.jsonl").status == 0


def test_labels_and_build_options_are_recorded_and_the_options_reach_the_compiler():
    layer = faulty(find=r"\)at_x, 1,", replace=")at_x, STORED,")
    done = run("SB+rlx", *QUICK, "--build-options", "-D STORED=9", "--label", "a=b=c", "--label", "é=<\"\n", **layer)
    [header] = done.records("run")
    assert (header["labels"], header["build_options"]) == ({"a": "b=c", "é": "<\"\n"}, "-D STORED=9")
    assert done.status == 1 and any("1:r0=9" in outcome["state"] for outcome in done.test["outcomes"])
    done = run("SB+rlx", *QUICK, "--build-options=-no-such-option")
    assert done.status == 3 and done.test["verdict"] == "error"


def test_a_known_failure_masks_no_other_outcome():
    arguments = [lone_threads(2), *QUICK, "--expectations", "known"]
    write("fail t1 'x=7' BUG-1\n", "known")
    done = run(*arguments, **WRONG_STORE)
    assert (done.status, done.tests["t1"]["verdict"]) == (0, "fail") and done.records("summary")[0]["known_failures"]
    assert "no new forbidden outcome" in litmus("run", *arguments, **WRONG_STORE).out
    write("fail t1 'x=8' BUG-1\n", "known")
    assert run(*arguments, **WRONG_STORE).status == 1


@pytest.mark.parametrize("line, status, verdict", [
    ("never t1 BUG-2", 0, "skip"),
    ("error t1 'crashed' BUG-2", 0, "error"),
    ("error t1 'hung' BUG-2", 3, "error"),
    ("device another*\nnever t1 BUG-2", 3, "error"),
])
def test_known_errors_and_tests_never_to_launch(line, status, verdict):
    done = run(lone_threads(2), *QUICK, "--expectations", write(line + "\n", "known"),
               **faulty(when=r"\)at_x, 1,", build="crash"))
    test = done.tests["t1"]
    assert (done.status, test["verdict"]) == (status, verdict) and not done.records("incident")
    assert test.get("excluded") == ("BUG-2" if verdict == "skip" else None)


def test_a_known_failure_does_not_excuse_a_crash():
    lone_threads(2)
    done = run("t/1.litmus", "--expectations", write("fail t1 'x=7' BUG-1\n", "known"), FAULT_LAUNCH="crash",
               FAULT_AFTER="9", **WRONG_STORE)
    assert (done.status, done.test["verdict"]) == (3, "fail")


@pytest.mark.parametrize("arguments, words", [
    (["--shard", "0/3"], "--shard takes"), (["--shard", "4/3"], "--shard takes"), (["--budget", "8"], "--budget takes"),
    (["--label", "commit"], "KEY=VALUE"), (["--label", "a=1", "--label", "a=2"], "two values"),
    (["--label", "a=\udcff"], "UTF-8"), (["--resume"], "needs --output"), (["--expectations", "absent"], "absent"),
])
def test_bad_options(arguments, words):
    done = run("SB+rlx", *arguments)
    assert done.status == 2 and words in done.err and not done.out
