"""The map and the set-up: C1 to C8."""

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.hexes import TERRAINS
from tests.cheops.setups import (
    ISLAND,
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
    seen,
)

BUILDER = "4 wood, 4 brick, 4 wool, 4 grain, 4 ore"


def corners(flags):
    return set(np.flatnonzero(flags).tolist())


def found(state, corner=None):
    """Found on `corner`, or on the first that is allowed."""
    state.play(state.legal_moves()[0] if corner is None else f"settle {corner}")
    state.play(state.legal_moves()[0])


def test_the_figures_of_the_nile_map():
    board = cheops().board
    assert (board.num_hexes, board.num_corners, board.num_sides) == (65, 143, 195)
    flags = board.corner_is_land, board.corner_is_start, board.corner_is_rim
    assert [each.sum() for each in flags] == [133, 40, 6]
    assert (board.side_fits_road.sum(), board.side_fits_ship.sum()) == (168, 93)


def test_it_takes_13_settlements_to_close_the_start_corners_of_the_nile_map():
    board = cheops().board
    closes = [{corner, *near} for corner, near in enumerate(board.corner_neighbours.tolist())]
    frontier, settlements = {frozenset(corners(board.corner_is_start))}, 0
    while frozenset() not in frontier:
        frontier = {free - closes[each] for free in frontier for each in closes[min(free)] & free}
        settlements += 1
    assert settlements == 13


def test_c1_land_has_numbers_but_for_deserts_and_the_site_is_not_land():
    board = cheops().board
    terrains = np.array(TERRAINS)[board.hex_terrain]
    paying = {"wood", "brick", "wool", "grain", "ore", "gold"}
    assert set(terrains[board.hex_is_land]) == {*paying, "desert"}
    assert set(terrains[~board.hex_is_land]) == {"sea", "nile", "delta", "site"}
    assert set(terrains[board.hex_number > 0]) == paying
    assert "A1" not in board.hex_names


def test_c1_even_rows_sit_half_a_hex_to_the_right():
    board = cheops().board
    assert [board.hex_names[each] for each in board.corner_hexes[41]] == ["E3", "F3", "E4"]
    assert [board.hex_names[each] for each in board.corner_hexes[57]] == ["D4", "E4", "E5"]


@pytest.mark.parametrize(
    ("corner", "roads", "ships"),
    [
        (49, {"41 49", "49 57"}, {"40 49", "41 49", "49 57"}),  # Two river hexes and a field.
        (55, {"47 55", "55 62", "55 63"}, set()),  # Inland.
        (54, {"46 54", "54 62"}, set()),  # Between two hexes of the site there is no side.
        (7, {"7 14", "7 15"}, {"7 15"}),  # Nor is there one between the sea and the edge.
    ],
)
def test_c2_roads_go_along_land_and_ships_along_water(corner, roads, ships):
    state = position(seat(corner, hand=BUILDER))
    assert (legal(state, "road"), legal(state, "ship")) == (roads, ships)


def test_c2_a_side_holds_one_piece():
    state = position(seat(49, hand=BUILDER), seat(64, ships=chain(64, 57, 49)))
    state.play("road 41 49")
    assert not {"41 49", "49 57"} & (legal(state, "road") | legal(state, "ship"))


def test_c3_corners_are_numbered_down_and_then_across():
    places = [(y, x) for x, y in cheops().board.corner_xy.tolist()]
    assert places == sorted(set(places))


def test_c3_a_building_needs_land():
    state = position(seat(15, ships=chain(15, 8, 1) + chain(8, 16), hand=BUILDER))
    assert legal(state, "settle") == {"16"}


def test_c4_start_corners_are_on_the_river_and_rim_corners_at_the_site():
    board = cheops().board
    assert corners(board.corner_is_rim) == {46, 54, 62, 69, 76, 84}
    starts = corners(board.corner_is_start)
    assert {15, 26, 57, 138} <= starts
    assert not {8, 40, 50, 55} & starts


def test_c5_the_box():
    first = seen(cheops().new_state(0), 0)
    assert first["supply"] == [[5, 4, 15, 8, 11]] * 4
    assert first["hands"] == [[0, 0, 0, 0, 0, 3]] * 4
    assert first["bank"] == [19, 19, 19, 19, 19, 28]
    assert seen(cheops(players=2).new_state(0), 0)["bank"][5] == 34


@pytest.mark.parametrize(
    ("verb", "but_one", "last"),
    [
        ("settle", seat(41, 0, 7, 140, roads=chain(41, 50, 58, 66, 73)), "settle 58"),
        ("city", seat(41, 58, cities=[0, 7, 140]), "city 41"),
        (
            "road",
            seat(0, roads=chain(0, 6, 13, 21, 29, 37, 45, 53, 61, 68, 75, 83, 91, 98, 105)),
            "road 0 5",
        ),
        ("ship", seat(41, ships=chain(41, 49, 57, 64, 71, 79, 87, 95)), "ship 33 41"),
        ("block", seat(62, blocks=10), "block"),
    ],
)
def test_c5_a_supply_runs_out(verb, but_one, last):
    rich = but_one | {"hand": cards("2 wood, 2 brick, 2 wool, 4 grain, 6 ore")}
    assert not legal(play(position(rich), last), verb)


def test_c6_the_deck_and_the_robber():
    start = cheops().new_state(0).to_dict()
    assert start["deck"] == {"knight": 14, "point": 5, "roads": 2, "plenty": 2, "monopoly": 2}
    assert start["robber"] == "G3"
    assert pharaoh_gym.load("cheops", map=ISLAND, players=2).new_state().to_dict()["robber"] == "C3"


@pytest.mark.parametrize("order", ["011001", "012210012", "012332100123"])
def test_c7_the_founding_goes_forward_back_and_forward(order):
    state = cheops(players=len(order) // 3).new_state(0)
    for founder in map(int, order):
        for expected in ("found_settlement", "found_piece"):
            assert (state.to_move, phase(state)) == (founder, expected)
            state.play(state.legal_moves()[0])
    assert phase(state) == "roll"


def test_c7_a_founding_settlement_needs_a_start_corner_and_room():
    state = cheops().new_state(0)
    starts = corners(state.game.board.corner_is_start)
    assert state.legal_moves() == [f"settle {corner}" for corner in sorted(starts)]
    found(state, 41)
    assert legal(state, "settle") == set(map(str, starts - {33, 41, 49}))


def test_c7_the_piece_touches_the_new_settlement():
    state = cheops(players=2).new_state(0)
    play(state, "settle 15, road 7 15, settle 138, road 138 142, settle 41")
    assert set(state.legal_moves()) == {
        "road 33 41", "road 41 49", "road 41 50", "ship 33 41", "ship 41 49",
    }  # fmt: skip


def test_c7_with_no_start_corner_left_any_corner_will_do():
    pond = ISLAND | {"grid": ISLAND["grid"].replace("gold:10", "nile")}
    state = pharaoh_gym.load("cheops", map=pond, players=2).new_state(0)
    board = state.game.board
    assert len(state.legal_moves()) == 6
    while board.corner_is_start[int(state.legal_moves()[0].split()[1])]:
        found(state)
    built = [corner for each in state.to_dict()["players"] for corner in each["settlements"]]
    free = corners(board.corner_is_land) - {*built, *board.corner_neighbours[built].flat}
    assert legal(state, "settle") == set(map(str, free))
    assert not free & corners(board.corner_is_start)


def test_c8_only_the_third_settlement_pays_gold_too_and_seat_0_begins():
    state = cheops(players=2).new_state(0)
    for corner in (41, 63, 79, 102):
        found(state, corner)
    assert hand(state, 0) == hand(state, 1) == {"gold": 3}
    state.play("settle 126")
    assert hand(state, 0) == {"brick": 1, "gold": 4}
    play(state, "road 126 131, settle 23, ship 15 23")
    assert hand(state, 1) == {"wool": 1, "grain": 1, "gold": 3}
    assert (state.to_move, state.legal_moves()) == (0, ["roll"])
    assert player(state, 1)["settlements"] == [23, 63, 79]
