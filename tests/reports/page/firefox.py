"""Headless Firefox for Selenium. Debian has no geckodriver, so this speaks Firefox's own protocol, Marionette."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.command import Command

COMMANDS = {
    Command.NEW_SESSION: "WebDriver:NewSession",
    Command.QUIT: "WebDriver:DeleteSession",
    Command.GET: "WebDriver:Navigate",
    Command.GO_BACK: "WebDriver:Back",
    Command.GO_FORWARD: "WebDriver:Forward",
    Command.REFRESH: "WebDriver:Refresh",
    Command.GET_CURRENT_URL: "WebDriver:GetCurrentURL",
    Command.GET_TITLE: "WebDriver:GetTitle",
    Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
    Command.W3C_EXECUTE_SCRIPT_ASYNC: "WebDriver:ExecuteAsyncScript",
    Command.W3C_ACTIONS: "WebDriver:PerformActions",
    Command.W3C_GET_ACTIVE_ELEMENT: "WebDriver:GetActiveElement",
    Command.FIND_ELEMENT: "WebDriver:FindElement",
    Command.CLICK_ELEMENT: "WebDriver:ElementClick",
    Command.GET_ELEMENT_PROPERTY: "WebDriver:GetElementProperty",
}

# Marionette turns off updates and telemetry itself. No name is to be looked up either.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.startup.page": 0,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "general.smoothScroll": False,
    "dom.navigation.locationChangeRateLimit.count": 0,
    "dom.navigation.navigationRateLimit.count": 0,
}


class Marionette:
    """Each message is its length, a colon, and JSON."""

    def __init__(self, program):
        self.profile = tempfile.TemporaryDirectory()
        folder = Path(self.profile.name)
        (folder / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", folder],
            env={**os.environ, "HOME": str(folder), "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1"},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port, deadline = folder / "MarionetteActivePort", time.monotonic() + 300
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.close()
                raise RuntimeError("Firefox did not start")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=300) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has ended"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        message = json.dumps([0, 1, COMMANDS.get(command, command), parameters or {}]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self.receive()
        return {"status": error["error"], "value": error} if error else result

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()


class Firefox(webdriver.Remote):
    def __init__(self):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        assert program, "the page's tests need the package firefox-esr"
        super().__init__(Marionette(program), options=webdriver.FirefoxOptions())
        self.execute("WebDriver:SetWindowRect", {"width": 1600, "height": 1200})

    def in_frame(self, script, *arguments):
        """Runs it in the browser's own window, around the page."""
        self.execute("Marionette:SetContext", {"value": "chrome"})
        try:
            return self.execute_script(script, *arguments)
        finally:
            self.execute("Marionette:SetContext", {"value": "content"})

    def emulate(self, width, height, scheme):
        """A window cannot be as narrow as a phone, but the page in it can."""
        self.in_frame("""Object.assign(gBrowser.selectedBrowser.style, arguments[0]);
                         Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", arguments[1])""",
                      {"width": f"{width}px", "height": f"{height}px"}, ["dark", "light"].index(scheme))

    def complaints(self):
        """What pages have written to the console since the last call."""
        return self.in_frame("""const all = Services.console.getMessageArray().map(String);
                                Services.console.reset();
                                return all.filter(each => /JavaScript Error.*file: "file:/s.test(each))""")
