"""Nights held against each other, and against a user's expectations."""

from pathlib import Path

import pytest

from support import litmus, planted, run, write
from support.saved_results import OTHER, WEAK, changes, failure, night, result
from support.sampling import forbidden, repeat, total, until_conclusive

SOUND = result("Sound")


def diff(*arguments):
    return litmus("diff", "--format", "json", *arguments)


def report(*arguments):
    return litmus("report", "--format", "json", *arguments)


@pytest.mark.slow
def test_three_nights_give_a_new_failure_and_then_fixed_or_not_seen(two_cores):
    def run_into(path, *arguments, **fault):
        Path(path).unlink(missing_ok=True)
        return run("Add+rlx", "--output", path, *arguments, **fault)

    assert until_conclusive(lambda: run_into("1")).status == 0
    assert repeat(lambda: run_into("2", **planted("split-add")), lambda done: total(forbidden, [done.test]),
                  rate=5e-3).status == 1
    assert until_conclusive(lambda: run_into("3", "--iterations", "50M")).status == 0
    tiny = run("Add+rlx", "--output", "tiny", "--iterations", "100")
    assert tiny.status in (0, 4)

    done = litmus("diff", "1", "2")
    assert done.status == 1 and "Add+rlx: new failure" in done.out and "forbidden" in done.out, done
    done = litmus("diff", "2", "3")
    assert done.status == 0 and "Add+rlx: fixed" in done.out and "not seen" not in done.out, done
    done = litmus("diff", "2", "tiny")
    assert done.status == tiny.status and "Add+rlx: not seen" in done.out and "fixed" not in done.out.lower(), done


@pytest.mark.parametrize("launches, clean, change", [(1, 18999, "not-seen"), (1, 19001, "fixed"),
                                                     (5, 820, "not-seen"), (5, 821, "fixed")])
def test_a_failure_is_fixed_only_past_the_exposure_that_its_launches_ask(launches, clean, change):
    done = diff(night("old", failure("A", launches=launches)), night("new", result("A", instances=clean)))
    assert changes(done) == [("A", change)]
    assert done.records("change")[0]["chance"] == pytest.approx((1000 / (1000 + clean)) ** launches, rel=1e-5)


@pytest.mark.parametrize("repeated, change", [(250, "fixed"), (750, "not-seen")])
@pytest.mark.parametrize("verdict", ["pass", "inconclusive"])
def test_instances_under_a_repeated_seed_are_not_clean_even_when_merged(repeated, change, verdict):
    old = night("old", failure("A", launches=5, work_groups=1), kind="cpu")
    halves = [night(path, result("A", verdict, repeated_instances=repeated), kind="cpu") for path in "ab"]
    done = diff(old, write(report(*halves).out, "merged"))
    assert changes(done) == [("A", change)]
    assert done.records("change")[0]["chance"] == pytest.approx((1000 / (3000 - 2 * repeated)) ** 5, rel=1e-5)


@pytest.mark.parametrize("kind, chance", [("forbidden", 1000 / 1100), ("weak", 500 / 600)])
def test_repeated_seeds_do_not_show_that_an_outcome_was_absent(kind, chance):
    new = result("A", "pass" if kind == "weak" else "fail", shows=[(WEAK, kind)], repeated_instances=500)
    [change] = diff(night("old", result("A", repeated_instances=900)), night("new", new)).records("change")
    assert change["chance"] == pytest.approx(chance, rel=1e-5)


def test_instances_without_overlap_fix_nothing():
    old = night("old", failure("A", launches=9))
    assert changes(diff(old, night("new", result("A", "inconclusive", 10**9)))) == [("A", "not-seen")]
    assert ("A", "not-seen") in changes(diff(old, night("without", SOUND)))


@pytest.mark.parametrize("run_fields, test_fields, change", [
    ({}, {}, "fixed"), ({"device": "Chip 2"}, {}, "fixed"), ({"device": "Other", "platform": "Other"}, {}, "not-seen"),
    ({"kind": "cpu"}, {}, "not-seen"), ({"layout": "cpu"}, {}, "not-seen"), ({}, {"units": 2}, "not-seen"),
])
def test_only_a_like_run_fixes_a_failure(run_fields, test_fields, change):
    old = night("old", failure("A", units=4), layout="gpu")
    new = night("new", result("A", instances=10**6, **{"units": 4, **test_fields}), **{"layout": "gpu", **run_fields})
    assert changes(diff(old, new)) == [("A", change)]


@pytest.mark.parametrize("kind, change", [("cpu", "fixed"), ("gpu", "not-seen")])
def test_one_work_group_needs_no_overlap_only_on_a_cpu(kind, change):
    assert changes(diff(night("old", failure("A", work_groups=1), kind=kind),
                        night("new", result("A", "inconclusive", 10**6), kind=kind))) == [("A", change)]


def test_merging_makes_no_instance_clean_and_keeps_the_failures_layout():
    write(report(night("a", result("A", instances=100)), night("b", result("A", "inconclusive", 10**8))).out, "merged")
    assert changes(diff(night("old", failure("A")), "merged")) == [("A", "not-seen")]
    done = report(night("c", result("A"), layout="cpu"), night("d", failure("A"), layout="gpu"))
    assert done.test["layout"] == "gpu"


def test_a_common_failure_takes_no_rare_one_with_it():
    done = report(night("3", result("A", instances=10**6)), "--history", night("1", failure("A", instances=10**9)),
                  "--baseline", night("2", failure("A", OTHER, launches=10)))
    assert changes(done) == [("A", "not-seen")]


def test_what_silently_goes_missing_fails_the_gate():
    def on(machine, *tests, **fields):
        return night(f"{machine}-{len(tests)}", *tests, labels={"machine": machine}, **fields)

    for new, old, words in [(on("a", SOUND, kind="cpu", device="CPU"), [on("b", SOUND)], "cpu stands in"),
                            (on("c", SOUND), [on("d", SOUND), on("e", SOUND)], "from c alone"),
                            (on("f", SOUND), [on("f", SOUND, failure("A"))], "failure is not fixed")]:
        done = litmus("report", new, *(f"--baseline={path}" for path in old))
        assert done.status == 3 and words in " ".join(done.out.split()), done
    assert report(on("g", SOUND), "--baseline", on("h", SOUND)).status == 0


def test_one_device_that_shows_nothing_is_not_green():
    empty = night("b", result("Sound", "inconclusive"), device="GPU")
    done = litmus("report", night("a", SOUND), empty)
    assert done.status == 4 and "on 1 of the 2 devices" in done.out, done
    assert "NOTHING SHOWN: nothing is new, but no test passed" in litmus("diff", empty, empty).out


def test_an_expectation_for_one_machine_holds_there_alone():
    known = write(f"device machine=b\nfail A '{WEAK}' bug-1", "known")
    for tests, status in ((result("A"), failure("A")), 0), ((failure("A"), result("A")), 1):
        files = [night(machine, SOUND, test, labels={"machine": machine}) for machine, test in zip("ab", tests)]
        assert report(*files, "--expectations", known).status == status


def test_the_report_says_how_sure_a_new_failure_is():
    done = litmus("report", night("new", failure("A")), "--baseline", night("old", result("A")))
    assert "the baseline may have missed it" in " ".join(done.out.split())


def test_history_keeps_a_failure_open_and_adds_up_clean_nights():
    failing, clean = night("1", failure("A"), SOUND), night("2", result("A", instances=10000), SOUND)
    again = night("3", failure("A"), SOUND)
    assert report(again, "--baseline", clean).status == 1
    done = report(again, "--history", failing, "--baseline", clean)
    assert done.status == 0 and changes(done) == [("A", "known-failure")], done
    more = night("4", result("A", instances=10000), SOUND)
    assert changes(report(more, "--history", failing, "--baseline", clean)) == [("A", "fixed")]
    assert report(again, "--history", failing, "--history", clean, "--baseline", more).status == 1


def test_an_incomplete_night_hides_no_new_skip():
    done = report(night("3", result("A", "skip"), SOUND), "--history", night("1", result("A"), SOUND), "--baseline",
                  night("2", SOUND, finished=False))
    assert done.status == 3 and changes(done) == [("A", "new-skip")], done


@pytest.mark.parametrize("old, new, change, diff_status, report_status", [
    (failure("A"), failure("A"), "known-failure", 0, 0),
    (failure("A"), failure("A", OTHER), "new-failure", 1, 1),
    (result("A"), result("A", "error", reason="crash"), "new-error", 3, 3),
    (result("A", "error", reason="crash"), result("A", "error", reason="crash"), None, 0, 3),
    (result("A"), result("A", "skip", reason="no fp64"), "new-skip", 3, 3),
    (result("A"), result("A", unclaimed=["fp64"]), "new-skip", 3, 3),
    (result("A"), result("A", "skip", excluded="bug-1"), "excluded", 0, 0),
    (result("A", "skip"), result("A", "skip"), None, 0, 0),
    (result("A", "skip"), result("A"), "runs-again", 0, 0),
    (result("A"), result("A", evidence="overlap"), "lost-evidence", 0, 0),
    (result("A"), result("A", "inconclusive"), "lost-evidence", 0, 0),
    (result("A"), result("A", edition="2"), "changed-test", 0, 0),
    (result("A"), result("A", shows=[(WEAK, "weak")]), "weak-appeared", 0, 0),
    (result("A", shows=[(WEAK, "weak")]), result("A"), "weak-vanished", 0, 0),
    (None, result("A"), "added-test", 0, 0),
    (result("A"), None, "removed-test", 0, 0),
])
def test_each_change_and_its_exit_status(old, new, change, diff_status, report_status):
    night("old", SOUND, *filter(None, [old]))
    night("new", SOUND, *filter(None, [new]))
    for done, status in (diff("old", "new"), diff_status), (report("new", "--baseline", "old"), report_status):
        assert done.status == status and changes(done) == ([("A", change)] if change else []), done
    assert ("\n  A: " in litmus("diff", "old", "new").out) == bool(change)


def test_an_edited_test_neither_inherits_nor_fixes_a_failure():
    done = diff(night("old", failure("A")), night("new", failure("A", edition="2")))
    assert done.status == 1 and changes(done) == [("A", "changed-test"), ("A", "new-failure"), ("A", "not-seen")]


def test_histograms_stand_side_by_side():
    done = litmus("diff", night("old", result("A", instances=2000)), night("new", failure("A")))
    rows = [line.split() for line in done.out.splitlines()]
    assert [*WEAK.split(), "forbidden", "0", "10"] in rows
    assert ["0:r0=1", "1:r0=1", "interleaved", "2,000", "990"] in rows


def test_a_baseline_matches_after_an_upgrade_renames_the_devices():
    for machine, test in ("one", failure("A")), ("two", result("A")):
        night(f"old/{machine}.jsonl", test, SOUND, device=f"{machine} (LLVM 15)",
              labels={"machine": machine, "commit": "a"})
    for machine in "two", "one":
        night(f"new/{machine}.jsonl", failure("A"), SOUND, device=f"{machine} (LLVM 16)", driver="2.0",
              labels={"machine": machine, "commit": "b"})
    done = diff("old", "new")
    assert {record["device"]: record["change"] for record in done.records("change")} == {
        "one (LLVM 16)": "known-failure", "two (LLVM 16)": "new-failure"}


def test_a_device_that_is_gone_fails_the_gate():
    done = litmus("report", night("new", SOUND), "--baseline", night("a", SOUND), "--baseline",
                  night("b", SOUND, device="GPU", platform="Other"))
    assert done.status == 3 and "GPU: only the baseline has results" in done.out, done


def test_expectations_excuse_what_they_list_and_nothing_else():
    known = write("\ufeff# Ours\r\nfail A* '1:r0=0  0:r0=0' https://bugs.example/1 # a remark\r\n"
                  "error E 'crashed' bug-2\r\nfail Sound 'x=1' bug-3\r\ndevice Other*\r\nerror F bug-4", "known")
    listed = [SOUND, failure("A"), result("E", "error", reason="it crashed")]
    done = litmus("report", night("a", *listed), "--expectations", known)
    assert done.status == 0 and "https://bugs.example/1" in done.out and "known:4: Sound did not show" in done.out, done
    for test, status in [(result("A2", "fail", shows=[(WEAK, "forbidden"), (OTHER, "forbidden")]), 1),
                         (failure("B"), 1),
                         (result("E", "error", edition="2", reason="it hung"), 3), (result("F", "error"), 3)]:
        assert report(night("b", *listed, test), "--expectations", known).status == status, test
    assert report(night("c", SOUND, result("F", "error"), device="Other 2"), "--expectations", known).status == 0


@pytest.mark.parametrize("line, complaint", [
    ("fail A bug-1", "write: fail TEST 'STATE' LINK"), ("fail A 0:r0=0 1:r0=0", "is no link"),
    ("fail A 'x=*' bug-1", "is no state"), ("never A", "write: never TEST LINK"), ("skip A bug-1", "not 'skip'"),
    ("error A 'it crashed'", "is no link"),
    ("error A 'x bug-1", "not closed"), ("device a b", "one pattern"), ("driver a", "two or three patterns"),
    ("never\xa0A bug-1", "no-break space (U+00A0)"), ("fail A \u2018x=1\u2019 bug-1", "curly quote (U+2018)"),
    ("fail A 'x=\u22121' bug-1", "dash (U+2212)"), ("fail A ';' bug-1", "is no state"),
    (b"never \xe9 bug-1", "not UTF-8"),
])
def test_a_bad_expectation_is_refused_with_its_line(line, complaint):
    known = write(b"\n" + (line if isinstance(line, bytes) else line.encode()), "known")
    done = report(night("a", SOUND), "--expectations", known)
    assert done.status == 2 and "known:2: " in done.err and complaint in done.err, done
