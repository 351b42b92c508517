"""Headless Chromium for Selenium."""

import json
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common import utils


class LoopbackService(Service):
    """A minimal system cannot resolve "localhost"."""

    @property
    def service_url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_connectable(self):
        return utils.is_connectable(self.port, "127.0.0.1")


class Chromium(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        # The sandbox refuses to start as root, and no name is to be looked up.
        for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu", "--no-proxy-server",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--remote-debugging-pipe", "--disable-smooth-scrolling", "--disable-ipc-flooding-protection",
                     "--disable-back-forward-cache"):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        program = shutil.which("chromedriver")
        assert program, "the page's tests need the package chromium-driver"
        super().__init__(service=LoopbackService(program), options=options)

    def emulate(self, width, height, scheme):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                             {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.execute_cdp_cmd("Emulation.setEmulatedMedia",
                             {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def complaints(self):
        """What pages have written to the console since the last call."""
        return [entry["message"] for entry in self.get_log("browser")]

    def requests(self):
        """Since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
