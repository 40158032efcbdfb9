import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.app.browsing import FLAGS, LAPTOP, serving, settle


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Games are saved to the current folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium on the PATH: apt-get install chromium.")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens the page of an API. A script error, or a request to another host, fails the test."""
    faults = []

    def is_fault(note):
        """A call that fails is for the page to deal with, and shows in its notice."""
        return note.type == "error" and "/api/" not in note.location["url"]

    def open_page(api, device=LAPTOP, settings="pace=instant"):
        url = stack.enter_context(serving(api)).url
        page = stack.enter_context(browser.new_context(**device)).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda note: is_fault(note) and faults.append(note.text))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(f"{url}#{settings}")
        settle(page)
        return page

    with contextlib.ExitStack() as stack:
        yield open_page
    assert not faults
