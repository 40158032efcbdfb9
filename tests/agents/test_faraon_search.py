import numpy as np
import pytest

from faraon_env.state import Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.alpha_beta import SearchMemory
from pharaoh_agents.faraon.labelled import blunder_report
from pharaoh_agents.faraon.search import Search
from pharaoh_agents.faraon.solver import load_table
from pharaoh_gym.native.kernels import kernel, kernel_address
from pharaoh_gym.native.structs import field
from tests.solver.helpers import faraon, random_positions, table_folder  # noqa: F401

WIN = 10**9


class CountingMemory(SearchMemory):
    leaves: int = field(np.int64)


@kernel
def scatter(game: Position, tables: Tables, seat: int, mind: CountingMemory) -> int:
    mind.leaves += 1
    return (game.occupied + game.owned[seat]) % 1009 - 500


class Scattered(Search):
    """A search with an evaluation of its own, under which few moves tie."""

    def new_memory(self):
        self.mind = CountingMemory.zeros()
        self.mind["evaluate"] = kernel_address(scatter)
        self.mind["nodes"], self.mind["depth"] = self.parameters.nodes, self.parameters.depth
        return self.mind


def after(state, action):
    state = state.clone()
    state.play(action)
    return state


def minimax(state, seat, depth, ply=1):
    """Paranoid search with no pruning. At its horizon it still sees a win in one."""
    if state.is_over:
        return (WIN - ply) * int(np.sign(state.rewards[seat]))
    if ply == depth:
        if any(move.endswith((" 44", " 45")) for move in state.legal_moves()):
            return WIN - ply - 1 if state.to_move == seat else ply + 1 - WIN
        return int(state.fields["occupied"] + state.fields["owned"][seat]) % 1009 - 500
    values = [minimax(after(state, a), seat, depth, ply + 1) for a in state.legal_actions()]
    return max(values) if state.to_move == seat else min(values)


@pytest.mark.parametrize(
    ("players", "depth", "max_plies"),
    [(2, 3, 1000), (2, 4, 1000), (3, 4, 1000), (4, 3, 1000), (2, 4, 62)],
)
def test_pruning_chooses_as_well_as_plain_minimax(players, depth, max_plies):
    game = faraon(3, players=players, max_plies=max_plies)
    agent, batch = Scattered(game, 0, nodes=10**9, depth=depth), random_positions(game, 8, 60)
    for index, action in enumerate(batch.agent_actions(agent)):
        state = batch[index]
        values = {a: minimax(after(state, a), state.to_move, depth) for a in state.legal_actions()}
        assert values[action] == max(values.values())


def test_a_forced_win_within_reach_is_played_by_the_quickest_way():
    game = faraon(3)
    table, batch = load_table(game), random_positions(game, 1000)
    values, distances = table.outcomes(batch)
    is_near = (values == 1) & (distances > 1) & (distances <= 7)
    assert set(distances[is_near]) == {3, 5, 7}
    actions = batch.agent_actions("search:nodes=1000000000,depth=6", is_near)
    batch.step(actions, is_near)
    np.testing.assert_array_equal(table.outcomes(batch)[1][is_near], distances[is_near] - 1)


@pytest.mark.parametrize("nodes", [100, 5000])
def test_the_budget_is_used_and_kept(nodes):
    game = faraon()
    agent = Scattered(game, 0, nodes=nodes)
    agent.act(game.state_from_dict({"neutral": [3, 8, 20, 25]}).view(0))
    assert nodes / 2 < agent.mind["leaves"][0] <= nodes


def test_best_first_proves_near_wins_whatever_the_network_says():
    game = faraon(3)
    table, batch = load_table(game), random_positions(game, 1000)
    values, distances = table.outcomes(batch)
    is_near = (values == 1) & (distances > 1) & (distances <= 5)
    assert set(distances[is_near]) == {3, 5}
    # With the widest margin, little but a proof overrules the network.
    actions = batch.agent_actions("ppo-search:nodes=200000,depth=5,margin=0.5", is_near)
    assert (table.action_values(batch)[is_near, actions[is_near]] == 1).all()


def test_best_first_blunders_less_than_its_network():
    alone, searching = (blunder_report(name).overall.rate for name in ("ppo", "ppo-search"))
    assert searching < alone / 2
