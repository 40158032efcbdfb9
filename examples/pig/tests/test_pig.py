import pytest

import pharaoh_gym
from pharaoh_gym.testing import GameSuite


class TestPig(GameSuite):
    @pytest.fixture(params=[{}, {"players": 4, "target": 20}, {"max_moves": 10}], ids=str)
    def game(self, request):
        return pharaoh_gym.load("pig", **request.param)


def test_holding_banks_the_pot_and_a_one_loses_it():
    state = pharaoh_gym.load("pig").new_state()
    for move in ("roll 4", "roll 6", "hold", "roll 5", "roll 1"):
        state.play(move)
    assert (state.scores, state.to_move, state.legal_moves()) == ([10, 0], 0, ["roll"])


def test_the_pot_counts_towards_the_target():
    state = pharaoh_gym.load("pig").state_from_dict({"banked": [47, 49]})
    state.play("roll 3")
    assert state.winners == [0]


def test_holding_at_twenty_beats_random_play():
    rewards = pharaoh_gym.load("pig").new_batch(1000, seed=1).playout(["random", "hold"])
    assert (rewards[:, 1] > 0).mean() > 0.7
