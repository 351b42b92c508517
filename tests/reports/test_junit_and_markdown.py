"""JUnit XML and Markdown, made from written-out results and read by real parsers."""

import hashlib
import json
import subprocess
import uuid
from collections import Counter
from xml.etree import ElementTree

import pytest

from support import litmus, write
from support.saved_results import night

HOSTILE = ("<b>&amp;\"'</b> ]]> *a* _b_ `c` [d](http://e.example) ![f](g) www.h.example i@j.example ~~k~~ | \\| "
           "\x01\x1b[31m\x7f\x85\r\uffff\n# l\n```\n<script>m</script>")


def result(name, verdict="pass", instances=1_000_000, forbidden=0, **fields):
    outcomes = [{"state": "x=1", "count": instances - forbidden, "class": "sequential", "launches": 40}]
    if forbidden:
        outcomes.append({"state": fields.pop("state", "x=2"), "count": forbidden, "class": "forbidden", "launches": 9})
    return {"type": "test", "name": name, "hash": hashlib.sha256(name.encode()).hexdigest(), "family": "some",
            "verdict": verdict, "instances": instances, "outcomes": outcomes if instances else [], "seconds": 0.25,
            "launches": 40, "forbids": True, **({"evidence": "overlap"} if verdict == "pass" else {}), **fields}


def failure(name, **fields):
    return result(name, "fail", forbidden=1234, **fields)


def unrun(name, verdict, reason="the reason", **fields):
    return result(name, verdict, instances=0, reason=reason, **fields)


def saved(*records, device="chip", is_finished=True, **fields):
    run = {"type": "run", "format": 1, "id": str(uuid.uuid4()), "started": "2026-01-02T03:04:05Z", "model": "opencl",
           "device": {"name": device, "platform": "maker", "driver": "1.0"}, **fields}
    lines = [run, *records] + [{"type": "summary"}] * is_finished
    return write("".join(json.dumps(line) + "\n" for line in lines), run["id"] + ".jsonl")


def junit(*arguments):
    done = litmus("report", "--format", "junit", *arguments)
    root = ElementTree.fromstring(done.out)
    for element in root, *root:
        counts = [len(element.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]
        assert counts == [int(element.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    identities = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(identities)) == len(identities)
    for element in root.findall(".//*[@type]"):
        assert element.get("message") and element.get("type") not in element.get("message").lower(), element.attrib
    assert (done.status == 0) == (root.get("failures") == root.get("errors") == "0"), done
    return done.status, root


def rulings(root):
    return {case.get("name"): (case[0].tag, ": ".join(filter(None, map(case[0].get, ("type", "message")))))
            for case in root.iter("testcase")}


def markdown(*arguments):
    text = litmus("report", "--format", "markdown", *arguments).out
    html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
                          input=text, capture_output=True, encoding="utf-8", check=True).stdout
    return text, ElementTree.fromstring(f"<html>{html}</html>")


GOOD = result("good")


@pytest.mark.parametrize("tonight, before, expected, status, tag, words", [
    (result("t"), None, None, 0, "system-out", None),
    (failure("t"), None, None, 1, "failure", "1,234"),
    (failure("t"), result("t"), None, 1, "failure", "forbidden outcome: x=2: seen 1,234"),
    (failure("t"), failure("t"), None, 0, "skipped", "known failure"),
    (failure("t"), None, "fail t 'x=2' BUG-1", 0, "skipped", "BUG-1"),
    (failure("t", state="x=3"), None, "fail t 'x=2' BUG-1", 1, "failure", "forbidden outcome"),
    (failure("t", unclaimed=["atomic-device"]), None, None, 0, "skipped", "unclaimed"),
    (unrun("t", "error", unclaimed=["atomic-device"]), None, None, 0, "skipped", "unclaimed"),
    (result("t", instances=100), failure("t"), None, 0, "skipped", "not seen"),
    (result("t"), failure("t"), None, 0, "system-out", None),
    (result("t", "inconclusive", reason="no overlap"), None, None, 0, "skipped", "no overlap"),
    (result("t", "racy", reason="a race on x"), None, None, 0, "skipped", "a race on x"),
    (unrun("t", "error"), None, None, 3, "error", "the reason"),
    (unrun("t", "error"), None, "error t BUG-2", 0, "skipped", "BUG-2"),
    (unrun("t", "skip"), None, None, 0, "skipped", "the reason"),
    (unrun("t", "skip"), result("t"), None, 3, "failure", "new skip"),
])
def test_a_case_follows_the_gate(tonight, before, expected, status, tag, words):
    options = ["--baseline", saved(GOOD, before)] if before else []
    options += ["--expectations", write(expected + "\n", "expected")] if expected else []
    actual, root = junit(saved(GOOD, tonight), *options)
    cases = rulings(root)
    assert (actual, set(cases), cases["t"][0]) == (status, {"good", "t"}, tag)
    assert not words or words in cases["t"][1]


def test_what_is_missing_becomes_a_case():
    for arguments, status, words in [
        ([saved(GOOD, shard="1/2", selection="a")], 3, "shard"),
        ([saved(GOOD, is_finished=False)], 3, "finish"),
        ([saved(GOOD, {"type": "incident", "reason": "it crashed"})], 3, "it crashed"),
        ([saved(GOOD), "--baseline", saved(GOOD), "--baseline", saved(GOOD, device="other")], 3, "other"),
        ([saved(unrun("t", "skip"))], 4, ""),
        ([saved()], 4, ""),
    ]:
        actual, root = junit(*arguments)
        [error] = root.findall("testsuite[@name='completeness']/testcase/error")
        assert actual == status and words in error.get("message")


def test_each_station_is_a_suite_and_names_may_repeat():
    namesakes = [result("t"), result("t", hash="b" * 64), result("u\x01"), result("u\x02")]
    _, root = junit(saved(*namesakes, labels={"commit": "abc"}), saved(failure("t"), device="other"))
    first, second = root
    assert "chip" in first.get("name") and first.get("tests") == "4" and first.get("time") == "1.000"
    assert "t [bbbbbbbb]" in rulings(first)
    assert first.find("properties/property[@name='label.commit']").get("value") == "abc"
    text = second.find("testcase/failure").text
    assert "FORBIDDEN" in text and "litmus run" in text and "litmus repro" in text


def results_full_of(text):
    common = {"description": text, "family": text}
    return saved(GOOD, failure("f" + text, state=text, source=text, **common),
                 unrun(text, "error", text, log=text, **common), {"type": "incident", "reason": text},
                 device=text, labels={text: text})


def test_foreign_text_stays_text_in_xml():
    _, root = junit(results_full_of(HOSTILE))
    assert {element.tag for element in root.iter()} == {
        "testsuites", "testsuite", "properties", "property", "testcase", "failure", "error", "system-out"}
    assert "<script>m</script>" in root.find(".//testcase/error").text


@pytest.mark.parametrize("text", [HOSTILE, "1. one", "- item", "---", "# title", "    code", "> quote", "\\"])
def test_foreign_text_stays_text_in_markdown(text):
    def structure(page):
        return Counter(element.tag for element in page.iter())

    source, page = markdown(results_full_of(text), saved(GOOD))
    assert structure(page) == structure(markdown(results_full_of("plain"), saved(GOOD))[1])
    assert source.replace("\n", "").replace("\u2060", "").isprintable()
    start = text.strip().split(" i@")[0]
    assert any("".join(item.itertext()).startswith(start) for item in page.iter("li"))


def test_markdown_opens_on_the_answer_and_says_what_is_new():
    expected = write("fail old 'x=2' https://bugs.example/1\nfail odd 'x=2' javascript:alert(1)\n", "expected")
    text, page = markdown(saved(GOOD, failure("SB+new"), failure("old"), failure("odd"), result("mended")),
                          "--baseline", saved(GOOD, result("SB+new"), failure("mended")), "--expectations", expected)
    assert text.startswith("# litmus: FAILED\n") and "Khronos" in text
    assert page.find("h2").text == "New failures (1)" and "Fixed (1)" in [h.text for h in page.iter("h2")]
    assert [link.get("href") for link in page.iter("a")] == ["https://bugs.example/1"]
    histogram, commands, fixed = (code.text for code in page.iter("code"))
    assert ["0", "1,234", "FORBIDDEN", "x=2"] in map(str.split, histogram.splitlines())
    assert ["1,234", "0", "FORBIDDEN", "x=2"] in map(str.split, fixed.splitlines())
    assert "litmus run" in commands and "litmus repro" in commands
    totals = dict(zip((cell.text for cell in page.iter("th")), (cell.text for cell in page.iter("td"))))
    assert (totals["pass"], totals["fail"], totals["instances"]) == ("2", "3", "5,000,000")


def test_markdown_puts_new_errors_first():
    _, page = markdown(saved(GOOD, unrun("a", "error"), unrun("b", "error", log="its log")),
                       "--baseline", saved(GOOD, unrun("a", "error"), result("b")))
    items = ["".join(item.itertext()) for item in page.findall("ul")[1]]
    assert items == ["b: the reason (new)", "a: the reason"] and page.findall("pre/code")[1].text == "its log\n"


def test_markdown_stays_short():
    outcomes = [{"state": f"x={value}", "count": 1, "class": "weak"} for value in range(100, 199)]
    outcomes.append({"state": "x=999", "count": 1, "class": "forbidden"})
    failures = [result(f"f{number}", "fail", 100, outcomes=outcomes) for number in range(500)]
    errors = [unrun(f"e{number}", "error", log="long " * 1000) for number in range(300)]
    text, _ = markdown(saved(*failures, *errors))
    assert len(text) < 6000 and "x=999" in text
    assert all(f"... and {rest} more" in text for rest in (492, 292, 90))


def test_a_class_has_the_platform_only_to_part_two_devices():
    """A CI system keeps its history by these names."""
    def names(*platforms):
        _, root = junit(*(night(platform, GOOD, platform=platform) for platform in platforms))
        return [(suite.get("name"), case.get("classname")) for suite in root for case in suite.iter("testcase")]

    assert names("A") == [("Chip", "Chip.some")]
    assert names("A", "B") == [("Chip, A", "Chip, A.some"), ("Chip, B", "Chip, B.some")]
