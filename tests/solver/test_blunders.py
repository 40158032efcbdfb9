import zlib
from itertools import pairwise

import numpy as np
import pytest

from pharaoh_agents.faraon.blunders import blunder_rate, is_blunder, sample_positions
from pharaoh_agents.faraon.solver import load_table
from pharaoh_gym import ArgumentError, IllegalMoveError
from pharaoh_gym.agent import load_agent
from tests.solver.helpers import faraon, position


class FirstMove:
    def act(self, view):
        return view.legal_moves()[0]


class FirstAction:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


class Passes:
    def act(self, view):
        return "pass"


class OutOfRange:
    def act_batch(self, observations, masks):
        return np.full(len(masks), 10**6)


def test_the_sample_is_fixed_and_distinct_and_every_position_allows_a_blunder():
    batch = sample_positions(faraon(3))
    assert len(np.unique(batch.observations, axis=0)) == 2000
    assert zlib.crc32(batch.observations.tobytes()) == 195177249
    values = load_table(faraon(3)).action_values(batch)
    assert (np.where(batch.masks, values, 1).min(axis=1) < values.max(axis=1)).all()
    other_clock = sample_positions(faraon(3, max_plies=1))
    np.testing.assert_array_equal(other_clock.observations, batch.observations)


def test_the_ladder_blunders_less_and_less():
    names = ["random", "weighted", "heuristic", "search:nodes=300", "perfect"]
    rates = [blunder_rate(name, faraon(3)) for name in names]
    assert all(better.high < worse.low for worse, better in pairwise(rates))
    assert rates[-1] == pytest.approx((0, 0, 1 - 0.025 ** (1 / 2000), 2000), abs=1e-6)


def test_the_interval_of_random_play_covers_its_exact_rate():
    batch = sample_positions(faraon(3))
    values = load_table(faraon(3)).action_values(batch)
    exact = 1 - np.mean((values == values.max(axis=1, keepdims=True)).sum(axis=1) / batch.num_legal)
    measured = blunder_rate("random", faraon(3))
    assert measured.low < exact < measured.high


def test_both_kinds_of_agent_agree_with_is_blunder():
    game = faraon(3)
    batch = sample_positions(game)
    states = [batch[index] for index in range(len(batch))]
    rate = np.mean([is_blunder(state, state.legal_actions()[0]) for state in states])
    assert 0 < rate < 1
    assert blunder_rate(FirstMove(), game).rate == blunder_rate(FirstAction(), game).rate == rate


def test_a_compiled_agent_gets_one_rate_whatever_its_seed():
    game = faraon(3)
    assert len({blunder_rate(load_agent("weighted", game, seed), game) for seed in (1, 2)}) == 1


@pytest.mark.parametrize("agent", [Passes(), OutOfRange()])
def test_an_illegal_move_is_a_blunder(agent):
    assert blunder_rate(agent, faraon(3)).rate == 1


def test_is_blunder_judges_a_move_without_making_it():
    state = position(faraon(4), [20, 41])
    assert not is_blunder(state, "claim 41")
    assert is_blunder(state, "MOVE 41 33")  # Only a draw.
    assert is_blunder(position(faraon(4), [20, 35]), "move 35 43")  # From a draw to a loss.
    assert state.history == []
    with pytest.raises(IllegalMoveError):
        is_blunder(state, "pass")


def test_a_slower_win_is_no_blunder():
    state = position(faraon(3), [1], [47, None])
    outcomes = load_table(faraon(3)).move_outcomes(state)
    slower = [move for move, (value, distance) in outcomes.items() if value == 1 < distance]
    assert slower
    assert not any(is_blunder(state, move) for move in slower)


def test_mistakes_are_named():
    with pytest.raises(ArgumentError, match="is none"):
        blunder_rate(object(), faraon(3))
    with pytest.raises(ArgumentError, match="was made for"):
        blunder_rate(load_agent("random", faraon(4)), faraon(3))
    with pytest.raises(ArgumentError, match="Only faraon with 2 players"):
        blunder_rate("random", faraon(3, players=3))
