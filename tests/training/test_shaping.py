import math

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents.cheops.growth import Growth
from pharaoh_training.shaping import potential_for

GAME = pharaoh_gym.load("cheops", players=2, max_offers=0)


def corner_of(*hexes):
    names = list(GAME.board.hex_names)
    (corner,) = set.intersection(*(set(GAME.board.hex_corners[names.index(h)]) for h in hexes))
    return int(corner)


def test_growth_counts_ones_own_income_and_pieces():
    grain_and_wool = corner_of("B4", "C4", "C5")  # Grain 11 and 6, and wool 10.
    wool_and_gold = corner_of("F9", "E9", "E10")  # Wool 12, brick 5 and gold 4.
    side = GAME.board.side_corners[GAME.board.corner_sides[grain_and_wool, 0]].tolist()
    players = [{"cities": [grain_and_wool], "roads": [side]}, {"settlements": [wool_and_gold]}]
    state = GAME.state_from_dict({"players": players})
    growth = Growth(GAME)(np.stack([state.observe(0), state.observe(1)]))
    assert growth == pytest.approx([math.sqrt(14) + math.sqrt(6) + 0.1, 1 + 2])


def test_growth_reads_a_shuffled_board_from_the_observation():
    shuffled = pharaoh_gym.load("cheops", shuffle=True)
    state = shuffled.new_state(3)
    typed = pharaoh_gym.load("cheops", map=state.map).new_state(3)
    for _ in range(24):
        for each in (state, typed):
            each.play(each.legal_actions()[-1])
    assert (
        Growth(shuffled)(state.observe(1)[None]) == Growth(typed.game)(typed.observe(1)[None]) > 2
    )


def test_the_lead_is_over_the_opponents_mean():
    game = pharaoh_gym.load("cheops", players=3)
    far_apart = np.flatnonzero(game.board.corner_is_start)[[0, -1]].tolist()
    players = [{"cities": far_apart[:1]}, {"settlements": far_apart[1:]}, {}]
    seen = np.stack([game.state_from_dict({"players": players}).observe(s) for s in range(3)])
    assert potential_for(game, 0)(seen).tolist() == [1.5, 0, -1.5]
    assert potential_for(game, 2)(seen) == pytest.approx([1.5, 0, -1.5] + 2 * Growth(game)(seen))
