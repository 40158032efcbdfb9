"""A position that no game could reach is refused, with the cause."""

import pytest

from pharaoh_gym import FormatError, IllegalMoveError
from tests.cheops.setups import chain, cheops, hand, phase, position, seat

OFFER = {"give": {"wool": 1}, "want": {"ore": 1}}


def test_keys_left_out_are_as_at_the_start():
    assert cheops().state_from_dict({}).key() == cheops().new_state().key()
    state = cheops(players=2).state_from_dict({"players": [{"settlements": [41]}, {}]})
    assert (phase(state), hand(state, 1)) == ("main", {"gold": 3})


@pytest.mark.parametrize(
    ("seats", "keys", "message"),
    [
        ([seat()] * 5, {}, "5 players of 4"),
        ([seat(setlements=[])], {}, "In 'players.0': .*Did you mean 'settlements'"),
        ([seat(hand="whool")], {}, "Did you mean 'wool'"),
        ([seat(hand="-1 wool")], {}, "cannot be -1"),
        ([seat(40)], {}, "no land corner"),
        ([seat(143)], {}, "no land corner"),
        ([seat(41), seat(50)], {}, "beside another"),
        ([seat(0, 7, 41, 58, 95, 140)], {}, "a player has 5"),
        ([seat(41, roads=[[41, 42]])], {}, "no side joins"),
        ([seat(41, ships=[[41, 50]])], {}, "does not fit"),
        ([seat(41, roads=[[41, 49]], ships=[[49, 41]])], {}, "two pieces"),
        ([seat(41, roads=chain(58, 65))], {}, "leads to no building"),
        ([seat(hand="10 ore"), seat(hand="10 ore")], {}, "more than all 19 ore"),
        ([seat(known={"ore": 1})], {}, "lacks cards in its 'known'"),
        ([seat(holds="10 knight", knights=5)], {}, "more than 14 knight"),
        ([], {"deck": {"knight": 14}}, "a point card is in no hand"),
        ([seat(new_cards={"knight": 1})], {}, "must count the 'new_cards'"),
        ([seat(blocks=11), seat(blocks=10)], {"black_blocks": 10}, "31 blocks"),
        ([seat(blocks=1), seat(blocks=1)], {}, "'blessed' must name a leading seat"),
        ([seat(knights=2)], {"army": 0}, "'army' must name a leading seat"),
        ([], {"robber": "D4"}, "no land hex"),
        ([], {"active": 4}, "seat 4, which is not playing"),
        ([], {"to_move": 1}, "seat 0 is to move"),
        ([], {"phase": "rol"}, "Did you mean 'roll'"),
        ([], {"phase": "over"}, "nothing has ended the game"),
        ([], {"black_blocks": 16}, "the game has ended"),
        ([], {"turns": 1001}, "past the cut-off"),
        ([], {"rolled": False}, "'rolled' cannot be False in 'main'"),
        ([], {"offers_made": 3}, "'offers_made' cannot be 3"),
        ([], {"phase": "steal"}, "no move is legal"),
        ([], {"phase": "discard"}, "discards are owed"),
        ([seat(hand="8 ore", discards=5)], {"phase": "discard"}, "more than half"),
        ([seat(hand="4 ore", discards=1)], {"phase": "discard"}, "too few resources"),
        ([], {"offer": OFFER}, "no offer in 'main'"),
        ([], {"offer": {"gives": {}}}, "In 'offer': .*Did you mean 'give'"),
        ([], {"phase": "answer", "offer": OFFER}, "lacks its side"),
        ([seat(hand="wool")], {"phase": "deal", "offer": OFFER}, "nobody has accepted"),
        ([seat(41)], {"phase": "place_ship", "lifted": [41, 49]}, "ships do not move"),
        ([], {"phase": "found_settlement", "active": 1}, "not that seat's founding"),
    ],
)
def test_an_impossible_position(seats, keys, message):
    with pytest.raises(FormatError, match=message):
        position(*seats, **keys)


@pytest.mark.parametrize(
    ("owner", "move", "reason"),
    [
        (seat(41), "roll", "must now build, trade"),
        (seat(41, hand="2 grain"), "city 41", "costs 2 grain, 3 ore, and they are short of ore"),
        (seat(41, hand="2 grain, 3 ore"), "city 58", "must replace one of their settlements"),
        (seat(62, hand="brick, ore", blocks=11), "block", "no block left in their supply"),
        (seat(41), "play knight", "hold no knight card"),
        (seat(holds="knight", new_cards={"knight": 1}), "play knight", "bought that card"),
        (seat(41, ships=[[41, 49]]), "lift 41 49", "only with the option"),
        (seat(hand="wool, grain, ore", holds="2 roads"), "buy roads", "cannot happen now"),
    ],
)
def test_an_illegal_move_gets_its_reason(owner, move, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        position(owner).play(move)
