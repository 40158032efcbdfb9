"""The page in Chromium: hasty clicks, lost requests, a shared screen, and small screens."""

import pytest
from playwright.sync_api import expect

import pharaoh_gym
from pharaoh_app.sessions.players import page_names
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from tests.app.browsing import LAPTOP, PHONE, boxes, circles_overlap, click, hand, overlaps, settle
from tests.app.games import OPINIONATED, at_the_rim, cheops, faraon, play_out, seat

PANELS = "header, #notice, #board, #summary, #desk, #curve, #players, #log"
LONG_NAME = "runs/faraon-with-a-longer-schedule/checkpoints/best/model.zip"


def centre(page, selector):
    ((left, top, right, bottom),) = boxes(page, selector)
    return (left + right) / 2, (top + bottom) / 2


def stop_the_clock(page):
    """However slowly the test runs, the page then sees two taps as close together."""
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {get: () => 0})")


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["click", "tap"])
def test_a_double_click_pays_once(visit, device):
    live = seat(at_the_rim({"brick": 2, "wool": 2, "grain": 2, "ore": 4}), "you", "random")
    page = visit(play_api(live), device)
    stop_the_clock(page)
    for item in ("card", "block"):
        place = centre(page, f'[data-key="cost-{item}"]')
        page.mouse.move(*place)
        for count in (1, 2):  # The first is answered before the second comes.
            if device is PHONE:
                page.touchscreen.tap(*place)
            else:
                page.mouse.down(click_count=count)
                page.mouse.up(click_count=count)
            expect(page.locator("#log li").last).to_contain_text(item)
            settle(page)
    assert [line.verb for line in live.log] == ["buy", "block"]


@pytest.mark.parametrize("reaches_the_server", [False, True])
def test_agents_go_on_after_a_request_fails(visit, reaches_the_server):
    def lose(route):
        if reaches_the_server:
            route.fetch()
        route.abort()

    page = visit(play_api(seat(faraon([]), "you", "random")))
    page.route("**/api/step", lose, times=1)
    page.click('[data-start="0"]')
    with page.expect_event("requestfailed"):
        page.locator(".end").first.click()
    expect(page.locator("#log li")).to_have_count(2)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_hand_shows_only_to_its_owner(visit):
    live = seat(cheops({"wood": 2}, {"ore": 3}), "you", "you")
    page = visit(play_api(live))
    page.focus("[data-key=next]")
    page.keyboard.press("Enter")
    expect(page.locator("#curtain")).to_contain_text("Blue player")
    expect(page.get_by_text("Show my cards")).to_be_enabled()
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    settle(page)
    assert (hand(page), live.awaited) == ({}, 1)

    page.click("text=Undo the last move")
    expect(page.locator("#curtain")).to_contain_text("Red player")
    assert hand(page) == {}
    page.click("text=Show my cards")
    expect(page.locator("#curtain")).to_be_hidden()
    assert hand(page) == {"wood": 2}
    click(page, live, "end")
    page.click("text=Show my cards")
    expect(page.locator("#curtain")).to_be_hidden()
    assert hand(page) == {"ore": 3}


def test_a_tap_cannot_pass_a_curtain_that_has_just_fallen(visit):
    live = seat(cheops({"wood": 2}, {"ore": 3}), "you", "you")
    page = visit(play_api(live), PHONE)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.tap("[data-key=next]")
    expect(page.locator("#curtain")).to_be_visible()
    page.touchscreen.tap(*centre(page, "[data-key=hand-over]"))
    expect(page.get_by_text("Show my cards")).to_be_disabled()
    assert live.awaited == 1


def test_no_hand_is_open_while_an_agent_moves_between_two_people(visit):
    state = cheops({"wood": 2, "wool": 1, "grain": 1, "ore": 1}, {}, {"ore": 3})
    state.play("buy monopoly")
    page = visit(play_api(seat(state, "you", "random", "you")))
    assert "Monopoly" in page.content()
    page.route("**/api/step", lambda route: None)
    page.click("[data-key=next]")
    expect(page.locator("#prompt")).to_contain_text("random to roll")
    assert hand(page) == {}
    assert "Monopoly" not in page.content()


def test_cheops_on_a_phone_is_on_one_screen_and_played_by_touch(visit):
    live = seat(
        cheops({"wood": 2, "brick": 1, "wool": 1}, {}, {}, {}, phase="roll"), "you", *["random"] * 3
    )
    page = visit(play_api(live), PHONE)
    click(page, live, "roll")
    shown = boxes(page, "#dice, .score, #log, #board, #hand, #costs button, [data-key=next]")
    assert len(shown) == 15
    assert all(0 <= a < c <= 390 and 0 <= b < d <= 700 for a, b, c, d in shown)
    assert not overlaps(boxes(page, PANELS))

    action = next(
        each for each in live.decision.legal_actions() if "road" in live.decision.move_text(each)
    )
    x, y = centre(page, f'.place[data-action~="{action}"] .hit')
    page.touchscreen.tap(x + 3, y + 2)
    expect(page.locator(".asked")).to_be_in_viewport()
    targets = boxes(page, ".place .hit")
    assert min(right - left for left, _, right, _ in targets) >= 44
    assert not circles_overlap(targets)
    assert len(live.position.history) == 1
    page.tap(f'#dialog [data-action="{action}"]')
    expect(page.locator("#log li").last).to_contain_text("You built a road")
    expect(page.locator("#whole")).to_be_hidden()


def test_on_a_phone_numbers_can_be_read_and_a_hint_closed(visit):
    state = cheops({"wood": 4, "brick": 1}, {}, {}, {})
    page = visit(play_api(seat(state, "you", *["random"] * 3, adviser=OPINIONATED)), PHONE)
    size = "(text) => text.getScreenCTM().a * parseFloat(getComputedStyle(text).fontSize)"
    number = page.locator("#large-numbers text").first
    expect(number).to_be_visible()
    assert number.evaluate(size) >= 11
    page.tap("[data-key=hint]")
    expect(page.locator(".opinion").first).to_be_visible()
    assert max(bottom for *_, bottom in boxes(page, "button")) <= 700
    page.tap("[data-key=close-advice]")
    expect(page.locator("[data-key=next]")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_replays_steps_stay_on_the_screen(visit):
    page = visit(replay_api(Replay(cheops({}, {}).record(), ["a", "b"], "random")), PHONE)
    for panel in ("header", "#log"):
        page.locator(panel).scroll_into_view_if_needed()
        expect(page.locator(".steps")).to_be_in_viewport(ratio=1)


def test_no_panel_or_notice_covers_another(visit):
    play = visit(play_api(seat(faraon([13, 39, 40]), "you", "random", adviser=OPINIONATED)))
    for key in ("hint", "save"):
        play.click(f"[data-key={key}]")
    expect(play.locator("#notice")).to_be_visible()
    record = play_out(pharaoh_gym.load("faraon", players=4, stones=4).new_state(1)).record()
    replay = visit(
        replay_api(Replay(record, page_names([LONG_NAME] * 4), OPINIONATED)), settings="move=99999"
    )
    expect(replay.locator("#chart")).to_be_visible()
    expect(replay.locator("#prompt")).to_contain_text(f"{LONG_NAME} won")

    for page in (play, replay):
        for width, height in ((1366, 650), (900, 700), (844, 390), (390, 700)):
            page.set_viewport_size({"width": width, "height": height})
            expect(page.locator("#board .upright")).to_have_count(int(width == 390))
            assert not overlaps(boxes(page, PANELS)), (width, height)
            assert not overlaps(boxes(page, "#desk > *")), (width, height)
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.locator(".name").evaluate_all(
                "(all) => all.every((e) => e.scrollWidth <= e.clientWidth)"
            )
