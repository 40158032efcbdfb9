"""Counter-offers, and the turn's earlier offers: C38 and C39."""

import random
from collections import Counter

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import FormatError, IllegalMoveError
from pharaoh_gym.testing import Sampler
from tests.cheops.setups import cards, cheops, hand, legal, phase, play, position, seat, seen

SAMPLER = Sampler({"cancel": 0.2, "offer": 5, "deal": 5, "settle": 30})
ON = {"counter_offers": True}
OFFER = "give wool, want ore, offer"
COUNTER = "counter, give ore, want wool, want wool, offer"


def table(own="2 wool, wood", **keys):
    return position(seat(41, hand=own), seat(hand="2 ore"), seat(hand="ore"), options=ON, **keys)


def test_c38_the_option_only_adds_to_the_game():
    plain, game = cheops(), cheops(**ON)
    assert game.notations[0].texts[:-1] == plain.notations[0].texts
    assert list(game.observation_layout.values())[:-3] == list(plain.observation_layout.values())
    assert "counter_offers" not in plain.options


def test_c38_a_counter_offer_is_drafted_as_an_offer_is():
    state = play(table(), f"{OFFER}, counter")
    assert (state.to_move, state.legal_moves()) == (1, ["give ore", "cancel"])
    with pytest.raises(IllegalMoveError, match="begins with a card to give"):
        state.play("want wool")
    play(state, "give ore, give ore, want wool, want wool, want gold")
    assert state.legal_moves() == ["offer", "cancel"]
    assert (play(state, "offer").to_move, phase(state)) == (2, "answer")
    assert state.to_dict()["offers_made"] == 1


def test_c38_a_deal_is_on_the_partners_terms():
    state = play(table(), f"{OFFER}, {COUNTER}, accept, reject")
    assert state.legal_moves() == ["cancel", "deal 1", "deal 2"]
    countered, accepted = play(state.clone(), "deal 1"), play(state, "deal 2")
    assert [hand(countered, n) for n in (0, 1)] == [cards("wood, ore"), cards("2 wool, ore")]
    assert [hand(accepted, n) for n in (0, 2)] == [cards("wood, wool, ore"), cards("wool")]


def test_c38_a_cancelled_counter_offer_rejects():
    state = play(table(), f"{OFFER}, counter, give ore, cancel, reject, reject")
    assert phase(state) == "main"
    assert seen(state, 0)["answers"][0] == [0, 1, 1, 1]
    assert not np.any(seen(state, 0)["terms"][0][1:])


def test_c38_one_who_cannot_pay_is_still_asked():
    state = play(table("wool, 2 wood"), f"{OFFER}, {COUNTER}, reject, reject")
    assert (phase(state), state.legal_moves()) == ("deal", ["cancel"])
    with pytest.raises(IllegalMoveError, match="lack the cards that its counter-offer wants"):
        state.play("deal 1")


def test_c39_an_observation_has_the_turns_offers_until_it_ends():
    state = play(table(), f"{OFFER}, {COUNTER}, accept, reject, deal 1")
    play(state, "give wood, want gold, offer, reject")
    second = seen(state, 2)  # Its seats are 2, 3, 0, 1.
    assert second["answers"] == [[2, 1, 0, 3], [0, 0, 0, 1]]
    assert second["partners"] == [[0, 0, 0, 1], [0, 0, 0, 0]]
    assert second["terms"][0][2] == [[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 1, 0]]
    assert second["terms"][0][3] == [[0, 0, 0, 0, 1, 0], [0, 0, 2, 0, 0, 0]]
    assert second["terms"][1][2] == [[1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1]]
    assert state.to_dict()["earlier_offers"][0]["partner"] == 1
    after = seen(play(state, "reject, reject, end"), 2)
    assert not any(np.any(after[name]) for name in ("terms", "answers", "partners"))


def test_c39_every_offer_of_a_long_turn_is_kept():
    state = position(seat(41, hand="wool"), options=ON | {"max_offers": 20, "shuffle": True})
    for _ in range(20):
        play(state, f"{OFFER}, reject, reject, reject")
    assert seen(state, 0)["answers"] == [[0, 1, 1, 1]] * 20
    assert legal(state, "give") == set()


TERMS = {"give": {"wool": 1}, "want": {"ore": 1}}
REPLY = {"give": {"ore": 1}, "want": {"wood": 1}}


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"phase": "answer", "offer": TERMS | {"counters": {"2": REPLY}}}, "before it was asked"),
        ({"phase": "deal", "offer": TERMS | {"counters": {"3": REPLY}}}, "lacks its side"),
        ({"phase": "deal", "offer": TERMS | {"counters": {"0": REPLY}}}, "no opponent"),
        ({"phase": "deal", "offer": TERMS | {"counters": {"1": {}}}}, "1 to 3 cards"),
        ({"phase": "deal", "offer": TERMS | {"counters": {"1": REPLY}, "accepted": [1]}}, "and c"),
        ({"earlier_offers": [TERMS] * 3}, "3 offers"),
        ({"earlier_offers": [TERMS | {"partner": 1}]}, "must have accepted or countered"),
    ],
)
def test_c38_an_impossible_offer_is_refused(keys, reason):
    with pytest.raises(FormatError, match=reason):
        table(**keys)


def test_c39_a_game_without_the_option_refuses_its_keys():
    with pytest.raises(FormatError, match="counter_offers"):
        position(seat(41), earlier_offers=[TERMS])


GAMES = [pharaoh_gym.load("catan", max_turns=30), cheops(players=3, max_turns=30, **ON)]


@pytest.mark.parametrize("game", GAMES, ids=["catan", "cheops"])
def test_c38_a_deal_moves_exactly_what_its_partner_agreed_to(game):
    states, sorts = SAMPLER.played_game(game, 0), Counter()
    for before, after, move in zip(states, states[1:], states[-1].history, strict=False):
        verb, *words = move.split()
        if verb in ("give", "want", "offer", "cancel", "accept", "reject", "counter", "deal"):
            expected, mover = before.fields["hands"].copy(), before.to_move
            if phase(before) == "main":
                drafts = np.zeros_like(expected)
            if verb in ("give", "want"):
                drafts[mover, before.action(move) - game.action_layout[verb].start] += (
                    1 if verb == "want" else -1
                )
            if verb == "deal":
                partner = int(words[0])
                sorts[has_countered := bool(drafts[partner].any())] += 1
                gains = -drafts[partner] if has_countered else drafts[mover]
                expected[mover] += gains
                expected[partner] -= gains
            assert np.array_equal(after.fields["hands"], expected)
            assert np.array_equal(after.fields["bank"], before.fields["bank"])
    assert min(sorts[True], sorts[False]) > 0


@pytest.mark.parametrize("game", GAMES, ids=["catan", "cheops"])
def test_c38_no_hidden_hand_shows_in_an_offer_or_its_counters(game):
    """Each seat's hand is changed in turn. Moves that both hands allow must look the same."""
    rng, compared = random.Random(0), 0
    starts = [s for s in SAMPLER.played_game(game, 1) if phase(s) == "main" and legal(s, "give")]
    for start in starts[::2]:
        holder, stored = rng.randrange(game.num_players), start.to_dict()
        for each in stored["players"]:
            each.update(known={}, glimpsed={})
        first = game.state_from_dict(stored)
        # Seat `other` takes up the difference, so that the bank stays as it is.
        other = rng.choice([n for n in range(game.num_players) if n != holder])
        hands = [Counter(stored["players"][n]["hand"]) for n in (holder, other)]
        resources = [sorted(set(each) - {"gold"}) for each in hands]
        if not all(resources):
            continue
        swapped = [Counter([rng.choice(each)]) for each in resources]
        stored["players"][holder]["hand"] = hands[0] - swapped[0] + swapped[1]
        stored["players"][other]["hand"] = hands[1] - swapped[1] + swapped[0]
        second, moves = game.state_from_dict(stored), {f"give {k}" for k in legal(first, "give")}
        while moves := sorted(moves & set(second.legal_moves())):
            move = rng.choices(moves, [0.1 if m == "cancel" else 1 for m in moves])[0]
            play(first, move), play(second, move)
            assert (first.to_move, phase(first)) == (second.to_move, phase(second))
            for watcher in set(range(game.num_players)) - {holder, other}:
                views = first.view(watcher), second.view(watcher)
                assert np.array_equal(views[0].mask, views[1].mask)
                assert np.array_equal(views[0].observation, views[1].observation)
                assert views[0].fields.tobytes() == views[1].fields.tobytes()
            compared += first.key() != second.key()
            moves = set() if phase(first) == "main" else set(first.legal_moves())
    assert compared > 50
