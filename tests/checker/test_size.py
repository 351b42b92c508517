"""Tests the size of real kernels get exact answers. `scripts/bench check` times them."""

import pytest
from benchmarks.kernels import BARRIER, kernel, prefix_sum, spin_lock, tree_sum

from support import ROOT, check

PARAMETERS = "global atomic_int *x, global atomic_int *y, global int *n"
RELAXED, ACQUIRE, RELEASE = (f"memory_order_{order}" for order in ("relaxed", "acquire", "release"))
UNLOCK = f"atomic_store_explicit(x, 0, {RELEASE});"
LOCKS = {
    "test-and-test-and-set":
        (f"while (atomic_load_explicit(x, {RELAXED}) || atomic_exchange_explicit(x, 1, {ACQUIRE})) {{}}", UNLOCK),
    "compare-exchange":
        (f"int e; do e = 0; while (!atomic_compare_exchange_weak_explicit(x, &e, 1, {ACQUIRE}, {RELAXED}));", UNLOCK),
    "ticket":
        (f"int t = atomic_fetch_add_explicit(y, 1, {RELAXED}); while (atomic_load_explicit(x, {ACQUIRE}) != t) {{}}",
         f"atomic_store_explicit(x, t + 1, {RELEASE});"),
}
INCREMENT = "int e = atomic_load(x); while (!atomic_compare_exchange_weak(x, &e, e + 1)) {}"


def verdict(text):
    record = check(text)
    return record["answer"], record["states"], record["incomplete"], record["hangs"]


def among(size, code, condition, initial=""):
    return kernel("big", initial, PARAMETERS, code, range(size), condition)


@pytest.mark.parametrize("path, states", [
    ("checker/cases/tree-sum-8", ["total=8"]), ("results/cases/counter-20", ["x=21"])])
def test_case(path, states):
    assert verdict((ROOT / f"tests/{path}.litmus").read_text()) == ("never", states, False, False)


def test_an_inexact_value_that_reaches_no_outcome_changes_nothing():
    record = check((ROOT / "tests/results/cases/inexact-bystander.litmus").read_text())
    assert (record["answer"], record["incomplete"]) == ("never", False)


def test_sums_over_64_work_items():
    assert verdict(tree_sum(64)) == ("never", ["total=2080"], False, False)
    answer, [state], *_ = verdict(prefix_sum(64))
    assert answer == "never" and "out[63]=2080" in state


@pytest.mark.parametrize("text", [
    tree_sum(64, ""), prefix_sum(64, ""), tree_sum(64, BARRIER.replace("LOCAL", "GLOBAL")),
    tree_sum(64, f"if (id < 63) {BARRIER}"), spin_lock(16, "work_group", "id + 1"), spin_lock(64, "work_group"),
    (ROOT / "tests/checker/cases/narrow-lock-8.litmus").read_text(),
], ids=["tree", "prefix", "flags", "divergent", "lock-16", "lock-64", "narrow-lock-8"])
def test_a_race_is_found_however_many_executions_there_are(text):
    record = check(text)
    assert record["answer"] == "racy"
    assert record["incomplete"] == any("ended at the race" in warning for warning in record["warnings"])


@pytest.mark.parametrize("size, share, total", [(8, "id + 1", 36), (64, "1", 64)])
def test_a_sound_spin_lock(size, share, total):
    assert verdict(spin_lock(size, share=share)) == ("never", [f"n={total}"], False, False)


@pytest.mark.parametrize("lock, unlock", LOCKS.values(), ids=LOCKS)
def test_other_locks_among_8_work_groups(lock, unlock):
    assert verdict(among(8, f"{lock} *n += id + 1; {unlock}", "forall (n=36)")) == ("never", ["n=36"], False, False)


@pytest.mark.parametrize("lock, unlock", LOCKS.values(), ids=LOCKS)
def test_one_thread_among_equals_can_spoil_a_lock(lock, unlock):
    relaxed = unlock.replace(RELEASE, RELAXED)
    assert check(among(6, f"{lock} *n += 1; if (id == 4) {relaxed} else {unlock}", "forall (n=6)"))["race"]
    assert check(among(6, f"{lock} *n += 1; if (id != 4) {unlock}", "forall (n=6)"))["hangs"]


def test_data_that_steers_a_branch_tells_threads_apart():
    lock, unlock = LOCKS["compare-exchange"]
    for culprit in range(4):
        # Whoever follows the culprit keeps the lock.
        code = f"{lock} int last = *n; *n = id == {culprit} ? 7 : 1; if (last != 7) {unlock}"
        assert check(among(4, code, "exists (n=0)"))["hangs"]


def test_a_constant_loop_is_exact_at_any_count():
    code = f"for (int i = 0; i < 1000; i++) atomic_fetch_add_explicit(x, 1, {RELAXED});"
    assert verdict(among(2, code, "forall (x=2000)")) == ("never", ["x=2000"], False, False)


@pytest.mark.parametrize("size, code, total", [
    (2, f"for (int i = 0; i < (id ? 1 : 20); i++) {{ {INCREMENT} }}", 21), (8, INCREMENT, 8)])
def test_a_retry_is_exact_however_often_it_can_fail(size, code, total):
    assert verdict(among(size, code, f"forall (x={total})")) == ("never", [f"x={total}"], False, False)


def test_a_loop_that_counts_its_retries_keeps_them_all():
    code = "int e = 0, tries = 0; while (!atomic_compare_exchange_strong(x, &e, e + 1)) tries++;"
    assert check(among(4, code, "exists (0:tries=3)"))["answer"] == "reachable"


def in_one_group(size, code, condition):
    return kernel("big", "", PARAMETERS, code, [0] * size, condition)


SYNC = "barrier(CLK_GLOBAL_MEM_FENCE);"


@pytest.mark.parametrize("text, state", [
    (in_one_group(64, f"atomic_inc(x); {SYNC} if (*x == 64) {{ {SYNC} if (!id) *n = 1; }}", "forall (n=1)"), "n=1"),
    (in_one_group(64, f"atomic_max(x, id); {SYNC} if (atomic_load(x) == id) *n = id;", "forall (n=63)"), "n=63"),
    (among(64, "if (atomic_load(x) == id) *n = id;", "forall (n=5)", "x = 5;"), "n=5"),
    (among(1, "for (int i = 0; i < 99; i++) if (atomic_cmpxchg(x, i, i + 1) == i) *n += 1;", "forall (n=99)"), "n=99"),
], ids=["count", "winner", "unwritten", "own"])
def test_a_branch_on_a_read_with_one_value_is_no_choice(text, state):
    assert verdict(text) == ("never", [state], False, False)


def test_a_load_beside_a_barrier_may_still_justify_itself():
    code = f"{SYNC} if (atomic_load_explicit(&f[id], {RELAXED})) atomic_store_explicit(&f[1 - id], 1, {RELAXED});"
    text = kernel("cycle", "atomic_int f[2];", "global atomic_int *f", code, [0, 0], "exists (f[0]=1)")
    assert check(text)["answer"] == "reachable"


@pytest.mark.parametrize("code", [
    f"a[id] = 1; if (atomic_fetch_add_explicit(x, 1, {RELAXED}) == 15) for (int i = 0; i < 16; i++) *n += a[i];",
    "int slot = atomic_load(x); atomic_store(x, slot + 1); a[slot] = id;",
], ids=["last-block", "compaction"])
def test_a_race_is_found_however_many_choices_of_paths_there_are(code):
    assert check(kernel("big", "int a[16];", PARAMETERS + ", global int *a", code, range(16), "exists (n=0)"))["race"]
