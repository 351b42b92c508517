"""The course in a browser."""

import pytest
from selenium.webdriver.common.keys import Keys

from support import litmus
from support.courses import course

from .browser import PHONE, Page


@pytest.fixture
def lesson():
    assert litmus("learn", "--course", course(), "--no-device", "--format", "html", "--output", "site").status == 0
    return "site/02-mine.html"


def test_a_student_predicts_by_keyboard_before_anything_tells_the_answer(chromium, lesson):
    page = Page(chromium, lesson)
    assert page.texts("fieldset label") == ["Yes", "No", "Show the answer"]
    page.press(Keys.TAB * 4, Keys.ARROW_RIGHT)
    assert page.text("article").endswith("goes on below the answer.")
    page.press(Keys.TAB, Keys.SPACE)
    assert page.text(".verdict") == "Not so. The answer is yes: the model allows it." and page.texts("figure")
    assert "So they can." in page.text("article") and page.text("article").endswith("goes on below the answer.")
    page.click(".experiment:last-of-type [value=never]")
    page.click(".experiment:last-of-type .reveal")
    assert page.texts(".verdict")[1:] == ["Right. The answer is no: the model forbids it."]
    assert chromium.complaints() == []


def test_on_paper_each_answer_starts_a_page(chromium, lesson):
    page = Page(chromium, lesson)
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert page.each(".answer", "getComputedStyle(each).breakBefore") == ["page", "page"]
    assert len(page.texts(".verdict")) == 2


@pytest.mark.long
def test_every_page_fits_a_phone_and_loads_nothing(chromium, tmp_path):
    assert litmus("learn", "--no-device", "--format", "html", "--output", "site").status == 0
    paths = sorted(tmp_path.glob("site/*.html"))
    assert len(paths) > 20
    for path in paths:
        chromium.requests()
        page = Page(chromium, path, size=PHONE, scheme="dark")
        page.evaluate("document.querySelectorAll('#all, summary').forEach(each => each.click())")
        assert len(page.texts(".answer")) == path.read_text().count("<fieldset>")
        assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), path
        assert [url for url in chromium.requests() if not url.startswith("data:")] == [page.url]
