"""A link that is slow or lost is never taken for the driver."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from links import (QUICK, SAVED, bad_link, descendants, is_alive, saved, stuck_driver, via, wait_until,
                   wait_until_stuck)
from support import LITMUS, WRONG_STORE, faulty, litmus, lone_threads, run, threads, write

CUT = ["--fault", "cut"]
STAYS_DOWN = [*CUT, "--links", "1"]
IN_BUILD = ["--after", "10000"]


def relays():
    return Path("relays").read_text().split()


@pytest.mark.parametrize("fault, said", [(CUT, "exited with status 255"), ([*CUT, *IN_BUILD], "exited with status 255"),
                                         (["--fault", "damage"], "damaged")], ids=["cut", "build", "damage"])
def test_a_loss_costs_one_test_until_the_run_is_resumed(fault, said):
    arguments = [lone_threads(3), *QUICK, *SAVED]
    done = run(*arguments, "--fail-fast", *bad_link(*fault))
    [loss], [summary] = done.records("incident"), done.records("summary")
    assert done.status == 3 and [test["verdict"] for test in done.tests.values()] == ["pass"] * 2, done
    assert loss["kind"] == "link-lost" and said in loss["reason"] and "'t0' was cut off" in done.err, done
    assert (summary["not_run"], summary["incidents"]) == (1, 0) and "--resume goes on" in done.err
    report = litmus("report", "out.jsonl")
    assert report.status == 3 and "'t0' was cut off: the link" in report.out, report
    assert "the driver" not in done.err + done.out + report.out
    wait_until(lambda: not any(map(is_alive, relays())))

    done = run(*arguments, *via())
    assert done.status == 0 and len(done.tests) == 3, done
    report = litmus("report", "out.jsonl")
    assert report.status == 0 and "cut off" not in report.out, report


def test_both_ends_give_up_a_silent_link():
    done = run(lone_threads(1), *QUICK, "--timeout", "3s", *bad_link("--fault", "stall", *IN_BUILD))
    assert done.status == 3 and not done.tests and "nothing came for 3 s" in done.err, done
    wait_until(lambda: not any(map(is_alive, relays())))


def test_a_link_that_is_lost_again_and_again_stops_the_run():
    done = run(lone_threads(10), *QUICK, *bad_link(*CUT, *IN_BUILD, "--faulty", 100))
    assert done.status == 3 and "again and again" in done.err and not done.tests and len(relays()) == 8, done


def test_under_a_budget_the_test_comes_round_again():
    done = run(lone_threads(3), *QUICK, "--budget", "5m", *bad_link(*CUT))
    assert done.status == 0 and len(done.records("incident")) == 1, done
    assert [test["instances"] >= 2000 for test in done.tests.values()] == [True] * 3


@pytest.mark.slow
def test_a_test_that_is_cut_off_in_the_opening_starts_over_at_the_end():
    for number in range(48):  # An opening takes many long tests that forbid something.
        body = f"atomic_store_explicit(x, {number}, memory_order_relaxed);\n" * 26
        text = threads(body, parameters="global atomic_int *x", condition="exists (x=99)")
        write(text.replace("test", f"t{number}"), f"t/{number}.litmus")
    arguments = ["t", "--iterations", "20k", "--output", "out.jsonl", *via(**stuck_driver(after=3))]
    with subprocess.Popen([LITMUS, "run", *arguments]) as process:
        wait_until_stuck()
        relay, _ = descendants(process.pid)
        os.kill(relay, signal.SIGKILL)
        Path("stuck").unlink()
    [loss], tests = saved("incident"), saved("test")
    assert process.returncode == 0 and [test["verdict"] for test in tests] == ["pass"] * 48
    assert tests[-1]["hash"] == loss["test"] and not saved("progress")


def test_a_failure_before_the_loss_stands():
    done = run("SB+rlx", *QUICK, *bad_link(*CUT, **WRONG_STORE))
    assert done.status == 1 and done.test["verdict"] == "fail" and "error" not in done.test, done
    assert done.records("incident")


def test_a_replay_that_is_cut_off_is_neither_good_nor_bad():
    assert run(lone_threads(1), *QUICK, *SAVED, **faulty(launch="crash", after=2)).status == 3
    done = run("--replay", "out.jsonl", "t0", *bad_link(*CUT))
    assert done.status == 3 and not done.tests and "the link" in done.err, done


@pytest.mark.long
def test_a_hunt_finds_nothing_in_a_lost_link():
    done = litmus("hunt", "--seed", 1, "--output", ".", "--timeout", "3s", *bad_link(*STAYS_DOWN, *IN_BUILD))
    assert done.status == 3 and "the link is down" in done.err and "no route to the board" in done.err, done
    assert not list(Path().glob("*.litmus")), done
    Path("hunt.jsonl").rename("out.jsonl")
    assert not saved("test") and {incident["kind"] for incident in saved("incident")} == {"link-lost"}


def test_where_nothing_is_saved_the_test_is_run_again():
    test = write(threads("atomic_store(x, 1);"))
    done = litmus("compare", test, test, *bad_link(*CUT))
    assert done.status == 0 and len(relays()) == 2, done


@pytest.mark.parametrize("command", [["reduce", "SB+rlx", "--output", "small.litmus"], ["compare", "SB+rlx", "MP+rlx"]],
                         ids=lambda words: words[0])
def test_such_a_command_tells_of_a_dead_link(command):
    done = litmus(*command, *bad_link(*CUT, *IN_BUILD, "--faulty", 100))
    assert done.status == 3 and "the link was lost again and again" in done.err and not done.out, done


@pytest.mark.long
@pytest.mark.alone
def test_the_time_on_the_link_does_not_count_against_the_driver():
    done = litmus("devices", "--device", 0, "--timeout", "1s", *bad_link("--delay", 0.55))
    assert done.status == 0, done


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_nothing_is_left_there_when_the_program_ends_in_a_launch(number):
    link = bad_link(**stuck_driver(after=3))
    with subprocess.Popen([LITMUS, "run", lone_threads(1), *QUICK, *SAVED, *link]) as process:
        wait_until_stuck()
        far_side = descendants(process.pid)
        process.send_signal(number)
    assert len(far_side) == 3 and not saved("incident") and not saved("test")
    wait_until(lambda: not any(map(is_alive, far_side)))


def test_killing_everything_there_is_no_crash():
    link = via(**stuck_driver(after=3))
    with subprocess.Popen([LITMUS, "run", lone_threads(2), *QUICK, *SAVED, *link]) as process:
        wait_until_stuck()
        relay, worker = descendants(process.pid)
        os.kill(relay, signal.SIGSTOP)
        Path("stuck").unlink()
        os.kill(worker, signal.SIGKILL)
        os.kill(relay, signal.SIGKILL)
    assert process.returncode == 3 and [test["verdict"] for test in saved("test")] == ["pass"]
    assert "ended by signal 9" in saved("incident")[0]["reason"]
