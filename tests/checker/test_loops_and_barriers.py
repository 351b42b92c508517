"""Barriers in branches and loops, and loops that give up or count their rounds."""

import pytest

from support import check, threads

SYNC, SUB_SYNC = "barrier(CLK_GLOBAL_MEM_FENCE);", "sub_group_barrier(CLK_GLOBAL_MEM_FENCE);"
WITH_DATA = "global atomic_int *x, global int *n"


def together(*bodies, condition="exists (x=9)"):
    return threads(*bodies, condition=condition, groups=[0] * len(bodies)).replace("@wg", "@sg 0, wg")


@pytest.mark.parametrize("model", ["opencl", "c11", "rc11"])
def test_barriers_of_two_kinds_in_opposite_orders_are_undefined(model):
    crossing = f"if (atomic_load(x)) {{ {SYNC} {SUB_SYNC} }} else {{ {SUB_SYNC} {SYNC} }}"
    answers = [check(together(f"{SUB_SYNC} {SYNC}", crossing, f"atomic_store(x, {value}); {SUB_SYNC} {SYNC}"),
                     "--model", model)["answer"] for value in (0, 1)]
    assert answers == ["never", "racy"]


def test_no_thread_misses_a_barrier_for_a_store_that_follows_it():
    reader = f"if (atomic_load(x) == 0) {SYNC}"
    assert check(together(f"{SYNC} atomic_store(x, 1);", reader))["answer"] == "never"
    assert check(together(f"atomic_store(x, 1); {SYNC}", reader))["answer"] == "racy"


def test_a_missed_barrier_is_found_though_the_others_talk_across_it():
    talkers = f"{SYNC} atomic_store(x, 1); {SYNC}", f"{SYNC} {SYNC} int r = atomic_load(x);"
    assert check(together(*talkers, "atomic_store(y, 1);"))["answer"] == "racy"


def test_a_loop_that_runs_until_all_agree_is_exact():
    bodies = [f"while (atomic_load(x) < 5) {{ {SYNC} {work} {SYNC} }}"
              for work in ("atomic_store(x, atomic_load(x) + 1);", "")]
    record = check(together(*bodies, condition="forall (x=5)"))
    assert (record["answer"], record["incomplete"]) == ("never", False)


@pytest.mark.parametrize("wait", [
    "for (int i = 0; i < 30 && !atomic_load(x); i++) {}", "int i = 0; while (1) { if (atomic_load(x)) break; "
    "if (++i == 30) break; }", "int left = 40; while (!atomic_load(x) && left > 0) left--;"])
def test_a_wait_that_gives_up_races(wait):
    assert check(threads(f"{wait} *n = 1;", "*n = 2; atomic_store(x, 1);", parameters=WITH_DATA))["race"]


def test_a_count_of_spins_that_nothing_uses_hides_no_deadlock():
    bodies = [f"int spins = 0; while (atomic_exchange({a}, 1)) spins++; while (atomic_exchange({b}, 1)) spins++;"
              "atomic_store(x, 0); atomic_store(y, 0);" for a, b in ("xy", "yx")]
    record = check(threads(*bodies, condition="exists (x=1)"))
    assert record["hangs"] and not record["incomplete"]


def test_an_inexact_result_that_only_keeps_a_thread_waiting_is_noticed():
    text = threads("atomic_store(x, 3.0f); atomic_store(x, 0.0f);",
                   "float r; do r = atomic_load(x); while (r * 0.1f >= 0.3f);",
                   parameters="global atomic_float *x", initial="float x = 4.0f;", condition="exists (1:r=3.0)")
    assert check(text)["answer"] == "disputed"


def test_a_thread_may_read_either_side_of_its_own_unordered_write():
    assert check(threads("int r = atomic_load(x) + atomic_exchange(x, 1);", condition="exists (0:r=1)"))["states"] == [
        "0:r=0", "0:r=1"]
