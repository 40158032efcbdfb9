"""The scripted opponents play for the longest road, and follow the rules that options change."""

import random

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.components import Item
from pharaoh_agents.cheops.heuristic.memory import Plan
from pharaoh_agents.cheops.search import fitting
from pharaoh_gym import ArgumentError
from pharaoh_gym.agent import load_agent
from tests.agents.test_cheops_agents import NAMES, win_share
from tests.agents.test_cheops_heuristic import choices, make_plan
from tests.cheops.setups import chain, play, position, seat

MIDDLE_HEX = 9


def catan(**options):
    return pharaoh_gym.load("catan", shuffle=False, **options)


def round_the_middle(game, roads, **keys):
    """A seat with a settlement, and so many roads in a row from it."""
    ring = game.board.hex_corners[MIDDLE_HEX].tolist()
    return seat(ring[0], roads=chain(*ring[: roads + 1]), **keys)


@pytest.mark.parametrize("name", NAMES)
def test_a_winning_road_is_a_win_in_one(name):
    game = catan(target=4)
    player = round_the_middle(game, 4, hand="wood, brick, wool, grain, ore", holds="point")
    state = position(player, game=game)
    assert all(play(state.clone(), move).is_over for move in choices(state, name))


def test_the_heuristic_lengthens_a_ring():
    game = catan(target=4)
    ring = game.board.hex_corners[MIDDLE_HEX].tolist()
    state = position(seat(ring[0], roads=chain(*ring, ring[0])), game=game)
    memory = load_agent("heuristic", game).new_memory()
    memory["settlement"] = -1000  # No site is a goal then, so only the longest road needs a road.
    make_plan(np.frombuffer(state.fields, np.uint8).copy(), game.definition.tables, memory)
    plan = memory["plans"][0, 0].view(Plan.dtype)[0]
    assert plan["item"][: plan["goals"]].tolist() == [Item.ROAD, Item.CITY, Item.CARD]


def test_the_heuristic_finds_two_roads_that_win():
    game = catan(target=4)
    state = position(
        round_the_middle(game, 3, hand="2 wood, 5 ore, brick", holds="point"), game=game
    )
    agent = load_agent("heuristic", game, 0)
    while state.to_move == 0 and not state.is_over:
        state.play(agent.act(state.view(0)))
    assert state.is_over


@pytest.mark.parametrize(("points", "share"), [(0, 40 / 70), (2, 400 / 430)])
def test_weighted_prefers_a_longer_road_where_that_scores(points, share):
    """Four sides are open at the two ends of the road, and three along it."""
    game = catan(points={"longest_road": points}, max_offers=0)
    ring = game.board.hex_corners[MIDDLE_HEX].tolist()
    batch = game.new_batch(1000, 0)
    batch[:] = state = position(round_the_middle(game, 4, hand="wood, brick"), game=game)
    moves = [state.move_text(action).split() for action in batch.agent_actions("weighted")]
    ends = {str(ring[0]), str(ring[4])}
    at_an_end = [bool(ends & set(move)) for move in moves if move[0] == "road"]
    assert np.mean(at_an_end) == pytest.approx(share, abs=0.05)


@pytest.mark.parametrize("game", ["cheops", "catan"])
def test_the_heuristic_builds_more_roads_where_the_longest_scores(game):
    def roads_built(points):
        options = {"points": {"longest_road": points}, "target": 30, "max_turns": 60}
        batch = pharaoh_gym.load(game, max_offers=0, **options).new_batch(100, 0, autoreset=False)
        batch.playout("heuristic")
        return -batch.states["supply"][:, :, [Item.ROAD, Item.SHIP]].sum()

    assert roads_built(4) > roads_built(0)


def test_the_heuristic_saves_for_the_price_that_the_game_has():
    game = catan(costs={"city": {"wool": 1}})
    assert choices(position(round_the_middle(game, 1, hand="4 ore"), game=game)) == {
        "trade ore wool"
    }


def test_the_heuristic_fears_the_limit_that_the_game_has():
    def sells(limit):
        game = catan(discard_limit=limit, deck={"knight": 0, "point": 0}, supply={"roads": 2})
        return choices(position(round_the_middle(game, 2, hand="5 wood"), game=game)) != {"end"}

    assert sells(4)
    assert not sells(7)


def random_game(seed):
    rng = random.Random(seed)
    name = ["cheops", "catan"][seed % 2]
    rules = pharaoh_gym.load(name).definition.rules

    def some(option, draw):
        return {key: draw(key) for key in rules.entries(option) if rng.random() < 0.5}

    def price(_):
        return {kind: rng.randint(1, 3) for kind in rng.sample(rules.kind_names, rng.randint(0, 3))}

    while True:
        options = {
            "costs": some("costs", price),
            "points": some("points", lambda key: rng.choice([0, 1, 6]) * (-1) ** (key == "curse")),
            "supply": some("supply", lambda _: rng.choice([0, 0, 3, 12])),
            "deck": some("deck", lambda _: rng.choice([0, 0, 9])),
            "discard_limit": rng.choice([0, 7, 30]),
            "founding_rounds": rng.randint(1, 3),
            "players": rng.randint(2, 4),
            "offer_size": rng.randint(1, 3),
            "counter_offers": rng.random() < 0.7,
        } | ({"starting_gold": rng.choice([0, 7])} if rules.has_scenario else {})
        try:
            return pharaoh_gym.load(name, max_turns=120, **options)
        except ArgumentError:
            continue


@pytest.mark.parametrize("seed", range(30))
def test_any_rules_give_finite_judgements_and_games_that_end(seed):
    game = random_game(seed)
    batch, agent = game.new_batch(6, seed, autoreset=False), load_agent("heuristic", game)
    memory = agent.new_memory()
    for step in range(120):
        batch.step(batch.agent_actions(agent))
        if step % 20 == 0 and not batch.is_over.any():
            assert np.isfinite(fitting.inputs_of(game, batch.states)).all()
            make_plan(batch.states[:1].copy().view(np.uint8), game.definition.tables, memory)
            plan = memory["plans"][0, batch.to_move[0]].view(Plan.dtype)[0]
            assert all(np.isfinite(plan[name]).all() for name in ("price", "worth", "effort"))
    batch.playout(["search:nodes=20,rounds=1", "weighted", agent, agent][: game.num_players])
    assert batch.is_over.all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("catan", {"costs": {"city": {"wood": 3, "wool": 2}, "settlement": {"ore": 2}}}),
        ("catan", {"costs": {"road": {}}, "deck": {"knight": 0}, "founding_rounds": 1}),
        ("cheops", {"costs": {"city": {"gold": 2}, "block": {"gold": 1}}, "starting_gold": 0}),
        ("cheops", {"supply": {"blocks": 0, "ships": 0}, "points": {"longest_road": 3}}),
    ],
)
def test_the_heuristic_is_strong_under_other_rules(name, options):
    assert win_share(pharaoh_gym.load(name, **options), "heuristic", "weighted", 80) >= 0.75
