"""scripts/nightly on a real driver: on this machine, and on a private Slurm."""

import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

import slurm
from support import LAYER, LITMUS, litmus, write
from support.nights import NIGHTLY, RESULTS, command, complaints, nightly

TESTS = ["Xor+rlx", "MP+rlx"]
FEW = [*TESTS, "--iterations", "200k"]
# Wrong in every instance, so that no test here waits for a rare outcome.
FAULTY = {"OPENCL_LAYERS": LAYER, "FAULT_FIND": "atomic_fetch_xor", "FAULT_REPLACE": "atomic_fetch_and"}


def nights():
    return sorted(RESULTS.glob("2*"))


def records(night, kind):
    lines = [line for file in sorted(night.glob("results/*.jsonl")) for line in file.read_text().split("\n")[:-1]]
    return [record for record in map(json.loads, lines) if record["type"] == kind]


def start_endless(*arguments, environment=os.environ):
    process = subprocess.Popen(command("Xor+rlx", "--time-per-test", "1h", *arguments), start_new_session=True,
                               env={**environment, **FAULTY}, stdout=subprocess.DEVNULL)
    slurm.wait_until(lambda: process.poll() is not None or any(records(night, "progress") for night in nights()))
    return process


@pytest.mark.slow
def test_nights_are_kept_and_compared_across_incomplete_ones(two_cores):
    first = nightly(*FEW, "--label", "commit=abc")
    assert first.status == 0 and first.out == (RESULTS / "latest/report.txt").read_text(), first
    [run] = records(nights()[0], "run")
    assert run["labels"]["commit"] == "abc" and run["labels"]["night"] == nights()[0].name and run["labels"]["machine"]
    assert (RESULTS / "latest/report.html").read_text().lower().startswith("<!doctype html")

    assert nightly(*FEW, **FAULTY).status == 1
    assert "New failures (1)" in (RESULTS / "latest/report.md").read_text()

    assert nightly(*FEW, OCL_ICD_VENDORS="/nonexistent.icd").status == 3
    assert any("no results" in message and "platform" in message for message in complaints("error"))
    assert nightly(*FEW, OPENCL_LAYERS=LAYER, FAULT_LAUNCH="fail").status == 3

    assert nightly(*FEW).status == 0
    assert "Fixed (1)" in (RESULTS / "latest/report.md").read_text()
    assert [(night / "status").read_text() for night in nights()] == ["0\n", "1\n", "3\n", "3\n", "0\n"]
    excused = nightly("--report", nights()[1], "--expectations", write("fail '*' '*' BUG-1\n", "known"))
    assert excused.status == 4 and "known failure (1)" in excused.out, excused  # no other test forbids an outcome
    assert nightly("--report", nights()[1]).status == 1
    assert (RESULTS / "latest").resolve() == nights()[-1].resolve()


def test_a_device_without_results_is_flagged(two_cores):
    done = nightly(*FEW, "--device", "0", "--device", "absent")
    assert done.status == 3 and len(records(nights()[0], "test")) == len(TESTS), done
    assert any("there is no device 'absent'" in message for message in complaints("error"))
    assert nightly(*FEW).status == 0


def test_expectations_reach_the_run_and_the_report():
    expected = write("never MP+rlx BUG-1\nerror Xor+rlx BUG-2\n", "it's expected")
    done = nightly(*FEW, "--expectations", expected, OPENCL_LAYERS=LAYER, FAULT_LAUNCH="fail")
    assert done.status == 4 and all(link in str(complaints("skipped")) for link in ("BUG-1", "BUG-2")), done
    assert [test["name"] for test in records(nights()[0], "test") if "excluded" in test] == ["MP+rlx"]


def test_a_warning_is_printed_once_and_while_the_run_goes_on():
    arguments = ["Xor+rlx", "--time-per-test", "1h", "--expectations", write("never xor+rlx BUG-1\n", "known")]
    with subprocess.Popen(command(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as script:
        deadline = threading.Timer(120, script.terminate)
        deadline.start()
        warning = next(line for line in script.stderr if "warning:" in line)
        is_running = not (nights()[0] / "status").exists()
        deadline.cancel()
        script.terminate()
        assert "warning:" not in script.stderr.read()
    assert is_running and "did you mean 'Xor+rlx'?" in warning


@pytest.mark.slow
def test_the_default_is_the_full_suite():
    def hashes(*arguments):
        return {entry["hash"] for entry in litmus("list", "--format", "json", *arguments).records("entry")}

    family = ["--family", "store-buffering"]
    nightly(*family, "--expectations", write("never * BUG-1\n", "expected"))
    ran = set(records(nights()[0], "run")[0]["hashes"])
    assert ran == hashes("--suite", "full", *family) != hashes("--suite", "core", *family)


def test_a_stopped_night_is_reported():
    process = start_endless("--device", "0", "--device", "0")
    process.terminate()
    assert process.wait() == 1 and complaints("failure")
    assert any("never started" in message for message in complaints("error"))


def test_the_failure_of_a_killed_night_fails_the_next(two_cores):
    process = start_endless()
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    write('{"type":"run","for', nights()[0] / "results/device1-cut.jsonl")
    done = nightly(*FEW)
    assert done.status == 1 and str(nights()[0] / "report.txt") in done.err, done

    write("damaged\n", RESULTS / "2001-01-01_000000/results/device1-all.jsonl")
    shutil.copy(nights()[1] / "plan.json", nights()[0])
    done = nightly(*FEW)
    assert done.status == 0 and "2001-01-01_000000 is left out" in done.err, done


@pytest.mark.parametrize("arguments, cause", [
    (["--iteratons", "5"], "--iteratons"), (["--output", "x"], "--output"), (["no-such-test"], "no-such-test"),
    (["--fail-fast"], "earlier nights"),
    (["--slurm", "0"], "--slurm"), (["--no-wait"], "--slurm"), (["--expectations", "absent"], "absent"),
    (["--litmus", "absent"], "absent"), (["--report", "."], "dated folder"),
])
def test_bad_usage_leaves_no_night(arguments, cause):
    done = nightly(*arguments)
    assert done.status == 2 and cause in done.err, done
    assert not nights()


@pytest.mark.parametrize("place", ["build/bin", "scripts", "path"])
def test_the_program_is_found(place):
    for folder in "scripts", "path", place:
        Path(folder).mkdir(parents=True, exist_ok=True)
    for folder in {place, "path"}:
        Path(folder, "litmus").symlink_to(LITMUS)
    subprocess.run([shutil.copy(NIGHTLY, "scripts"), "--results", RESULTS, *FEW], capture_output=True, env={
        **os.environ, "PATH": f"{Path.cwd()}/path:{os.environ['PATH']}", "OCL_ICD_VENDORS": "/nonexistent.icd"})
    assert json.loads((nights()[0] / "plan.json").read_text())["litmus"] == str(Path.cwd() / place / "litmus")


@pytest.fixture(scope="module")
def cluster():
    if not slurm.IS_INSTALLED:
        pytest.skip("needs slurmctld, slurmd, slurm-client and libnss-wrapper")
    with slurm.private_cluster() as running:
        yield running


def test_slurm_runs_the_shards_and_merges_them(cluster):
    done = nightly(*FEW, "--slurm", 2, "--no-wait", "--sbatch=--partition=all --time=10",
                   environment=cluster.environment, **FAULTY)
    cluster.drain()
    [night] = nights()
    assert done.status == 0 and (night / "status").read_text() == "1\n" and not complaints("error"), done
    assert [run["shard"] for run in records(night, "run")] == ["1/2", "2/2"]
    assert sorted(test["name"] for test in records(night, "test")) == sorted(TESTS)
    assert {run["labels"]["machine"] for run in records(night, "run")} == {"litmus"}
    assert "running on device" in (night / "logs/slurm.log").read_text()


def test_slurm_flags_a_shard_that_never_ran(cluster):
    done = nightly(*FEW, "--slurm", 2, "--no-wait", "--shard-sbatch=--hold", environment=cluster.environment)
    assert done.status == 0, done
    array = cluster.ask("squeue", "--noheader", "--name=litmus-work", "--format=%F")
    cluster.ask("scancel", f"{array}_2")
    cluster.ask("scontrol", "release", f"{array}_1")
    cluster.drain()
    assert (RESULTS / "latest/status").read_text() == "3\n"
    assert [run["shard"] for run in records(nights()[0], "run")] == ["1/2"]
    assert any("shard" in message and "2" in message for message in complaints("error"))


@pytest.mark.long
def test_slurm_resumes_a_requeued_shard_and_reports_a_cancelled_one(cluster):
    process = start_endless("MP+rlx", "--slurm", 1, environment=cluster.environment)
    shard = cluster.ask("squeue", "--noheader", "--name=litmus-work", "--format=%i")
    cluster.ask("scontrol", "requeue", shard)
    slurm.wait_until(lambda: cluster.ask("squeue", "--noheader", f"--jobs={shard}", "--format=%T") == "PENDING")
    # Slurm would let it wait for two minutes, and refuses a new start in the second of the last one.
    cluster.ask("scontrol", "update", f"JobId={shard}", "StartTime=now+2")
    slurm.wait_until(lambda: process.poll() is not None or records(nights()[0], "resume"))
    process.send_signal(signal.SIGINT)
    assert process.wait() == 1 and complaints("failure") and complaints("error")
    assert len(records(nights()[0], "run")) == len(records(nights()[0], "resume")) == 1


def test_slurm_refuses_a_job(cluster):
    done = nightly(*FEW, "--slurm", 2, "--sbatch=--partition=absent", environment=cluster.environment)
    assert done.status == 3 and "partition" in done.err and not nights(), done


@pytest.mark.parametrize("answer, place", [("41;west", ["--clusters=west"]), ("41", [])])
@pytest.mark.parametrize("merger", ["exit 1", "kill -TERM $PPID; echo 42"], ids=["refused", "stopped"])
def test_every_later_command_goes_to_the_cluster_that_took_the_shards(answer, place, merger):
    """One Slurm has no second cluster, so these stand in for its commands."""
    for name, body in {"sbatch": f'case "$*" in *--array*) echo Welcome; echo "{answer}";; *) {merger};; esac',
                       "scancel": ""}.items():
        Path(write(f'#!/bin/sh\necho "$*" >>{name}.log\n{body}\n', f"fake/{name}")).chmod(0o755)
    done = nightly(*FEW, "--slurm", 2, *(["--shard-sbatch=--clusters=east,west"] if place else []),
                   PATH=f"{Path.cwd()}/fake:{os.environ['PATH']}")
    assert done.status == 3 and Path("scancel.log").read_text().split() == [*place, "41"], done
    words = Path("sbatch.log").read_text().splitlines()[1].split()
    assert "--dependency=afterany:41" in words and [word for word in words if "--clusters" in word] == place


def test_a_full_disk_costs_no_report_and_leaves_no_stub():
    assert nightly(*FEW, prefix=["prlimit", "--fsize=20"]).status == 3 and not nights()
    nightly(*FEW, OCL_ICD_VENDORS="/nonexistent.icd")
    before = {path: path.read_bytes() for path in nights()[0].iterdir() if path.is_file()}
    done = nightly("--report", nights()[0], prefix=["prlimit", "--fsize=5000"])
    assert done.status == 3 and "report.html: File too large" in done.err, done
    assert {path: path.read_bytes() for path in nights()[0].iterdir() if path.is_file()} == before
