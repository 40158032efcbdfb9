import numpy as np
import pytest

from faraon_env import rules
from faraon_env.actions import FIRST_CLAIM
from faraon_env.board import build_board
from pharaoh_agents.faraon import threats
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import entry
from tests.agents.test_faraon_agents import after, can_win
from tests.solver.helpers import faraon, random_positions


@entry
def _find_threats(tables, occupied, own, rival, out):
    threats.find_threats(tables[0], occupied, 0, own, rival, out[0])


@entry
def _ends_from(tables, occupied, origin):
    return rules.ends_from(tables[0], occupied, origin)


@pytest.mark.parametrize("stones", [2, 5, 7])
def test_the_ends_of_a_neutral_stone_are_those_of_its_legal_moves(stones):
    game, moves = faraon(stones), build_board().moves
    batch = random_positions(game, 300)
    for fields, mask in zip(batch.states, batch.masks, strict=True):
        occupied, legal = int(fields["occupied"]), moves[mask[:FIRST_CLAIM]]
        for origin in {0, *bits.unpack(occupied)} - (set(fields["owned"]) - {0}):
            found = _ends_from(game.definition.tables, occupied, origin)
            assert list(bits.unpack(found)) == sorted(legal[legal[:, 0] == origin, 1])


def would_win(state):
    """Whether the seat that waits could win, if it were to move."""
    turned = state.to_dict() | {"to_move": 1 - state.to_move}
    return can_win(state.game.state_from_dict(turned))


@pytest.mark.parametrize("stones", [4, 7])
def test_threats_and_defences_are_those_that_playing_every_move_finds(stones):
    game, found, totals = faraon(stones), threats.Threats.zeros(), []
    batch = random_positions(game, 400)
    own = batch.states["owned"][np.arange(len(batch)), batch.to_move]
    for index in np.flatnonzero(own)[:25]:
        state = batch[index]
        if can_win(state):
            continue
        children = [after(state, action) for action in state.legal_actions()]
        defences = [
            sum(not can_win(after(child, reply)) for reply in child.legal_actions())
            for child in children
            if would_win(child) and not can_win(child)
        ]
        rival = state.fields["owned"][1 - state.to_move]
        _find_threats(game.definition.tables, state.fields["occupied"], own[index], rival, found)
        totals.append(found["by_own_stone"] + found["by_clearing"] + found["by_count"])
        assert totals[-1] == len(defences)
        assert found["fewest_defences"] == (min(*defences, 4) if defences else threats.NO_THREAT)
    assert np.count_nonzero(totals) >= 5
