"""The dice, the 7 and the development cards: C13 to C21."""

from collections import Counter

import pytest
from scipy.stats import chisquare

from tests.cheops.setups import (
    RESOURCES,
    cards,
    chain,
    cheops,
    hand,
    legal,
    phase,
    play,
    player,
    position,
    seat,
)

CARD = "wool, grain, ore"


def assert_drawn_as_stated(state, move):
    stated = state.chance_outcomes(move)
    drawn = Counter(state.clone(seed).play(move) for seed in range(3600))
    assert drawn.keys() == stated.keys()
    expected = [3600 * stated[outcome] for outcome in drawn]
    assert chisquare(list(drawn.values()), expected).pvalue > 1e-4


def test_c13_a_turn_is_a_roll_then_trade_and_building_in_any_order():
    state = position(seat(41, hand="6 wood, brick"), phase="roll")
    assert state.legal_moves() == ["roll"]
    play(state, "roll 1 1, road 41 50, trade wood brick, road 50 58")
    assert not legal(state, "roll")
    state.play("end")
    assert (state.to_move, state.legal_moves()) == (1, ["roll"])


def test_c13_the_turn_goes_round():
    state = position(phase="main", active=2, options={"players": 3})
    assert play(state, "end").to_move == 0


def test_c13_two_fair_dice():
    state = position(phase="roll")
    faces = range(1, 7)
    assert state.chance_outcomes("roll") == {f"roll {a} {b}": 1 / 36 for a in faces for b in faces}
    assert_drawn_as_stated(state, "roll")


def test_c14_a_settlement_earns_one_and_a_city_two_gold_too():
    state = position(seat(41, 27), seat(cities=[58, 126]), seat(63), phase="roll")
    state.play("roll 4 5")
    assert [hand(state, each) for each in range(3)] == [
        cards("wood, grain"),
        cards("2 grain, 2 gold"),
        {},
    ]


def test_c14_the_robber_stops_a_hex_until_it_leaves():
    state = position(seat(41, 27, holds="knight"), phase="roll", robber="E4")
    assert hand(play(state.clone(), "roll 4 5"), 0) == cards("wood")
    assert hand(play(state, "play knight, robber G2, roll 4 5"), 0) == cards("grain")


def test_c14_what_is_built_under_the_robber_earns_once_it_leaves():
    builder = seat(41, hand="2 grain, 3 ore", holds="knight")
    state = play(position(builder, robber="E4"), "city 41, play knight, robber G3, end, roll 4 5")
    assert hand(state, 0) == cards("2 grain")


@pytest.mark.parametrize(("hoard", "paid"), [(16, [1, 2]), (17, [0, 0]), (19, [0, 0])])
def test_c14_a_bank_that_cannot_pay_everyone_pays_nobody_that_kind(hoard, paid):
    state = position(seat(41, 27), seat(cities=[58]), seat(hand=f"{hoard} grain"), phase="roll")
    state.play("roll 4 5")
    assert [hand(state, each).get("grain", 0) for each in (0, 1)] == paid
    assert hand(state, 0)["wood"] == 1


@pytest.mark.parametrize(
    ("corners", "hoard", "rest"), [([41, 58], "16 grain", "3 grain"), ([126], "39 gold", "gold")]
)
def test_c14_the_only_player_owed_takes_what_is_left(corners, hoard, rest):
    state = position(seat(), seat(cities=corners), seat(hand=hoard), phase="roll")
    assert hand(play(state, "roll 4 5"), 1) == cards(rest)


@pytest.mark.parametrize(
    ("starts", "builder", "roll", "black_blocks"),
    [
        ("settlement", seat(55), "3 4", 0),
        ("settlement", seat(62), "3 4", 1),
        ("settlement", seat(cities=[62]), "6 1", 1),
        ("settlement", seat(62), "4 4", 0),
        ("block", seat(62), "3 4", 0),
        ("block", seat(62, blocks=1), "3 4", 1),
    ],
)
def test_c15_the_pharaoh_builds_on_a_7_once_he_has_started(starts, builder, roll, black_blocks):
    state = position(seat(41), builder, phase="roll", options={"pharaoh_starts": starts})
    assert play(state, f"roll {roll}").to_dict()["black_blocks"] == black_blocks


def test_c15_a_knight_brings_no_black_block_and_no_discard():
    state = play(position(seat(62, hand="9 ore", holds="knight")), "play knight")
    assert (state.to_dict()["black_blocks"], phase(state)) == (0, "robber")


def test_c16_more_than_7_resources_lose_half_one_by_one_from_the_roller_on():
    hands = ["9 wood, 5 gold", "7 brick, 9 gold", "4 wool, 4 ore", "11 grain"]
    state = position(*(seat(hand=each) for each in hands), phase="roll", active=2)
    state.play("roll 3 4")
    assert state.legal_moves() == ["discard wool", "discard ore"]
    discarders = []
    while phase(state) == "discard":
        discarders.append(state.to_move)
        assert len(state.legal_moves()) == 1 or state.to_move == 2
        state.play(state.legal_moves()[0])
    assert discarders == [2] * 4 + [3] * 5 + [0] * 4
    left = ["5 wood, 5 gold", "7 brick, 9 gold", "4 ore", "6 grain"]
    assert [hand(state, each) for each in range(4)] == [cards(each) for each in left]
    assert (state.to_move, phase(state)) == (2, "robber")
    assert state.view(1).history[1] == "discard wool"


def test_c17_the_robber_goes_to_another_land_hex():
    board = cheops().board
    land = {
        name for name, is_land in zip(board.hex_names, board.hex_is_land, strict=True) if is_land
    }
    state = play(position(phase="roll"), "roll 3 4")
    assert {move.removeprefix("robber ") for move in state.legal_moves()} == land - {"G3"}


def test_c17_a_victim_is_an_opponent_on_the_hex_with_a_resource():
    state = position(
        seat(41, hand="ore"),
        seat(58, hand="5 gold"),
        seat(cities=[57], hand="wool, 3 ore, 9 gold"),
        seat(63, hand="wood"),
        phase="robber",
    )
    assert phase(play(state.clone(), "robber F5")) == "main"
    state.play("robber E4")
    assert state.legal_moves() == ["steal 2"]
    assert state.chance_outcomes("steal 2") == {"steal 2 wool": 0.25, "steal 2 ore": 0.75}
    assert_drawn_as_stated(state, "steal 2")
    state.play("steal 2 wool")
    assert (hand(state, 0), hand(state, 2)) == (cards("wool, ore"), cards("3 ore, 9 gold"))
    assert phase(state) == "main"


def test_c18_a_card_costs_wool_grain_and_ore_and_is_drawn_at_random():
    for short in ("wool, grain", "wool, ore", "grain, ore"):
        assert not legal(position(seat(hand=short)), "buy")
    state = position(seat(hand=CARD), seat(holds="2 roads, 3 knight"))
    counts = {"knight": 11, "point": 5, "plenty": 2, "monopoly": 2}
    assert state.chance_outcomes("buy") == {f"buy {name}": n / 20 for name, n in counts.items()}
    assert_drawn_as_stated(state, "buy")
    state.play("buy plenty")
    assert (hand(state, 0), player(state, 0)["cards"]) == ({}, {"plenty": 1})


def test_c18_the_deck_runs_out():
    holder = seat(holds="13 knight, 5 point")
    state = position(seat(hand=f"{CARD}, {CARD}"), holder, deck={"knight": 1})
    assert state.play("buy") == "buy knight"
    assert not legal(state, "buy")


@pytest.mark.parametrize(
    ("card", "move"),
    [
        ("knight", "play knight"),
        ("roads", "play roads"),
        ("plenty", "play plenty"),
        ("monopoly", "monopoly ore"),
    ],
)
def test_c18_a_card_waits_a_turn_but_an_older_copy_does_not(card, move):
    state = play(position(seat(41, hand=CARD), options={"players": 2}), f"buy {card}")
    assert move not in state.legal_moves()
    assert move in play(state, "end, roll 1 1, end").legal_moves()
    assert move in play(position(seat(41, hand=CARD, holds=card)), f"buy {card}").legal_moves()


def test_c18_one_card_a_turn_before_or_after_the_roll():
    state = position(seat(41, holds="2 knight, monopoly"), phase="roll", options={"players": 2})
    assert play(state, "play knight, robber H1").legal_moves() == ["roll"]
    assert play(state, "roll 1 1").legal_moves() == ["end"]
    play(state, "end, roll 1 1, end, roll 1 1")
    assert {"play knight", "monopoly ore"} <= set(state.legal_moves())


def test_c19_a_knight_moves_the_robber_and_steals():
    state = position(seat(holds="knight"), seat(41, hand="ore"), phase="roll")
    play(state, "play knight, robber E4, steal 1")
    assert (hand(state, 0), player(state, 0)["knights"], phase(state)) == ({"ore": 1}, 1, "roll")


@pytest.mark.parametrize(
    ("own", "rival", "army"), [(1, 0, None), (2, 2, 0), (2, 3, 1), (3, 4, 1), (3, 3, 0)]
)
def test_c19_the_army_takes_three_knights_and_then_strictly_more(own, rival, army):
    holder = 1 if rival >= 3 else None
    state = position(seat(holds="knight", knights=own), seat(knights=rival), army=holder)
    assert play(state, "play knight").to_dict()["army"] == army


def test_c20_roads_places_two_free_pieces_of_either_sort():
    state = play(position(seat(41, hand="wood, brick", holds="roads")), "play roads, road 41 50")
    assert {move.split()[0] for move in state.legal_moves()} == {"road", "ship"}
    state.play("ship 50 58")
    assert (hand(state, 0), phase(state)) == (cards("wood, brick"), "main")


def test_c20_roads_needs_one_placement_and_drops_the_second():
    cornered = seat(0, holds="roads")
    east, west = seat(13, roads=chain(13, 6, 0)), seat(12, roads=chain(12, 5, 0))
    assert not legal(position(cornered, east, west), "play")
    state = position(cornered, east, seat(12, roads=[[5, 12]]), phase="roll")
    assert phase(play(state, "play roads, road 0 5")) == "roll"


def test_c20_free_pieces_come_from_the_supply():
    roads = chain(0, 6, 13, 21, 29, 37, 45, 53, 61, 68, 75, 83, 91, 98, 90)
    state = play(position(seat(0, roads=roads, holds="roads")), "play roads, road 0 5")
    assert state.legal_moves() == ["ship 5 12"]


def test_c21_plenty_takes_two_resources_that_the_bank_has():
    state = play(position(seat(holds="plenty"), seat(hand="18 ore, 19 wood")), "play plenty")
    assert legal(state, "take") == {"brick", "wool", "grain", "ore"}
    assert legal(play(state, "take ore"), "take") == {"brick", "wool", "grain"}
    assert (hand(play(state, "take wool"), 0), phase(state)) == (cards("wool, ore"), "main")


def test_c21_plenty_needs_one_resource_and_drops_the_second():
    hoard = "19 wood, 19 brick, 19 wool, 19 grain, {} ore"
    assert not legal(position(seat(holds="plenty"), seat(hand=hoard.format(19))), "play")
    state = position(seat(holds="plenty"), seat(hand=hoard.format(18)))
    assert phase(play(state, "play plenty, take ore")) == "main"


def test_c21_monopoly_takes_one_resource_from_everyone_and_never_gold():
    hands = [seat(hand="2 ore, wool, gold"), seat(), seat(hand="3 ore")]
    state = position(seat(hand="ore", holds="monopoly"), *hands)
    assert legal(state, "monopoly") == set(RESOURCES)
    state.play("monopoly ore")
    assert [hand(state, each) for each in range(4)] == [{"ore": 6}, cards("wool, gold"), {}, {}]
