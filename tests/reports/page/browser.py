"""A report page in a browser, as its reader sees it."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from selenium.common.exceptions import TimeoutException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP, PHONE = (1280, 720), (390, 720)
VISITS = count()


class Page:
    def __init__(self, driver, path, fragment="", size=DESKTOP, scheme="light"):
        # With a query of its own, the page is loaded anew.
        self.driver, self.url = driver, f"{Path(path).resolve().as_uri()}?{next(VISITS)}"
        driver.emulate(*size, scheme)
        driver.get(self.url + fragment)
        assert self.evaluate("[innerWidth, innerHeight]") == list(size)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def each(self, selector, expression):
        """An expression of `each`, for the visible elements that match."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
                             f".map(each => {expression})", selector)

    def until(self, is_so):
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: is_so())

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def until_equal(self, look, expected):
        with suppress(TimeoutException):
            self.until(lambda: look() == expected)
        assert (seen := look()) == expected, f"{seen}\nis not\n{expected}"

    def texts(self, selector):
        return self.each(selector, "each.innerText.trim()")

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def table(self, selector):
        return self.each(f"{selector} tbody tr", "[...each.cells].map(cell => cell.innerText.trim()).filter(Boolean)")

    def box(self, selector):
        return self.each(selector, "each.getBoundingClientRect().toJSON()")[0]

    def reach(self, selector):
        """Scrolls to the element, and returns it."""
        return self.evaluate("[document.querySelector(arguments[0])].find(each => "
                             "(each.closest('#top') || each.scrollIntoView({block: 'center'}), true))", selector)

    def click(self, selector):
        self.reach(selector).click()

    def double_click(self, selector):
        ActionChains(self.driver, duration=0).double_click(self.reach(selector)).perform()

    def click_at(self, x, y):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, name, label):
        self.evaluate("[...arguments[0].options].find(option => option.text === arguments[1])",
                      self.reach(f"#{name}"), label).click()

    def search(self, words):
        """Pastes over what the box holds."""
        self.evaluate("arguments[0].focus(), arguments[0].select(), "
                      "document.execCommand('insertText', false, arguments[1])", self.reach("#q"), words)

    def type_search(self, keys):
        self.evaluate("arguments[0].focus(), arguments[0].select()", self.reach("#q"))
        self.press(keys)

    def open_test(self, name):
        self.click(f"#rows tr:nth-child({self.listed.index(name) + 1}) a")

    def close_test(self):
        self.press(Keys.ESCAPE)
        self.until(lambda: not self.texts("dialog"))

    def visit(self, fragment):
        """As if it were typed into the address bar."""
        self.driver.get(self.url + fragment)

    @property
    def listed(self):
        return self.texts("#rows a")

    @property
    def focused(self):
        return self.driver.switch_to.active_element
