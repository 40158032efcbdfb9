"""Serving a page to Chromium, and making moves on it by clicks alone."""

import contextlib
import threading

from playwright.sync_api import expect

from pharaoh_app.web.server import Server

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
LAPTOP = {"viewport": {"width": 1366, "height": 700}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=60_000)  # The first move may have to compile an agent.


@contextlib.contextmanager
def serving(api):
    server = Server(api)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def settle(page):
    """Wait until the page waits for a person."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    assert not page.locator("#notice.error").is_visible(), page.inner_text("#notice")


def click_move(page, view, move):
    action = view.action(move) if isinstance(move, str) else move
    verb, *words = view.move_text(action).split()
    marked = page.locator(f'[data-action~="{action}"]')
    if verb == "move":
        page.click(f'[data-start="{words[0]}"]')
    elif verb in ("trade", "give") and not page.locator("#dialog").is_visible():
        page.click(f'[data-opens="{verb}"]')
    if verb == "trade":
        page.click(f'[data-deal="{" ".join([words[0], *words[3:]])}"]')
    is_shared = " " in marked.get_attribute("data-action")
    marked.click()
    if is_shared:
        page.click(f'#dialog [data-action="{action}"]')
    settle(page)
