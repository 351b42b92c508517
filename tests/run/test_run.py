"""`run` and `devices` on sound drivers."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import LITMUS, MORE_DRIVERS, POCL, ROOT, RUSTICL, SB_FILE
from support import count, litmus, lock, run, threads, write
from support.sampling import control_hits, forbidden, run_until, until_conclusive, weak


def test_devices():
    [device] = litmus("devices", "--format", "json").records("device")
    assert device["index"] == 0 and device["platform"] == "Portable Computing Language" and device["c11_atomics"]
    assert "atomic-seq-cst" in device["features"]
    assert device["name"] in litmus("devices").out


def test_the_records_and_the_saved_file(two_cores):
    done = until_conclusive(lambda: run(SB_FILE, "--seed", 7, "--iterations", "3M"))
    [header], test, [summary] = done.records("run"), done.test, done.records("summary")
    assert (header["format"], header["seed"], header["hashes"]) == (1, 7, [test["hash"]])
    assert (test["verdict"], test["evidence"], test["forbids"]) == ("pass", "overlap", False)
    assert sum(outcome["count"] for outcome in test["outcomes"]) == test["instances"] >= 3000000
    assert test["source"] == SB_FILE.read_text() and summary["verdicts"] == {"pass": 1}
    assert Path(done.err.split("saving results to ")[1].strip()).read_text() == done.out


@pytest.mark.parametrize("name, rate", [
    ("SB+rlx", 0.01), ("R+rlx", 3e-3), ("SB+rel-acq", 0.02), ("SB-own+rlx", 3e-3),
])
def test_the_weak_outcome_appears(two_cores, name, rate):
    done = run_until(weak, name, rate=rate)
    assert count(done.test, "weak") > 0 and done.status == 0, done


@pytest.mark.parametrize("name, kind, rate", [
    ("SB+sc", "relaxed", 0.02), ("Add+rlx", "split", 0.02), ("CoRR+rlx", "swapped", 1e-4),
])
def test_a_control_fires(two_cores, name, kind, rate):
    test = run_until(control_hits, name, rate=rate).test
    assert (test["verdict"], test["evidence"], test["control"]["kind"]) == ("pass", "control", kind)
    assert 0 < test["sightings"] <= test["control"]["launches"] <= test["launches"]
    assert test["control"]["launches"] >= 16 and test["control"]["instances"] <= test["instances"]


def test_store_buffering_fails_sequential_consistency(two_cores):
    done = run_until(forbidden, SB_FILE, "--model", "sc", rate=8e-3)
    [wrong] = [outcome for outcome in done.test["outcomes"] if outcome["class"] == "forbidden"]
    assert done.status == 1 and wrong["state"] == "0:r0=0 1:r0=0" and "chunk" in wrong["settings"]
    assert done.records("progress")[0]["verdict"] == "fail"


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, *MORE_DRIVERS])
@pytest.mark.long
@pytest.mark.alone
def test_real_kernels_run(driver, layout):
    done = run(ROOT / "tests/run/kernels", "--iterations", "50k", "--layout", layout, OCL_ICD_VENDORS=driver)
    assert len(done.tests) == len(list(ROOT.glob("tests/run/kernels/*"))), done
    for test in done.tests.values():
        assert test["verdict"] in ("pass", "inconclusive") and test["instances"] > 0, test
    assert [o["state"] for o in done.tests["look-back"]["outcomes"]] == [
        "1:value=-4886718345 word=9223372041741494153"]


def test_large_launches_start_from_their_own_initial_values():
    for number, initial in enumerate(["", "x=5; y=5;", "x=5; y=7;", ""]):
        text = threads("int r = atomic_fetch_add(x, 1);", "int r = atomic_fetch_add(y, 1);", initial=initial,
                       condition="exists (0:r=9 /\\ 1:r=9)")
        write(text.replace("OpenCL test", f"OpenCL t{number}"), f"t/{number}.litmus")
    done = run("t", "--iterations", "4M")
    states = {name: [outcome["state"] for outcome in test["outcomes"]] for name, test in done.tests.items()}
    assert states == {f"t{n}": [f"0:r={x} 1:r={y}"] for n, (x, y) in enumerate([(0, 0), (5, 5), (5, 7), (0, 0)])}
    assert all(test["verdict"] != "error" and test["instances"] >= 4_000_000 for test in done.tests.values()), done


def test_names_that_opencl_c_or_the_harness_use():
    text = threads("int i = 3; int kernel_ = i; int a = atomic_load(plan); int LANES = a + 1; int M_PI = LANES;",
                   parameters="global atomic_int *plan", initial="plan = 4;")
    test = run(write(text.replace("OpenCL test", "OpenCL */@PARTS@\\")), "--iterations", 100).test
    assert (test["verdict"], test["evidence"]) == ("pass", "single-thread")
    assert [o["state"] for o in test["outcomes"]] == ["0:LANES=5 0:M_PI=5 0:a=4 0:i=3 0:kernel_=3 plan=4"]


def test_a_wait_that_never_ends_is_inconclusive():
    done = run(write(threads("while (!atomic_load(x)) {}", "atomic_store(y, 1);")))
    assert (done.status, done.test["verdict"], done.test["instances"]) == (4, "inconclusive", 0)
    assert done.test["gave_up"] > 0 and done.test["outcomes"] == []


@pytest.mark.parametrize("after, others", [("barrier(CLK_GLOBAL_MEM_FENCE); int s = atomic_load(x);", []), ("", [""])],
                         ids=["barrier", "bystander"])
@pytest.mark.slow
def test_work_items_that_run_one_after_another_have_not_overlapped(after, others):
    text = threads("atomic_store(x, 1); int r = atomic_load(y);" + after,
                   "atomic_store(y, 1); int r = atomic_load(x);" + after, *others, groups=[0, 0, 1],
                   condition="exists (0:r=0 /\\ 1:r=0)")
    done = run(write(text), "--iterations", "100k")
    assert (done.status, done.test["verdict"]) == (4, "inconclusive")


def test_closed_streams_are_not_the_drivers_fault():
    assert run("SB+rlx", prefix=["sh", "-c", '"$@" <&- 2>&-', "sh"]).test["instances"] > 0
    done = run("SB+*", "--output", "out.jsonl", prefix=["bash", "-c", 'set -o pipefail; "$@" | true', "bash"])
    assert done.status == 3 and json.loads(Path("out.jsonl").read_text().splitlines()[-1])["not_run"] > 0


def test_a_racy_test_still_shows_its_histogram():
    done = run(write(lock("relaxed")), "--iterations", "10k")
    assert (done.status, done.test["verdict"]) == (4, "racy") and done.test["outcomes"]


def test_a_missing_feature_is_a_skip_and_shows_nothing():
    done = run("SB+sc", OCL_ICD_VENDORS=RUSTICL)
    assert (done.status, done.test["verdict"]) == (4, "skip") and "seq_cst atomics" in done.test["reason"]


def test_unclaimed_features_are_marked_and_never_decide():
    done = run("MP+rlx", "--try-unclaimed", "--iterations", "10k", OCL_ICD_VENDORS=RUSTICL)
    assert done.status == 4 and done.test["unclaimed"] == ["atomic-device"] and done.test["instances"] >= 10000


def test_an_existing_result_file_is_kept():
    done = run("SB+rlx", "--output", write("precious", "old.jsonl"))
    assert done.status == 2 and "never overwritten" in done.err and Path("old.jsonl").read_text() == "precious"


def test_a_full_disk():
    done = run("SB+rlx", "--output", "/dev/full")
    assert done.status == 3 and "No space left" in done.err


@pytest.mark.parametrize("device", ["1", "no such name"])
def test_a_device_that_is_not_there(device):
    done = run("SB+rlx", "--device", device)
    assert done.status == 2 and f"no device '{device}'" in done.err and "0: " in done.err


@pytest.mark.parametrize("command", ["run", "devices"])
def test_no_platform(command, tmp_path):
    done = litmus(command, OCL_ICD_VENDORS=str(tmp_path))
    assert done.status == 3 and "no OpenCL platform" in done.err


def test_a_device_without_c11_atomics():
    [library] = Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt-icd.so")
    icd = os.path.abspath(write(str(library), "oclgrind.icd"))
    assert "nothing can be tested" in litmus("devices", OCL_ICD_VENDORS=icd).out
    done = run(OCL_ICD_VENDORS=icd)
    assert done.status == 3 and "no C11 atomics" in done.err


def worker_threads(pid):
    return [task for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            for task in os.listdir(f"/proc/{child}/task")]


def test_it_stays_on_its_core_and_an_interrupt_keeps_finished_tests():
    core = max(os.sched_getaffinity(0))
    command = ["taskset", "-c", str(core), LITMUS, "run", "R", "--time-per-test", "1s", "--format", "json"]
    with subprocess.Popen([*command, "--output", "out.jsonl"], stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "POCL_AFFINITY": "1"}) as process:
        next(line for line in process.stdout if json.loads(line)["type"] == "test")
        tasks = worker_threads(process.pid)
        affinities = [os.sched_getaffinity(int(task)) for task in tasks]
        process.send_signal(signal.SIGINT)
        process.stdout.read()
    assert len(tasks) > 1 and all(affinity == {core} for affinity in affinities)
    assert process.returncode == 3 and not any(Path(f"/proc/{task}").exists() for task in tasks)
    records = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert records[1]["verdict"] == "inconclusive" and records[-1]["not_run"] > 0


def on_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    with subprocess.Popen([LITMUS, *arguments], stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": "xterm", **environment}) as process:
        os.set_blocking(ours, False)
        screen = b""
        while True:
            has_ended = process.poll() is not None
            try:
                screen += os.read(ours, 65536)
            except BlockingIOError:
                if has_ended:
                    break
                time.sleep(0.02)
    os.close(ours)
    os.close(theirs)
    return screen.decode()


def test_colour_and_progress_only_on_a_terminal():
    arguments = ["run", "SB+rlx", "--iterations", "10k"]
    assert "\033[1m" in on_terminal(*arguments)
    plain = on_terminal(*arguments, NO_COLOR="1")
    assert "0 of 1 test" in plain and "\033[" not in plain.replace("\033[K", "")
    piped = litmus(*arguments)
    assert "\033" not in piped.out + piped.err and "0 of 1" not in piped.err
    assert "sequential" in piped.out and "###" in piped.out


def test_herd_format():
    lines = litmus("run", "--format", "herd", "--iterations", "10k", "R+sc").out.splitlines()
    rows = [line for line in lines if ":>" in line]
    assert lines[:2] == ["Test R+sc Allowed", f"Histogram ({len(rows)} states)"] and rows
    total = sum(int(row.split(":>")[0]) for row in rows)
    assert f"Positive: 0, Negative: {total}" in lines and f"Observation R+sc Never 0 {total}" in lines
    assert "Condition exists (1:r0=0 /\\ y=2) is NOT validated" in lines
