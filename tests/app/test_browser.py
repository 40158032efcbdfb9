"""The page in Chromium, by clicks."""

import re
import threading

import pytest
from playwright.sync_api import expect

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.faraon.blunders import is_blunder
from pharaoh_app.sessions.players import page_names
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from tests.app.browsing import LAPTOP, PHONE, click, hand, settle
from tests.app.games import (
    AGREEABLE,
    MARKUP,
    OPINIONATED,
    about_to_roll_seven,
    cheops,
    play_out,
    seat,
    solved_faraon,
)


@pytest.mark.parametrize(
    ("name", "options"),
    [("faraon", {"stones": 3}), ("cheops", {"players": 2, "target": 4, "max_offers": 0})],
)
def test_a_whole_game(visit, name, options):
    game = pharaoh_gym.load(name, **options)
    live, guide = (
        seat(game.new_state(1), "you", "random"),
        pharaoh_agents.load("heuristic", game, 1),
    )
    page = visit(play_api(live))
    while not live.position.is_over:
        action, known = guide.act(live.decision), len(live.position.history)
        move = live.decision.move_text(action)
        if move.startswith("discard"):
            page.click("[data-key=hint]")
            page.click(".opinion button")
            expect(page.locator("#advice")).to_be_empty()
            settle(page)
            continue
        click(page, live, action)
        assert live.position.history[known].startswith(move)
    (winner,) = live.position.winners
    expect(page.locator("#prompt")).to_contain_text(f"{live.presenter.names[winner]} won")
    expect(page.locator("#log li")).to_have_count(len(live.log))


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_trade_with_the_bank_and_with_a_player(visit, device):
    live = seat(cheops({"wood": 6}, {"ore": 1}), "you", AGREEABLE)
    page = visit(play_api(live), device)
    click(page, live, "trade wood grain")
    assert hand(page) == {"wood": 2, "grain": 1}
    click(page, live, "give wood", "give grain")
    page.click("text=Take back")
    click(page, live, "want ore", "send", "deal 1")
    assert hand(page) == {"wood": 1, "grain": 1, "ore": 1}
    expect(page.locator("#log li").first).to_have_text("You traded 4 wood for 1 grain.")
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_a_seven_brings_a_discard_the_robber_and_a_theft(visit):
    live = seat(about_to_roll_seven({"wood": 5, "wool": 3}, {"ore": 1}), "you", "random")
    page = visit(play_api(live))
    click(page, live, "roll")
    expect(page.locator("#prompt")).to_have_text("Discard 4 cards.")
    expect(page.locator('#dialog [data-key="discard ore"]')).to_be_disabled()
    page.dblclick('[data-key="discard wood"]')
    click(page, live, "discard wood", "discard wool", "send")
    assert hand(page) == {"wood": 2, "wool": 2}

    board, theirs = live.game.board, cheops({}, {}).to_dict()["players"][1]["settlements"][0]
    place = next(each for each in board.corner_hexes[theirs] if board.hex_is_land[each])
    click(page, live, f"robber {board.hex_names[place]}", "steal 1")
    assert hand(page) == {"wood": 2, "wool": 2, "ore": 1}
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_development_cards(visit):
    state = cheops({}, {"ore": 3}, cards=[{"monopoly": 1, "plenty": 1}])
    live = seat(state, "you", "random")
    page = visit(play_api(live))
    click(page, live, "play plenty", "take wool", "take wool")
    assert hand(page) == {"wool": 2}
    for _ in range(3):
        page.click("text=Undo")
        settle(page)
    click(page, live, "monopoly ore")
    assert hand(page) == {"ore": 3}


def test_undo_reload_hint_and_save(visit, tmp_path):
    live = seat(pharaoh_gym.load("faraon").new_state(), "you", "random", adviser=OPINIONATED)
    page = visit(play_api(live))
    start = page.inner_html("#board")
    click(page, live, "move 0 13")
    later = page.inner_html("#board")
    page.reload()
    settle(page)
    assert page.inner_html("#board") == later != start
    expect(page.locator("#log li")).to_have_count(2)

    page.click("text=Undo")
    expect(page.locator("#log li")).to_have_count(0)
    assert page.inner_html("#board") == start

    page.get_by_role("button", name="Hint").click()
    page.click(".opinion:has-text('75%') span")
    assert live.position.history == []
    page.click(".opinion:has-text('75%') button")
    settle(page)
    page.click("button:text-is('Save')")
    expect(page.locator("#notice")).to_contain_text("pharaoh-gym play")
    (saved,) = tmp_path.glob("*.json")
    assert pharaoh_gym.Record.load(saved).moves[0] == "move 0 14"


def test_on_a_phone_a_first_tap_shows_the_count_and_the_path(visit):
    live = seat(pharaoh_gym.load("faraon").new_state(), "you", "random")
    page = visit(play_api(live), PHONE)
    page.tap('[data-start="0"]')
    expect(page.locator("#prompt")).to_contain_text(re.compile(r"7\ssteps"))
    end = page.locator(".end").first
    assert min(end.bounding_box()[side] for side in ("width", "height")) > 30
    end.tap()
    assert page.locator(".path .tag").all_text_contents() == list("1234567")
    assert live.position.history == []
    end.tap()
    expect(page.locator("#log li")).to_have_count(2)


def test_a_replay_steps_scrubs_and_changes_seats(visit):
    state = cheops({"wool": 1, "grain": 1, "ore": 1}, {})
    for move in ("buy monopoly", "end", "roll 1 1", "end"):
        state.play(move)
    replay = Replay(state.record(), page_names(["first", MARKUP]), OPINIONATED)
    page = visit(replay_api(replay))
    expect(page.locator("#prompt")).to_contain_text("first bought a development card (Monopoly)")
    expect(page.locator("#advice")).to_contain_text("75%")
    expect(page.locator(".verdict").nth(2)).to_have_text("agrees")

    page.get_by_label("View").select_option("1")
    expect(page.locator("#advice")).to_contain_text("cannot see")
    page.get_by_label("Next", exact=True).click()
    expect(page.locator("#transport")).to_contain_text("Move 2 of 4")
    assert "Monopoly" not in page.content()
    page.get_by_role("slider").fill("3")
    expect(page.locator("#transport")).to_contain_text("Move 4 of 4")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#prompt")).to_contain_text("<img src=x id=evil>?[2J rolled 2")
    expect(page).to_have_url(re.compile("move=2"))
    page.reload()
    expect(page.locator("#transport")).to_contain_text("Move 3 of 4")
    expect(page.get_by_label("View")).to_have_value("1")
    expect(page.locator("#evil")).to_have_count(0)


def test_a_replay_marks_blunders(visit, tmp_path, monkeypatch):
    game = solved_faraon(tmp_path, monkeypatch)
    record = play_out(game.new_state()).record()
    pairs = enumerate(zip(record.states(), record.moves, strict=False))
    blunders = [index for index, (state, move) in pairs if is_blunder(state, move)]
    page = visit(replay_api(Replay(record, ["a" * 60, "b" * 60], "random")))
    expect(page.locator("#log .blunder")).to_have_count(len(blunders))
    page.click("text=Next blunder")
    expect(page.locator("#transport")).to_contain_text(f"Move {blunders[0] + 1} of")
    for width in (1366, 390):
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator("#board .upright")).to_have_count(int(width == 390))
        expect(page.locator("#prompt .blunder")).to_be_in_viewport(ratio=1)


class Slow:
    may_answer = threading.Event()

    def act(self, view):
        self.may_answer.wait(60)
        return view.legal_moves()[0]


def test_the_page_says_when_an_agent_keeps_it_waiting(visit):
    live = seat(pharaoh_gym.load("faraon").new_state(), "you", f"{__name__}:Slow")
    page = visit(play_api(live))
    expect(page.locator("#waiting")).to_be_hidden()
    page.click('[data-start="0"]')
    page.locator("[data-action]").first.click()
    expect(page.locator("#waiting")).to_be_visible()
    Slow.may_answer.set()
    settle(page)
    expect(page.locator("#waiting")).to_be_hidden()
