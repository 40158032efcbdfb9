"""The page in Chromium: what it tells a newcomer, and what it explains of an agent."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import pharaoh_gym
from pharaoh_agents.faraon.solver import storage
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from tests.app.browsing import boxes, circles_overlap, click, settle
from tests.app.games import OPINIONATED, SEARCHING, cheops, faraon, seat

SMALL_TEXT = "#board text:not(#large-numbers *)"


@pytest.fixture
def no_solver_table(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "cache_folder", lambda: tmp_path)


@pytest.mark.usefixtures("no_solver_table")
def test_faraon_is_taught_and_no_look_is_a_move(visit):
    live = seat(faraon([16]), "you", "random")
    page = visit(play_api(live))
    expect(page.locator("#goal")).to_contain_text("onto a throne")
    words = page.locator("#board text").all_text_contents()
    assert {"Underworld", "Royal court", "Thrones"} <= set(words)
    assert "0" not in words
    assert re.search(r"1\s+step for", page.inner_text("#controls"))
    page.click("text=Rules")
    expect(page.locator("#rules")).to_contain_text("whole count")
    page.keyboard.press("Escape")

    page.click('[data-start="16"]')
    page.click('[data-space="50"]')
    expect(page.locator("#tip")).to_contain_text(re.compile(r"exactly 1\sstep,"))
    page.click('[data-start="0"]')
    expect(page.locator(".selected")).to_have_attribute("data-start", "0")
    page.keyboard.press("Escape")
    expect(page.locator(".selected, .end")).to_have_count(0)
    assert live.position.history == []
    click(page, live, "move 16 0")
    assert live.position.history[0] == "move 16 0"

    offered = page.get_by_label("Hints from").locator("option").all_text_contents()
    assert "search" in offered
    assert "perfect" not in offered


def test_cheops_is_taught_and_a_grey_move_says_why(visit):
    live = seat(cheops({"wood": 1}, {}, cards=[{"knight": 1}]), "you", "random")
    page = visit(play_api(live))
    answers = {
        "cost-city": "you are short of grain and ore",
        "bank": "enough cards for the rate",
        "undo": "nothing to undo",
        "pharaoh": "laid on a 7",
    }
    for key, words in answers.items():
        page.click(f'[data-key="{key}"]', force=True)
        expect(page.locator("#tip")).to_contain_text(words)
    page.click("text=Knight")
    expect(page.locator("#dialog")).to_contain_text("Move the robber")
    page.keyboard.press("Escape")
    expect(page.locator("#dialog")).to_be_hidden()
    assert live.position.history == []

    page.click("text=Rules")
    rules = page.inner_text("#rules")
    assert all(
        word in rules for word in ("pyramid", "pharaoh", "cursed", "Gold", "from every opponent")
    )
    assert "`" not in rules


def test_a_new_game_asks_first_and_can_have_another_board(visit):
    live = seat(cheops({}, {}), "you", "random")
    page = visit(play_api(live))
    click(page, live, "end")
    moves = tuple(live.position.history)
    page.click("text=Options")
    page.click("[data-key=new]")
    expect(page.locator("#new-game")).to_contain_text("Leave this game unfinished?")
    page.click("[data-key=stay]")
    assert tuple(live.position.history) == moves
    page.click("text=Options")
    page.click("[data-key=new]")
    page.get_by_label("Shuffled board").check()
    page.get_by_label("Map").select_option("sinai")
    with page.expect_event("load"):  # The page loads anew, to draw the new board.
        page.click("[data-key=start]")
    assert live.game.board.map.name == "sinai"
    expect(page.locator("#summary")).to_contain_text("Founding · first to 12 · shuffled")
    (saved,) = Path().glob("*.json")
    assert len(pharaoh_gym.Record.load(saved).moves) == len(moves)

    numbers = [str(number) for number in live.position.board.hex_number if number]
    drawn = [words for words in page.locator(SMALL_TEXT).all_text_contents() if words.isdigit()]
    assert drawn == numbers != [str(number) for number in live.game.board.hex_number if number]


def test_a_game_with_no_presenter_gets_a_button_for_each_move(visit, monkeypatch):
    monkeypatch.setattr("pharaoh_gym.presenter.entry_points", lambda **_: [])
    page = visit(play_api(seat(faraon([]), "you", "you")))
    page.click("button:text-is('move 0 14')")
    expect(page.locator("#log")).to_have_text("Red player: move 0 14.")


def test_the_curve_keeps_to_one_seat_and_leads_to_its_largest_drop(visit):
    state = cheops({"wood": 4, "wool": 1, "grain": 1, "ore": 1}, {"ore": 9})
    for move in ("buy knight", "trade wood ore", "end", "roll 1 1", "trade ore wool"):
        state.play(move)
    api = replay_api(Replay(state.record(), ["a", "b"], SEARCHING))
    assert api.calls["curve"]({"subject": 0})["chances"][:4] == pytest.approx([0.7, 0.4, 0.1, 0.1])
    page = visit(api)
    expect(page.locator("#chart .scores")).to_have_count(2)
    expect(page.locator("#chart .drop")).to_have_count(2)
    expect(page.locator("#advice .opinion").first).to_contain_text("End the turn")
    expect(page.locator("#advice .opinion").first).to_contain_text("25%")

    page.get_by_label("Winning chance of").select_option("1")
    expect(page.locator(".drops button")).to_have_text(["1 \N{MINUS SIGN}30%"])
    page.click(".drops button")
    expect(page.locator("#prompt")).to_contain_text("b traded 4 ore for 1 wool")
    page.click("#chart", position={"x": 40, "y": 40})
    expect(page.locator("#transport")).to_contain_text("Move 1 of 5")


@pytest.mark.usefixtures("no_solver_table")
def test_a_replay_without_the_solver_table_says_how_to_get_it(visit):
    page = visit(replay_api(Replay(faraon([]).record(), ["a", "b"], "random")))
    expect(page.locator("#transport")).to_contain_text("pharaoh-gym solve faraon --stones 7")
    expect(page.locator("#transport")).to_contain_text("4.6 GB of memory")


@pytest.mark.usefixtures("no_solver_table")
def test_a_refused_throne_or_underworld_gives_the_true_reason(visit):
    page = visit(play_api(seat(faraon([30, 48], stones=2), "you", "random")))
    page.click('[data-start="48"]')
    page.click('[data-space="44"]')
    expect(page.locator("#tip")).to_have_text("Only a claimed stone may enter a throne.")
    page.click('[data-space="0"]')
    expect(page.locator("#tip")).to_contain_text("goes back only by 16 or 17 in exactly 2 steps")


class Undecided:
    def act(self, view):
        return view.legal_actions()[0]

    def preferences(self, view):
        return view.mask / view.mask.sum(), 0.0


def test_percentages_on_the_board_do_not_overlap(visit):
    state = pharaoh_gym.load("cheops", players=2).new_state(1)
    state.play(state.legal_moves()[0])
    page = visit(play_api(seat(state, "you", "random", adviser=f"{__name__}:Undecided")))
    page.click("[data-key=hint]")
    expect(page.locator(".opinion").nth(2)).to_be_visible()
    tags = boxes(page, ".advice .tag circle")
    assert tags
    assert not circles_overlap(tags)


def test_an_advisers_error_goes_with_the_next_move(visit):
    live = seat(faraon([]), "you", "random", adviser=OPINIONATED)
    page = visit(play_api(live))
    page.route("**/api/hint", lambda route: route.fulfill(status=400, json={"error": "It cannot."}))
    page.click("[data-key=hint]")
    expect(page.locator("#notice")).to_contain_text("It cannot.")
    page.click('[data-start="0"]')
    page.locator(".end").first.click()
    expect(page.locator("#notice")).to_be_hidden()
    settle(page)
