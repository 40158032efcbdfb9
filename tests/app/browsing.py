"""Serving a page to Chromium, and making moves on it by clicks alone."""

import contextlib
import itertools
import math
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
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=60_000)  # The first move may have to compile an agent.


@contextlib.contextmanager
def serving(api, port=0):
    server = Server(api, port)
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


def click(page, live, *moves):
    """Cards for an offer or a discard are only picked, until "send"."""
    for move in moves:
        text = move if isinstance(move, str) else live.decision.move_text(move)
        if text.startswith("give") and not page.locator("#dialog").is_visible():
            page.click('[data-opens="give"]')
        if text.startswith(("give", "want", "discard", "counter", "send")):
            page.click(f'#dialog [data-key="{text}"]')
        else:
            _click_move(page, live.decision, move)
        settle(page)


def hand(page):
    cards = page.locator("#hand .card:not(.empty)").all()
    return {card.get_attribute("data-kind"): int(card.locator("b").inner_text()) for card in cards}


def boxes(page, selector):
    """The left, top, right and bottom of each element that is shown."""
    return page.locator(selector).evaluate_all(
        """(elements) => elements.map((each) => each.getBoundingClientRect())
            .filter((box) => box.width).map((box) => [box.left, box.top, box.right, box.bottom])"""
    )


def overlaps(shapes):
    """The pairs of boxes that share more than an edge."""
    return [
        (a, b)
        for a, b in itertools.combinations(shapes, 2)
        if min(a[2], b[2]) - max(a[0], b[0]) > 4 and min(a[3], b[3]) - max(a[1], b[1]) > 4
    ]


def circles_overlap(shapes):
    circles = [(((a + c) / 2, (b + d) / 2), (c - a) / 2) for a, b, c, d in shapes]
    pairs = itertools.combinations(circles, 2)
    return any(math.dist(a, b) < first + second - 0.1 for (a, first), (b, second) in pairs)


def _click_move(page, view, move):
    action = view.action(move) if isinstance(move, str) else move
    verb, *words = view.move_text(action).split()
    marked = page.locator(f'[data-action~="{action}"]')
    if verb == "move":
        page.click(f'[data-start="{words[0]}"]')
    elif verb == "trade" and not page.locator("#dialog").is_visible():
        page.click(f'[data-opens="{verb}"]')
    if verb == "trade":
        page.click(f'[data-deal="{" ".join([words[0], *words[3:]])}"]')
    is_shared = " " in marked.get_attribute("data-action")
    marked.click()
    if is_shared or verb in ("play", "monopoly", "lift"):
        page.click(f'#dialog [data-action="{action}"]')
