"""That the page of real runs fits a desktop and a phone."""

import pytest

pytestmark = [pytest.mark.alone, pytest.mark.slow]


def cut_off(page, within):
    """What reaches past the side of the window, or must be scrolled sideways."""
    return [name for name in page.each(f"{within}, {within} :not(svg *, select, input)", """
        (each.getBoundingClientRect().right > document.documentElement.clientWidth + 1
         || each.scrollWidth > each.clientWidth + 1 && getComputedStyle(each).overflowX !== 'visible')
        && each.cloneNode().outerHTML""") if name]


def unfold(page):
    page.each("details", "each.open = true")
    page.until(lambda: all(page.each("details.kind", "each.children.length > 1")))


def test_nothing_is_cut_off(view, nights, published):
    for path in nights.page, published:
        page = view(path)
        unfold(page)
        assert cut_off(page, "body") == []
        page.click("#top nav a:last-child")
        assert page.box("#top nav")["top"] >= 0 and page.box("#top")["bottom"] <= page.box("#devices")["top"]
        if not page.texts(".matrix thead"):
            assert all(page.each(".matrix td", "getComputedStyle(each, '::before').content !== 'none'"))


def test_a_failure_opens_on_its_reason_and_its_picture_fits(view, nights):
    page = view(nights.page)
    page.click("#failures a")
    headings = page.texts("dialog h3")
    assert (headings[0], headings[-1]) == ("WHY THE MODEL FORBIDS IT", "SOURCE")
    assert page.box(".story p")["bottom"] < page.evaluate("innerHeight")
    page.until(lambda: page.each(".picture img", "each.complete && each.naturalWidth > 0") == [True])
    assert cut_off(page, "dialog") == []
    is_whole = "each.width === each.naturalWidth"
    if page.each(".picture img", is_whole) == [False]:
        page.click(".picture button")
    assert page.each(".picture img", is_whole) == [True]
    page.reach(".source")
    assert page.box(".close")["top"] >= 0
