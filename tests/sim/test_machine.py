"""The simulated machine and the model check each other: it shows what is weak, and nothing that is forbidden."""

from collections import Counter
from pathlib import Path

import pytest

from support import count, litmus, run, threads, write

SIM = ("--device", "sim")
MEMORIES = {"global": "CLK_GLOBAL_MEM_FENCE", "local": "CLK_LOCAL_MEM_FENCE"}


def share_that_meets_condition(test):
    return sum(outcome["count"] for outcome in test["outcomes"] if outcome.get("satisfies")) / test["instances"]


def test_each_classic_weak_outcome_is_common():
    names = ["MP+rlx", "SB+rlx", "2+2W+rlx", "WRC+rlx", "IRIW+rlx", "MP+narrow-fences", "Handoff+local-fence",
             "MP+two-flags+release"]
    tests = run(*SIM, "--iterations", "20k", *names).tests
    assert sorted(tests) == sorted(names)
    for name, test in tests.items():
        assert test["verdict"] == "pass" and count(test, "weak") >= test["instances"] / 100, name
        assert share_that_meets_condition(test) >= 0.01, name


def message(memory, place, release, acquire):
    """Message passing with two fences, each given by its memory and scope."""
    scope = "device" if place == "device" else "work_group"
    modes = f"memory_order_relaxed, memory_scope_{scope}"

    def fence(order, memory_and_scope):
        flag, width = memory_and_scope
        return f"atomic_work_item_fence({MEMORIES[flag]}, memory_order_{order}, memory_scope_{width});"

    return threads(
        f"atomic_store_explicit(x, 1, {modes}); {fence('release', release)} atomic_store_explicit(y, 1, {modes});",
        f"int r0 = atomic_load_explicit(y, {modes}); {fence('acquire', acquire)}"
        f"int r1 = atomic_load_explicit(x, {modes});",
        parameters=f"{memory} atomic_int *x, {memory} atomic_int *y", groups=[0, int(place == "device")],
        condition="exists (1:r0=1 /\\ 1:r1=0)")


@pytest.mark.parametrize("memory, place, narrower", [("global", "device", "work_group"),
                                                     ("global", "work_group", "sub_group"),
                                                     ("local", "work_group", "sub_group")])
def test_either_fence_shows_if_it_is_too_narrow_or_names_the_other_memory(memory, place, narrower):
    right = (memory, place)
    wrongs = [(memory, narrower), ("local" if memory == "global" else "global", place)]
    pairs = [(right, right)] + [pair for wrong in wrongs for pair in [(wrong, right), (right, wrong), (wrong, wrong)]]
    for number, pair in enumerate(pairs):
        write(message(memory, place, *pair).replace("OpenCL test", f"OpenCL t{number}"), f"t/{number}.litmus")
    tests = run(*SIM, "--iterations", "20k", "t").tests
    assert (tests["t0"]["verdict"], tests["t0"]["evidence"]) == ("pass", "control")
    for number, pair in list(enumerate(pairs))[1:]:
        assert share_that_meets_condition(tests[f"t{number}"]) >= 0.01, pair


@pytest.mark.parametrize("body", [
    "atomic_store_explicit({0}, 1, memory_order_release); int r0 = atomic_load_explicit({1}, memory_order_acquire);",
    "atomic_store_explicit({0}, 1, memory_order_release); int r0 = atomic_load({1});",
    "atomic_store({0}, 1); int r0 = atomic_load_explicit({1}, memory_order_acquire);",
    "atomic_exchange_explicit({0}, 1, memory_order_acq_rel); int r0 = atomic_load({1});",
    """atomic_store({0}, 1); int r0 = 2;
       atomic_compare_exchange_strong_explicit({1}, &r0, 3, memory_order_seq_cst, memory_order_acquire);""",
    """atomic_store_explicit({0}, 1, memory_order_relaxed);
       atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
       int r0 = atomic_load_explicit({1}, memory_order_relaxed);""",
])
def test_nothing_short_of_seq_cst_prevents_store_buffering(body):
    text = threads(body.format("x", "y"), body.format("y", "x"), condition="exists (0:r0=0 /\\ 1:r0=0)")
    assert share_that_meets_condition(run(*SIM, "--iterations", "20k", write(text)).test) >= 0.01


@pytest.mark.long
def test_nearly_all_of_the_core_suite_passes_by_control():
    done = run(*SIM, "--iterations", "20k")
    tests = done.records("test")
    verdicts = Counter(test["verdict"] for test in tests)
    assert done.status == 0 and set(verdicts) <= {"pass", "inconclusive"} and verdicts["inconclusive"] <= 5, verdicts
    judged = [test.get("evidence") for test in tests if test["threads"] > 1 and test.get("forbids")]
    assert judged.count("control") >= 0.9 * len(judged) > 300


@pytest.mark.long
def test_a_part_of_the_full_suite_shows_nothing_forbidden():
    done = run(*SIM, "--suite", "full", "--shard", "1/16", "--iterations", "1k")
    tests = done.records("test")
    assert len(tests) > 500 and not [test["name"] for test in tests if test["verdict"] in ("fail", "error")]


@pytest.mark.long
def test_random_tests_show_nothing_forbidden():
    done = litmus("hunt", *SIM, "--budget", "20s", "--output", "findings")
    assert done.status == 0 and not list(Path("findings").glob("*.litmus")), done
