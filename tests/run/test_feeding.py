"""Large launches in the GPU layout: little is read back, nothing goes unchecked, and the next does not wait."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import LITMUS, RUSTICL, WRONG_STORE, faulty, lone_threads, run, threads, write

QUIET = "stress=0,pre_stress=0,lag=0,skew=0"
# Even its small launches are large enough.
SIMULATED = ["--device", "sim", "--iterations", "256k", "--settings", f"chunk=1,occupancy=800,{QUIET}"]
ON_POCL = ["--layout", "gpu", "--settings", f"chunk=1,stride=1,occupancy=800,{QUIET}"]
IS_DIGESTED = "plan->stamp_at > plan->digests_at"
ONE_ITEM = f"({IS_DIGESTED} && plan->clusters && get_global_id(0) == get_global_size(0) - 3)"


def metered():
    """For each launch after the build's: its instances, the results of each, and the bytes that were read."""
    launches = []
    for kind, *numbers in map(str.split, Path("meter").read_text().splitlines()):
        if kind == "plan":
            launches.append([*map(int, numbers), 0])
        elif kind == "read":
            launches[-1][2] += int(numbers[0])
    return launches[1:]


def assert_little_is_read(test, results):
    large = [launch for launch in metered() if launch[0] >= 8192]
    assert sum(instances for instances, _, _ in large) >= test["instances"] / 2
    assert [launch for launch in large if not results <= launch[2] / launch[0] <= results + 1] == []


@pytest.mark.parametrize("name, results", [("IRIW+rlx", 4), ("Add+rlx", 3),
                                           pytest.param("SB+barrier+wg", 2, marks=pytest.mark.long)])
@pytest.mark.slow
def test_at_most_a_byte_is_read_beyond_the_results(name, results):
    test = run(name, *ON_POCL, "--iterations", "256k", **faulty(meter="meter", max_compute_units=64)).test
    assert_little_is_read(test, results)


def test_a_few_wide_results_are_read_without_the_rest():
    rarely = faulty(find=r"\)at_x, 1\b", replace=")at_x, i == 100 ? -7 : 1", meter="meter")
    test = run(write(threads("atomic_store(x, 1);", condition="exists (x=1)")), *ON_POCL, "--iterations", "256k",
               **rarely).test
    assert {o["state"]: o["count"] for o in test["outcomes"]}["x=-7"] == test["launches"], test
    assert_little_is_read(test, 1)


@pytest.mark.parametrize("find, replace, cause", [
    (r"ENTERED\] \+= 1", f"ENTERED] += !{ONE_ITEM}", "never ran"),
    (r"ENTERED\] \+= 1", f"ENTERED] += 1 + {ONE_ITEM}", "ran twice"),
    (r"= arena.finished", rf"\0 + {ONE_ITEM}", "ran twice"),
    (r"ENTERED\] \+= 1", f"ENTERED] += !({IS_DIGESTED}) || plan->clusters", "never ran"),
    (r"id \+= n_digests", "id += 2 * n_digests", "do not add up"),
    (r"(?s)arena->escaped = 1;(.*?\)at_x, )1,", r"\g<1>-1,", "garbled"),
], ids=["absent", "twice", "too-many", "no-closing", "unchecked", "unannounced"])
def test_a_digest_hides_no_error(find, replace, cause):
    done = run("SB+rlx", *SIMULATED, **faulty(find=find, replace=replace))
    assert done.status == 3 and cause in done.test["reason"], done


@pytest.mark.parametrize("find", [pytest.param(r"= arena.finished", marks=pytest.mark.long),
                                  r"= idle\(plan, plan->canary\)"], ids=["finished", "canary"])
def test_nor_a_launch_that_was_cut_short(find):
    test = run("SB+rlx", *ON_POCL, "--iterations", "256k",
               **faulty(find=find, replace=rf"\0 - ({ONE_ITEM} && plan->refill)", max_compute_units=64)).test
    assert test["short_launches"] and test["instances"] >= 256000, test


def test_nor_a_thread_outside_its_sub_group():
    test = run("MP+fences+sg", *SIMULATED, **faulty(find=r"get_sub_group_id\(\)", replace=rf"\0 + {ONE_ITEM}")).test
    assert test["verdict"] == "skip" and "sub-groups of 2" in test["reason"], test


@pytest.mark.parametrize("fault", [{"fill": 1}, {"fill": 2}, {"read": 2}, {"read": 3}], ids=str)
def test_nor_a_transfer_that_does_nothing(fault):
    with_an_escape = threads("atomic_store(x, 1);", "int r = atomic_load(x) - 2;", initial="x = 3;")
    done = run(write(with_an_escape), *SIMULATED, **faulty(**fault))
    assert done.status == 3 and "did not run as launched" in done.test["reason"], done


@pytest.mark.long
def test_digests_work_where_loops_are_cut_short():
    done = run("Inc+1x", *ON_POCL, "--iterations", "256k", OCL_ICD_VENDORS=RUSTICL, **faulty(max_compute_units=16))
    assert done.status in (0, 4) and done.test["instances"] >= 256000, done


@pytest.mark.parametrize("fault, cause", [("crash", "crashed"), ("fail", "CL_OUT_OF_RESOURCES"), ("skip", "never ran")])
def test_the_next_launch_takes_no_failure_back_and_gets_the_blame(fault, cause):
    lone_threads(2)
    # The build's launch, and then two for the first round, since the final value takes one.
    done = run("t/1.litmus", *SIMULATED, "--output", "out.jsonl", FAULT_LAUNCH=fault, FAULT_AFTER="3", **WRONG_STORE)
    test = done.test
    assert done.status == 1 and test["launches"] == 1 and cause in test["reason"], done
    assert test["outcomes"][0]["settings"]["launch_seed"] != test["error_settings"]["launch_seed"]


def test_a_failure_is_saved_with_its_own_launch_though_the_next_was_planned():
    """One seed in four gives the fault, and a replay on the simulated GPU starts with the saved one."""
    lone_threads(2)
    layer = faulty(find=r"\)at_x, 1,", replace=")at_x, a->plan->scatter % 4 ? 1 : 2 + a->plan->scatter,")
    arguments = ["t/1.litmus", *SIMULATED[:2], "--iterations", "128k", "--seed", 1, *SIMULATED[-2:]]
    test = run(*arguments, "--output", "out.jsonl", **layer).test
    replayed = run("--replay", "out.jsonl", "t1", "--device", "sim", **layer).test
    [outcome] = replayed["outcomes"]
    [saved] = [o for o in test["outcomes"] if o["state"] == outcome["state"]]
    assert replayed["launches"] == 1 and outcome["class"] == "forbidden" and outcome["settings"] == saved["settings"]
    assert saved["settings"]["instances"] >= 4096


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_the_next_launch_runs_while_the_program_is_busy():
    """Here it is so busy that it stands still, from the middle of one launch on."""
    gate = Path(write("", "gate"))
    layer = faulty(meter="meter", launch="wait", after=6, **{"while": gate})
    command = [LITMUS, "run", "SB+rlx", "--device", "sim", "--time-per-test", "1h", "--output", "out.jsonl",
               "--settings", QUIET]
    with subprocess.Popen(command, env={**os.environ, **layer}, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(gate.read_text)
            wait_until(lambda: Path(f"/proc/{process.pid}/stat").read_text().split()[2] == "S")
            process.send_signal(signal.SIGSTOP)
            before = len(metered())
            gate.unlink()
            wait_until(lambda: len(metered()) > before)
            process.send_signal(signal.SIGCONT)
            process.terminate()
            assert process.wait() == 3
        finally:
            process.kill()


def test_a_limit_on_the_size_of_files_is_not_blamed_on_the_driver():
    done = run("SB+rlx", *SIMULATED, prefix=["prlimit", "--fsize=100000"])
    assert done.status == 0, done
