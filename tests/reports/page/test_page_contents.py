"""The parts of the page, on results that are made up to show each."""

import shlex
import xml.etree.ElementTree as ElementTree
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

import pytest
from selenium.webdriver.common.keys import Keys

from support import LAYER, litmus, planted, saved_results, write
from support.saved_results import night
from support.sampling import forbidden, run_until

from .browser import Page

pytestmark = [pytest.mark.alone, pytest.mark.slow]

BOTH_MISS, ONE_SEES = "0:r0=0 1:r0=0", "0:r0=0 1:r0=1"
HOSTILE = "</script><img src=x onerror='document.title=1'>\"'&amp;<!--<b>%s{{x}}$(id)`id`"


def open_report(driver, *arguments, status, **view):
    done = litmus("report", *arguments, "--format", "html")
    assert done.status == status, done.err
    return Page(driver, write(done.out, "report.html"), **view)


@pytest.fixture
def report(chromium):
    yield partial(open_report, chromium)
    assert chromium.complaints() == []


@cache
def built_in(name):
    [entry] = litmus("list", "--format", "json", name).records("entry")
    return {"hash": entry["hash"], "family": entry["family"], "source": litmus("show", name).out}


def result(name, verdict="pass", forbidden=0, **fields):
    """With no more than the fields that every record has."""
    counts = [] if verdict in ("skip", "error") else [(ONE_SEES, 1_000_000 - forbidden, "sequential"),
                                                      (BOTH_MISS, forbidden, "forbidden")]
    outcomes = [{"state": state, "count": count, "class": kind} for state, count, kind in counts if count]
    return {**saved_results.result(name, "fail" if forbidden else verdict), "evidence": "overlap", "outcomes": outcomes,
            "instances": sum(outcome["count"] for outcome in outcomes), **fields}


def real(name, *arguments, **fields):
    return result(name, *arguments, **built_in(name), **fields)


@pytest.fixture
def made_up():
    """Overnight, Alpha breaks two tests, keeps one failure and mends another. Beta is sound."""
    rest = [real("MP+rlx", evidence="control"), real("CoRR+rlx", "inconclusive"),
            real("LB+rlx", "skip", reason="the device lacks levitation")]
    names = ["SB+sc", "SB+sc+long", "SB+sc-fences", "SB+sc+double"]
    for folder, counts in ("old", [0, 0, 900, 0]), ("base", [0, 0, 800, 700]), ("new", [1234, 56, 7, 0]):
        labels = {"night": {"old": "2030-01-01", "base": "2030-01-02", "new": "2030-01-03"}[folder]}
        alpha = [real(name, forbidden=count, failing_launches=min(count, 20)) for name, count in zip(names, counts)]
        night(f"{folder}/a.jsonl", *alpha[::-1], *rest, device="Alpha", labels={**labels, "commit": f"{folder}-1a2b"})
        night(f"{folder}/b.jsonl", *map(real, names), *rest, device="Beta", labels=labels)
    return ["new", "--baseline", "base", "--history", "old"]


def test_a_planted_fault_is_explained_from_its_result_file_alone(report, chromium, two_cores):
    source = built_in("SB+sc")["source"].replace("SB+sc", "Mine")
    done = run_until(forbidden, write(source, "mine.litmus"), "--iterations", "200k", rate=0.02,
                     **planted("sc-store"))
    story = litmus("explain", "mine.litmus", "--outcome", BOTH_MISS, "--format", "json").records("explain")[0]
    drawing = litmus("explain", "mine.litmus", "--outcome", BOTH_MISS, "--format", "svg").out
    Path("mine.litmus").unlink()
    chromium.requests()
    page = report(write(done.out, "night.jsonl"), status=1)
    assert page.text(".gate") == "FAILED"
    page.click("#failures a")
    assert sorted(page.table("dialog .histogram")) == sorted(
        [outcome["state"], outcome["class"], f"{outcome['count']:,}"] for outcome in done.test["outcomes"])
    assert page.one(".source").get_attribute("textContent") == done.test["source"]
    for sentence in story["headline"], *story["scenes"][0]["sentences"]:
        assert sentence in page.text(".story")

    def shapes(svg):
        """But for the legend, whose definitions the page sets as text."""
        return [(group.get("class"), "".join(group.itertext()).split())
                for group in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}g")
                if group.get("class") not in (None, "legend")]

    page.until(lambda: page.one(".picture img").get_property("naturalWidth") > 0)
    assert shapes(unquote(page.one(".picture img").get_attribute("src").partition(",")[2])) == shapes(drawing) != []
    program, *arguments = shlex.split(page.texts("dialog .command code")[0])
    assert program == "litmus" and "--replay" in arguments
    assert litmus(*arguments, OPENCL_LAYERS=LAYER, FAULT="sc-store").status != 2
    assert [url for url in chromium.requests() if not url.startswith("data:")] == [page.url]


def test_it_opens_on_the_answer(report, made_up):
    page = report(*made_up, status=1)
    assert "FAILED" in page.driver.title and "2 tests" in page.text("h1") and "Khronos" in page.text("#answer")
    assert page.evaluate("document.getElementById('answer').getBoundingClientRect().bottom < innerHeight")
    assert [text.split("\n") for text in page.texts(".shares li")] == [
        ["failed", "3"], ["passed", "7"], ["inconclusive: ran, but proved nothing", "2"], ["skipped", "2"]]
    assert page.texts("#failures .name")[0] == "SB+sc" and page.texts("#failures .tag") == ["new", "new", "known"]
    assert "seq_cst" in page.text("#failures h3")


@pytest.mark.parametrize("results, is_finished, status, word", [
    ([result("a")], True, 0, "OK"),
    ([result("a")], False, 3, "INCOMPLETE"),
    ([], False, 3, "INCOMPLETE"),
    ([result("a"), result("b", "error")], True, 3, "INCOMPLETE"),
    ([result("a", "inconclusive"), result("b", "skip"), result("c", "racy")], True, 4, "NOTHING SHOWN"),
    ([result("a", forbidden=1)], True, 1, "FAILED"),
])
def test_the_fewest_fields_will_do_and_only_a_whole_pass_is_green(report, results, is_finished, status, word):
    page = report(night("night.jsonl", *results, finished=is_finished), status=status)
    assert page.text(".gate") == word and bool(page.texts(".gate.pass")) == (status == 0)
    assert bool(page.texts(".gaps")) != is_finished and len(page.listed) == len(results)
    for row in range(len(results)):
        page.click(f"#rows tr:nth-child({row + 1}) a")
        shown = page.text("dialog")
        assert not any(word in shown for word in ("undefined", "null", "NaN", "no weakened copy"))
        assert ("the record has no source" in shown) == (status == 1)
        page.close_test()


def test_an_unclaimed_feature_blames_no_device(report):
    page = report(night("night.jsonl", result("a", forbidden=1, unclaimed=["fp16"]), result("b")), status=0)
    assert page.table(".matrix") == [["other", "1 passed\n1 unclaimed"]] and page.listed == ["b", "a"]
    page.click(".shares [href$=fail]")
    assert page.listed == []
    page.click(".shares [href$=unclaimed]")
    assert page.listed == ["a"]


@pytest.mark.parametrize("alike, unlike, words", [
    (9, 1, "it uses "), (10, 1, "no feature stands out"), (1, 0, "no feature stands out")])
def test_the_answer_offers_no_feature_that_explains_nothing(report, alike, unlike, words):
    source = built_in("SB+sc")["source"]
    sound = [result(f"alike{n}", source=source) for n in range(alike)] + [real("MP+rlx")] * unlike
    page = report(night("night.jsonl", real("SB+sc", forbidden=1), *sound), status=1)
    assert f"1 failed: {words}" in page.text(".culprits")


def test_a_known_bug_does_not_blur_the_hint_for_a_new_fault(report):
    old = [real(name, forbidden=1, known_bug=HOSTILE) for name in ("MP+rlx", "LB+rlx", "CoRR+rlx")]
    night("night.jsonl", *old, real("SB+sc", forbidden=1), real("SB+rlx"))
    page = report("night.jsonl", status=1)
    feature, bug = page.texts("#failures h3")
    assert "seq" in feature and bug == HOSTILE
    assert f"4 failed: 1 uses {feature}, 3 from the known bug {bug}" in page.text(".culprits")
    text = litmus("report", "night.jsonl").out
    assert f"Failures that use {feature} (1 of 1 such tests)" in text and f"from the known bug {bug} (3)" in text


def test_changes_and_trend(report, made_up):
    page = report(*made_up, status=1)
    assert page.table("[data-kind=new-failure] .change:has([href*='%s'])" % built_in("SB+sc")["hash"]) == [
        [BOTH_MISS, "forbidden", "0", "1,234"], [ONE_SEES, "sequential", "1,000,000", "998,766"]]
    page.click("[data-kind=fixed] summary")
    page.until(lambda: page.texts("[data-kind=fixed] .name") == ["SB+sc+double"])
    assert page.evaluate("[...document.querySelectorAll('.chart .count')].map(each => each.textContent)") == list("123")
    page.click("#trend summary")
    assert [row[:3] for row in page.table("#trend details[open]")] == [
        ["2030-01-03", "1.0, commit=new-1a2b", "3"], ["2030-01-02", "1.0, commit=base-1a2b", "2"],
        ["2030-01-01", "1.0, commit=old-1a2b", "1"]]
    assert page.texts("#changes > .facts code") == ["1.0, commit=base-1a2b", "1.0, commit=new-1a2b"]


def test_an_error_that_the_baseline_has_is_not_new(report):
    night("base.jsonl", result("a", "error"), result("b"))
    night("new.jsonl", result("a", "error"), result("b", "error"))
    page = report("new.jsonl", "--baseline", "base.jsonl", status=3)
    assert page.texts("#errors li > :first-child") == ["a again", "b new"]


def test_filters_combine_and_survive_a_reload(report, made_up):
    page = report(*made_up, status=1)
    assert page.text("#count") == "14 of 14 results" and page.listed[:3] == ["SB+sc", "SB+sc+long", "SB+sc-fences"]
    for name, label, count in [("family", "store-buffering", 8), ("verdict", "pass", 5), ("status", "fixed", 1),
                               ("evidence", "strong evidence (control)", 0)]:
        page.choose(name, label)
        assert len(page.listed) == count
    page.driver.back()
    page.until(lambda: page.listed == ["SB+sc+double"])
    page.driver.refresh()
    assert page.listed == ["SB+sc+double"] and page.one("#status").get_attribute("value") == "fixed"
    page.click(".matrix tbody .failing a")
    assert page.listed == ["SB+sc", "SB+sc+long", "SB+sc-fences", "SB+sc+double"]
    assert "Alpha" in page.one("#device").get_attribute("value")


def test_search(report, made_up):
    page = report(*made_up, status=1)
    for words, names in [("corr", {"CoRR+rlx"}), ("LEVITATION", {"LB+rlx"}), ("atomic_long forbidden", {"SB+sc+long"}),
                         (built_in("MP+rlx")["hash"][:8], {"MP+rlx"}), (".*(", set())]:
        page.search(words)
        assert set(page.listed) == names
    page.click("#clear")
    assert len(page.listed) == 14


def test_the_keyboard_alone(browser, made_up):
    page = open_report(browser, *made_up, status=1)
    page.press(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB)
    assert page.focused == page.one("#failures a")
    page.press("/", "sb+sc", Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.UP)
    row = page.focused
    page.press(Keys.ENTER)
    assert page.text("dialog h2") == "SB+sc" and "Beta" in page.text("dialog [aria-current]")
    page.press(Keys.ESCAPE)
    page.until(lambda: not page.texts("dialog") and "test=" not in page.driver.current_url)
    assert page.focused == row
    page.press("/", Keys.TAB, "f")
    assert page.listed == ["SB+sc", "SB+sc+long", "SB+sc-fences"]


def test_a_link_opens_a_test(report, made_up):
    page = report(*made_up, status=1, fragment=f"#test={built_in('SB+sc')['hash']}")
    assert page.texts("dialog .story") and page.texts("dialog nav .verdict") == ["fail", "pass"]
    page.click("dialog nav a:last-child")
    assert page.text(".gist .verdict") == "pass" and not page.texts("dialog .story")


def test_foreign_text_stays_text(browser):
    def foreign(place):
        return f"{place}{HOSTILE}"

    source = built_in("SB+sc")["source"] + f"(* {foreign('source')} *)\n"
    odd = result("odd", forbidden=1, hash=foreign("hash"), source=foreign("unparsed"))
    odd["outcomes"][1]["state"] = foreign("state")
    odd["outcomes"][0]["class"] = foreign("class")
    results = [result(foreign("name"), forbidden=5, source=source, description=foreign("description"),
                      family=foreign("family")), odd,
               result("broken", "error", reason=foreign("reason"), log=foreign("log") + "\x1b[2J\u202eright"),
               result("barred", "skip", excluded="javascript:document.title=1"),
               result("tracked", "skip", excluded="https://tracker.invalid/1?a='\"><b>")]
    labels = {foreign("key"): foreign("label"), "night": foreign("night")}
    for name, own in ("base", [result(foreign("gone"))]), ("new", results):
        night(f"{name}.jsonl", *own, device=foreign("device"), driver=foreign("driver"), labels=labels,
              build_options=foreign("options"))
    page = open_report(browser, "new.jsonl", "--baseline", "base.jsonl", status=1)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.until(lambda: page.texts("[data-kind=removed-test] .name"))
    seen, links = page.text("body"), set()
    for row in range(len(results)):
        page.click(f"#rows tr:nth-child({row + 1}) a")
        seen += page.text("dialog")
        links |= set(page.evaluate("[...document.links].map(a => a.getAttribute('href')).filter(to => to[0] != '#')"))
        assert page.evaluate("[document.scripts.length, document.querySelectorAll('[onerror], [src=x]').length]") == [
            2, 0]
        page.close_test()
    for place in ("name description family source hash unparsed state class reason log key label night device driver "
                  "options gone").split():
        assert foreign(place) in seen
    assert "javascript:document.title=1" in seen and links == {results[-1]["excluded"]}
    assert "\x1b" not in seen and "\u202e" not in seen and page.driver.title.startswith("FAILED")
    page.click(".matrix tbody .failing a")
    assert page.listed == [foreign("name")]


def test_the_policy_stops_what_is_not_the_pages_own(browser):
    html = litmus("report", night("night.jsonl", result("a")), "--format", "html").out
    write("<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>", "beside.svg")
    planted = "<script>document.title = 'ran'</script><img id='planted' src='beside.svg'>"
    page = Page(browser, write(html.replace("<main>", "<main>" + planted), "report.html"))
    assert page.driver.title != "ran" and page.listed == ["a"]
    guards_files = browser.name != "firefox"  # which lets a local page show local images, whatever its policy
    assert not guards_files or page.one("#planted").get_property("naturalWidth") == 0
    refusals = []
    page.until(lambda: refusals.extend(browser.complaints()) or len(refusals) == 1 + guards_files)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_narrow_window_in_light_and_dark(browser, made_up, scheme):
    page = open_report(browser, *made_up, status=1, size=(360, 720), scheme=scheme)
    ink, paper = page.evaluate("['color', 'backgroundColor'].map(key => "
                               "+getComputedStyle(document.body)[key].match(/\\d+/))")
    assert (paper - ink if scheme == "light" else ink - paper) > 150
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("#failures a")
    assert page.evaluate("arguments[0].scrollWidth <= innerWidth", page.one("dialog .body"))
    assert page.evaluate("arguments[0].scrollWidth <= arguments[0].clientWidth", page.one("dialog .scrolls:has(table)"))


def test_a_large_night_is_drawn_a_piece_at_a_time(report):
    results = [result(f"t{n:04}", forbidden=int(n % 20 == 0)) for n in range(3700)]
    for device in "ABCD":
        night(f"new/{device}.jsonl", *results, device=device)
    page = report("new", status=1)
    assert page.text("#count") == "14,800 of 14,800 results" and len(page.listed) == 50
    assert page.evaluate("document.querySelectorAll('*').length") < 15_000
    page.click("#more")
    assert len(page.listed) == 100
    page.search("t3699")
    assert page.listed == ["t3699"] * 4


def test_a_broken_test_shows_both_codes_and_what_is_now_allowed(report):
    tests = saved_results.audited("A"), saved_results.broken("B"), saved_results.audited("C", "unread", reason="odd")
    page = report(saved_results.audit("audit", *tests), status=1)
    assert [row[:2] for row in page.table("#rows")] == [["broken", "B"], ["unread", "C"], ["kept", "A"]]
    words = page.text("main").lower()
    assert "the back end is not checked" in words and not [w for w in ("instances", "passed", "driver") if w in words]
    page.open_test("B")
    assert page.texts(".sides .changed") == [f"int r0 = atomic_load_explicit(y, memory_order_{order});"
                                             for order in ("acquire", "relaxed")]
    assert "The outcome 1:r0=1 1:r1=0 can happen" in page.text(".story")
