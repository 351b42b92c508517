"""A night that has lost most of its baseline's evidence, and how reports name devices and count tests."""

import html
from xml.etree import ElementTree

import pytest

from support import litmus, lone_threads, write
from support.nights import complaints, nightly
from support.saved_results import failure, night, result

LOST = "most of the baseline's evidence is lost"


def some(count, first=0, **fields):
    return [result(f"T{number}", **fields) for number in range(first, first + count)]


def lone(count):
    return some(count, 100, evidence="single-thread")


def review(tonight, *options):
    done = litmus("report", tonight, "--format", "json", "--strict", *options)
    return done.status, done.records("review")[0]


@pytest.mark.parametrize("rest, status, words", [
    (some(6, verdict="inconclusive"), 4, "6 inconclusive"),
    (some(6, verdict="racy"), 4, "6 inconclusive"),
    (some(6, evidence="overlap"), 4, "6 passed with only weak evidence"),
    (some(6, verdict="skip", excluded="bug-1"), 4, "6 skipped"),
    (some(6, verdict="skip"), 3, "6 skipped"),
    (some(6, unclaimed=["fp64"]), 3, "6 skipped"),
    (some(6, verdict="error", reason="it crashed"), 3, "6 ended in an error"),
    ([], 4, "6 not run"),
    (some(2, verdict="inconclusive") + some(1, 2, evidence="overlap"), 4,
     "2 inconclusive, 1 passed with only weak evidence, 3 not run"),
])
def test_each_way_to_lose_a_pass_counts(rest, status, words):
    actual, record = review(night("new", *rest, *some(4, 6)), "--baseline", night("old", *some(10)))
    assert actual == status and f"{LOST}: 6 of 10 passes" in record["headline"], record
    assert record["lost_evidence"] == [f"Maker / Chip has lost 6 of 10 passes: {words}."]


@pytest.mark.parametrize("fields, words", [({"verdict": "inconclusive"}, "of tests whose threads must run at once"),
                                           ({"evidence": "overlap"}, "with strong evidence")])
def test_easy_passes_hide_no_loss(fields, words):
    easy = lone(20) + some(20 * ("evidence" in fields), 200, evidence="overlap")
    status, record = review(night("new", *some(5, **fields), *some(1, 5), *easy),
                            "--baseline", night("old", *some(6), *easy))
    assert status == 4 and record["headline"].endswith(f"5 of 6 passes {words}."), record


@pytest.mark.parametrize("old, new", [
    (some(10), some(5) + some(5, 5, verdict="inconclusive")),
    (some(10, sightings=4), some(10, evidence="overlap")),
    (some(4) + lone(20), some(4, evidence="overlap") + lone(20)),
    (some(10), some(10, edition="edited")),
    (some(10, evidence="overlap"), some(10)),
    (some(9, round=1) + some(1, 9), some(1, 9)),
    (some(9, verdict="inconclusive") + some(1, 9), some(1, 9)),
], ids=["half", "rare controls", "few controls", "edited", "stronger", "hunted", "never passed"])
def test_noise_is_no_loss(old, new):
    status, record = review(night("new", *new), "--baseline", night("old", *old))
    assert (status, record["answer"]) == (0, "ok") and LOST not in record["headline"], record


def test_a_failure_is_no_loss_and_hides_none():
    old = night("old", *some(3))
    assert "lost_evidence" not in review(night("new", *map(failure, ["T0", "T1", "T2"])), "--baseline", old)[1]
    status, record = review(night("new", failure("T0")), "--baseline", old)
    assert status == 1 and "forbids; and " + LOST in record["headline"], record


def test_shards_lose_nothing():
    for index in range(4):
        night(f"new/{index}.jsonl", *some(3, 3 * index), shard=f"{index + 1}/4")
    assert review("new", "--baseline", night("old", *some(12)))[0] == 0
    assert "lost_evidence" not in review("new/0.jsonl", "--baseline", night("one", *some(3), shard="1/4"))[1]


def test_each_device_is_weighed_alone_and_named():
    for folder in "old", "new":
        night(f"{folder}/big.jsonl", *some(30))
    night("old/small.jsonl", *some(3), device="GPU", platform="Other")
    status, record = review("new", "--baseline", "old")
    assert status == 3 and f"{LOST} on Other / GPU: 3 of 3 passes" in record["headline"], record
    night("new/small.jsonl", *some(1), device="GPU", platform="Other")
    status, record = review("new", "--baseline", "old")
    assert status == 4 and f"{LOST} on Other / GPU: 2 of 3 passes" in record["headline"], record


@pytest.mark.parametrize("rest, status", [(some(9, verdict="inconclusive"), 4), ([], 0),
                                          (some(9, verdict="skip", excluded="bug-1"), 0)])
def test_only_the_user_lowers_the_bar(rest, status):
    past = ["--history", night("1", *some(10)), "--baseline", night("2", *rest, *some(1, 9))]
    assert review(night("3", *rest, *some(1, 9)), *past)[0] == status


@pytest.mark.parametrize("options, status", [([], 0), (["--strict"], 4)])
def test_every_format_says_it_and_only_strict_fails(options, status):
    old, new = night("old", *some(10)), night("new", *some(9, verdict="inconclusive"), *some(1, 9))
    done = {form: litmus("report", new, "--baseline", old, "--format", form, *options)
            for form in ("text", "markdown", "html", "junit")} | {"diff": litmus("diff", old, new, *options)}
    assert {each.status for each in done.values()} == {status}
    headline = f"LOST EVIDENCE: no forbidden outcome was seen, but {LOST}: 9 of 10 passes.\n"
    assert done["text"].out.startswith(headline) and headline in done["diff"].out
    assert done["markdown"].out.startswith(f"# litmus: LOST EVIDENCE\n\nNo forbidden outcome was seen, but {LOST}")
    assert LOST in html.unescape(done["html"].out.partition("<h1")[2].partition("</h1>")[0])
    [case] = ElementTree.fromstring(done["junit"].out).findall("testsuite[@name='completeness']/testcase/*")
    assert case.tag == ("error" if status else "skipped") and "9 of 10 passes" in case.get("message")


def test_a_strict_night_fails():
    arguments = [lone_threads(3), "--iterations", "1k", "--strict"]
    assert nightly(*arguments).status == 0
    done = nightly(*arguments, "--expectations", write("never t0 bug-1\nnever t1 bug-1\n", "known"))
    assert done.status == 4 and done.out.startswith("LOST EVIDENCE") and "2 skipped" in complaints("error")[0], done


@pytest.mark.parametrize("form", ["text", "markdown", "junit"])
def test_a_report_names_the_platform_and_counts_a_test_once(form):
    files = [night(platform, *some(2), failure("A"), device=name, platform=platform)
             for platform, name in (("Intel", "EPYC"), ("pocl", "cpu-EPYC"))]
    out = litmus("report", *files, "--format", form).out
    if form == "junit":
        platforms = ElementTree.fromstring(out).findall(".//property[@name='platform']")
        assert [platform.get("value") for platform in platforms] == ["Intel", "pocl"]
    else:
        assert "1 test showed" in out and "3 tests on 2 devices, 6 results" in out and "A on Intel / EPYC" in out, out
