import dataclasses
import itertools
import pickle

import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents.networks import encoder_for
from pharaoh_gym import ArgumentError, FormatError
from tests.training.helpers import positions

CHEOPS = pharaoh_gym.load("cheops")


def encode(state):
    actions = np.array(state.legal_actions())
    return encoder_for(state.game, 2).encode(
        state.observe(state.to_move)[None], 0 * actions, actions
    )


def test_a_dealt_board_is_encoded_as_the_same_board_typed_in():
    state = pharaoh_gym.load("cheops", shuffle=True, map="aswan").new_state(5)
    typed = pharaoh_gym.load("cheops", map=state.map).new_state(5)
    agent = pharaoh_agents.load("heuristic", typed.game, 0)
    moves = itertools.count()
    while not typed.is_over:
        if next(moves) % 9 == 0:
            for dealt, fixed in zip(encode(state), encode(typed), strict=True):
                assert (dealt == fixed).all()
        action = agent.act(typed.view(typed.to_move))
        state.play(action)
        typed.play(action)


def test_the_row_of_a_move_foretells_its_points_and_its_win():
    from pharaoh_agents.cheops.encoder.rows import Row

    game, seen = pharaoh_gym.load("cheops", max_offers=0, target=9), set()
    encoder, batch = encoder_for(game, 2), game.new_batch(64, seed=2, autoreset=False)
    scoring = [game.action_layout[verb].slice for verb in ("settle", "city", "block", "knight")]
    scores = np.isin(np.arange(game.num_actions), np.r_[tuple(scoring)])
    while not batch.is_over.all():
        actions, movers, before = batch.agent_actions("heuristic"), batch.to_move, batch.scores
        games = np.flatnonzero(~batch.is_over & scores[actions])
        rows = encoder.encode(batch.observations[games], np.arange(len(games)), actions[games])[1]
        batch.step(actions)
        gains, foretold = (batch.scores - before)[games, movers[games]], rows.view(Row.dtype)[:, 0]
        assert (2 * foretold["points"] == gains).all()
        assert ((foretold["wins"] + foretold["loses"] > 0) <= batch.is_over[games]).all()
        assert (foretold["wins"] > 0)[batch.scores[games, movers[games]] >= 9].all()
        seen |= {*gains.tolist()}
    assert seen >= {0, 1, 2, 3}


@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_a_batch_gets_the_preferences_and_values_of_its_views(name):
    game = pharaoh_gym.load(name)
    agent, batch = pharaoh_agents.load("ppo:temperature=0", game), positions(game, 24)
    probabilities, values = agent.preferences_batch(batch.observations, batch.masks)
    assert (probabilities.argmax(axis=1) == batch.agent_actions(agent)).all()
    assert agent.value_batch(batch, batch.to_move) == pytest.approx(values)
    waiting = (batch.to_move + 1) % game.num_players
    for index, (seat, value) in enumerate(
        zip(waiting, agent.value_batch(batch, waiting), strict=True)
    ):
        assert agent.value(batch[index].resample(seat, index).view(seat)) == value
    with pytest.raises(ArgumentError, match="Masks must have shape"):
        agent.preferences_batch(batch.observations, batch.masks[1:])


def test_a_seat_that_waits_knows_when_it_is_lost():
    game = pharaoh_gym.load("faraon", stones=3)
    agent, state = pharaoh_agents.load("ppo", game, 1), game.new_state(1)
    players = [agent, pharaoh_agents.load("random", game, 1)]
    while not state.is_over:
        before = state.clone()
        state.play(players[state.to_move].act(state.view(state.to_move)))
    assert agent.value(before.view(1)) == agent.value(state.view(1)) == -1


def test_weights_can_be_assigned_until_they_are_in_use():
    agent, first = (pharaoh_agents.load(name, CHEOPS) for name in ("ppo", "ppo-v1"))
    view = CHEOPS.new_state(1).view(0)
    for wrong in (first.weights.record[:0], np.zeros(1), np.zeros(1, [("trunk_1_bias", "f4", 9)])):
        with pytest.raises(FormatError):
            agent.weights = dataclasses.replace(first.weights, record=wrong)
    agent.weights = pickle.loads(pickle.dumps(first.weights))
    assert agent.preferences(view)[1] == first.preferences(view)[1]
    with pytest.raises(ArgumentError, match="in use"):
        agent.weights = first.weights


def test_a_uniform_draw_of_zero_gives_a_legal_move():
    agent = pharaoh_agents.load("ppo:temperature=1", CHEOPS)
    agent._stream[0] = np.array(2**64 - 0x9E3779B97F4A7C15, np.uint64).view(np.int64)  # Draws 0.
    state = CHEOPS.new_state(1)
    assert agent.act(state.view(0)) in state.legal_actions()
