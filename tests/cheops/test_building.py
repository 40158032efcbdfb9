"""Building, and moving ships: C9 to C12."""

import pytest

from tests.cheops.setups import cards, chain, hand, legal, phase, play, player, position, seat, seen

SETTLER = "wood, brick, wool, grain"
PIECES = "4 wood, 2 brick, 2 wool"
SHIP_MOVES = {"ship_moves": True}


def test_c9_buildings_stand_two_sides_apart():
    builder = seat(41, roads=chain(41, 50, 58, 65), hand=SETTLER)
    assert legal(position(builder), "settle") == {"58", "65"}
    assert legal(position(builder, seat(cities=[72])), "settle") == {"58"}


def test_c9_holds_across_water():
    builder = seat(41, roads=chain(41, 49, 57, 64), hand=SETTLER)
    assert legal(position(builder, seat(56)), "settle") == {"57"}


@pytest.mark.parametrize(
    ("move", "cost"),
    [
        ("road 58 65", "wood, brick"),
        ("ship 58 66", "wood, wool"),
        ("settle 58", SETTLER),
        ("city 41", "2 grain, 3 ore"),
    ],
)
def test_c10_c11_the_costs_go_to_the_bank(move, cost):
    builder = seat(41, roads=chain(41, 50, 58), hand=cost)
    state = play(position(builder), move)
    assert hand(state, 0) == {}
    assert seen(state, 0)["bank"] == [19, 19, 19, 19, 19, 40]
    for kind, count in cards(cost).items():
        short = builder | {"hand": cards(cost) | {kind: count - 1, "gold": 3}}
        assert move not in position(short).legal_moves()


def test_c10_roads_and_ships_chain_freely():
    state = position(seat(41, hand=PIECES))
    play(state, "road 41 50, ship 50 58, road 58 65")
    assert player(state, 0)["roads"] == [[41, 50], [58, 65]]
    assert player(state, 0)["ships"] == [[50, 58]]


@pytest.mark.parametrize("own", ["roads", "ships"])
@pytest.mark.parametrize("verb", ["road", "ship"])
def test_c10_no_piece_goes_through_an_opponents_building(own, verb):
    builder = seat(41, hand=PIECES, **{own: chain(41, 49, 57)})
    assert "57 64" in legal(position(builder), verb)
    assert "57 64" not in legal(position(builder, seat(57)), verb)


def test_c10_an_opponents_piece_neither_blocks_nor_carries():
    state = position(seat(41, roads=chain(41, 50), hand=PIECES), seat(58, roads=chain(58, 50)))
    assert legal(state, "road") == {"33 41", "41 49", "42 50"}


def test_c11_a_settlement_needs_ones_own_road_or_ship():
    state = position(
        seat(41, ships=chain(41, 49, 57), hand=SETTLER), seat(95, roads=chain(95, 88, 80))
    )
    assert legal(state, "settle") == {"57"}


def test_c11_a_city_replaces_ones_own_settlement_which_returns():
    state = position(seat(41, cities=[58], hand="4 grain, 6 ore"), seat(95))
    assert legal(state, "city") == {"41"}
    state.play("city 41")
    assert (player(state, 0)["settlements"], player(state, 0)["cities"]) == ([], [41, 58])
    assert seen(state, 0)["supply"][0][:2] == [5, 2]


def test_c12_ships_never_move_without_the_option():
    assert not legal(position(seat(41, ships=chain(41, 49, 57))), "lift")


def test_c12_a_ship_with_an_open_end_moves_free_to_another_side_once_a_turn():
    state = position(seat(41, 95, ships=[*chain(41, 49, 57), [95, 102]]), options=SHIP_MOVES)
    assert legal(state, "lift") == {"49 57", "95 102"}
    state.play("lift 49 57")
    assert state.legal_moves() == ["ship 33 41", "ship 40 49", "ship 87 95", "ship 102 109"]
    state.play("ship 40 49")
    assert player(state, 0)["ships"] == [[40, 49], [41, 49], [95, 102]]
    assert (phase(state), legal(state, "lift")) == ("main", set())


def test_c12_a_ship_is_lifted_only_after_the_roll_and_not_in_the_turn_that_placed_it():
    options = SHIP_MOVES | {"players": 2}
    state = position(seat(41, hand="wood, wool", holds="roads"), phase="roll", options=options)
    play(state, "play roads, ship 41 49, road 41 50, roll 1 1, ship 33 41")
    assert not legal(state, "lift")
    play(state, "end, roll 1 1, end")
    assert not legal(state, "lift")
    state.play("roll 1 1")
    assert legal(state, "lift") == {"33 41", "41 49"}


def test_c12_ones_own_building_or_piece_closes_an_end_even_beyond_an_opponents_building():
    def lifts(*seats):
        return legal(position(*seats, options=SHIP_MOVES), "lift")

    ships = chain(41, 49, 57)
    assert lifts(seat(41, 57, ships=ships)) == set()
    assert lifts(seat(41, ships=ships, roads=[[57, 65]])) == set()
    assert lifts(seat(41, ships=ships, roads=[[57, 65]]), seat(57)) == set()
    assert lifts(seat(41, ships=ships), seat(57, roads=[[57, 65]])) == {"49 57"}


def test_c12_a_ship_with_nowhere_else_to_go_stays():
    assert not legal(position(seat(7, ships=[[7, 15]]), options=SHIP_MOVES), "lift")


def test_c12_a_ship_moves_with_an_empty_supply():
    fleet = seat(41, ships=chain(41, 49, 57, 64, 71, 79, 87, 95, 102))
    state = play(position(fleet, options=SHIP_MOVES), "lift 95 102, ship 33 41")
    assert len(player(state, 0)["ships"]) == 8
