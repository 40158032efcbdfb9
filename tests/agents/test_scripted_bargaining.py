"""How the scripted opponents make and meet counter-offers."""

from collections import Counter

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.state import Answer
from tests.agents.test_cheops_heuristic import choices
from tests.cheops.setups import cheops, play, position, seat

OPTIONS = {"counter_offers": True}


def offered(draft):
    """Seat 1 lacks one grain for a city, and knows that seat 0 has it."""
    maker = seat(41, 15, hand="grain, wood, brick", known={"grain": 1, "wood": 1, "brick": 1})
    state = position(maker, seat(82, hand="grain, 3 ore, wool"), options=OPTIONS)
    return play(state, f"{draft}, offer")


def answer_of_seat_1(state, name="heuristic"):
    moves = []
    while state.to_move == 1:
        (move,) = choices(state, name)
        moves.append(move)
        state.play(move)
    return ", ".join(moves)


@pytest.mark.parametrize(
    ("draft", "name", "answer"),
    [
        ("give grain, want wool", "heuristic", "accept"),
        ("give wood, want wool", "heuristic", "counter, give wool, want grain, offer"),
        ("give wood, want wool", "heuristic-v1", "reject"),
        ("give wood, want wool", "heuristic:style=no-trade", "reject"),
        ("give wood, want ore", "heuristic", "counter, give ore, want wood, want brick, offer"),
        ("give wood, want ore, want ore, want ore", "heuristic", "reject"),
        ("give grain, want brick", "heuristic", "reject"),
    ],
)
def test_it_counters_only_an_offer_that_is_near_to_good(draft, name, answer):
    assert answer_of_seat_1(offered(draft), name) == answer


def test_it_does_not_repeat_a_refused_counter_offer():
    state = offered("give wood, want wool")
    refused = answer_of_seat_1(state)
    play(state, "reject, reject, cancel, give wood, want wool, offer")
    assert answer_of_seat_1(state) != refused


def test_it_does_not_repeat_a_refused_offer():
    def second_offer(**options):
        player, other = seat(82, hand="grain, 3 ore, 2 brick"), {"known": {"grain": 3}}
        state = position(player, seat(63, hand="3 grain", **other), options=options)
        play(state, "give brick, give brick, want grain, offer, reject, reject, reject")
        return choices(state)

    assert second_offer() == {"give brick"}  # Without the option, a view has no earlier offers.
    assert second_offer(**OPTIONS) == {"end"}


@pytest.mark.parametrize(
    ("counter", "third", "name", "choice"),
    [
        ("give grain, want wool", "reject", "heuristic", "deal 1"),
        ("give grain, want ore, want ore, want ore", "reject", "heuristic", "cancel"),
        ("give grain, want ore, want ore, want ore", "accept", "heuristic", "deal 2"),
        ("give grain, want wool", "reject", "heuristic-v1", "cancel"),
        ("give grain, want ore, want ore, want ore", "accept", "heuristic-v1", "deal 2"),
    ],
)
def test_it_weighs_a_counter_offer_by_its_own_terms(counter, third, name, choice):
    player = seat(82, hand="grain, 3 ore, brick, wool")
    state = position(player, seat(63, hand="grain"), seat(41, 15, hand="grain"), options=OPTIONS)
    play(state, f"give brick, want grain, offer, counter, {counter}, offer, {third}, reject")
    assert choices(state, name) == {choice}


def answers_given(game, name):
    batch, counts = game.new_batch(8, 0), Counter()
    agent = pharaoh_gym.agent.load_agent(name, game)
    for _ in range(400):
        batch.step(batch.agent_actions(agent))
        counts.update(np.ravel(batch.states["offers"]["answers"]).tolist())
    return counts


@pytest.mark.parametrize("name", ["weighted-v{}", "heuristic-v{}", "search-v{}:nodes=1"])
def test_only_the_new_versions_counter(name):
    first, new = (answers_given(cheops(**OPTIONS), name.format(version)) for version in (1, 2))
    assert first[Answer.COUNTER] == 0 < first[Answer.REJECT]
    assert new[Answer.COUNTER] > 0
