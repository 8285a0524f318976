"""Chromium without a network, for looking at built sites."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

# The marks that each chart drew from its data, leaving out axes, legends and titles.
MARKS = """return [...document.querySelectorAll('.askew-chart')].map(
    chart => chart.querySelectorAll('svg g.role-mark > *').length)"""
DRAWN = "return [...document.querySelectorAll('.askew-chart')].every(c => c.querySelector('svg g'))"


@contextmanager
def offline_chromium():
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
        "--window-size=1400,1000",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def wait(browser, script):
    return WebDriverWait(browser, 60, 0.1).until(lambda _: browser.execute_script(script))


def visit(browser, page):
    browser.get(page.as_uri())
    wait(browser, DRAWN)
