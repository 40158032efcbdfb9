"""Who sees what: C35 and C36."""

import numpy as np
import pytest

from tests.cheops.setups import cards, hand, play, player, position, seat, seen

CARD = "wool, grain, ore"


def assert_alike(first, second, number):
    views = first.view(number), second.view(number)
    assert first.key() != second.key()
    assert first.key(number) == second.key(number)
    assert np.array_equal(first.observe(number), second.observe(number))
    assert np.array_equal(views[0].mask, views[1].mask)
    assert views[0].history == views[1].history
    assert views[0].fields.tobytes() == views[1].fields.tobytes()
    assert str(views[0]) == str(views[1])
    worlds = [each.resample(number, 7) for each in (first, second)] + [views[0].resample(7)]
    assert len({world.fields.tobytes() for world in worlds}) == 1


def test_c35_opponents_resources_are_hidden():
    first = position(seat(41), seat(hand="2 ore"), seat(hand="wood, wool"))
    second = position(seat(41), seat(hand="ore, wool"), seat(hand="wood, ore"))
    assert_alike(first, second, 0)
    assert first.key(1) != second.key(1)


@pytest.mark.parametrize("card", ["point", "roads", "monopoly"])
def test_c35_a_bought_card_and_the_deck_are_hidden(card):
    start = position(seat(41, hand=CARD))
    first, second = play(start.clone(1), "buy knight"), play(start.clone(2), f"buy {card}")
    assert_alike(first, second, 1)
    assert (second.view(1).history, second.view(0).history) == (["buy"], [f"buy {card}"])


def test_c35_a_theft_is_seen_only_by_the_two():
    victim = seat(41, hand="wool, ore", known=cards("wool, ore"))
    start = play(position(seat(), seat(), victim, phase="robber"), "robber E4")
    first, second = play(start.clone(), "steal 2 wool"), play(start.clone(), "steal 2 ore")
    assert_alike(first, second, 1)
    last = [second.view(each).history[-1] for each in range(4)]
    assert last == ["steal 2 ore", "steal 2", "steal 2 ore", "steal 2"]


def test_c36_the_dice_the_bank_gold_and_hand_sizes_are_public():
    state = position(seat(), seat(41, hand="2 ore, 5 gold", holds="knight, point"), phase="roll")
    state.play("roll 4 5")
    watcher = seen(state, 0)
    assert state.view(3).history == ["roll 4 5"]
    assert watcher["bank"] == [19, 19, 19, 18, 17, 35]
    assert watcher["hands"][1] == [0, 0, 0, 1, 0, 5]
    assert (watcher["resource_counts"], watcher["card_counts"]) == ([0, 3, 0, 0], [0, 2, 0, 0])


def test_c36_point_cards_show_only_to_their_holder_until_the_end():
    state = position(seat(62), seat(41, holds="2 point"), phase="roll", black_blocks=15)
    offset = 2
    assert state.scores[1] == seen(state, 1)["scores"][0] - offset == 3
    assert seen(state, 0)["scores"][1] - offset == 1
    assert seen(play(state, "roll 3 4"), 0)["scores"][1] - offset == 3


def test_resample_reaches_every_world_that_fits_and_no_other():
    state = position(
        seat(hand="ore"), seat(hand="wood, wool", known={"wood": 1}), seat(hand="grain")
    )
    worlds = [state.resample(0, seed) for seed in range(40)]
    found = {tuple(tuple(hand(world, each)) for each in range(3)) for world in worlds}
    assert found == {
        (("ore",), ("wood", "wool"), ("grain",)),
        (("ore",), ("wood", "grain"), ("wool",)),
    }


def test_resample_keeps_an_offer_and_an_acceptance_payable():
    state = position(seat(hand="2 wool, wood"), seat(hand="ore, brick"), seat(hand="3 grain"))
    play(state, "give wool, give wool, want ore, offer, accept")
    for seed in range(40):
        world = play(state.resample(2, seed), "reject, reject, deal 1")
        assert (hand(world, 0)["ore"], hand(world, 1)["wool"]) == (1, 2)


def test_resample_gives_nobody_the_points_to_have_won():
    state = position(seat(), seat(41, 58, holds="4 knight"), options={"target": 4})
    points = {player(state.resample(0, seed), 1)["cards"].get("point", 0) for seed in range(100)}
    assert points == {0, 1}
