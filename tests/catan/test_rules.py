"""The rules that Catan has of its own, B1 to B8. Corners are those of the island."""

import functools
import json
import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import catan_env
import pharaoh_gym
from cheops_env.hexes import DIRECTIONS
from pharaoh_gym import ArgumentError, FormatError, IllegalMoveError, Record
from tests.cheops import recount
from tests.cheops.changed_rules import game_with_changed_rules
from tests.cheops.setups import chain, hand, legal, phase, play, position, seat, seen
from tests.core.games import SAMPLER

ROAD, SETTLEMENT = "wood, brick", "wood, brick, wool, grain"
RING = [0, 4, 8, 12, 7, 3, 0]
TOP = [3, 0, 4, 1, 5, 2, 6, 10]
MIDDLE = [27, 33, 28, 34, 29, 35, 30, 36]
BOTTOM = [47, 51, 48, 52, 49, 53, 50, 46]


@functools.cache
def catan(**options):
    return pharaoh_gym.load("catan", **options)


def at(*seats, **keys):
    return position(*seats, game=catan(shuffle=False), **keys)


def row(corners, length, **keys):
    """A player with `length` roads along `corners`, and a settlement at the first."""
    return seat(corners[0], roads=chain(*corners[: length + 1]), **keys)


def lengths(state):
    return seen(state, 0)["road_lengths"]


def holder(state):
    return state.to_dict()["longest_road"]


def test_b1_the_island():
    board = catan().board
    assert (board.num_hexes, board.num_corners, board.num_sides) == (19, 54, 72)
    assert np.unique(board.hex_xy[:, 1], return_counts=True)[1].tolist() == [3, 4, 5, 4, 3]
    terrains = Counter(catan_env.TERRAINS[each] for each in board.hex_terrain)
    assert terrains == {"wood": 4, "wool": 4, "grain": 4, "brick": 3, "ore": 3, "desert": 1}
    assert sorted(board.hex_number) == sorted([0, 2, 12, *[3, 4, 5, 6, 8, 9, 10, 11] * 2])
    places = {
        f"{board.hex_names.index(each.cell.name)} {DIRECTIONS[each.direction]}"
        for each in board.map.harbours
    }
    assert places == {"0 NW", "1 NE", "6 NE", "11 E", "15 SE", "17 SE", "16 SW", "12 W", "3 W"}
    trades = Counter(each.trade for each in board.map.harbours)
    assert trades == {"any": 4, "wood": 1, "brick": 1, "wool": 1, "grain": 1, "ore": 1}


def test_b2_nothing_of_the_scenario_is_left():
    game = catan()
    words = " ".join([*game.notations[0].texts, *game.full_observation_layout, *game.options])
    words += " ".join(game.new_state(0).to_dict())
    for word in ("ship", "gold", "block", "via", "lift", "pharaoh", "bless", "curse", "rim"):
        assert word not in words
    assert game.num_actions == 266
    with pytest.raises(ArgumentError, match="ship_moves"):
        catan(ship_moves=True)
    with pytest.raises(FormatError, match="no pharaoh"):
        at(black_blocks=1)


def test_b2_nobody_trades_through_anothers_harbour():
    trader, host = seat(8, hand="3 ore", roads=chain(8, 4)), seat(0, roads=chain(0, 4))
    assert legal(at(trader, host), "trade") == set()
    assert len(legal(at(host | {"hand": {"ore": 3}}, trader), "trade")) == 4


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("wood:6", "gold:6", "no gold"),
        ("wood:6", "site", "no pyramid"),
        ("wood:6", "nile", "river"),
    ],
)
def test_b2_a_map_with_what_catan_lacks_is_refused(old, new, reason):
    island = catan().options["map"]
    with pytest.raises(FormatError, match=reason):
        pharaoh_gym.load(
            "catan", map=island | {"grid": island["grid"].replace(old, new), "harbours": []}
        )


def test_b2_the_scenarios_maps_and_a_gold_harbour_are_refused():
    with pytest.raises(FormatError, match="not for Catan"):
        catan(map="nile")
    harbours = [{"hex": "C2", "side": "NW", "trade": "gold"}]
    with pytest.raises(FormatError, match="harbour for gold"):
        pharaoh_gym.load("catan", map=catan().options["map"] | {"harbours": harbours})


def test_b3_the_desert_moves_with_the_robber_and_every_board_is_as_likely():
    game = catan()
    fields = game.new_batch(20_000, seed=1).states
    deserts = fields["terrain"] == catan_env.TERRAINS.index("desert")
    assert np.array_equal(deserts, fields["numbers"] == 0)
    assert np.array_equal(deserts.argmax(axis=1), fields["robber"])
    for seed in range(20):
        assert not recount.dealing_faults(game.board.map, game.new_state(seed).board.map, True)

    # Dealing until the 6s and 8s lie apart is slow, and plainly even.
    dealt = np.random.default_rng(0).permuted(np.tile(game.board.hex_number, (150_000, 1)), axis=1)
    corners = (game.board.hex_corners[:, :, None] == np.arange(54)).any(axis=1)
    dealt = dealt[(np.isin(dealt, (6, 8)).astype(np.float32) @ corners).max(axis=1) < 2]
    for number in (0, 6, 9):
        counts = [(each == number).sum(axis=0) for each in (dealt, fields["numbers"])]
        assert stats.chi2_contingency(counts).pvalue > 0.001


def test_b3_a_dealt_board_can_be_saved_and_played_as_written(tmp_path):
    state = catan().new_state(5)
    state.map.save(tmp_path / "dealt.toml")
    fixed = catan(map=tmp_path / "dealt.toml", shuffle=False).new_state(0)
    assert np.array_equal(fixed.board.hex_number, state.board.hex_number)
    assert np.array_equal(fixed.board.corner_harbours, state.board.corner_harbours)
    assert fixed.to_dict()["robber"] == state.to_dict()["robber"]
    assert catan().state_from_dict({"map": state.map}, seed=9).key() == state.key()


def test_b4_two_founding_rounds_and_the_second_pays():
    state, movers = catan(shuffle=False).new_state(0), []
    assert len(state.legal_moves()) == 54
    for corner in (0, 2, 21, 26, 51, 53, 30, 8):
        movers.append(state.to_move)
        state.play(f"settle {corner}")
        assert all(f" {corner} " in f"{move} " for move in state.legal_moves())
        state.play(state.legal_moves()[0])
    assert movers == [0, 1, 2, 3, 3, 2, 1, 0]
    assert (phase(state), state.to_move) == ("roll", 0)
    assert hand(state, 0) == {"wood": 1, "brick": 1, "grain": 1}


@pytest.mark.parametrize(
    ("roads", "cut", "length"),
    [
        (chain(*RING), [], 6),
        (chain(*RING) + chain(4, 1, 5), [], 8),
        (chain(*RING) + chain(4, 1, 5, 9, 13, 8), [], 11),
        (chain(0, 4, 8) + chain(8, 12, 7) + chain(8, 13, 9), [], 4),
        (chain(0, 4, 1, 5, 2, 6, 10), [1], 4),
        (chain(*RING), [8], 6),
    ],
    ids=["ring", "tail", "two hexes", "three arms", "cut row", "cut ring"],
)
def test_b5_road_lengths(roads, cut, length):
    assert lengths(at(seat(0, roads=roads), seat(*cut)))[0] == length


def test_b6_five_take_it_and_only_more_take_it_away():
    state = play(at(row(TOP, 4, hand=ROAD), row(BOTTOM, 4, hand="2 wood, 2 brick")), "road 2 5")
    assert (holder(state), state.scores[0]) == (0, 3)
    play(state, "end, roll 1 1, road 49 53")
    assert holder(state) == 0
    play(state, "road 50 53")
    assert (holder(state), state.scores[:2]) == (1, [1, 3])


@pytest.mark.parametrize(
    ("others", "after"),
    [((4, 4), None), ((5, 4), 2), ((5, 5), None), ((5, 6), 3)],
    ids=["nobody has five", "one has", "a tie", "the longer"],
)
def test_b6_a_settlement_cuts_the_road(others, after):
    cutter = seat(13, roads=chain(13, 9, 5), hand=SETTLEMENT)
    state = at(cutter, row(TOP, 7), row(MIDDLE, others[0]), row(BOTTOM, others[1]))
    assert holder(state) == 1
    state.play("settle 5")
    assert (lengths(state)[1], holder(state)) == (4, after)
    assert holder(state.game.state_from_dict(state.to_dict())) == after


def test_b6_the_holder_keeps_it_when_a_cut_leaves_a_tie():
    cutter = seat(12, roads=chain(12, 8, 4), hand=SETTLEMENT)
    state = play(at(cutter, row(TOP, 7), row(MIDDLE, 5)), "settle 4")
    assert (lengths(state)[1:3], holder(state)) == ([5, 5], 1)
    with pytest.raises(FormatError, match="B6"):
        at(row(TOP, 5), row(MIDDLE, 6), longest_road=0)


def test_b7_the_longest_road_can_win_even_with_a_free_road():
    leader = row(TOP, 4, holds="roads, point", cities=[21, 26, 53])
    state = play(at(leader), "play roads, road 2 5")
    assert (state.winners, state.scores[0], state.ending) == ([0], 10, "target")
    assert state.game.state_from_dict(state.to_dict()).key() == state.key()


def test_b7_points_on_anothers_turn_win_when_ones_own_begins():
    cutter = seat(13, roads=chain(13, 9, 5), hand=SETTLEMENT)
    waiting = row(MIDDLE, 5, holds="point", cities=[47, 52, 50])
    state = play(at(cutter, row(TOP, 7, hand="2 wood, 2 brick"), waiting), "settle 5")
    assert (state.scores[2], state.is_over) == (10, False)
    worlds = [state.resample(0, seed).scores[2] for seed in range(40)]
    assert set(worlds) == {9, 10}
    play(state, "end, roll 1 1")
    assert play(state.clone(), "end").winners == [2]
    assert not play(state, "road 3 7, road 7 11, end").is_over


def test_b8_counter_offers_are_on():
    state = play(at(seat(0, hand="ore")), "give ore, want wool, offer")
    assert state.legal_moves() == ["reject", "counter"]
    assert "counter" not in catan(counter_offers=False).action_layout


def test_a_refusal_does_not_speak_of_the_scenario():
    state = at(seat(0, hand="4 wood, brick, wool, grain"))
    for move in ("road 1 5", "settle 30", "trade ore wool"):
        with pytest.raises(IllegalMoveError) as refusal:
            state.play(move)
        assert not {"ship", "gold"} & set(str(refusal.value).replace(",", "").split())


def test_a_seed_gives_the_game_that_it_always_gave():
    record = Record.load("tests/samples/catan-record.json")
    state = record.game.new_state(record.notes["seed"])
    for move in record.moves:
        assert state.play(state.action(move)) == move
    assert state.scores == record.notes["scores"]


GAMES = [
    catan(max_offers=0),
    catan(max_offers=0, players=2, target=16),
    *(
        game_with_changed_rules("catan", random.Random(n), max_offers=0, max_turns=200)
        for n in (1, 2)
    ),
    pharaoh_gym.load(
        "cheops", max_offers=0, ship_moves=True, points={"longest_road": 2}, max_turns=250
    ),
]


@pytest.mark.parametrize("game", GAMES, ids=range(len(GAMES)))
def test_b5_b6_b7_equal_a_count_by_brute_force_after_every_move(game):
    holders, board = set(), None
    for seed in range(3):
        expected = None
        for state in SAMPLER.played_game(game, seed):
            fields = state.fields
            if board != (board := fields["pieces"].tobytes() + fields["buildings"].tobytes()):
                stored = json.loads(json.dumps(state.to_dict()))
                counted = (
                    recount.road_lengths(stored)
                    if game.definition.rules.points.longest_road
                    else [0] * game.num_players
                )
            expected = recount.longest_road(counted, expected)
            assert fields["road_lengths"][: game.num_players].tolist() == counted
            assert fields["longest_road"] == (-1 if expected is None else expected)
            holders.add(expected)
            assert state.is_over or state.scores[fields["active"]] < game.options["target"]
        assert state.ending != "target" or state.winners == [fields["active"]]
    assert len(holders) > 1 or game in GAMES[2:4]
