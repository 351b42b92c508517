"""Long runs: whatever stops one loses at most the test in flight, and --resume goes on from there."""

import json
import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import LITMUS, WRONG_STORE, faulty, litmus, lone_threads, run, write

THREE = ["SB+rlx", "MP+rlx", "CoRR+rlx"]
QUICK = ["--iterations", "10k"]
SAVED = ["--output", "out.jsonl", "--resume"]


def saved(kind):
    records = map(json.loads, Path("out.jsonl").read_text().splitlines())
    return [record for record in records if record["type"] == kind]


def names(records):
    return sorted(record["name"] for record in records)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def heed_signals():
    """Under nohup or in a shell's background, a child starts with these ignored."""
    for number in signal.SIGHUP, signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def running(*arguments, until, **environment):
    """A run that has printed a record of the type `until`. Afterwards it must end, and take its workers with it."""
    with subprocess.Popen([LITMUS, "run", "--format", "json", *SAVED, *arguments], stdout=subprocess.PIPE, text=True,
                          env={**os.environ, **environment}, preexec_fn=heed_signals) as process:
        try:
            next(line for line in process.stdout if json.loads(line)["type"] == until)
            process.workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            yield process
            process.stdout.read()
            process.wait()
        finally:
            process.kill()
    deadline = time.monotonic() + 60
    while any(map(is_alive, process.workers)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert process.workers and not any(map(is_alive, process.workers))


def test_a_killed_run_is_unfinished_until_it_is_resumed():
    tests = lone_threads(4)
    with running(tests, "--time-per-test", "500ms", until="test") as process:
        process.kill()
    before = Path("out.jsonl").read_text()
    assert litmus("report", "out.jsonl").status == 3
    write(before + '{"type":"test","na', "out.jsonl")

    done = run(tests, *QUICK, *SAVED)
    assert done.status == 0 and "cut off" in done.err and Path("out.jsonl").read_text().startswith(before)
    assert names(saved("test")) == names(done.records("test")) == ["t0", "t1", "t2", "t3"]
    assert saved("run") == done.records("run") and len(saved("run")) == len(saved("resume")) == 1
    assert saved("summary")[-1]["verdicts"] == {"pass": 4} and litmus("report", "out.jsonl").status == 0

    finished = Path("out.jsonl").read_text()
    assert run(tests, *SAVED).status == 0 and Path("out.jsonl").read_text() == finished


def test_a_failure_is_saved_at_once_and_no_rerun_takes_it_back():
    with running("SB+rlx", "--time-per-test", "1h", until="progress", **WRONG_STORE) as process:
        process.kill()
    seen = saved("progress")[-1]
    assert seen["verdict"] == "fail" and not saved("test")

    done = run("SB+rlx", "--iterations", seen["instances"] + 100000, *SAVED)
    assert done.status == 1 and done.test["instances"] >= seen["instances"] + 100000
    assert all(outcome in done.test["outcomes"] for outcome in seen["outcomes"] if outcome["class"] == "forbidden")
    assert done.test["failing_launches"] == seen["failing_launches"] < done.test["launches"]
    assert [program["hash"] for program in saved("program")] == [done.test["program"]]
    assert run("SB+rlx", *SAVED).status == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_counts_of_every_test(number):
    tests = lone_threads(3)
    with running(tests, "--budget", "1h", until="progress") as process:
        # A batch system signals the whole job.
        for pid in [*(process.workers if number == signal.SIGTERM else []), process.pid]:
            os.kill(int(pid), number)
    assert process.returncode == 3 and saved("summary")[0]["not_run"] == 3 and not saved("test")
    before = {record["name"]: record["instances"] for record in saved("progress")}
    done = run(tests, "--iterations", "1", *SAVED)
    assert done.status == 0 and all(done.tests[name]["instances"] >= count > 0 for name, count in before.items())


def test_an_interrupted_run_that_saw_a_failure_exits_with_1():
    with running("SB+rlx", "--budget", "1h", until="progress", **WRONG_STORE) as process:
        process.terminate()
    assert process.returncode == 1 and [test["verdict"] for test in saved("test")] == ["fail"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_hung_driver_does_not_outlive_its_run(number):
    lone_threads(2)  # With two threads, the wrong store may go unread until the driver hangs.
    with running("t/1.litmus", "--time-per-test", "1h", "--timeout", "1h", until="progress",
                 FAULT_LAUNCH="hang", FAULT_AFTER="4", **WRONG_STORE) as process:
        process.send_signal(number)
    assert litmus("report", "out.jsonl").status == 1


@pytest.mark.parametrize("room", [0, 100, -1, -1000])
def test_a_file_that_was_cut_anywhere_is_resumed(room):
    tests = lone_threads(4)
    run(tests, *QUICK, *SAVED)
    write(Path("out.jsonl").read_bytes()[:room], "out.jsonl")
    assert run(tests, *QUICK, *SAVED).status == 0 and len(saved("run")) == 1 and len(saved("test")) == 4


def test_a_disk_that_fills_up_stops_the_run():
    tests = lone_threads(4)
    with running(tests, "--time-per-test", "500ms", until="test") as process:
        limit = Path("out.jsonl").stat().st_size + 50
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (limit, limit))
    assert process.returncode == 3 and litmus("report", "out.jsonl").status == 3
    assert run(tests, *QUICK, *SAVED).status == 0 and names(saved("test")) == ["t0", "t1", "t2", "t3"]


@pytest.mark.parametrize("loss", [{"launch": "fail"}, {"launch": "crash", "name": "a neighbour"}], ids=str)
@pytest.mark.long
def test_a_lost_device_stops_the_run_and_spares_the_other_tests(loss):
    tests = lone_threads(12)
    with running(tests, "--time-per-test", "300ms", until="test", FAULT_WHILE="lost", **faulty(**loss)) as process:
        write("", "lost")
    [incident] = saved("incident")
    errors = [test for test in saved("test") if test["verdict"] == "error"]
    assert process.returncode == 3 and incident["kind"] == "device-lost" and 1 <= len(errors) <= 4
    assert ("a neighbour" if "name" in loss else "CL_OUT_OF_RESOURCES") in incident["reason"]

    done = run(tests, *QUICK, *SAVED)
    assert done.status == 3 and saved("summary")[-1]["verdicts"] == {"pass": 12 - len(errors), "error": len(errors)}


@pytest.mark.long
def test_a_device_that_is_lost_in_every_test_stops_the_run_unless_that_is_expected():
    arguments = [lone_threads(9), *QUICK]
    done = run(*arguments, **faulty(launch="fail", after=1))
    assert done.status == 3 and len(done.tests) == 8 and done.records("incident")[0]["kind"] == "device-lost"
    done = run(*arguments, "--expectations", write("error t0 BUG-1\nerror t1 BUG-1\n", "known"),
               **faulty(launch="fail", after=1))
    assert done.status == 3 and len(done.tests) == 9 and not done.records("incident")


def test_two_runs_cannot_write_one_file():
    with running("SB+rlx", "--time-per-test", "1h", until="run") as process:
        second = run("SB+rlx", *SAVED)
        process.terminate()
    assert second.status == 2 and "another run is writing" in second.err and not saved("resume")


def test_resuming_refuses_another_run():
    assert run(*THREE, *QUICK, *SAVED, "--label", "commit=a").status in (0, 4)
    before = Path("out.jsonl").read_text()[:-20]
    write(before, "out.jsonl")
    for arguments, environment, words in [
        (THREE, faulty(name="another"), "another device"),
        (THREE, faulty(driver="99.0"), "another driver"),
        ([*THREE, "--model", "sc"], {}, "another model: 'opencl', and not 'sc'"),
        (["SB+rlx", "LB+rlx"], {}, "another selection: this one leaves out 2 of its tests, and adds 1"),
        ([*THREE, "--shard", "1/2"], {}, "another shard"),
        ([*THREE, "--build-options=-cl-opt-disable"], {}, "other build options"),
        ([*THREE, "--label", "commit=b"], {}, "another label 'commit'"),
    ]:
        done = run(*arguments, *SAVED, **environment)
        assert done.status == 2 and words in done.err and Path("out.jsonl").read_text() == before, done
    assert run(*reversed(THREE), *SAVED, "--label", "job=2").status in (0, 4) and len(saved("summary")) == 1


@pytest.mark.parametrize("text", ["precious", '{"type":"run","format":2}', '{"type":"run","form\n'])
def test_resuming_keeps_a_file_that_it_cannot_read(text):
    write(text, "out.jsonl")
    done = run("SB+rlx", *SAVED)
    assert done.status == 2 and "out.jsonl:1: " in done.err and Path("out.jsonl").read_text() == text
