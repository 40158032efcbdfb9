"""Worlds keep what a seat saw in a theft, and a third seat learns nothing (C35, C36)."""

from itertools import pairwise

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.components import KIND_NAMES
from pharaoh_gym import FormatError
from tests.cheops.setups import cards, hand, play, position, seat
from tests.core.games import SAMPLER


def after_theft():
    victim = seat(41, hand="wool, ore, wood", known=cards("wool, ore"))
    state = position(seat(hand="3 ore, 2 brick"), seat(hand="4 grain"), victim, phase="robber")
    return play(state, "robber E4, steal 2 ore")


def held(state, watcher, holder, kind):
    return {hand(state.resample(watcher, seed), holder).get(kind, 0) for seed in range(60)}


def test_c36_both_know_the_stolen_card_and_a_third_seat_does_not():
    state = after_theft()
    assert min(held(state, 2, 0, "ore")) == 1
    assert held(state, 0, 2, "wool") == {1}
    assert held(state, 1, 2, "wool") == {0, 1}
    assert state.view(2).worlds(200, seed=0).states["hands"][:, 0, 4].min() == 1
    assert min(held(state.game.state_from_dict(state.to_dict()), 2, 0, "ore")) == 1


def test_c36_the_card_is_forgotten_once_it_may_have_been_spent():
    state = play(after_theft(), "trade ore wool")
    assert held(state, 2, 0, "ore") == {0}
    assert "glimpsed" not in state.to_dict()["players"][2]


def test_c36_a_glimpse_of_a_card_that_is_not_there_is_refused():
    with pytest.raises(FormatError, match="lacks what seat 0 glimpsed"):
        position(seat(41, glimpsed={"1": {"ore": 1}}), seat(hand="wool"))


@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_c36_no_world_contradicts_a_theft_that_its_seat_took_part_in(name):
    """The bounds are counted from the hands' changes and each seat's own history alone."""
    game = pharaoh_gym.load(name, max_turns=70, max_offers=1, counter_offers=True)
    states, seats, beyond_public = SAMPLER.played_game(game, 0), range(game.num_players), 0
    bounds = np.zeros((4, 4, 6), int)
    bounds[:] = states[0].fields["hands"]
    for number, (before, after) in enumerate(pairwise(states)):
        change = after.fields["hands"] - before.fields["hands"]
        for watcher in seats:
            verb, *words = after.view(watcher).history[-1].split() if change.any() else [""]
            if verb == "steal" and words[-1] not in KIND_NAMES:
                bounds[watcher, int(words[0]), :5] -= 1
            else:
                bounds[watcher] += change
        bounds = bounds.clip(0)
        for watcher in seats:
            others = np.arange(4) != watcher
            if change.any() and (bounds[watcher] > after.fields["known"])[others].any():
                beyond_public += 1
                worlds = after.view(watcher).worlds(8, seed=number).states["hands"]
                assert (worlds >= bounds[watcher]).all()
            assert (
                after.fields["known"][:, :5] + after.fields["glimpsed"][watcher]
                <= after.fields["hands"][:, :5]
            ).all()
    assert beyond_public > 20
