"""The page in Chromium: late answers, old tabs, and what is not sent."""

from playwright.sync_api import expect

from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from tests.app.browsing import click, hand, serving, settle
from tests.app.games import AGREEABLE, SEARCHING, cheops, faraon, seat


def secret_purchase():
    state = cheops({"wool": 1, "grain": 1, "ore": 1}, {})
    for move in ("buy point", "end"):
        state.play(move)
    return replay_api(Replay(state.record(), ["a", "b"], SEARCHING))


def hold(page, call):
    held = []
    page.route(f"**/api/{call}", lambda route: held.append(route))
    return held


def test_a_change_of_view_takes_the_old_one_off_the_page_at_once(visit):
    page = visit(secret_purchase(), settings="move=1")
    expect(page.locator("#chart .scores")).to_have_count(2)
    assert "Victory point" in page.content()
    hold(page, "*")
    page.get_by_label("View").select_option("1")
    assert "Victory point" not in page.content()
    expect(page.locator("#chart, #curve select, .score")).to_have_count(0)


def test_a_late_curve_of_another_view_is_never_shown(visit):
    page = visit(secret_purchase())
    expect(page.locator("#chart")).to_be_visible()
    held = hold(page, "curve")
    with page.expect_request("**/api/curve"):
        page.get_by_label("Winning chance of").select_option("1")
    with page.expect_request("**/api/curve"):
        page.get_by_label("View").select_option("1")
    settle(page)
    of_everything, of_the_seat = held
    with page.expect_request_finished():
        of_everything.continue_()
    settle(page)
    expect(page.locator("#chart")).to_have_count(0)
    of_the_seat.continue_()
    expect(page.locator("#chart .scale").last).to_have_text("3 pts")


def test_another_agent_does_not_get_the_old_curve_or_verdicts(visit):
    page = visit(secret_purchase())
    expect(page.locator("#chart")).to_be_visible()
    expect(page.locator(".verdict").last).to_have_text("agrees")
    hold(page, "*")
    page.get_by_label("Agent").select_option("random")
    expect(page.locator("#chart, .opinion, .verdict:not(:empty)")).to_have_count(0)


def test_the_arrow_keys_step_while_view_has_the_focus(visit):
    page = visit(secret_purchase(), settings="seat=0")
    page.get_by_label("View").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#transport")).to_contain_text("Move 2 of 2")
    expect(page.get_by_label("View")).to_have_value("0")


def test_an_old_tab_cannot_touch_the_next_game_on_its_port(browser):
    first, second = (seat(faraon([]), "you", "you") for _ in range(2))
    with browser.new_page() as page:
        with serving(play_api(first)) as server:
            page.goto(f"{server.url}#seat=all")
            settle(page)
        with serving(play_api(second), server.address[1]):
            page.click('[data-start="0"]')
            page.locator(".end").first.click()
            expect(page.locator("#notice")).to_contain_text("printed when it started")
            assert page.reload().status == 403
    assert second.position.history == []


def test_saved_goes_with_an_undo(visit):
    live = seat(faraon([]), "you", "you")
    page = visit(play_api(live))
    click(page, live, "move 0 13")
    page.click("[data-key=save]")
    expect(page.locator("#notice")).to_contain_text("Saved")
    page.click("[data-key=undo]")
    expect(page.locator("#notice")).to_be_hidden()


def test_an_offer_that_is_not_sent_costs_nothing(visit):
    live = seat(cheops({"wood": 1}, {"ore": 1}), "you", AGREEABLE)
    page = visit(play_api(live))
    for _ in range(3):
        click(page, live, "give wood", "want ore")
        expect(page.locator('[data-key="give wood"]')).to_be_disabled()
        page.click("[data-key=close]")
    assert live.position.history == []
    click(page, live, "give wood", "want ore", "send", "deal 1")
    assert hand(page) == {"ore": 1}


class Offering:
    def act(self, view):
        return next(m for m in ("offer", "want ore", "give wood") if m in view.legal_moves())


def test_a_hint_gives_a_whole_offer(visit):
    live = seat(cheops({"wood": 1}, {}), "you", "random", adviser=f"{__name__}:Offering")
    page = visit(play_api(live))
    page.click("[data-key=hint]")
    expect(page.locator(".opinion")).to_contain_text("Offer 1 wood for 1 ore")
    assert live.position.history == []
    page.click(".opinion button")
    expect(page.locator("#log")).to_contain_text("You offered 1 wood for 1 ore.")
