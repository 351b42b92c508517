"""What the page says of real runs: who is at fault, and what was not tested."""

import json
import re
from collections import Counter

import pytest

from support import ROOT

from .browser import Page
from .nights import CRASHED, FAILED, FIXED, INCONCLUSIVE, MONDAY, NOT_SEEN, WITHOUT_CONTROL

pytestmark = [pytest.mark.alone, pytest.mark.slow]


def test_the_first_screen_names_the_culprit(view, nights):
    page = view(nights.page)
    [feature] = re.findall(r"^Failures that use (\S+)", nights.text, re.MULTILINE)
    pocl, rusticl = page.texts(".culprits li")
    build = nights.devices[0]["driver"] + ", commit="
    assert pocl.startswith(nights.title(0)) and f"Driver {build}4d5e6f." in pocl
    assert f"2 failed, all new: all use {feature}" in pocl and "seq" in feature and "no crash seen" in pocl
    assert f"Baseline: {MONDAY}, with driver {build}1a2b3c." in pocl
    assert rusticl.startswith(nights.title(1)) and "the driver crashed in 1 test" in rusticl
    assert "failed" not in rusticl and "no crash" not in rusticl and "with the same driver" in rusticl
    assert page.box(".culprits")["bottom"] < page.evaluate("innerHeight")
    answer = page.text("#answer")
    assert "7 tests on 2 devices" in answer and not re.search("(strong|weak) evidence|Passes:", answer)


def test_each_device_accounts_for_what_it_did_not_test(view, nights):
    page = view(nights.page)
    assert "nothing shows that a fault had a chance" in page.text("#inconclusive")
    assert page.texts("#untested h3") == [nights.title(0), nights.title(1)]
    pocl, rusticl = page.texts("#untested .reasons")
    assert "1\nno sign that a work-group's work-items" in pocl and "1\nit was not selected for this device" in pocl
    assert "1\nthe driver crashed while building" in rusticl and "the device lacks" in rusticl
    page.click("#untested li a[href*=inconclusive]")
    assert page.listed == [INCONCLUSIVE]
    page.open_test(INCONCLUSIVE)
    assert page.text("#inconclusive") in page.text("dialog")
    page.close_test()

    page.click("#untested li a[href*='no%20weakened']")
    assert WITHOUT_CONTROL in page.listed and "control" not in nights.pocl[WITHOUT_CONTROL]
    page.open_test(WITHOUT_CONTROL)
    assert "there is no weakened copy" in page.text(".gist")
    assert not re.search("did go wrong|went wrong", page.text("dialog .body"))


def test_a_test_that_a_device_never_ran_is_not_run(view, nights):
    page = view(nights.page)
    [values] = [row for row in page.table(".matrix") if row[0] == "values"]
    assert [" ".join(cell.split()) for cell in values[1:]] == ["2 passed 1 not run", "1 error 1 passed 1 not run"]
    page.click(".matrix td a[href*=values]")
    assert sorted(row[:2] for row in page.table("#rows")) == [
        ["not run", CRASHED], ["pass", f"{FIXED} fixed"], ["pass", f"{NOT_SEEN} not seen"]]
    page.open_test(CRASHED)
    assert page.texts("dialog nav .verdict") == ["not run", "error"] and "Instances" not in page.text("dialog")


def test_earlier_failures_have_tags_and_come_before_the_passes(view, nights):
    page = view(nights.page)
    assert [row[1] for row in page.table("#rows")[:5]] == [
        *(f"{name} new" for name in [*FAILED, CRASHED]), f"{FIXED} fixed", f"{NOT_SEEN} not seen"]
    for kind, word in ("fixed", "fixed"), ("not-seen", "not seen"):
        page.click(f"[data-kind={kind}] summary")
        page.until(lambda: page.texts(f"[data-kind={kind}] .tag") == [word])
    page.click("[data-kind=not-seen] a")
    assert page.text("dialog h2") == f"{NOT_SEEN} not seen" and "that it takes" in page.text("dialog")


def test_the_published_results(view, published):
    ran, crashes = {}, Counter()
    for path in (ROOT / "results").glob("*.jsonl"):
        head, *records = map(json.loads, path.read_text().splitlines())
        title = "{platform} / {name}".format(**head["device"])
        tests = [record for record in records if record["type"] == "test"]
        ran.setdefault(title, set()).update(test["hash"] for test in tests)
        crashes[title] += sum("driver crashed" in test.get("reason", "") for test in tests)
    every = set().union(*ran.values())
    page = view(published)
    assert f"{len(every):,} tests on {len(ran)} devices" in page.text("#answer")
    assert sorted(page.texts(".culprits h2")) == sorted(ran) and any(title.startswith("Intel") for title in ran)
    for title, lines in zip(page.texts(".culprits h2"), page.texts(".culprits li")):
        assert (f"crashed in {crashes[title]} test" if crashes[title] else "no crash seen") in lines
    assert max(page.each(".culprits .verdict", "each.getBoundingClientRect().bottom")) < page.evaluate("innerHeight")

    for title, cell in page.each(".matrix tfoot td", "[each.dataset.device, each.innerText]"):
        assert re.findall(r"(\d+) not run", cell) == [str(n) for n in [len(every - ran[title])] if n]
    for _, *cells in page.table(".matrix"):
        assert len({sum(map(int, re.findall(r"\d+", cell))) for cell in cells}) == 1


def test_known_bugs_are_named_in_place_of_a_feature(chromium, published):
    page = Page(chromium, published)
    named = page.texts(".culprits code")
    assert "pocl-idempotent-rmw" in named and all((ROOT / "results/bugs" / bug).is_dir() for bug in named)
    assert sorted(page.texts("#failures h3")) == sorted(named)
    assert "pocl 3.1 deletes a relaxed read-modify-write" in page.text("#failures")
    assert "tests, all from known bugs" in page.text(".culprits")
    page.click(".culprits [href$=pocl-idempotent-rmw]")
    assert page.listed and all(name.startswith("SB+or-zero") for name in page.listed)


def test_each_count_leads_to_so_many_tests(chromium, published):
    page = Page(chromium, published)
    links = page.each(".counts a, .culprits .fail, .shares a, .reasons a",
                      "(each.click(), [each.textContent, document.getElementById('count').textContent])")
    assert len(links) > 40
    for words, count in links:
        stated = re.search(r"\d[\d,]*", words)[0]
        listed, _, *absent = [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", count)]
        assert f"{listed + sum(absent):,}" == stated, words
