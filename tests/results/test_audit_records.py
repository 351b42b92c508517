"""An audit's result file in report and diff, with expectations, and beside the runs of a device."""

import hashlib
import re
from xml.etree import ElementTree

import pytest

from support import BUGS, litmus, write
from support.saved_results import ACQUIRE, SCOPE, audit, audited, broken, changes, failure, night, result

FORMATS = ["text", "markdown", "junit", "html", "json", "expectations"]
OF_RUNS = r"instances|\bpassed\b|inconclusive|forbidden outcome|strong evidence|confidence|--replay"
UNREAD = {"reason": "it calls an unknown function", "instruction": "call void @mystery()"}


def diff(old, new, *options):
    return litmus("diff", old, new, "--format", "json", *options)


def answer(done):
    [review] = done.records("review")
    return done.status, review["answer"]


@pytest.mark.parametrize("verdicts, status", [
    (["kept", "unread", "skip", "racy"], 0), (["kept", "broken", "error"], 1), (["kept", "error"], 3),
    (["unread", "skip", "racy"], 4), ([], 4)])
def test_a_report_ends_as_the_audit_did(verdicts, status):
    assert litmus("report", audit("a", *(audited(verdict, verdict) for verdict in verdicts))).status == status


@pytest.mark.parametrize("form", ["text", "markdown", "junit"])
def test_a_report_has_an_audits_words_and_shows_what_changed(form):
    done = litmus("report", audit("a", audited("A"), broken("B"), broken("C"), audited("D", "unread", **UNREAD)),
                  "--format", form)
    assert done.status == 1 and not re.search(OF_RUNS, done.out), done
    for words in ["kept", "broken", "unread", ACQUIRE, "unknown function", "the back end is not checked",
                  "source:   int r0 = atomic_load_explicit(y, memory_order_acquire);",
                  "compiled: int r0 = atomic_load_explicit(y, memory_order_relaxed);", "litmus audit B --compiler"]:
        assert words in done.out, (words, done)


def test_junit_fails_the_broken_and_passes_only_the_kept():
    done = litmus("report", audit("a", audited("A"), broken("B"), audited("D", "unread", **UNREAD)),
                  "--format", "junit")
    cases = {case.get("name"): case[0].tag for case in ElementTree.fromstring(done.out).iter("testcase")}
    assert cases == {"A": "system-out", "B": "failure", "D": "skipped"}


def test_broken_tests_are_grouped_by_cause():
    done = litmus("report", audit("a", broken("A"), broken("B", SCOPE), broken("C")))
    assert re.findall(r"^Broken: (.*)", done.out, re.MULTILINE) == [f"{ACQUIRE} (2)", f"{SCOPE} (1)"]


def test_a_merged_audit_is_a_result_file_that_loses_no_cause():
    merged = litmus("report", audit("a", broken("A", later=1), audited("B")), audit("b", broken("A", SCOPE)),
                    "--format", "json")
    again = litmus("report", write(merged.out, "merged"), "--format", "json")
    assert again.status == 1 and again.records("audit") == merged.records("audit") and not again.records("test")
    assert [(r.get("cause"), r.get("later")) for r in again.records("audit")] == [(f"{ACQUIRE}; {SCOPE}", 1),
                                                                                  (None, None)]
    assert again.records("summary")[0]["verdicts"] == {"kept": 1, "broken": 1}


@pytest.mark.parametrize("old, new, kinds, outcome, strict", [
    (audited("A"), broken("A"), ["new-failure"], (1, "failed"), 1),
    (broken("A"), audited("A"), ["fixed"], (0, "ok"), 0),
    (broken("A"), broken("A"), ["known-failure"], (0, "unresolved"), 1),
    (broken("A"), broken("A", f"{ACQUIRE}; {SCOPE}"), ["new-failure"], (1, "failed"), 1),
    (broken("A"), audited("A", "unread"), ["not-seen"], (0, "unresolved"), 0),
    (audited("A"), audited("A", "unread"), ["lost-evidence"], (0, "lost-evidence"), 4),
    (audited("A"), audited("A", "skip"), ["new-skip"], (3, "incomplete"), 3),
    (audited("A"), audited("A", "error"), ["new-error"], (3, "incomplete"), 3),
    (audited("A", "unread"), audited("A"), ["runs-again"], (0, "ok"), 0)])
def test_two_compilers_are_compared_without_luck(old, new, kinds, outcome, strict):
    rest = [audited(name) for name in "XYZ"]
    files = audit("old", old, *rest), audit("new", new, *rest, version="19.1.0", command="other/cc {in} {out}")
    done = diff(*files)
    assert [kind for _, kind in changes(done)] == kinds and answer(done) == outcome, done
    assert not [change for change in done.records("change") if "chance" in change or "instances" in change["new"]]
    text = litmus("diff", *files, "--strict")
    assert text.status == strict and "another command" in text.out and not re.search(OF_RUNS, text.out), text


def test_a_test_that_was_mended_is_news_when_it_breaks_again():
    first, last = audit("first", broken("A")), audit("last", broken("A"))
    assert litmus("report", last, "--history", first, "--baseline", audit("kept", audited("A"))).status == 1
    assert litmus("report", last, "--history", first, "--baseline", audit("unread", audited("A", "unread"))).status == 0


def of_the_driver(path, *tests):
    return night(path, *tests, audit=True)


def test_an_audit_and_a_run_of_one_driver_are_not_added_up():
    files = night("run", result("A", "inconclusive")), of_the_driver("audit", audited("A"))
    done = litmus("report", *files, "--format", "json")
    assert [summary["verdicts"] for summary in done.records("summary")] == [{"inconclusive": 1}, {"kept": 1}]
    assert done.status == 4
    text = litmus("report", *files).out
    assert "1 test audited with 1 compiler: 1 kept." in text and "instances: 1 inconclusive." in text


def test_neither_is_the_baseline_of_the_other():
    for old, new, status in [(night("a", failure("A")), of_the_driver("b", audited("A")), 3),
                             (of_the_driver("c", broken("A")), night("d", result("A")), 3),
                             (night("e", failure("A")), of_the_driver("f", broken("A")), 1)]:
        done = diff(old, new)
        assert done.status == status and "an audit is never compared with a run" in done.out, done
        assert not {kind for _, kind in changes(done)} & {"fixed", "known-failure"}


@pytest.mark.parametrize("file, message", [
    (lambda: night("f", audited("A")), "the result is an audit's"),
    (lambda: audit("f", result("A")), "the result is a device's"),
    (lambda: audit("f", audited("A", "pass")), "no known 'verdict'"),
    (lambda: audit("f", audited("A", cause=ACQUIRE)), "has a 'cause', but is not broken"),
    (lambda: audit("f", audited("A"), audited("A")), "already has an 'audit' record")])
def test_a_record_that_contradicts_its_file_is_refused(file, message):
    done = litmus("report", file())
    assert done.status == 2 and message in done.err, done


@pytest.mark.parametrize("form", FORMATS)
def test_a_record_needs_only_its_name_hash_and_verdict_and_may_point_anywhere(form):
    bare = [{"type": "audit", "name": v, "hash": hashlib.sha256(v.encode()).hexdigest(), "verdict": v}
            for v in ["kept", "broken", "unread", "racy", "skip", "error"]]
    astray = broken("A", alterations=[{"line": 999, "lifted_line": -1}, 7], lifted="no test\x1b[2J")
    done = litmus("report", audit("a", *bare, astray), "--baseline", audit("b", audited("A")), "--format", form)
    assert done.status == 1 and "(null)" not in done.out and "\x1b" not in done.out and not done.err, done


@pytest.mark.parametrize("lines, status", [
    (f"broken A '{ACQUIRE}' bug", 0), ("broken * 'order * became relaxed' bug", 0), ("broken A * bug", 0),
    ("fail A * bug", 0), ("broken A order bug", 1), (f"broken B '{ACQUIRE}' bug", 1), (f"broken * '{SCOPE}' bug", 1),
    ("fail A '1:r0=1 1:r1=0' bug", 1), ("device *\nfail A * bug", 1), ("driver * *\nfail A * bug", 1),
    ("compiler *clang 15.* amdgcn*\nbroken * * bug", 0), ("compiler *clang 19.*\nbroken * * bug", 1),
    ("compiler *clang * spir*\nbroken * * bug", 1), ("compiler 'cc *'\nbroken * * bug", 0)])
def test_a_line_excuses_a_cause_of_a_compiler(lines, status):
    assert litmus("report", audit("a", broken("A")), "--expectations", write(lines, "known")).status == status


def test_each_cause_needs_its_line():
    file, first = audit("a", broken("A", f"{ACQUIRE}; {SCOPE}")), "broken * 'order *' bug\n"
    assert litmus("report", file, "--expectations", write(first, "known")).status == 1
    assert litmus("report", file, "--expectations", write(first + "broken * 'scope *' bug", "known")).status == 0


@pytest.mark.parametrize("lines, of_run, of_audit", [
    ("broken * * bug\nerror * bug", 1, 0), ("compiler * *\nbroken * * bug\nerror * bug", 1, 0),
    ("driver * *\nfail * * bug\nerror * bug", 0, 1), ("fail * * bug\ncompiler * *\nerror * bug", 3, 0),
    ("broken * * bug\ndriver * *\nfail * * bug\nerror * bug", 0, 3)])
def test_lines_for_audits_and_for_runs_stay_apart(lines, of_run, of_audit):
    known = write(lines, "known")
    run = night("run", result("P"), failure("A"), result("B", "error", reason="no"))
    assert litmus("report", run, "--expectations", known).status == of_run
    assert litmus("report", of_the_driver("audit", broken("A"), audited("B", "error")),
                  "--expectations", known).status == of_audit


@pytest.mark.parametrize("lines, message", [
    ("driver * *\nbroken * * bug", "put a 'compiler' line above it"), ("compiler *\nfail * * bug", "broken TEST"),
    ("broken A 'one; two' bug", "several causes"), ("broken A bug", "broken TEST 'CAUSE' LINK"),
    ("compiler", "'compiler' takes")])
def test_a_line_that_could_never_match_is_refused(lines, message):
    done = litmus("report", audit("a", audited("A")), "--expectations", write(lines, "known"))
    assert done.status == 2 and message in done.err, done


def test_the_written_lines_excuse_these_results_and_no_others():
    tests = broken("A"), broken("B", f"{ACQUIRE}; {SCOPE}"), audited("C", "error", reason="the compiler crashed")
    lines = litmus("report", audit("a", *tests), "--format", "expectations").out
    known = write(lines, "known")
    assert litmus("report", "a", "--expectations", known, "--strict").status == 0
    assert litmus("report", "a", "--expectations", known, "--format", "expectations").out == ""
    assert litmus("report", audit("b", *tests, version="16.0.0"), "--expectations", known).status == 1
    more = audit("c", *tests, broken("D"))
    assert litmus("report", more, "--expectations", known).status == 1
    assert litmus("report", more, "--expectations", write(lines.replace("\n# broken", "\nbroken"), "wide")).status == 0
    mended = litmus("report", audit("d", audited("A")), "--expectations", known)
    assert "is not broken in that way" in mended.out


@pytest.mark.parametrize("cause, version, is_known", [
    ("a read-modify-write became a load", "15.0.6", True), ("a read-modify-write became a load", "19.1.7", False),
    (f"a read-modify-write became a load; {ACQUIRE}", "15.0.6", False)])
def test_the_catalogue_knows_a_bug_by_its_compiler_and_all_its_causes(cause, version, is_known):
    compiler = {"device": "amdgcn-amd-amdhsa", "platform": "Debian clang", "driver": version}
    done = litmus("report", night("a", broken("A", cause), audit=True, **compiler))
    assert done.status == 1 and ("Broken by the known bug llvm-idempotent-rmw-as-load" in done.out) == is_known, done
    assert litmus("report", "a", "--expectations", BUGS).status == (0 if is_known else 1)
    assert litmus("report", night("run", result("P"), failure("A"), **compiler), "--expectations", BUGS).status == 1


def test_what_needs_a_launch_refuses_an_audit():
    file = audit("a", broken("A"))
    for command in [("run", "--replay", file, "A"), ("learn", "1", "--results", file)]:
        done = litmus(*command)
        assert done.status == 2 and "audit" in done.err, done
