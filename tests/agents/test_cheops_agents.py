"""What holds for all the scripted opponents of Cheops and Catan."""

import pickle

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError
from pharaoh_gym.agent import load_agent
from tests.cheops.setups import ISLAND, cheops, position, seat

STYLES = [f"heuristic:style={style}" for style in ["pyramid", "ore", "no-trade"]]
NAMES = ["weighted", "heuristic", "search:nodes=200"]
OPTIONS = [
    {},
    {"players": 2, "target": 30, "max_turns": 300},
    {"players": 3, "ship_moves": True, "pharaoh_starts": "block"},
    {"max_offers": 0, "target": 4},
    {"max_offers": 20, "offer_size": 1},
    {"offer_size": 9, "max_turns": 1},
    {"players": 3, "map": ISLAND},
    {"shuffle": True, "map": "sinai"},
    {"counter_offers": True, "points": {"longest_road": 2}, "ship_moves": True},
    {"name": "catan"},
]


def win_share(game, name, others, games):
    shares = []
    for own in range(game.num_players):
        table = [name if each == own else others for each in range(game.num_players)]
        rewards = game.new_batch(games // game.num_players, own).playout(table)
        shares += list(rewards[:, own].clip(0))
    return np.mean(shares)


@pytest.fixture(scope="module", params=OPTIONS, ids=lambda options: "-".join(options) or "default")
def positions(request):
    """A batch at every stage of play, with the odd moves that only `random` makes."""
    options = dict(request.param)
    game = pharaoh_gym.load(options.pop("name", "cheops"), **options)
    batch = game.new_batch(200, 0, autoreset=False)
    rng, lengths = np.random.default_rng(0), np.linspace(0, 35, len(batch)) ** 2
    heuristic = load_agent("heuristic", batch.game)
    for step in range(int(lengths.max())):
        sensible = batch.agent_actions(heuristic, step < lengths)
        actions = np.where(rng.random(len(batch)) < 0.3, batch.random_actions(), sensible)
        batch.step(actions, step < lengths)
    return batch


def actions_in(positions, name, *, resampled=False):
    batch = positions.game.new_batch(len(positions), 1, autoreset=False)
    batch.copy_from(positions, np.arange(len(positions)))
    if resampled:
        batch.resample(batch.to_move, seed=2)
    return batch.agent_actions(name)


@pytest.mark.parametrize("name", NAMES + STYLES[1:])
def test_moves_are_legal_in_any_position(positions, name):
    playing = np.flatnonzero(~positions.is_over)
    assert len(playing) > 20
    assert positions.masks[playing, actions_in(positions, name)[playing]].all()


@pytest.mark.parametrize("name", NAMES)
def test_hidden_cards_and_future_dice_change_no_move(positions, name):
    assert (actions_in(positions, name) == actions_in(positions, name, resampled=True)).all()


@pytest.mark.parametrize("name", NAMES)
def test_whole_games_end(positions, name):
    batch = positions.game.new_batch(2, 0, autoreset=False)
    batch.playout([name] + ["heuristic"] * (positions.game.num_players - 1))
    assert batch.is_over.all()


@pytest.mark.parametrize("name", NAMES)
def test_nothing_carries_over_from_one_game_to_the_next(name):
    together, apart = (cheops().new_batch(3, 5, autoreset=False) for _ in range(2))
    together.playout(name)
    for index in (2, 1, 0):
        apart.playout(name, np.arange(3) == index)
    assert (together.states == apart.states).all()


def moves(agent, state, count):
    state = state.clone()
    return [state.play(agent.act(state.view(state.to_move))) for _ in range(count)]


@pytest.mark.parametrize("name", NAMES)
def test_the_seed_fixes_the_moves(name):
    start = cheops().new_state(0)
    first, again, other = (moves(load_agent(name, cheops(), seed), start, 60) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", NAMES)
def test_a_pickled_agent_plays_on_alike(name):
    agent, start = load_agent(name, cheops(), 1), cheops().new_state(0)
    moves(agent, start, 5)
    copy = pickle.loads(pickle.dumps(agent))
    assert moves(copy, start, 60) == moves(agent, start, 60)


@pytest.mark.parametrize("name", NAMES)
def test_a_win_in_one_is_taken(name):
    player = seat(41, 63, 86, hand="3 wool, 3 grain, 2 ore", holds="knight, plenty", knights=2)
    batch = cheops(target=5).new_batch(50, 0)
    batch[:] = state = position(player, options={"target": 5})
    assert set(batch.agent_actions(name)) == {state.action("play knight")}


@pytest.mark.parametrize(
    ("name", "others", "share"),
    [("weighted", "random", 0.45), ("heuristic", "random", 0.97), ("heuristic", "weighted", 0.9)]
    + [(style, "weighted", 0.9) for style in STYLES],
)
def test_each_rung_beats_those_below(name, others, share):
    assert win_share(cheops(), name, others, 300) >= share


@pytest.mark.parametrize(
    "options", [{"players": 2}, {"players": 3, "map": ISLAND}, {"shuffle": True}]
)
def test_the_heuristic_is_strong_where_it_was_not_tuned(options):
    assert win_share(pharaoh_gym.load("cheops", **options), "heuristic", "weighted", 300) >= 0.9


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("heuristic:style=sheep", "'pyramid'"),
        ("search:nodes=0", "nodes"),
        ("search:nodes=9223372036854775807", "nodes"),
        ("search:rounds=0", "rounds"),
        ("weighted:nodes=5", "nodes"),
    ],
)
def test_a_wrong_parameter_is_named(name, cause):
    with pytest.raises(ArgumentError, match=cause):
        load_agent(name, cheops())


def test_catan_has_no_pyramid_style():
    with pytest.raises(ArgumentError, match="catan has no style 'pyramid'"):
        load_agent("heuristic:style=pyramid", pharaoh_gym.load("catan"))


@pytest.mark.parametrize("max_offers", [0, 2])
@pytest.mark.parametrize(
    ("name", "others", "share"), [("weighted", "random", 0.45), ("heuristic", "weighted", 0.95)]
)
def test_each_of_catans_rungs_beats_the_one_below(max_offers, name, others, share):
    assert win_share(pharaoh_gym.load("catan", max_offers=max_offers), name, others, 200) >= share


@pytest.mark.parametrize("name", ["weighted", "heuristic"])
def test_the_new_version_plays_default_cheops_as_the_first_does(name):
    first, new = (cheops().new_batch(30, 0, autoreset=False) for _ in range(2))
    first.playout(f"{name}-v1")
    new.playout(f"{name}-v2")
    assert (first.states == new.states).all()


@pytest.mark.parametrize(("name", "remembers"), [("search-v1", False), ("search-v2", True)])
def test_only_the_new_search_uses_what_thefts_have_shown(name, remembers):
    batch = cheops(max_offers=0).new_batch(300, 0, autoreset=False)
    for _ in range(250):
        batch.step(batch.agent_actions("heuristic"))
    forgetful = batch.game.new_batch(len(batch), 0, autoreset=False)
    for index, state in enumerate(batch):
        written = state.to_dict()
        for player in written["players"]:
            player.pop("glimpsed", None)
        forgetful[index] = batch.game.state_from_dict(written, seed=0)
    moves = [actions_in(each, f"{name}:nodes=100") for each in (batch, forgetful)]
    assert (moves[0] != moves[1]).any() == remembers


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_search_beats_three_heuristics(name):
    assert win_share(pharaoh_gym.load(name), "search", "heuristic", 200) >= 0.33
