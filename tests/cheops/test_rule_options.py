"""The rules that a user can change, in Cheops and in Catan."""

import json
import random
from collections import Counter

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError, IllegalMoveError, Record, load
from tests.cheops.changed_rules import game_with_changed_rules
from tests.cheops.setups import chain, cheops, hand, legal, phase, play, position, seat, seen
from tests.core.games import SAMPLER


def changed(*seats, phase="main", **options):
    return position(*seats, phase=phase, game=load("cheops", **options))


def test_a_price_is_replaced_whole():
    costs = {"city": {"grain": 1, "gold": 2}, "road": {}}
    state = play(changed(seat(41, hand="grain, 3 gold"), costs=costs), "city 41, road 41 50")
    assert hand(state, 0) == {"gold": 1}
    with pytest.raises(IllegalMoveError, match="a city costs 1 grain, 2 gold"):
        state.play("city 41")


def test_a_blocks_toll_comes_on_top_of_gold_in_its_price():
    board = cheops().board
    near = next(c for c in board.corner_neighbours[62] if c >= 0 and not board.corner_is_rim[c])
    far = next(int(c) for c in board.corner_neighbours[near] if c not in (62, -1))
    for gold, moves in ((1, set()), (2, {"via 1"})):
        builder = seat(far, hand=f"{gold} gold", roads=chain(far, int(near), 62))
        assert legal(changed(builder, seat(62), costs={"block": {"gold": 1}}), "block") == moves


def test_points_are_scored_and_observed():
    points = {"blessing": 1, "curse": -5, "army": 4}
    builder = seat(62, hand="brick, ore", knights=3)
    state = play(changed(builder, points=points), "block")
    assert state.scores == [6, -5, -5, -5]
    assert seen(state, 0)["scores"] == [11, 0, 0, 0]


def test_the_supply_and_the_deck():
    rich = seat(41, hand="2 grain, 3 ore, wool")
    state = changed(rich, supply={"cities": 0}, deck={"knight": 0, "point": 1, "plenty": 0})
    assert legal(state, "city") == set()
    assert state.chance_outcomes("buy") == {"buy point": 0.2, "buy roads": 0.4, "buy monopoly": 0.4}
    with pytest.raises(FormatError, match="1 cities, and a player has 0"):
        changed(seat(cities=[41]), supply={"cities": 0})


def test_the_discard_limit():
    hands = seat(41, hand="9 wool"), seat(hand="10 ore")
    state = play(changed(*hands, phase="roll", discard_limit=9), "roll 3 4")
    assert seen(state, 0)["discards"] == [0, 5, 0, 0]


@pytest.mark.parametrize("order", [[0, 1], [0, 1, 1, 0], [0, 1, 1, 0, 0, 1, 1, 0]])
def test_founding_rounds_alternate_and_the_last_pays(order):
    game = load("cheops", players=2, founding_rounds=len(order) // 2, starting_gold=0)
    state, movers = game.new_state(0), []
    while phase(state) != "roll":
        assert len(movers) >= len(order) - 1 or not state.fields["hands"].any()
        if phase(state) == "found_settlement":
            movers.append(state.to_move)
        state.play(state.legal_moves()[len(state.legal_moves()) // 2])
    assert (movers, state.to_move) == (order, 0)
    assert all(hand(state, number) for number in range(2))


def test_equal_rules_make_equal_games_and_other_rules_never_do():
    printed = {"city": {"ore": 3, "grain": np.int64(2), "wool": 0}}
    same = load("cheops", costs=printed, points={"army": 2}, deck={}, discard_limit=7)
    assert same == cheops()
    assert same.options == cheops().options
    others = [
        {"costs": {"city": {"ore": 3}}},
        {"points": {"army": 3}},
        {"supply": {"cities": 3}},
        {"deck": {"knight": 3}},
        {"discard_limit": 3},
        {"founding_rounds": 1},
        {"counter_offers": False},
        {},
    ]
    assert len({load("catan", **options) for options in others}) == len(others)


def test_changed_rules_compile_nothing():
    kernels = list(cheops().definition.kernels._fields)
    game = load("cheops", costs={"road": {}}, points={"longest_road": 1}, counter_offers=True)
    assert game.engine[kernels] == cheops().engine[kernels]


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("cheops", {"costs": {"cty": {}}}, "'cty'.*'city'"),
        ("cheops", {"costs": {"city": {"wheat": 1}}}, "'wheat'"),
        ("cheops", {"costs": {"city": {"ore": 20}}}, "0 to all 19 ore"),
        ("cheops", {"costs": {"city": {"ore": -1}}}, "0 to all 19 ore"),
        ("cheops", {"costs": {"city": {"ore": 1.5}}}, "integer"),
        ("cheops", {"costs": {"city": 3}}, "dictionary"),
        ("cheops", {"points": {"curse": 1}}, "-30 to 0"),
        ("cheops", {"points": {"army": True}}, "integer"),
        (
            "cheops",
            {
                "points": {"army": 30, "blessing": 30},
                "deck": {"point": 50, "knight": 0},
                "supply": {"cities": 12},
            },
            "points apart",
        ),
        ("cheops", {"supply": {"settlements": 2}}, "3 founding rounds need"),
        ("cheops", {"supply": {"roads": 2}}, "3 founding rounds need"),
        ("cheops", {"supply": {"ships": 9}, "ship_moves": True}, "allows 8 ships"),
        ("cheops", {"deck": {"knight": 50, "roads": 50, "plenty": 50}}, "room for 127"),
        ("cheops", {"starting_gold": 8}, "40 gold"),
        ("cheops", {"founding_rounds": 4, "target": 4}, "founding alone"),
        ("catan", {"supply": {"roads": 41}}, "too long to measure"),
        ("catan", {"founding_rounds": 4}, "no room to found"),
        ("catan", {"costs": {"ship": {}}}, "'ship'"),
        ("catan", {"costs": {"road": {"gold": 1}}}, "'gold'"),
        ("catan", {"points": {"blessing": 1}}, "'blessing'"),
        ("catan", {"starting_gold": 1}, "'starting_gold'"),
    ],
)
def test_what_cannot_be_played_or_observed_is_refused(name, options, reason):
    with pytest.raises((ArgumentError, FormatError), match=reason):
        pharaoh_gym.load(name, **options)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_games_under_random_rules(name, seed):
    rng = random.Random(f"{name} {seed}")
    options = {"players": rng.randint(2, 4), "max_offers": rng.randint(0, 1), "max_turns": 50}
    game = game_with_changed_rules(name, rng, **options)
    states, rules = SAMPLER.played_game(game, seed), game.definition.rules
    assert len(states) <= game.definition.most_moves
    seen = np.array([state.full_observation() for state in states])
    assert (seen <= game.full_observation_layout.high).all()
    for state in [*states[::25], states[-1]]:
        fields, stored = state.fields, json.loads(json.dumps(state.to_dict()))
        assert (fields["hands"].sum(axis=0) + fields["bank"]).tolist() == list(rules.bank)
        assert game.state_from_dict(stored).key() == state.key()
        assert game.state_from_dict(state.resample(0, seed).to_dict()).key(0) == state.key(0)
        blocks = [player.get("blocks", 0) for player in stored["players"]]
        points = Counter()
        for key, worth in zip(("army", "longest_road", "blessed"), rules.points, strict=False):
            points[stored.get(key)] += worth
        for number, player in enumerate(stored["players"]):
            is_cursed = stored.get("blessed") not in (None, number) and blocks[number] == min(
                blocks
            )
            points[number] += len(player["settlements"]) + 2 * len(player["cities"])
            points[number] += player["cards"].get("point", 0) + rules.points.curse * is_cursed
        assert state.scores == [points[number] for number in range(game.num_players)]
    record = Record.from_dict(json.loads(json.dumps(states[-1].record().to_dict())))
    assert (record.game, record.final_state().key()) == (game, states[-1].key())
