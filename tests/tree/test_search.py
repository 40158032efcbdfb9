"""`TreeSearch`: what it may see, what it finds, and what it refuses."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import torch

import pharaoh_gym
from cheops_env import TERRAINS
from pharaoh_agents import arena
from pharaoh_agents.faraon.blunders import sample_positions
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.tree import TreeSearch, search
from pharaoh_gym import ArgumentError
from tests.cheops.setups import cheops, position, seat
from tests.solver.helpers import table_folder  # noqa: F401

METHODS = pytest.mark.parametrize("method", ["puct", "gumbel"])
FARAON = pharaoh_gym.load("faraon", stones=3, max_plies=200)
CHEOPS = pharaoh_gym.load("cheops")


def knows_nothing(observations, masks):
    return np.zeros(masks.shape, np.float32), np.zeros(len(masks))


def sensitive(observations, masks):
    """Any change to an observation changes its logits and its value."""
    mixed = observations @ np.arange(1.0, observations.shape[1] + 1)
    return np.sin(mixed[:, None] * np.arange(masks.shape[1])), np.cos(mixed)


def in_mid_play(game, size=16, moves=400):
    batch = game.new_batch(size, seed=1)
    for _ in range(moves):
        batch.step(batch.random_actions())
    return batch


def copies_of(state, size=1):
    batch = state.game.new_batch(size, seed=0, autoreset=False)
    batch[:] = state
    return batch


def are_equal(first, second):
    """In the games that the first has."""
    names = ["actions", "policies", "values", "visits", "action_values", "searched"]
    pairs = [(getattr(first, name), getattr(second, name)[: len(first.actions)]) for name in names]
    return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)


def last_turn(phase, hand):
    """Seat 0 lacks one point, and the game is cut off after this turn."""
    game = cheops(target=4, max_turns=1, max_offers=0)
    ore = game.board.hex_corners[game.board.hex_terrain == TERRAINS.index("ore")]
    return position(seat(*ore[:3, 0].tolist(), hand=hand), phase=phase, game=game)


@METHODS
def test_hidden_cards_and_the_dice_to_come_change_nothing(method):
    batch, other = in_mid_play(CHEOPS), in_mid_play(CHEOPS)
    other.resample(other.to_move, seed=7)
    assert (batch.states["hands"] != other.states["hands"]).any()
    assert (batch.states["cards"] != other.states["cards"]).any()
    first, second, reseeded = (
        TreeSearch(CHEOPS, sensitive, 40, seed, method=method, explore=True).run(games)
        for games, seed in [(batch, 1), (other, 1), (batch, 2)]
    )
    assert are_equal(first, second)
    assert not np.array_equal(first.policies, reseeded.policies)


@METHODS
def test_blunders_fall_with_the_simulations(method):
    game = pharaoh_gym.load("faraon", stones=2)
    positions = game.new_batch(200)
    positions.copy_from(sample_positions(game), np.arange(200))
    table, rates = load_table(game), []
    exact, (values, distances) = table.action_values(positions), table.outcomes(positions)
    for simulations in (2, 32, 256, 2048):
        found = TreeSearch(game, knows_nothing, simulations, 1, method=method).run(positions)
        is_blunder = exact[np.arange(200), found.actions] < values
        rates.append(is_blunder.mean())
    assert (np.diff(rates) < 0).all()
    is_short_win = (values > 0) & (distances <= 3)
    assert is_short_win.sum() > 10
    assert not is_blunder[is_short_win].any()


@METHODS
def test_the_estimate_of_a_drawn_card_tends_to_its_expectation(method):
    state = last_turn("main", "wool, grain, ore")
    assert state.legal_moves() == ["end", "buy"]
    found = TreeSearch(state.game, knows_nothing, 20_000, 1, method=method).run(copies_of(state))
    buy, points_in_deck = state.action("buy"), 5 / 25
    assert found.actions[0] == buy
    assert found.action_values[0, buy] == pytest.approx(points_in_deck, abs=0.012)
    assert found.values[0] == pytest.approx(points_in_deck * np.r_[1, [-1 / 3] * 3], abs=0.012)


@METHODS
def test_the_estimate_of_a_roll_tends_to_its_expectation(method):
    def best_reward(state):
        if state.is_over:
            return state.rewards[0]
        return max(best_reward(after(state, move)) for move in state.legal_moves())

    def after(state, move):
        (copy := state.clone()).play(move)
        return copy

    state = last_turn("roll", "2 grain, 2 ore")
    rolls = [f"roll {first} {second}" for first in range(1, 7) for second in range(1, 7)]
    exact = np.mean([best_reward(after(state, roll)) for roll in rolls])
    assert not any("buy" in after(state, roll).legal_moves() for roll in rolls)
    assert 0.1 < exact < 0.5
    errors = []
    for simulations in (100, 10_000):
        searcher = TreeSearch(
            state.game, knows_nothing, simulations, 1, method=method, search_forced=True
        )
        errors.append(abs(searcher.run(copies_of(state, 4)).values[:, 0] - exact).mean())
    assert errors[1] < min(0.01, errors[0])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_values_are_counted_from_the_seat_to_move(players):
    """Each leaf says that whoever owns a stone is ahead, and only seat 1 does."""
    game = pharaoh_gym.load("faraon", players=players)
    squares, owned = game.observation_layout["squares"], [None, 15] + [None] * (players - 2)

    def evaluate(observations, masks):
        return np.zeros(masks.shape), squares.of(observations).sum(axis=1)[:, 1 : 1 + players]

    batch = game.new_batch(players)
    for mover in range(players):
        batch[mover] = game.state_from_dict({"owned": owned, "neutral": [3], "to_move": mover})
    values = TreeSearch(game, evaluate, 10, 1).run(batch).values
    assert values.argmax(axis=1).tolist() == [(1 - mover) % players for mover in range(players)]
    assert values.sum(axis=1) == pytest.approx(1, abs=0.2)


def test_one_value_is_shared_out_and_discounted():
    game = pharaoh_gym.load("faraon", players=3)
    searcher = TreeSearch(game, lambda _, masks: (masks * 0, np.ones(len(masks))), 1, discount=0.5)
    assert searcher.run(game.new_batch(1)).values[0].tolist() == [-0.25, 0.5, -0.25]


@METHODS
@pytest.mark.parametrize(
    "game", [FARAON, CHEOPS, pharaoh_gym.load("catan", players=2)], ids=lambda game: game.name
)
def test_the_result_is_legal_and_forced_moves_cost_no_evaluation(game, method):
    batch, asked = in_mid_play(game, 32), []

    def evaluate(observations, masks):
        asked.append(masks)
        return sensitive(observations, masks)

    found = TreeSearch(game, evaluate, 30, 1, method=method, explore=True).run(batch)
    has_choice = batch.num_legal > 1
    assert len(asked) <= 31
    assert np.array_equal(asked[0], batch.masks[has_choice])
    assert np.concatenate(asked).sum(axis=1).min() > 1
    assert np.array_equal(found.searched, has_choice)
    assert np.array_equal(found.visits.sum(axis=1), 30 * has_choice)
    assert np.array_equal(np.isfinite(found.values).all(axis=1), has_choice)
    assert (found.policies * batch.masks).sum(axis=1) == pytest.approx(1)
    batch.step(found.actions)


def test_games_that_are_over_or_not_chosen_are_left_out():
    batch = FARAON.new_batch(3, seed=1, autoreset=False)
    batch.playout(where=np.array([True, False, False]))
    found = TreeSearch(FARAON, knows_nothing, 4).run(batch, where=np.array([True, True, False]))
    assert (found.actions >= 0).tolist() == found.searched.tolist() == [False, True, False]


def test_a_games_result_depends_on_the_seed_and_its_place_alone():
    small, large = (
        TreeSearch(CHEOPS, sensitive, 20, 1, explore=True).run(in_mid_play(CHEOPS, size))
        for size in (4, 16)
    )
    assert are_equal(small, large)


def test_the_pool_of_edges_grows_without_changing_the_result(monkeypatch):
    batch = in_mid_play(FARAON)
    roomy = TreeSearch(FARAON, sensitive, 50, 1).run(batch)
    monkeypatch.setattr(search, "_USUAL_LEGAL", 1)
    assert are_equal(roomy, TreeSearch(FARAON, sensitive, 50, 1).run(batch))


def with_prior(state, prior):
    """An `evaluate` that has this prior for the state's legal actions, and no values."""
    logits = np.zeros(state.game.num_actions)
    logits[state.legal_actions()] = np.log(prior)
    return lambda _, masks: (np.broadcast_to(logits, masks.shape), np.zeros(len(masks)))


@pytest.mark.parametrize(
    "settings",
    [{"method": "gumbel", "simulations": 2}, {"simulations": 50, "dirichlet_fraction": 0}],
    ids=["gumbel", "puct"],
)
def test_with_equal_values_exploring_draws_from_the_prior(settings):
    state = pharaoh_gym.load("faraon").new_state()
    evaluate, batch = with_prior(state, [0.2, 0.8]), copies_of(state, 1000)
    for explore, share in [(True, 0.8), (False, 1)]:
        found = TreeSearch(state.game, evaluate, seed=1, explore=explore, **settings).run(batch)
        likelier = state.legal_actions()[1]
        assert (found.actions == likelier).mean() == pytest.approx(share, abs=0.04)
        assert found.policies[:, likelier] == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("alpha", [0.3, 2])
def test_the_roots_noise_is_dirichlet(alpha):
    state = pharaoh_gym.load("faraon").new_state()
    noisy = {"explore": True, "dirichlet_alpha": alpha, "dirichlet_fraction": 1}
    searcher = TreeSearch(state.game, knows_nothing, 60, 1, **noisy)
    shares = searcher.run(copies_of(state, 1000)).policies[:, state.legal_actions()[0]]
    assert shares.mean() == pytest.approx(0.5, abs=0.04)
    assert shares.var() == pytest.approx(1 / (8 * alpha + 4), rel=0.15)


def test_sequential_halving_gives_each_phase_an_equal_share():
    batch = in_mid_play(pharaoh_gym.load("faraon"), 8, 40)
    searcher = TreeSearch(batch.game, sensitive, 48, 1, method="gumbel", considered=8)
    found = searcher.run(batch, where=batch.num_legal >= 8)
    assert found.searched.any()
    for visits, action in zip(
        found.visits[found.searched], found.actions[found.searched], strict=True
    ):
        assert sorted(visits[visits > 0]) == [2, 2, 2, 2, 6, 6, 14, 14]
        assert visits[action] == 14


@METHODS
def test_ties_are_broken_at_random(method):
    batch = pharaoh_gym.load("faraon").new_batch(200)
    actions = TreeSearch(batch.game, knows_nothing, 8, 1, method=method).run(batch).actions
    assert 0.35 < (actions == actions.min()).mean() < 0.65


@METHODS
@pytest.mark.parametrize("logit", [-np.inf, 3e38])
def test_extreme_logits_and_values_give_a_policy(method, logit):
    def evaluate(observations, masks):
        logits = np.where(masks, np.where(np.arange(masks.shape[1]) % 4, logit, -3e38), np.nan)
        return logits, 1e6 * sensitive(observations, masks)[1]

    batch = in_mid_play(FARAON)
    found = TreeSearch(FARAON, evaluate, 20, 1, method=method).run(batch)
    assert (found.policies * batch.masks).sum(axis=1) == pytest.approx(1)
    assert np.isfinite(found.values[found.searched]).all()


def test_evaluate_may_give_tensors_and_change_its_arguments():
    def evaluate(observations, masks):
        logits, values = map(torch.as_tensor, sensitive(observations, masks))
        observations[:], masks[:] = 0, True
        return logits, values[:, None]

    batch = in_mid_play(FARAON)
    assert are_equal(
        *(TreeSearch(FARAON, each, 20, 1).run(batch) for each in (evaluate, sensitive))
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda logits, values: (logits * np.nan, values), "logit nan to the legal action"),
        (lambda logits, values: (logits + np.inf, values), "logit inf"),
        (lambda logits, values: (logits, values * np.nan), "value nan to leaf 0"),
        (lambda logits, values: (logits, values - np.inf), "value -inf"),
        (
            lambda logits, values: (logits[:, 1:], values),
            r"logits must have the shape \(\d+, 1491\)",
        ),
        (lambda logits, values: (logits, values[1:]), "values must have the shape"),
        (lambda logits, values: (values, logits), "logits must have the shape"),
        (lambda logits, values: (logits, None), "values from evaluate must be numbers"),
        (lambda logits, values: logits, r"must return \(logits, values\)"),
        (lambda logits, values: (torch.tensor(logits, requires_grad=True), values), "grad"),
    ],
)
def test_a_bad_answer_is_refused_and_the_batch_is_unchanged(spoil, message):
    batch, calls = in_mid_play(FARAON, 4, 20), []
    before = batch.states.tobytes()

    def evaluate(*leaves):
        calls.append(knows_nothing(*leaves))
        return spoil(*calls[-1]) if len(calls) == 3 else calls[-1]

    with pytest.raises(ArgumentError, match=message):
        TreeSearch(FARAON, evaluate, 10).run(batch)
    assert batch.states.tobytes() == before


def test_bad_arguments_are_refused():
    with pytest.raises(ArgumentError, match="'simulations' cannot be 0"):
        TreeSearch(FARAON, knows_nothing, 0)
    with pytest.raises(ArgumentError, match="'puct' or 'gumbel'"):
        TreeSearch(FARAON, knows_nothing, method="uct")
    with pytest.raises(ArgumentError, match="'c_puct' cannot be nan"):
        TreeSearch(FARAON, knows_nothing, c_puct=float("nan"))
    with pytest.raises(ArgumentError, match="evaluate must be a function"):
        TreeSearch(FARAON, "ppo")
    for wrong in (CHEOPS.new_batch(1), FARAON.new_state()):
        with pytest.raises(ArgumentError, match=r"needs a Batch of load\('faraon'"):
            TreeSearch(FARAON, knows_nothing).run(wrong)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_an_absurd_size_is_refused_before_it_is_allocated():
    batch = FARAON.new_batch(4096)

    def refuse():
        with pytest.raises(ArgumentError, match=r"1,000,000 simulations in a batch of 4,096.* GiB"):
            TreeSearch(FARAON, knows_nothing, 10**6).run(batch)

    assert peak_bytes(refuse) < 2**20
    with pytest.raises(ArgumentError, match="the limit is 8 GiB"):
        TreeSearch(FARAON, knows_nothing, 10**9)


def test_a_simulation_takes_less_memory_than_a_byte_for_each_action():
    batch = in_mid_play(FARAON, 8)
    TreeSearch(FARAON, knows_nothing, 1).run(batch)  # This loads the kernels.
    few, many = (
        peak_bytes(lambda n=n: TreeSearch(FARAON, knows_nothing, n, 1).run(batch))
        for n in (100, 600)
    )
    assert 0 < (many - few) / (8 * 500) < FARAON.num_actions / 2


def test_it_plays_as_an_agent_with_one_call_for_all_the_games():
    sizes = []

    def evaluate(observations, masks):
        sizes.append(len(masks))
        return knows_nothing(observations, masks)

    wins_in_one = FARAON.state_from_dict({"neutral": [43, 50], "owned": [47, None]})
    rewards = copies_of(wins_in_one, 40).playout([TreeSearch(FARAON, evaluate, 60, 1), "random"])
    assert (rewards[:, 0] == 1).all()
    assert len(sizes) <= 61
    assert sizes[0] == 40


def test_the_arena_asks_it_about_many_games_at_once():
    game, sizes = pharaoh_gym.load("catan", players=2, max_turns=2), []

    def make_agent(game, seed):
        def evaluate(observations, masks):
            sizes.append(len(masks))
            return knows_nothing(observations, masks)

        return TreeSearch(game, evaluate, 4, seed)

    arena.match(game, [make_agent, "random"], games=16, workers=1, progress=False)
    assert max(sizes) >= 8


def test_it_acts_on_a_view_and_repeats_after_reset_or_pickling():
    state = in_mid_play(pharaoh_gym.load("faraon"), 1, 40)[0]
    agent, view = TreeSearch(state.game, knows_nothing, 4, 1), state.view(state.to_move)
    copy, actions = pickle.loads(pickle.dumps(agent)), [agent.act(view) for _ in range(8)]
    agent.reset(seed=1)
    assert [agent.act(view) for _ in range(8)] == [copy.act(view) for _ in range(8)] == actions
    assert len(set(actions)) > 1
    with pytest.raises(ArgumentError, match="has no move to choose"):
        agent.act(state.view(1 - state.to_move))


def test_it_needs_no_torch():
    program = "import sys, pharaoh_agents.tree; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
