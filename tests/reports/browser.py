"""Headless Chromium, and a report page in it as its reader sees it."""

import json
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common import utils
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class LoopbackService(Service):
    """A minimal system cannot resolve "localhost"."""

    @property
    def service_url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_connectable(self):
        return utils.is_connectable(self.port, "127.0.0.1")


def start_chromium():
    options = webdriver.ChromeOptions()
    # The sandbox refuses to start as root, and no name is to be looked up.
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu", "--no-proxy-server",
                 "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    program = shutil.which("chromedriver")
    assert program, "the page's tests need the package chromium-driver"
    return webdriver.Chrome(service=LoopbackService(program), options=options)


class Page:
    def __init__(self, driver, path, fragment="", width=1280, height=900, scheme="light"):
        self.driver, self.url = driver, Path(path).resolve().as_uri()
        driver.get("about:blank")
        driver.get_log("performance")
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                               {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                               {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        driver.get(self.url + fragment)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def until(self, is_so):
        WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: is_so())

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Of the visible elements that match."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
                             ".map(each => each.innerText.trim())", selector)

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def table(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])]"
                             ".map(row => [...row.cells].map(cell => cell.innerText.trim()).filter(Boolean))",
                             f"{selector} tbody tr")

    def click(self, selector):
        element = self.one(selector)
        self.evaluate("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, name, label):
        Select(self.one(f"#{name}")).select_by_visible_text(label)

    def search(self, words):
        self.evaluate("arguments[0].focus(), arguments[0].select()", self.one("#q"))
        self.driver.execute_cdp_cmd("Input.insertText", {"text": words})

    @property
    def listed(self):
        return self.texts("#rows a")

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
