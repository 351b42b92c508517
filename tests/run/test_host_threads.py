"""Host threads beside a kernel, and kernels and host accesses ordered by commands."""

import os

import pytest

from support import MORE_DRIVERS, POCL, RUSTICL, SLOW_THREADS, check, count, run, threads, write
from support.random_programs import random_program, text
from support.sampling import control_hits, run_until, until_conclusive, weak

PLAIN = "global int *x"
WRITE_THEN_READ = threads("*x = 1;", "int r = *x;", parameters=PLAIN)


@pytest.mark.parametrize("commands, states", [
    ("buffer (P0) queue (P1)", ["1:r=1 x=1"]), ("svm (P1) event (P0)", ["1:r=0 x=1"]),
])
def test_commands_order_plain_accesses(commands, states):
    record = check(f"{WRITE_THEN_READ}commands {commands}")
    assert (record["race"], record["states"]) == (False, states) and check(WRITE_THEN_READ)["race"]


def test_threads_of_one_stage_still_race():
    test = threads("*x = 1;", "*x = 2;", "int r = *x;", parameters=PLAIN)
    assert check(test + "commands buffer (P0 P1) finish (P2)")["race"]
    assert not check(test + "commands buffer (P0) finish (P1) finish (P2)")["race"]


def test_each_part_of_the_commands_is_in_the_hash():
    lines = ["buffer (P0) queue (P1)", "svm (P0) queue (P1)", "buffer (P0) event (P1)", "buffer (P1) queue (P0)"]
    assert len({check(f"{WRITE_THEN_READ}commands {line}")["hash"] for line in lines}) == len(lines)


@pytest.mark.parametrize("place, commands, cause", [
    ("@wg 1, dev 0", "image (P0) queue (P1)", "'buffer' or 'svm'"),
    ("@wg 1, dev 0", "buffer (P0) (P1)", "'queue', 'event', 'finish'"),
    ("@wg 1, dev 0", "buffer (P0) queue (P0)", "'P0' is named twice"),
    ("@wg 1, dev 0", "buffer (P0) queue (P7)", "one of the test's threads"),
    ("@wg 0, dev 0", "buffer (P0) queue (P1)", "must share a kernel"),
    ("@wg 0, dev 1", "buffer (P0 P1)", "different devices"),
    ("@host", "buffer (P0 P1)", "nothing can run beside it"),
])
def test_commands_that_cannot_be(place, commands, cause):
    assert cause in check(WRITE_THEN_READ.replace("@wg 1, dev 0", place) + f"commands {commands}")["error"]


@pytest.mark.parametrize("layout", ["cpu", "gpu"])
@pytest.mark.parametrize("driver", [POCL, RUSTICL, *MORE_DRIVERS])
@pytest.mark.long
def test_every_link_carries_the_value(two_cores, driver, layout):
    done = run("Echo+*+buffer", "Upload+*+buffer", "Relay3+*+buffer", "--iterations", "1k", "--layout", layout,
               OCL_ICD_VENDORS=driver)
    assert done.status == 0 and len(done.tests) == 9, done
    for test in done.tests.values():
        assert (test["evidence"], test["control"]["kind"], len(test["outcomes"])) == ("control", "reversed", 1)
        assert not test["folded"]


@pytest.mark.slow
def test_the_host_plays_random_programs_as_the_model_says():
    for seed in range(100):
        program = random_program(seed, is_tame=True)
        source = text(program, f"t{seed}").replace("local atomic", "global atomic")
        for t, group in enumerate(program.groups):
            source = source.replace(f"P{t}@wg {group}, dev 0", f"P{t}@host")
        stages = " queue ".join(f"(P{t})" for t in range(len(program.groups) + 1))
        write(f"{source}P{len(program.groups)} () {{}}\ncommands buffer {stages}", f"all/{seed}.litmus")
    done = run("all", "--iterations", 100)
    assert len(done.tests) == 100 and done.status in (0, 4), done
    assert all(len(test["outcomes"]) == 1 for test in done.tests.values())


def test_the_host_follows_loops_and_gives_up_a_wait():
    counting = "int n = 0; for (int i = 0; i < 5; i++) { if (i == 1) continue; if (i == 4) break; n += a[i % 2]; }"
    source = threads(counting + " do { n++; } while (0); WAIT", "", parameters="global int *a",
                     initial="int a[2] = {1, 10};").replace("P0@wg 0, dev 0", "P0@host")
    source += "commands buffer (P0) queue (P1) locations [0:n]"
    assert [o["state"] for o in run(write(source.replace("WAIT", "")), "--iterations", 100).test["outcomes"]] == [
        "0:n=13"]
    test = run(write(source.replace("WAIT", "while (a[0]) {}")), "--iterations", 100).test
    assert test["verdict"] == "inconclusive" and test["gave_up"] > 0 == test["instances"]


def test_a_test_with_no_device_thread_is_an_error():
    done = run(write(threads("atomic_store(x, 1);", "atomic_store(y, 1);").replace("@wg 0, dev 0", "@host")
                     .replace("@wg 1, dev 0", "@host") + "commands buffer (P0) queue (P1)"))
    assert done.status == 3 and "nothing for a device to run" in done.test["reason"]


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_store_buffering_against_the_host(two_cores, driver):
    relaxed = run_until(weak, "SB+rlx+host", rate=1e-4, OCL_ICD_VENDORS=driver)
    assert count(relaxed.test, "weak") > 0 and relaxed.status == 0, relaxed
    ordered = run_until(control_hits, "SB+sc+host", rate=6e-5, OCL_ICD_VENDORS=driver)
    assert (ordered.test["verdict"], ordered.test["evidence"]) == ("pass", "control")


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_the_kernel_waits_for_a_host_thread_that_starts_late(two_cores, driver):
    done = until_conclusive(lambda: run("MP+rel-acq+host", "--iterations", "100k", OCL_ICD_VENDORS=driver,
                                        **SLOW_THREADS))
    assert (done.status, done.err.count("LD_PRELOAD"), done.test["verdict"]) == (0, 0, "pass"), done


@pytest.mark.parametrize("driver", MORE_DRIVERS)
def test_a_rendezvous_with_an_unrelated_host_thread_is_no_overlap(two_cores, driver):
    source = threads("atomic_store(x, 1); atomic_store(y, 1);", "int a = atomic_load(y); int b = atomic_load(x);", "",
                     condition="exists (1:a=1 /\\ 1:b=0)").replace("@wg 2, dev 0", "@host")
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    done = run(write(source), "--iterations", "100k", prefix=["taskset", "-c", cores], OCL_ICD_VENDORS=driver)
    assert (done.status, done.test["verdict"], done.test["folded"]) == (4, "inconclusive", True)
