"""Finding one's way through the page of real runs: Back, the search and the address."""

import pytest
from selenium.webdriver.common.keys import Keys

from .nights import CRASHED, FAILED, FIXED, NOT_SEEN

pytestmark = [pytest.mark.alone, pytest.mark.slow]


def sight(page):
    """What the reader has chosen, and sees."""
    return page.evaluate("""({controls: [...document.querySelectorAll('#filters :is(input, select)')].map(c => c.value),
                              count: document.getElementById('count').textContent, place: scrollY,
                              test: document.querySelector('dialog[open] [aria-current]')?.textContent})""")


def wait_for(page, earlier):
    """Firefox rounds the place to pixels more than once."""
    page.until_equal(lambda: sight(page), {**earlier, "place": pytest.approx(earlier["place"], abs=3)})


def go_back_to(page, earlier):
    page.driver.back()
    wait_for(page, earlier)


def test_back_undoes_one_step(view, nights):
    page = view(nights.page)
    steps = [("#q", lambda: page.type_search("sb")),
             ("#top", lambda: page.click("#top [href='#untested']")),
             (".matrix .failing a", lambda: page.click(".matrix .failing a")),
             ("#verdict", lambda: page.choose("verdict", "fail")),
             ("#q", lambda: page.type_search("lonx" + Keys.BACKSPACE + "g")),
             ("#q", lambda: page.type_search("sc")),
             ("#q", lambda: page.press(Keys.BACKSPACE * 2)),
             ("#failures a", lambda: page.click("#failures a")),
             ("#top", lambda: page.click("dialog nav a:last-child"))]
    trail = []
    for control, act in steps:
        page.reach(control)
        trail.append(sight(page))
        act()
        assert sight(page) != trail[-1]
    for earlier in reversed(trail):
        go_back_to(page, earlier)
    page.driver.forward()
    page.until(lambda: sight(page)["controls"][0] == "sb")


def test_a_test_that_was_opened_and_closed_leaves_no_step(view, nights):
    page = view(nights.page)
    page.reach(".culprits .fail")
    start = sight(page)
    page.click(".culprits .fail")
    page.reach("#failures a")
    filtered = sight(page)
    has_backdrop = page.evaluate("innerWidth") > 1080
    for close in (lambda: page.press(Keys.ESCAPE),
                  lambda: page.click_at(9, 300) if has_backdrop else page.click(".close")):
        page.click("#failures a")
        page.click("dialog nav a:last-child")
        close()
        wait_for(page, filtered)
    go_back_to(page, start)


def test_a_double_click_is_one_click(view, nights):
    page = view(nights.page)
    for link, name in ("#failures a", FAILED[0]), ("#errors a", CRASHED):
        page.double_click(link)
        assert page.text("dialog h2") == f"{name} new"
        place = sight(page)["place"]
        page.double_click(".close")
        page.until(lambda: not page.texts("dialog"))
        assert sight(page)["place"] == pytest.approx(place, abs=3) and page.driver.current_url == page.url


def test_search_knows_verdicts_devices_and_groups(view, nights):
    page = view(nights.page)
    for words, names in [("error", [CRASHED]), ("crash", [CRASHED]), ("failed", FAILED), ("not seen", [NOT_SEEN]),
                         ("Fixed", [FIXED]), ("not run", [NOT_SEEN, CRASHED])]:
        page.search(words)
        assert page.listed[:len(names)] == names, words
    page.search("fail")
    assert [row[0] for row in page.table("#rows")[:2]] == ["fail", "fail"]
    page.search(page.text("#failures h3"))
    assert page.listed == FAILED
    for words, device in ("rusticl", 1), ("pocl", 0):
        page.search(words)
        assert [row[2] for row in page.table("#rows")] == [nights.title(device)] * 7


def test_the_address_takes_a_short_hash_and_says_when_it_knows_none(view, nights):
    digest = nights.pocl["SB+sc+long"]["hash"]
    page = view(nights.page, f"#test={digest[:7]}")
    assert page.text("dialog h2") == "SB+sc+long new"
    page.close_test()
    for fragment, title in [("#test=SB+sc", "SB+sc new"), (f"#{digest[:12].upper()}", "SB+sc+long new"),
                            ("#test=0123456789", "No such test")]:
        page.visit(fragment)
        page.until(lambda: page.texts("dialog h2") == [title])
    assert "0123456789" in page.text("dialog .body")
    page.close_test()
    page.visit("#families")
    page.until(lambda: 0 < page.box("#families")["top"] < 100)


def test_a_hash_of_several_tests_offers_them(view, published):
    page = view(published, "#test=a")
    assert page.text("dialog h2") == "Which test?" and {code[0] for code in page.texts("dialog code")} == {"a"}
    name = page.texts("dialog a")[1]
    page.click("dialog li:nth-child(2) a")
    assert page.text("dialog h2") == name
