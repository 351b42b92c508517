"""The HTML report as litmus writes it, with no browser. So these also run under the sanitizers."""

import html
import json
import re
from pathlib import Path

import pytest

from support import ROOT, litmus, write
from support.saved_results import failure, night, result

CRASH = "the driver crashed while building the kernel: Aborted (signal 6)"
HANG = "the driver hung while running the kernel: no answer within the timeout of 60 s"


def page_of(*arguments):
    return litmus("report", *arguments, "--format", "html").out


def words(page, start, end):
    """The text between two pieces of markup."""
    markup = re.sub(r"</?(a|code|span)\b[^>]*>", "", page[page.index(start):].partition(end)[0])
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def culprits(page):
    return words(page, "<ul class='card culprits'>", "</ul>")


def untested(page):
    return words(page, "<div class='reasons'>", "</section>")


def test_the_published_results_are_explained_and_accounted_for():
    page = page_of(ROOT / "results")
    data = json.loads(re.search("id='data'>(.*?)</script>", page)[1])
    assert len({len(column) for column in data["columns"].values()}) == 1
    assert data["stories"] and not [story for story in data["stories"] if "error" in story]
    assert "Intel(R) OpenCL / " in culprits(page) and "other reasons" in untested(page)


@pytest.mark.parametrize("test, said", [
    (result("a", "error", reason=CRASH), "the driver crashed in 1 test 1 passed 1 not really tested"),
    (result("a", "error", reason=HANG), "the driver hung in 1 test no crash seen 1 passed 1 not really tested"),
    (result("a", "error", reason="the kernel does not build"), "1 ended in an error no crash seen 1 passed"),
    (failure("a", reason=CRASH), "1 failed: no feature stands out the driver crashed in 1 test 1 passed"),
    (result("a", "error", reason=CRASH, unclaimed=["fp16"]), "No baseline. 1 passed"),
    (result("a", "racy", reason=f"it has a race; {CRASH}"), "No baseline. 1 passed"),
])
def test_a_crash_is_told_from_other_errors_and_blamed_only_where_it_counts(test, said):
    assert said in culprits(page_of(night("night.jsonl", test, result("b"))))


@pytest.mark.parametrize("kind, reason, said", [
    ("program", CRASH, "the driver crashed, in no one test"),
    ("link-lost", "the link was lost while running the kernel", "no crash seen"),
])
def test_an_incident_is_a_crash_only_if_it_says_so(kind, reason, said):
    head, *rest = Path(night("night.jsonl", result("a"))).read_text().splitlines(keepends=True)
    incident = json.dumps({"type": "incident", "kind": kind, "reason": reason})
    write("".join([head, incident, "\n", *rest]), "night.jsonl")
    assert said in culprits(page_of("night.jsonl"))


def test_the_failing_device_comes_first_with_the_night_that_it_is_compared_with():
    night("old/b.jsonl", result("t"), device="B", labels={"night": "sunday"})
    night("old/a.jsonl", result("t"), device="A", labels={"night": "sunday"})
    night("base/a.jsonl", result("t"), device="A", labels={"night": "monday"})
    night("new/a.jsonl", result("t"), device="A")
    night("new/b.jsonl", failure("t"), device="B", driver="2.0")
    night("new/c.jsonl", result("t"), device="C", platform="Other")
    assert culprits(page_of("new", "--baseline", "base", "--history", "old")) == (
        "Maker / B Driver 2.0. Baseline: sunday, with driver 1.0. 1 failed, new: no feature stands out "
        "no crash seen 0 passed "
        "Maker / A Driver 1.0. Baseline: monday, with the same driver. no crash seen 1 passed "
        "Other / C Driver 1.0. The baseline lacks this device. no crash seen 1 passed")


def test_tests_without_a_result_are_not_run_though_no_device_has_them():
    night("base.jsonl", result("a"), result("late"), failure("dropped"))
    selected = [result(name)["hash"] for name in ("a", "late", "nameless")]
    night("new.jsonl", result("a"), hashes=selected, finished=False)
    page = page_of("new.jsonl", "--baseline", "base.jsonl")
    assert untested(page) == ("Not run 3 2 it was selected, but the run gave no result "
                              "1 no result file of this device has it")
    assert words(page, "<table class='matrix'>", "</table>").endswith(
        "other 1 passed 2 not run unknown 1 not run All 1 passed 3 not run")


def test_a_pass_that_was_cut_off_has_a_reservation():
    page = page_of(night("night.jsonl", result("a", type="progress"), finished=False))
    assert untested(page) == "Passed, with a reservation 1 the test was cut off before its end"


def test_foreign_text_is_no_markup():
    foreign = "</script><img src=x>'\"%s"
    night("a.jsonl", failure(foreign, family=foreign), result("b", "skip", reason=foreign), device=foreign,
          platform=foreign, driver=foreign, labels={"night": foreign})
    night("b.jsonl", result("c"))
    page = page_of("a.jsonl", "b.jsonl", "--baseline", "a.jsonl")
    assert "<img" not in page and page.count("</script>") == 2
    assert culprits(page).count(foreign) == 4 and foreign in untested(page)
