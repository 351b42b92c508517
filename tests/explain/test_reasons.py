"""What `check` and `explain` say of a deadlock, of a race's cause, and of a condition that asks nothing."""

import os
from xml.etree import ElementTree

import pytest

from executions import check_scene
from support import ROOT, check, litmus, lock, run, threads, write
from support.crowds import case
from support.model_cases import APART, ONE, expand

CASES = ROOT / "tests/checker/cases"
BARRIER = "barrier(CLK_GLOBAL_MEM_FENCE);"


def story_of(text, *options):
    [story] = litmus("explain", "--format", "json", write(text), *options).records("explain")
    for scene in story["scenes"]:
        check_scene(story, scene)
    return story


def sentences(text):
    return " ".join(story_of(text)["scenes"][0]["sentences"])


def test_two_locks_deadlock_though_the_count_is_never_wrong():
    record = check(case("two-locks"))
    assert (record["answer"], record["hangs"]) == ("never", True)
    assert "P0 waits for ever in the loop at line 6, where b stays 1; P1 waits" in record["deadlock"]
    done = litmus("check", "--expect", "never", CASES / "two-locks.litmus")
    assert done.status == 1 and "deadlock" in done.out.splitlines()[0] and "can deadlock" in done.err
    assert "Flag hangs" in litmus("check", "--format", "herd", CASES / "two-locks.litmus").out
    assert litmus("check", "--expect", "never", write(case("two-locks").replace("exists (n != 2)", ""))).status == 1


def test_a_wait_that_only_needs_progress_is_no_deadlock():
    record = check(lock())
    assert record["hangs"] is False and "deadlock" not in record and len(record["waits"]) == 2
    assert litmus("check", "--expect", "never", write(lock())).status == 0
    assert not story_of(lock())["hangs"]


def test_explain_shows_the_execution_that_hangs_in_every_format():
    story = story_of(case("two-locks"))
    scene = story["scenes"][0]
    assert story["hangs"] and scene["hangs"] and "deadlock" in story["headline"]
    assert [(event["thread"], event["line"], event["read"]) for event in scene["events"] if "repeats" in event] == [
        (0, 6, "1"), (1, 13, "1")]
    assert "round the loop at line 13 again and again, since a stays 1" in litmus("explain", "test.litmus").out
    picture = ElementTree.fromstring(litmus("explain", "test.litmus", "--format", "svg").out)
    assert " ".join(" ".join(picture.itertext()).split()).count("repeats for ever") == 2
    asked = story_of(case("two-locks"), "--outcome", "n=2")
    assert [scene["state"] for scene in asked["scenes"]] == ["n=2"] and "deadlock" in asked["notes"][0]


def test_a_deadlock_names_those_at_a_barrier_and_those_that_have_ended():
    text = threads(f"while (!atomic_load(x)) {{}}\n{BARRIER}", *[f"{BARRIER}\natomic_store(x, 1);"] * 3, "",
                   groups=[0, 0, 0, 0, 1])
    assert check(text)["deadlock"].endswith("where x stays 0; P1 to P3 wait at a barrier")
    assert "P1 to P3 wait at a barrier" in sentences(text) and "P4 has ended" in sentences(text)


def test_a_deadlock_that_takes_a_reordering_names_the_missing_link():
    text = expand("Wx Ry | Wy Rx", APART, "0 0").replace("exists (0:r0=0 /\\ 1:r1=0)", "")
    text = text.replace("\n}\nP1", "\nif (r0) atomic_store(x, 2);\nwhile (atomic_load(y) != 2 && !r0) {}\n}\nP1")
    text = text[:text.rindex("}")] + "if (r1) atomic_store(y, 2);\n}\n"
    assert check(text)["hangs"] and not check(text, "--model", "sc")["hangs"]
    assert story_of(text)["scenes"][0]["missing"] == ["no-seq-cst"]


def test_a_barrier_of_another_group_is_not_blamed_for_a_missing_order():
    text = case("missing-acquire")
    assert check(text)["reason"].endswith("has no acquire, on that load or on a fence after it")
    assert story_of(text)["scenes"][0]["missing"] == ["no-acquire"]
    assert "P1's barrier (line 11) cannot serve as this acquire" in sentences(text)
    assert story_of(text.replace("order_release", "order_relaxed"))["scenes"][0]["missing"] == [
        "no-release", "no-acquire"]
    assert story_of(expand("Wx B Wy | Ry.acq B Rx", APART, "1 0"))["scenes"][0]["missing"] == ["no-release"]


def test_the_scope_that_is_blamed_is_that_of_the_widest_release():
    reason = check(expand("wx F.rel@wg Wy.rel | Ry ? F.acq@wg rx", APART, "1 0"))["reason"]
    assert "the release at line 6 has device scope and the acquire at line 11 has work-group scope" in reason


@pytest.mark.parametrize("text, words", [
    (case("scope-wording"), "both use work-group scope, but P0 and P1 are in different work-groups, so both need "
                            "device scope"),
    (expand("Wx@wg | Rx", ONE, "0"), "each is wide enough, but before OpenCL 3.1 the two must be the same"),
    (case("plain-reread"), "stored at line 6 and loaded at line 10, has no release and "
                           "no acquire; a plain access races even with an atomic one"),
    (case("cas-recheck"), "a plain access races even with an atomic one"),
    (case("barrier-scope"), "its sub-group scope does not hold both threads"),
])
def test_the_reason_for_a_race_fits(text, words):
    assert check(text)["reason"].endswith(words)


def test_commands_on_one_compute_unit_get_a_reason_that_fits():
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    test = run(CASES / "two-stages.litmus", "--iterations", "1k", prefix=one_core).test
    assert [outcome["state"] for outcome in test["outcomes"]] == ["1:r=1"] and not test["folded"]
    assert test["verdict"] == "inconclusive" and "no command had a chance to overtake" in test["reason"]


def asking(condition):
    return case("impossible-condition").replace("exists (1:r0=1 /\\ 1:r1=0)", condition).replace("relaxed", "seq_cst")


@pytest.mark.parametrize("text, words", [
    (case("impossible-condition"), ":12:9: nothing stores 1 to flag, so no model can give 1:r0=1; the condition asks"),
    (asking("~exists (flag=1)"), "nothing stores 1 to flag"),
    (asking("forall (1:r0!=1 \\/ 1:r1=1)"), "nothing stores 1 to flag"),
    (asking("exists (1:r0=2 /\\ 1:r1=0 \\/ 1:r1=7)"), "7 to data, so no model can give 1:r1=7; that part of the"),
    (asking("exists (1:r0=2 /\\ 1:r0=0)"), "never ends with 1:r0=2 and 1:r0=0 together"),
    (expand("Wx Wy | Ry ? Rx", APART, "0 1"), "together"),
    (threads(*["atomic_fetch_add(x, 1);"] * 2, condition="exists (x=3)"), "never ends with x=3"),
    (threads("if (0) atomic_store(x, 1);", "int r = atomic_load(x);", condition="exists (1:r=1)"), "with 1:r=1"),
])
def test_a_condition_that_asks_nothing_gets_a_warning(text, words):
    record = check(text)
    [warning] = record["warnings"]
    assert record["answer"] == "never" and words in warning


@pytest.mark.parametrize("text", [
    asking("exists (1:r0=2 /\\ 1:r1=0)"), asking("exists (flag=0)"), asking("forall (flag=2)"), lock(),
    threads(*["atomic_fetch_add(x, 1);"] * 2, condition="exists (x=1)"), expand("wx B | B rx", ONE, "0"),
])
def test_a_condition_that_a_weaker_model_or_a_lost_write_would_meet_gets_none(text):
    assert (check(text)["answer"], check(text)["warnings"]) == ("never", [])


@pytest.mark.parametrize("tests", [["lessons"], ["*"], pytest.param(["--suite", "full"], marks=pytest.mark.long)])
def test_no_built_in_test_asks_nothing_or_hangs(tests):
    done = litmus("check", "--format", "json", *tests)
    assert "asks nothing" not in done.err
    assert {record["hangs"] for record in done.records("check")} == {False}


@pytest.mark.parametrize("outcome", ["1:r0=1 1:r1=0", "1:r0=1 1:r1=1"])
@pytest.mark.parametrize("name", ["MP+volatile-flag", "MP+narrow-flag"])
def test_a_race_is_shown_in_an_execution_with_the_asked_outcome(name, outcome):
    assert f", which gives {outcome}:\n" in litmus("explain", name, "--outcome", outcome).out
