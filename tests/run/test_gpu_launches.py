"""What a GPU asks of the harness: small runs, few resident work-groups, a watchdog, and lockstep."""

import re

import pytest

from support import RUSTICL, count, faulty, lock, run, threads, write

KINDS = ["SB+sc", "LB+rel-acq", "SB+barrier+wg", "Direct+reduce+4", "Relay+event+buffer", "SB+sc+host", "SpinLock"]
NOISIEST = "lag=2048,skew=2048,stress=256,pre_stress=256,stress_lines=64,stress_pattern=0,preloads=1,contends=1,step=1"
ENDLESS = "while (atomic_load(x) == 0) { atomic_fetch_add(y, 0); }"


def played(test):
    return test["instances"] + test["gave_up"] + test.get("control", {}).get("instances", 0)


@pytest.mark.parametrize("where", [["--device", "sim"], ["--device", "sim", "--layout", "cpu"], []],
                         ids=["gpu", "gpu-as-cpu", "cpu"])
@pytest.mark.slow
def test_a_small_run_is_small(where):
    done = run(*KINDS, "--iterations", 100, *where)
    ran = [test for test in done.records("test") if test["verdict"] != "skip"]
    assert done.status == 0 and len(ran) >= len(KINDS) - 1, done
    assert [test["name"] for test in ran if test["instances"] < 100 or played(test) > 1000] == []


def test_idle_lanes_are_given_up_where_a_driver_cuts_launches_short_for_them():
    done = run("MP+fences+local", "--layout", "gpu", "--iterations", 100, OCL_ICD_VENDORS=RUSTICL)
    assert done.status in (0, 4) and done.test["instances"] >= 100, done


def test_too_few_instances_are_no_pass():
    test = run("SB+rlx", "--device", "sim", "--iterations", 10).test
    assert played(test) < 30 and test["verdict"] == "inconclusive" and "too few instances" in test["reason"]
    assert run("SB+rlx", "--device", "sim", "--iterations", 100).test["evidence"] == "overlap"


def test_clusters_meet_where_one_compute_unit_is_reported_and_few_work_groups_are_resident():
    test = run("IRIW+rlx", "--device", "sim:clvk", "--iterations", "100k", "--settings",
               "occupancy=800,spreads=1,shuffles=1,chunk=1,stress=0,pre_stress=0,lag=0,skew=0").test
    assert not test.get("folded") and count(test, "weak") > test["instances"] / 200, test


@pytest.mark.parametrize("size", ["chunk=4096,occupancy=800,stride=32", "chunk=1,occupancy=800,spreads=1"])
@pytest.mark.long
def test_no_settings_trip_a_watchdog(size):
    done = run("IRIW+rlx", "Barrier+loop", "--device", "sim:mali", "--time-per-test", "1ms",
               "--settings", f"{NOISIEST},{size}")
    assert done.status in (0, 4) and all(test["instances"] for test in done.records("test")), done


@pytest.mark.parametrize("kernel", ["", "Kernel=direct\n"], ids=["harness", "direct"])
def test_no_endless_wait_trips_a_watchdog(kernel):
    never_stores_one = faulty(find=r"(at_)?x(\[0\])?, 1\b", replace=r"\1x\2, 0")
    text = threads(ENDLESS, "atomic_store(x, 1);").replace("\n", "\n" + kernel, 1)
    done = run(write(text), "--device", "sim:mali", "--iterations", "2k", **never_stores_one)
    assert done.test["verdict"] == "inconclusive" and done.test["gave_up"] and not done.test["instances"], done


@pytest.mark.parametrize("groups", [[0, 1], [0, 0], [0, 0, 1]], ids=["apart", "together", "both"])
def test_contended_locks_finish_in_lockstep(groups):
    text = lock(contenders=len(groups))
    for thread, group in enumerate(groups):
        text = text.replace(f"P{thread}@wg {thread}", f"P{thread}@wg {group}")
    test = run(write(text), "--device", "sim:amd", "--iterations", "2k").test
    assert test["evidence"] == "control" and test["gave_up"] == 0, test


def test_a_pass_does_not_rest_on_the_uncontended_instances():
    spins_for_good = faulty(find=r"while \((atomic_exchange_explicit\([^\n]*\))\) \{", replace=r"if (\1) for (;;) {")
    test = run(write(lock()), "--device", "sim", "--iterations", "4k", "--settings",
               "lag=0,skew=0,stress=0,pre_stress=0", **spins_for_good).test
    assert test["instances"] and test["gave_up"] and test["verdict"] == "inconclusive", test
    assert "gave up" in test["reason"]


def test_nor_does_a_pass_within_one_work_group():
    """The first thread waits only if it was the faster, and then starves a neighbour in its sub-group."""
    first = "atomic_store(x, 1); int r0 = atomic_load(y); if (r0 == 0) { while (atomic_load(z) < 2) {} }"
    awaited = "atomic_fetch_add(z, 1);"
    bodies = [first, awaited, "", "atomic_store(y, 1); int r0 = atomic_load(x);", "", "", "", awaited]
    text = threads(*bodies, groups=[0] * 8, condition="exists (0:r0=0 /\\ 3:r0=0)",
                   parameters="global atomic_int *x, global atomic_int *y, global atomic_int *z")
    text = re.sub(r"atomic_(load|store|fetch_add)\((.*?)\)", r"atomic_\1_explicit(\2, memory_order_relaxed)", text)
    test = run(write(text), "--device", "sim:amd", "--iterations", 500, "--seed", 1).test
    assert test["gave_up"] and count(test, "interleaved") and test["verdict"] == "inconclusive", test


@pytest.mark.parametrize("macro", ["LOAD", "STORE"])
def test_a_device_without_device_scope_gets_plain_accesses_from_the_harness(macro):
    """The layer turns them into stray accesses, which the simulated GPU refuses."""
    strays = faulty(find=rf"(#define {macro}\(p[^\n]*volatile global uint \*\))\(p\)", replace=r"\1((p) + (1 << 30))")
    quiet = {"stress": 0, "pre_stress": 0, "preloads": 0, "contends": 0, "stride": 4, "stress_pattern": 1}
    for name in None, "stress", "preloads" if macro == "LOAD" else "contends":
        settings = ",".join(f"{key}={1 if key == name else value}" for key, value in quiet.items())
        done = run("Inc+1x", "--device", "sim:nvidia", "--iterations", 100, "--settings", settings, **strays)
        assert (done.test["verdict"] == "error") == (name is not None), done
