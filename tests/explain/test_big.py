"""`explain` and `compare` on the wider language, and on tests the size of real kernels."""

import pytest
from drawings import check_page, draw, groups, words
from test_reasons import story_of

from support import litmus, threads, write
from support.crowds import LOCAL_BARRIER, case, crowd, narrow_lock, reduction, scan

INCREMENT = "atomic_store(x, atomic_load(x) + 1);"
BIG = {
    "tree-sum-8": (case("tree-sum-8"), "never"), "narrow-lock-8": (case("narrow-lock-8"), "racy"),
    "counter-20": (case("counter-20"), "never"), "lock-16": (narrow_lock(16), "racy"),
    "sum": (reduction(64), "never"), "racy-sum": (reduction(64, ""), "racy"),
    "reached-sum": (reduction(64, condition="exists"), "reachable"),
    "open-sum": (reduction(64, condition=""), "no-condition"),
    "scan": (scan(64), "never"), "racy-scan": (scan(64, first=""), "racy"),
    "early-return": (crowd(64, f"if (ID == 40) return;\n{LOCAL_BARRIER}"), "racy"),
    "stray-index": (crowd(64, "a[ID + 1] = 1;", parameters="global int *a", initial="int a[64];"), "racy"),
    "endless": (crowd(64, "while (!atomic_load(x)) {}", apart=True), "never-ends"),
    "long-thread": (threads("for (int i = 0; i < 200; i++) *x += 1;", parameters="global int *x",
                            condition="exists (x=200)"), "reachable"),
}


@pytest.mark.parametrize("name, answer", [
    ("barrier-in-loop", "never"), ("early-return", "racy"), ("short-neighbours", "never"), ("two-stages", "never"),
    ("as-uint-hint", "reachable"), ("float-add-bits", "never"), ("atomic-register", "reachable"),
    ("inexact-bystander", "never"),
])
def test_the_wider_language_is_explained(name, answer):
    story = story_of(case(name))
    assert story["answer"] == answer and (story["scenes"] or "No rule of ordering is needed" in story["notes"][0])
    check_page(draw("test.litmus"))


@pytest.mark.parametrize("name", BIG)
@pytest.mark.slow
def test_a_big_story_is_short(name):
    text, answer = BIG[name]
    assert litmus("explain", write(text), "--format", "json").records("explain")[0]["answer"] == answer
    lines = litmus("explain", "test.litmus").out.splitlines()
    assert len(lines) < 100 and max(map(len, lines)) < 500
    picture = draw("test.litmus")
    check_page(picture)
    assert int(picture.get("width")) < 2200 and int(picture.get("height")) < 3000


def test_the_threads_that_are_shown_are_those_that_race():
    text = crowd(64, "a[ID] = 1;\nif (ID == 50) a[17] = 2;", parameters="global int *a", initial="int a[64];")
    out = litmus("explain", write(text)).out
    assert "Initially a[0] to a[63]=0." in out and "P17, work-group 0" in out and "P50, work-group 0" in out
    assert "Not shown: P0 to P16, P18 to P49 and P51 to P63." in out
    [scene] = groups(draw("test.litmus"), "scene")
    assert [words(box).split()[1] for box in groups(scene, "heading")] == ["P17", "P50"]
    [record] = litmus("explain", "test.litmus", "--format", "json").records("explain")
    assert {event.get("thread") for event in record["scenes"][0]["events"]} == {None, *range(64)}


def test_a_long_interleaving_keeps_the_turns_that_lose_an_update():
    text = crowd(32, f"a[ID] = 1;\nif (ID == 11 || ID == 20) {INCREMENT}", apart=True, initial="int a[32];",
                 parameters="global int *a, global atomic_int *x", condition="exists (x=1)")
    out = litmus("explain", write(text)).out
    assert out.count("loads 0 from x") == 2 and "turns, which are left out here" in out


def test_an_outcome_may_have_more_than_64_values():
    state = [f"a[{i}]={int(i == 99)}" for i in range(100)]
    for name, value in ("one", 1), ("two", 2):
        write(threads(f"a[99] = {value};", parameters="global int *a", initial="int a[100];",
                      condition="exists (" + " /\\ ".join(state[:-1] + ["a[99]=3"]) + ")"), f"{name}.litmus")
    [story] = litmus("explain", "one.litmus", "--outcome", " ".join(state), "--format", "json").records("explain")
    assert story["answer"] == "reachable"
    lines = litmus("compare", "one.litmus", "two.litmus").out.splitlines()
    assert max(map(len, lines)) < 500 and any("a[99]=2 ..." in line and "forbidden" in line for line in lines)


def test_a_comparison_of_64_threads_is_short():
    out = litmus("compare", write(scan(64), "a.litmus"), write(scan(64, first=""), "b.litmus")).out
    assert len(out.splitlines()) < 100 and "and 56 more" in out and "An execution with a race on a[" in out


def test_an_inexact_value_makes_no_other_disputed():
    text = case("inexact-bystander").replace("exists", "locations [0:f;]\nexists")
    story = story_of(text)
    assert story["answer"] == "never" and not any("beyond those" in note for note in story["notes"])
    assert story_of(text, "--outcome", "0:f=0.25")["answer"] == "disputed"
    done = litmus("compare", write(text, "a.litmus"), write(text.replace("seq_cst", "relaxed"), "b.litmus"))
    assert [line.split()[-2:] for line in done.out.splitlines() if line.startswith("  0:f=")] == [["forbidden", "weak"]]
