import math

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym.sb3 import SeatVecEnv
from pharaoh_training.shaping import Growth, RewardLead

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


def test_growth_is_paid_as_it_comes_and_adds_up_over_a_game():
    plain, grown = (RewardLead(SeatVecEnv(GAME, 1), 0.5, points) for points in (0, 3))
    for env in (plain, grown):
        env.seed(1)
        env.reset()
    extra, done = [], False
    while not done:
        (_, without, _, _), (_, rewards, (done,), infos) = (
            env.step(env.unwrapped.agent_actions("heuristic")) for env in (plain, grown)
        )
        extra.append((rewards - without).item())
    final = Growth(GAME)(infos[0]["terminal_observation"][None]).item()
    assert extra[0] > 0
    assert sum(extra) == pytest.approx(0.5 * 3 * final, rel=1e-4)
