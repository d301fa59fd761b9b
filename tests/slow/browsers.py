"""Chromium, Firefox and WebKit through Selenium, and a figure as a reader works it."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from tests.helpers import installed

BROWSERS = ("chromium", "firefox", "webkit")
_OFFLINE = (
    "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
)


def _chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium")
    for flag in ("--headless", *_OFFLINE.split(), *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver")))


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or installed("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def _webkit(display):
    options = webdriver.WebKitGTKOptions()
    service = webdriver.WebKitGTKService(
        installed("WebKitWebDriver"), env={**os.environ, "DISPLAY": display}
    )
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, service)


@contextmanager
def started(name):
    os.environ["SE_OFFLINE"] = "true"
    screen = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            webkit = partial(_webkit, f":{xvfb.stdout.readline().strip()}")
            with {"chromium": _chromium, "firefox": _firefox, "webkit": webkit}[name]() as driver:
                driver.set_window_size(1300, 950)
                yield driver
        finally:
            xvfb.terminate()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


@contextmanager
def served(folder):
    """Gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def until(driver, is_so):
    return WebDriverWait(driver, 20, 0.05).until(lambda _: is_so())


def wait_for_figures(driver):
    waiting = "return document.querySelector('.cv-figure:not([data-state=ready])')"
    until(driver, lambda: driver.execute_script("return document.readyState") == "complete")
    until(driver, lambda: not driver.execute_script(waiting))


class Figure:
    def __init__(self, driver, selector=".cv-figure"):
        self.driver, self.host = driver, driver.find_element("css selector", selector)

    def run(self, script, *arguments):
        """`root` is the figure's own tree."""
        script = f"const root = arguments[0].shadowRoot; {script}"
        return self.driver.execute_script(script, self.host, *arguments)

    def all(self, selector):
        return self.run("return [...root.querySelectorAll(arguments[1])]", selector)

    def texts(self, selector):
        script = "return [...root.querySelectorAll(arguments[1])].map(e => e.textContent)"
        return self.run(script, selector)

    def boxes(self, selector):
        """Left, top, width and height, from the figure's own corner."""
        return self.run(
            """const from = arguments[0].getBoundingClientRect();
            return [...root.querySelectorAll(arguments[1])].map(e => e.getBoundingClientRect())
              .filter(b => b.width)
              .map(b => [b.x - from.x, b.y - from.y, b.width, b.height].map(Math.round))""",
            selector,
        )

    @property
    def shown(self):
        return " ".join(self.texts(".cv-sentence") + self.texts(".cv-caption, .cv-picture text"))

    @property
    def is_playing(self):
        return self.texts(".cv-play") == ["Pause"]

    def look_at(self, element=None):
        self.run("(arguments[1] ?? arguments[0]).scrollIntoView({block: 'center'})", element)

    def click(self, element, share=0.5):
        """So far along a slider. By place, as WebKit's driver will not point at one of ours."""
        self.look_at(element)
        box = self.run("return arguments[1].getBoundingClientRect().toJSON()", element)
        x, y = box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(round(x), round(y)).click()
        actions.perform()

    def press(self, words):
        """A button, or one of a choice's words."""
        self.click(self.all("button, label")[self.texts("button, label").index(words)])

    def slide(self, name, is_wanted):
        """Clicks along a slider, from its far end, until the words of its value will do."""
        (slider,) = self.all(f'input[aria-label="{name}"]')
        last = int(slider.get_dom_attribute("max"))
        for value in range(last, -1, -1):
            self.click(slider, value / last)
            if is_wanted(slider.get_dom_attribute("aria-valuetext")):
                return
        raise AssertionError(f"{name} has no such value")
