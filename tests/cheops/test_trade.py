"""Trade with the bank, along routes and between players: C22 to C27."""

import numpy as np
import pytest

import pharaoh_gym
from tests.cheops.setups import (
    ISLAND,
    KINDS,
    cards,
    chain,
    hand,
    legal,
    phase,
    play,
    position,
    seat,
)

ANY_HARBOUR, WOOL_HARBOUR = 64, 96
TO_ANY_HARBOUR = chain(41, 49, 57, 64)


def hosts(state, kind):
    """The seats through which `kind` can be sold."""
    return {int(rest[-1]) for rest in legal(state, f"trade {kind}") if "via" in rest}


@pytest.mark.parametrize(
    ("corners", "kind", "rate"),
    [
        ([41], "wool", 4),
        ([41], "gold", 4),
        ([ANY_HARBOUR], "wool", 3),
        ([71], "gold", 3),
        ([WOOL_HARBOUR], "wool", 2),
        ([WOOL_HARBOUR], "ore", 4),
        ([ANY_HARBOUR, 103], "wool", 2),
        ([ANY_HARBOUR, 103], "ore", 3),
    ],
)
def test_c22_the_best_rate_applies(corners, kind, rate):
    assert not legal(position(seat(*corners, hand=f"{rate - 1} {kind}")), "trade")
    assert legal(position(seat(*corners, hand=f"{rate} {kind}")), "trade")
    state = position(seat(cities=corners, hand=f"5 {kind}"))
    assert legal(state, f"trade {kind}") == set(KINDS) - {kind}
    assert hand(play(state, f"trade {kind} wood"), 0) == {"wood": 1, kind: 5 - rate}


def test_c22_the_bank_sells_only_what_it_has():
    state = position(seat(hand="4 wool"), seat(hand="19 ore, 40 gold"))
    assert legal(state, "trade wool") == {"wood", "brick", "grain"}


def test_c23_a_route_is_anyones_roads_and_ships_and_passes_buildings():
    trader, host = seat(41, roads=[[41, 49]], hand="3 ore, gold"), seat(71, ships=[[64, 71]])
    assert hosts(position(trader, host, seat(57, roads=[[49, 57]])), "ore") == set()
    assert hosts(position(trader, host, seat(57, roads=chain(49, 57, 64))), "ore") == {1}


def test_c23_a_link_needs_a_building_on_the_route_and_no_piece_of_ones_own():
    host = seat(ANY_HARBOUR, ships=TO_ANY_HARBOUR)
    assert hosts(position(seat(41, hand="3 ore, gold"), host), "ore") == {1}
    assert hosts(position(seat(50, hand="3 ore, gold"), host), "ore") == set()


def test_c23_links_follow_new_pieces_new_settlements_and_lifted_ships():
    trader = seat(41, ships=chain(41, 49, 57), hand="wood, wool, 3 ore, gold")
    assert hosts(play(position(trader, seat(ANY_HARBOUR)), "ship 57 64"), "ore") == {1}

    trader = seat(41, ships=TO_ANY_HARBOUR, hand="3 ore, gold")
    state = position(trader, seat(ANY_HARBOUR), options={"ship_moves": True})
    assert hosts(state, "ore") == {1}
    assert hosts(play(state, "lift 57 64, ship 33 41"), "ore") == set()

    settler = seat(79, roads=chain(79, 71, 64), hand="wood, brick, wool, grain")
    state = position(trader, settler, active=1, options={"players": 2})
    assert hosts(play(state, "settle 64, end, roll 1 1"), "ore") == {1}


def test_c24_the_host_gets_one_gold_for_each_exchange():
    state = position(seat(41, roads=TO_ANY_HARBOUR, hand="9 ore, 2 gold"), seat(), seat(64))
    play(state, "trade ore wool via 2, trade ore wood via 2")
    assert (hand(state, 0), hand(state, 2)) == (cards("wood, wool, 3 ore"), cards("2 gold"))
    assert state.to_move == 0
    assert not legal(state, "trade")  # The toll cannot come from gold bought in the exchange.


def test_c24_the_toll_comes_on_top_of_gold_that_is_sold():
    def with_gold(count):
        return position(seat(41, roads=TO_ANY_HARBOUR, hand=f"{count} gold"), seat(ANY_HARBOUR))

    assert hosts(with_gold(3), "gold") == set()
    assert hand(play(with_gold(4), "trade gold ore via 1"), 0) == {"ore": 1}


def test_c24_the_hosts_rate_must_beat_ones_own():
    trader = seat(71, roads=chain(71, 79, 87, 95, 88, 96), hand="4 wool, 4 ore, gold")
    state = position(trader, seat(WOOL_HARBOUR), seat(57, roads=chain(57, 64, 71)))
    assert (hosts(state, "wool"), hosts(state, "ore")) == ({1}, set())
    state = position(seat(121, 41, roads=TO_ANY_HARBOUR, hand="4 ore, gold"), seat(ANY_HARBOUR))
    assert hosts(state, "ore") == set()


def test_c24_only_the_hosts_linked_harbours_count():
    trader = seat(41, roads=TO_ANY_HARBOUR, hand="3 wool, gold")
    state = position(trader, seat(ANY_HARBOUR, WOOL_HARBOUR))
    assert hand(play(state, "trade wool ore via 1"), 0) == {"ore": 1}


def test_c22_a_gold_harbour():
    game = pharaoh_gym.load("cheops", map=ISLAND, players=2)
    corner = int(np.flatnonzero(game.board.corner_harbours[:, KINDS.index("gold")])[0])
    state = position(seat(corner, hand="2 gold"), game=game)
    assert hand(play(state, "trade gold ore"), 0) == {"ore": 1}


def test_c25_a_draft_starts_with_a_card_that_one_holds():
    state = position(seat(hand="wool, 2 gold"))
    assert state.legal_moves() == ["end", "give wool", "give gold"]
    state.play("give wool")
    assert legal(state, "give") == {"gold"}
    assert legal(state, "want") == set(KINDS) - {"wool"}
    assert not legal(state, "offer")
    state.play("want gold")
    assert not legal(state, "give")
    assert legal(state, "offer")


@pytest.mark.parametrize("size", [1, 3, 9])
def test_c25_each_side_holds_up_to_offer_size_cards(size):
    state = position(seat(hand="10 wool"), options={} if size == 3 else {"offer_size": size})
    play(state, ",".join(["give wool, want ore"] * size))
    assert state.legal_moves() == ["offer", "cancel"]


def test_c26_every_opponent_answers_in_turn_and_one_deal_is_made():
    hands = ["ore", "2 ore", "wool, gold", "3 ore"]
    state = position(*(seat(hand=each) for each in hands), active=2)
    play(state, "give wool, want ore, give gold, want ore, offer")
    for asked, answers in [(3, ["accept", "reject"]), (0, ["reject"]), (1, ["accept", "reject"])]:
        assert (state.to_move, state.legal_moves()) == (asked, answers)
        state.play(answers[0])
    assert (state.to_move, state.legal_moves()) == (2, ["cancel", "deal 3", "deal 1"])
    assert hand(play(state.clone(), "cancel"), 2) == cards("wool, gold")
    state.play("deal 1")
    after = ["ore", "wool, gold", "2 ore", "3 ore"]
    assert [hand(state, each) for each in range(4)] == [cards(each) for each in after]
    assert phase(state) == "main"


def test_c26_an_offer_that_all_reject_is_gone():
    state = position(seat(hand="wool"), seat(hand="ore"), options={"players": 2})
    play(state, "give wool, want ore, offer, reject")
    assert (state.to_move, phase(state), hand(state, 0)) == (0, "main", {"wool": 1})
    assert legal(play(state, "give wool"), "offer") == set()


@pytest.mark.parametrize("limit", [0, 1, 2, 20])
def test_c27_a_turn_allows_max_offers_drafts_cancelled_ones_included(limit):
    options = {"players": 2} | ({} if limit == 2 else {"max_offers": limit})
    state = position(seat(hand="2 wool"), options=options)
    for _ in range(limit):
        play(state, "give wool, give wool, cancel")
    assert not legal(state, "give")
    assert bool(legal(play(state, "end, roll 1 1, end, roll 1 1"), "give")) == (limit > 0)
