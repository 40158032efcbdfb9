"""Catan, rule options and counter-offers in the page and in the terminal."""

import json
import re

import pytest
from playwright.sync_api import expect

import pharaoh_gym
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from tests.app.browsing import LAPTOP, PHONE, boxes, click, hand
from tests.app.games import catan, play_out, seat

SCENARIO = re.compile(r"(?i)\b(ships?|gold|pyramid|pharaoh|rim|curse|blessing|toll)\b")


class Countering:
    """Answers any offer with 1 ore for 2 wood."""

    def act(self, view):
        if "counter" in view.legal_moves():
            self.moves = ["counter", "give ore", "want wood", "want wood", "offer"]
        return self.moves.pop(0)


class Dealing:
    def act(self, view):
        return next(move for move in ("deal 1", "cancel", "end") if move in view.legal_moves())


def test_catan_never_speaks_of_the_scenario():
    record = play_out(pharaoh_gym.load("catan", max_turns=25).new_state(2)).record()
    replay = Replay(record, list("abcd"), "random")
    presenter, log = replay.presenter, replay.story.log(None)
    assert {"counter", "offer", "robber"} <= {line.verb for line in log}
    said = [presenter.goal(), presenter.rules(), [line.text for line in log]]
    for state in {state.fields["phase"]: state for state in replay.story.states[:-1]}.values():
        view = state.view(state.to_move)
        said += [presenter.prompt(view), presenter.tip(view), presenter.refusals(view), str(view)]
        said.append(presenter.choices(view, view.legal_actions()))
    assert not SCENARIO.findall(json.dumps(said))


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_counter_offer_is_taken_on_its_own_terms(visit, device):
    state = catan({"hand": {"wood": 2}}, {"hand": {"ore": 1}})
    live = seat(state, "you", f"{__name__}:Countering")
    page = visit(play_api(live), device)
    click(page, live, "give wood", "want ore")
    shown = boxes(page, "#dialog button")
    assert max(bottom for *_, bottom in shown) <= device["viewport"]["height"]
    click(page, live, "send")
    expect(page.locator("#dialog")).to_contain_text("counters")
    click(page, live, "deal 1")
    assert hand(page) == {"ore": 1}
    expect(page.locator("#log li").last).to_contain_text("2 wood for 1 ore")
    assert page.locator("#offers li").all_text_contents() == [
        "offered 1 wood for 1 ore",
        "countered with 1 ore for 2 wood, and got the deal",
    ]


def test_a_person_counters_or_thinks_better_of_it(visit):
    state = catan({"hand": {"wood": 2}}, {"hand": {"wool": 1}})
    for move in ("give wood", "want ore", "offer"):
        state.play(move)
    live = seat(state, f"{__name__}:Dealing", "you")
    page = visit(play_api(live))
    click(page, live, "counter", "give wool")
    page.click("[data-key=close]")
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    click(page, live, "counter", "want wood", "want wood", "give wool", "send")
    assert hand(page) == {"wood": 2}
    assert live.log[0].text == "You countered with 1 wool for 2 wood."


def test_a_person_with_no_card_is_not_asked_to_counter():
    state = catan({"hand": {"wood": 2}}, {})
    for move in ("give wood", "want ore", "offer"):
        state.play(move)
    assert seat(state, "random", "you").runs_by_itself


def test_the_page_follows_the_rule_options_and_the_longest_road(visit):
    ring = pharaoh_gym.load("catan").board.hex_corners[0].tolist()
    roads = [sorted(ring[at : at + 2]) for at in range(5)]
    changes = {"costs": {"road": {}, "city": {"ore": 7}}, "points": {"longest_road": 3}}
    state = catan(
        {"settlements": ring[:1], "roads": roads[:4]}, {}, supply={"cities": 2}, **changes
    )
    live = seat(state, "you", "random")
    page = visit(play_api(live))
    assert page.locator("#costs button").all_text_contents() == [
        "settlement 4 left",
        "city 2 left7",
        "road 11 leftfree",
        "Buy a card",
    ]
    click(page, live, "road {} {}".format(*roads[4]))
    expect(page.locator("#log li")).to_have_text("You built a road. You took the longest road.")
    expect(page.locator(".score").first).to_have_text("4")
    page.click('[data-honour="longest road"]')
    expect(page.locator("#tip")).to_contain_text("+3 points")


def test_a_replay_shows_the_same_whichever_hand_a_seat_cannot_see():
    sent = []
    for first, second in (("wool", "grain"), ("grain", "wool")):
        players = [{"hand": {"ore": 1, kind: 1}, "known": {}} for kind in (first, second)]
        state = catan({"hand": {"wood": 1}}, *players)
        for move in ("give wood", "want wool", "offer", "counter", "give ore", "cancel", "reject"):
            state.play(move)
        calls = replay_api(Replay(state.record(), list("abc"), "random")).calls
        asked = [{"seat": 0, "index": index} for index in range(8)]
        sent.append([calls[name](each) for name in ("log", "show") for each in asked])
    assert sent[0] == sent[1]
    assert sent[0][0]["log"][5]["text"] == "b declined."
