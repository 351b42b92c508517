"""The cases that define the `opencl` model, and how the other models differ."""

import pytest

from support import ROOT, check, litmus, lock, threads, write
from support.model_cases import APART, CASES, ONE, expand

CASES_FOLDER = ROOT / "tests/checker/cases"


@pytest.mark.parametrize("case, together, outcome, answer", CASES)
def test_case(case, together, outcome, answer):
    assert check(expand(case, together, outcome))["answer"] == answer


def test_3_1_lets_scopes_differ_and_check_says_so():
    test = expand("Wx Wy.rel@wg | Ry.acq Rx", ONE, "1 0")
    assert check(test, "--cl-version", "3.1")["answer"] == "never"
    assert [sentence.split(",")[0] for sentence in check(test)["versions"]] == ["under OpenCL 3.1"]


def test_2_0_does_not_promise_one_order_across_scopes():
    test = expand("Wx.sc Ry.sc | Wy.sc Rx.sc | F.sc@wg", APART, "0 0")
    assert check(test)["answer"] == "never"
    assert check(test, "--cl-version", "2.0")["answer"] == "disputed"


def test_2_0_promises_one_order_only_at_the_scope_of_the_memory():
    narrow = expand("Wx.sc@wg Ry.sc@wg | Wy.sc@wg Rx.sc@wg", ONE, "0 0")
    wide = expand("Wx.sc Ry.sc | Wy.sc Rx.sc", APART, "0 0")
    widest = wide.replace("scope_device", "scope_all_svm_devices")
    on_svm = widest.replace("P1@wg 1, dev 0", "P1@host").replace(", local int *l, local int *m", "")
    assert [check(test, "--cl-version", "2.0")["answer"] for test in (narrow, wide, widest, on_svm)] == [
        "disputed", "never", "disputed", "never"]
    record = check(narrow)
    assert record["answer"] == "never" and [text.split(",")[0] for text in record["versions"]] == ["under OpenCL 2.0"]


@pytest.mark.parametrize("name", ["plain-reread", "cas-recheck"])
def test_a_plain_read_after_an_atomic_one_races(name):
    assert check((CASES_FOLDER / f"{name}.litmus").read_text())["answer"] == "racy"


def test_the_models_that_follow_herd_lose_that_race():
    test = (CASES_FOLDER / "plain-reread.litmus").read_text()
    assert [check(test, "--model", model)["race"] for model in ("c11", "opencl-scoped-sc", "rc11")] == [
        False, False, True]


def test_a_barrier_orders_global_memory_only_within_its_scope():
    narrow = (CASES_FOLDER / "barrier-scope.litmus").read_text()
    assert "its sub-group scope does not hold both threads" in check(narrow)["reason"]
    atomic = narrow.replace("*x = 1", "atomic_xchg(x, 1)").replace("r0 = *x", "r0 = atomic_or(x, 0)")
    others = [atomic, narrow.replace("scope_sub_group", "scope_work_group"), narrow.replace("@sg 1", "@sg 0"),
              narrow.replace("global", "local").replace("GLOBAL", "LOCAL")]
    assert [check(test)["answer"] for test in others] == ["disputed", "never", "never", "never"]
    assert "a barrier orders global memory only for" in litmus("explain", write(atomic, "atomic.litmus")).out
    assert "needs a wider scope" in litmus("explain", write(narrow, "narrow.litmus")).out
    assert "memory_scope_work_group" in litmus("advise", "narrow.litmus", "--diff", "1").out


def test_disputed_states_are_listed_apart():
    record = check(expand("Wx Wy.rel Wy=2 | Ry.acq Rx", APART, "2 0"))
    assert record["disputed"] == ["1:r0=2 1:r1=0"] and "1:r0=2 1:r1=0" not in record["states"]


@pytest.mark.parametrize("case, outcome, answers", [
    ("Rx Wy | Ry Wx", "1 1", {"opencl": "reachable", "c11": "reachable", "rc11": "never", "sc": "never"}),
    ("Wx | Wy | Rx F.sc Ry | Ry F.sc Rx", "1 0 1 0", {"c11": "reachable", "rc11": "never"}),
    ("Wx Wy.rel@wg | Ry.acq@wg Rx", "1 0", {"opencl-scoped-sc": "racy", "c11": "never"}),
    ("Wx F.sc@wg Ry | Wy F.sc@wg Rx", "0 0", {"opencl-scoped-sc": "reachable", "c11": "never"}),
    ("wx | rx", "1", {"rc11": "racy", "sc": "reachable"}),
])
def test_models_differ(case, outcome, answers):
    assert {model: check(expand(case, APART, outcome), "--model", model)["answer"] for model in answers} == answers


def test_a_spin_lock_is_race_free_until_its_unlock_is_relaxed():
    sound = check(lock())
    assert (sound["race"], sound["states"], sound["incomplete"]) == (False, ["y=2"], False)
    assert len(sound["waits"]) == 2 and "another work-group" in sound["waits"][0]
    broken = check(lock("relaxed"))
    assert broken["race"] and "data race on y" in broken["reason"] and "no release" in broken["reason"]


@pytest.mark.parametrize("case, together, words", [
    ("wx | rx", APART, ["P0's plain write (line 4)", "P1's plain read (line 7)", "no barrier or chain"]),
    ("wx Wy.rel | Ry ? rx", APART, ["flag y, stored at line 5 and loaded at line 8", "no acquire"]),
    ("wx F.rel@wg Wy | Ry ? F.acq@wg rx", APART, ["an acquire whose scopes are not inclusive"]),
    ("wx FL.rel Wy | Ry ? FL.acq rx", ONE, ["address space"]),
    ("Wx@wg | Rx@wg", APART, ["work-group scope does not reach"]),
    ("wx BL | BL rx", ONE, ["barrier at line 5", "lacks the flag CLK_GLOBAL_MEM_FENCE"]),
    ("B wx | wy", ONE, ["barrier at line 4"]),
])
def test_a_race_is_explained(case, together, words):
    reason = check(expand(case, together, "1").replace("exists ()", ""))["reason"]
    assert all(word in reason for word in words), reason


@pytest.mark.parametrize("places, scope, answer", [
    (("@sg 0, wg 0, dev 0", "@sg 0, wg 0, dev 0"), "sub_group", "never"),
    (("@sg 0, wg 0, dev 0", "@sg 1, wg 0, dev 0"), "sub_group", "racy"),
    (("@wg 0, dev 0", "@host"), "all_svm_devices", "never"),
    (("@wg 0, dev 0", "@host"), "device", "racy"),
    (("@wg 0, dev 0", "@wg 0, dev 1"), "device", "racy"),
])
def test_sub_groups_hosts_and_devices(places, scope, answer):
    test = expand("wx Wy.rel | Ry.acq ? rx", APART, "1 0").replace("scope_device", f"scope_{scope}")
    test = test.replace("P0@wg 0, dev 0", "P0" + places[0]).replace("P1@wg 1, dev 0", "P1" + places[1])
    assert check(test.replace(", local int *l, local int *m", ""))["answer"] == answer


def test_a_race_is_not_blamed_on_the_scope_that_a_host_thread_names():
    test = expand("Wx | Rx@wg", APART, "1").replace("P1@wg 1, dev 0", "P1@host")
    assert ": device scope does not reach" in check(test.replace(", local int *l, local int *m", ""))["reason"]


def test_a_lock_among_four_work_groups_is_within_the_limit():
    assert check(lock(contenders=4))["states"] == ["y=4"]


def test_1x_atomics_are_relaxed_and_reach_across_work_groups_with_a_caveat():
    record = check(threads("atomic_inc(x);", "atom_add(x, 2);", parameters="volatile global int *x"))
    assert (record["race"], record["states"]) == (False, ["x=3"]) and "work-group scope" in record["versions"][0]
    assert check(threads("*y = 1; atomic_xchg(x, 1);", "int r; if (atomic_or(x, 0)) r = *y;",
                         parameters="volatile global int *x, volatile global int *y"))["race"]


def test_weak_compare_exchange_may_fail_on_equal_values():
    body = "int e = 0; int ok = atomic_compare_exchange_{}(x, &e, 1);"
    assert check(threads(body.format("weak"), condition="exists (0:ok=0)"))["answer"] == "reachable"
    assert check(threads(body.format("strong"), condition="exists (0:ok=0)"))["answer"] == "never"


CRITICAL = " *y = *y + 1; atomic_store(x, 0);"


@pytest.mark.parametrize("acquire", [
    "int r = 1; while (r) r = atomic_exchange(x, 1);",
    "bool ok = false; while (!ok) { int e = 0; ok = atomic_compare_exchange_weak(x, &e, 1); }",
    "int done = 0; while (!done) { if (atomic_exchange(x, 1) == 0) done = 1; }",
    "int e = 0; while (!atomic_compare_exchange_strong(x, &e, 1)) e = 0;",
    "do { while (atomic_load(x)); } while (atomic_exchange(x, 1));",
])
def test_locks_as_people_write_them_are_exact(acquire):
    record = check(threads(*[acquire + CRITICAL] * 2, condition="exists (y=1)"))
    assert (record["answer"], record["states"], len(record["waits"])) == ("never", ["y=2"], 2), record


@pytest.mark.parametrize("retry", [
    "while (!atomic_compare_exchange_weak(x, &o, o + 1));",
    "int n = o + 1; while (!atomic_compare_exchange_weak(x, &o, n)) n = o + 1;",
    "int p; do { p = o; o = atomic_cmpxchg(x, p, p + 1); } while (o != p);",
    "int p; while ((p = atomic_cmpxchg(x, o, o + 1)) != o) o = p;",
    "while (1) { int p = atomic_cmpxchg(x, o, o + 1); if (p == o) break; o = p; }",
    "do { o = atomic_load(x); } while (atomic_cmpxchg(x, o, o + 1) != o);",
])
def test_retries_are_exact_and_wait_for_nobody(retry):
    record = check(threads(*["int o = atomic_load(x); " + retry] * 3, condition="exists (x!=3)"))
    assert (record["answer"], record["states"], record["waits"]) == ("never", ["x=3"], []), record


def test_a_retry_sees_a_value_change_and_change_back():
    test = threads("int e = 0, f = -1; while (!atomic_compare_exchange_strong(x, &e, 5)) f = e;",
                   "atomic_store(x, 1); atomic_store(x, 0);", condition="exists (0:f=0)")
    assert check(test)["answer"] == "reachable"


def test_a_round_that_goes_on_can_race_with_what_follows_the_loop():
    relaxed = "memory_order_relaxed"
    assert check(threads(f"int r; while (!r) {{ r = atomic_load_explicit(y, {relaxed}); if (!r) *x; }}"
                         f"atomic_store_explicit(y, 2, {relaxed});",
                         f"if (atomic_exchange_explicit(y, 1, {relaxed}) == 0 && atomic_load(y) == 2) *x = 1;"))["race"]


def test_a_barrier_after_a_loop_hides_no_state():
    barrier = "barrier(CLK_GLOBAL_MEM_FENCE);"
    record = check(threads("int n = 1; while (atomic_add(x, n) < 2);" + barrier, "atomic_cmpxchg(x, 0, 5);" + barrier,
                           groups=[0, 0], condition="exists (x=3)"))
    assert (record["answer"], record["incomplete"]) == ("reachable", False)


def test_a_counter_may_be_tested_anywhere():
    record = check(threads("int i = 0; for (;;) { if (i == 4) break; atomic_inc(x); i++; }", condition="exists (x=4)"))
    assert (record["states"], record["incomplete"]) == (["x=4"], False)


def test_a_loop_that_stores_is_cut_with_a_warning():
    record = check(threads("while (!atomic_load(x)) atomic_store(y, 1);", "atomic_store(x, 1);"))
    assert record["incomplete"] and "test.litmus:4:1: this loop" in record["warnings"][0]


def test_a_cut_loop_never_gives_never():
    record = check(threads("int n = 0; while (!atomic_load(x)) n++;", "atomic_store(x, 1);",
                           condition="exists (0:n=50)"))
    assert record["answer"] == "disputed" and "incomplete" in record["warnings"][0]


def test_a_wait_that_cannot_end_never_gives_never():
    assert check(threads("while (!atomic_load(x)) {}", condition="exists (x=1)"))["answer"] == "never-ends"


def test_a_thread_cannot_miss_a_barrier_for_reading_what_comes_after_it():
    barrier = "barrier(CLK_GLOBAL_MEM_FENCE);"

    def answer(reader):
        return check(threads(f"{barrier} *x = 1;", reader, parameters="global int *x", groups=[0, 0],
                             condition="exists (x=0)"))["answer"]
    assert answer(f"if (*x) return; {barrier}") == "never"
    assert answer(f"if (!*x) return; {barrier}") == answer(f"{barrier} if (*x) return;") == "racy"
