import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents.cheops.encoder.rows import ROW, Row
from pharaoh_agents.faraon import crowd_encoder, duel_encoder
from pharaoh_agents.networks import encoder_for
from tests.training.helpers import positions


def encode(game, version, observations, masks):
    return encoder_for(game, version).encode(observations, *np.nonzero(masks))


@pytest.mark.parametrize("name", ["cheops", "faraon"])
def test_it_begins_with_the_second_encoders_rows(name):
    game = pharaoh_gym.load(name)
    batch = positions(game, 64)
    second, third = (encode(game, n, batch.observations, batch.masks)[1] for n in (2, 3))
    assert (third[:, : second.shape[1]] == second).all()


def test_the_row_of_a_road_foretells_the_longest_road():
    game, gains_seen = pharaoh_gym.load("catan", max_offers=0), set()
    encoder, batch = encoder_for(game), game.new_batch(64, seed=2, autoreset=False)
    roads = np.arange(game.num_actions)[game.action_layout["road"].slice]
    while not batch.is_over.all():
        actions, movers, before = batch.agent_actions("heuristic"), batch.to_move, batch.scores
        games = np.flatnonzero(~batch.is_over & np.isin(actions, roads))
        rows = encoder.encode(batch.observations[games], np.arange(len(games)), actions[games])[1]
        batch.step(actions)
        gains = (batch.scores - before)[games, movers[games]]
        assert (2 * rows[:, :ROW].copy().view(Row.dtype)["points"][:, 0] == gains).all()
        gains_seen |= {*gains.tolist()}
    assert gains_seen == {0, 2}


@pytest.mark.parametrize("players", [3, 4])
def test_a_row_tells_whether_the_last_seat_could_win(players):
    game, seen = pharaoh_gym.load("faraon", players=players), set()
    encoder, batch = encoder_for(game, 3), game.new_batch(32, seed=1)
    for _ in range(150):
        actions, movers = batch.agent_actions("weighted"), batch.to_move.copy()
        rows = encoder.encode(batch.observations, np.arange(len(batch)), actions)[1]
        states = [batch[index] for index in range(len(batch))]
        batch.step(actions)
        outlooks = rows.view(crowd_encoder._Outlook.dtype)[:, 0]
        for state, action, mover, outlook in zip(states, actions, movers, outlooks, strict=True):
            state.play(action)
            duel = outlook["duel"].view(duel_encoder._Outlook.dtype)[0]
            if state.is_over or duel["mover_can_win"]:
                continue
            last = game.state_from_dict(state.to_dict() | {"to_move": int(mover - 1) % players})
            can_win = any(move.endswith((" 44", " 45")) for move in last.legal_moves())
            later = outlook["later"][players - 3].view(crowd_encoder._LaterSeat.dtype)[0]
            assert later["threat"][0] == can_win
            seen.add(can_win)
    assert seen == {False, True}
