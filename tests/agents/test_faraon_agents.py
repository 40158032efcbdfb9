import pickle

import numpy as np
import pytest

import pharaoh_agents
from pharaoh_agents.faraon.solver import load_table
from pharaoh_gym import ArgumentError
from pharaoh_gym.agent import load_agent
from tests.solver.helpers import faraon, position, random_positions, table_folder  # noqa: F401

NAMES = ["weighted", "heuristic", "search:nodes=300", "perfect"]
COURT = range(39, 51)


def results(game, name, others, games):
    """The shares of wins and of losses, with the seats rotated."""
    rewards = []
    for seat in range(game.num_players):
        table = [name if other == seat else others for other in range(game.num_players)]
        rewards += list(game.new_batch(games // game.num_players, seat).playout(table)[:, seat])
    return np.mean(np.array(rewards) > 0), np.mean(np.array(rewards) < 0)


def choices(name, state, tries=200):
    batch = state.game.new_batch(tries, 0)
    batch[:] = state
    return [state.move_text(action) for action in batch.agent_actions(name)]


def after(state, move):
    state = state.clone()
    state.play(move)
    return state


def can_win(state):
    return any(after(state, action).winners for action in state.legal_actions())


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("name", "others", "share"),
    [("weighted", "random", 0.8), ("heuristic", "random", 0.97), ("heuristic", "weighted", 0.8)],
)
def test_each_rung_beats_those_below(players, name, others, share):
    assert results(faraon(players=players), name, others, 2000)[0] >= share


@pytest.mark.parametrize(
    ("name", "games"),
    [("search:nodes=1500", 30), pytest.param("search", 200, marks=pytest.mark.slow)],
)
def test_search_beats_heuristic(name, games):
    wins, losses = results(faraon(), name, "heuristic", games)
    assert wins >= max(0.3, 10 * losses)


@pytest.mark.parametrize("name", [*NAMES, "search:nodes=1"])
def test_a_win_in_one_is_taken(name):
    assert set(choices(name, position(faraon(3), [20], [47, None]))) == {"move 47 44"}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("name", ["heuristic", "search:nodes=1"])
def test_the_next_seat_is_stopped_whenever_it_can_be(name, players):
    batch = random_positions(faraon(players=players), 1000)
    next_stones = batch.states["owned"][np.arange(len(batch)), (batch.to_move + 1) % players]
    actions, stopped = batch.agent_actions(name), 0
    for index in np.flatnonzero(next_stones >= COURT.start)[:25]:
        state, action = batch[index], actions[index]
        gives_win = [can_win(after(state, other)) for other in state.legal_actions()]
        if any(gives_win) and not all(gives_win):
            assert not can_win(after(state, action))
            stopped += 1
    assert stopped >= 3


def test_weighted_prefers_a_claim_ten_to_one_and_an_advance_two_to_one():
    state = position(faraon(2), [40])
    moves = choices("weighted", state, 20_000)
    weights = {"claim 40": 10, "move 0 1": 2, "move 0 2": 2, "move 40 36": 1, "move 40 39": 2}
    weights["move 40 41"] = 1
    shares = {move: moves.count(move) / len(moves) for move in state.legal_moves()}
    assert shares == pytest.approx({move: n / 18 for move, n in weights.items()}, abs=0.01)


@pytest.mark.parametrize("name", ["heuristic", "search:nodes=300"])
def test_a_free_claim_is_taken(name):
    assert set(choices(name, position(faraon(), [5, 20, 41]))) == {"claim 41"}


@pytest.mark.parametrize(
    ("name", "neutral", "plies", "gives"),
    [
        ("heuristic", [35, 38], 0, False),
        ("heuristic", [35, 38], 40, True),
        ("heuristic", [5, 38], 40, False),
        ("heuristic:patience=1000", [35, 38], 40, False),
        ("search:nodes=300", [35, 38], 40, False),
    ],
)
def test_a_claim_is_given_only_late_and_for_an_exchange(name, neutral, plies, gives):
    moves = choices(name, position(faraon(), neutral, plies=plies))
    assert any(int(move.split()[2]) in COURT for move in moves) == gives


@pytest.mark.parametrize("name", NAMES)
def test_play_depends_on_the_seed_alone(name):
    game = faraon(3, max_plies=80)
    finals = []
    for seed, threads in [(1, 1), (1, 3), (2, 1)]:
        batch = game.new_batch(12, seed, threads=threads, autoreset=False)
        batch.playout(name)
        finals.append(batch.observe(0).tobytes())
    assert finals[0] == finals[1] != finals[2]


@pytest.mark.parametrize("name", NAMES)
def test_nothing_carries_over_and_a_pickled_agent_plays_on(name):
    game = faraon(3)
    agent, batch = load_agent(name, game, 5), random_positions(game, 30)
    for index in range(len(batch)):
        view, fresh = batch[index].view(batch[index].to_move), pickle.loads(pickle.dumps(agent))
        assert agent.act(view) == fresh.act(view)


@pytest.mark.parametrize("other", ["random", "heuristic", "search:nodes=100", "perfect"])
def test_perfect_never_does_worse_than_the_table(other):
    game = faraon(4, max_plies=130)  # No forced game is longer than 27 plies.
    start = random_positions(game, 300, plies=100)
    values, distances = load_table(game).outcomes(start)
    assert set(values) == {-1, 0, 1}
    for seat in range(2):
        batch = game.new_batch(len(start), seat, autoreset=False)
        batch.copy_from(start, np.arange(len(start)))
        agents = ["perfect", other] if seat == 0 else [other, "perfect"]
        rewards = batch.playout(agents)[:, seat]
        due = np.where(start.to_move == seat, values, -values)
        assert (rewards >= due).all()
        assert (batch.moves_played <= distances)[due == 1].all()
        assert (batch.moves_played >= distances)[rewards == -1].all()


def test_perfect_beats_heuristic_by_its_traps():
    game = faraon(4, max_plies=300)
    trapping, plain = (results(game, name, "heuristic", 200) for name in ("perfect", "perfect-v1"))
    assert trapping[0] > max(0.9, plain[0] + 0.2)
    assert trapping[1] == plain[1] == 0


def test_perfect_leaves_more_ways_to_go_wrong_by_moves_that_are_as_good():
    game = faraon(4)
    table, shares, outcomes = load_table(game), [], []
    for name in ("perfect", "perfect-v1"):
        batch = game.new_batch(1000, 0, autoreset=False)
        batch.copy_from(random_positions(game, 1000), np.arange(1000))
        batch.step(batch.agent_actions(name))
        values = table.action_values(batch)
        blunders = batch.masks & (values < values.max(axis=1, keepdims=True))
        shares.append(np.mean(blunders.sum(axis=1) / batch.num_legal.clip(1)))
        outcomes.append(table.outcomes(batch))
    np.testing.assert_array_equal(*outcomes)
    assert shares[0] > 1.3 * shares[1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("perfect", {}, "pharaoh-gym solve faraon --stones 7"),
        ("perfect", {"stones": 3, "players": 3}, "2 players"),
        ("search:nodes=0", {}, "'nodes' cannot be"),
        ("search:depth=33", {}, "'depth' cannot be"),
        ("heuristic:patiense=3", {}, "Did you mean 'patience'"),
    ],
)
def test_mistakes_are_named(name, options, message):
    with pytest.raises(ArgumentError, match=message):
        load_agent(name, faraon(**options))


@pytest.mark.parametrize("players", [2, 3])
def test_the_network_stays_in_its_tables_on_damaged_observations_and_illegal_actions(players):
    game, rng = faraon(players=players), np.random.default_rng(0)
    seen = random_positions(game, 256, plies=30).observations.copy()
    seen[::8] = 0
    damaged = rng.random(seen.shape) < np.geomspace(0.001, 0.3, len(seen))[:, None]
    seen[damaged] = rng.choice([0, 1, 2, 7, 128, 255], damaged.sum())
    masks = rng.random((len(seen), game.num_actions)) < 0.05
    probabilities, _ = pharaoh_agents.load("ppo", game).preferences_batch(seen, masks)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)
