"""`view.describe()`: all that a seat may know, and nothing else."""

import contextlib
import copy
import pickle
import re

import pytest

import pharaoh_gym
from pharaoh_gym import FormatError
from tests.cheops.setups import KINDS, chain, cheops, play, position, seat
from tests.core.games import game_of, played_game, sample_states
from tests.text.helpers import listed_moves

GAMES = {
    "faraon": game_of("faraon-crowded"),
    "cheops": game_of("cheops-short"),
    "cheops-ships": game_of("cheops-ships"),
    "cheops-shuffled": cheops(players=2, shuffle=True, max_turns=40),
    "cheops-changed": pharaoh_gym.load(
        "cheops", players=2, counter_offers=True, points={"longest_road": 2}, max_turns=30
    ),
    "catan": pharaoh_gym.load("catan", players=3, max_turns=60),
}
on_games = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def latest(state, number):
    found = re.search(
        r"^Moves (?:from|so far).*\n((?:  .*\n)+)", state.view(number).describe(), re.M
    )
    return [line.strip() for line in found[1].splitlines()]


def edits(value):
    """`value` with one small change, in every way."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value - 1, value + 1)
    elif value is None:
        yield 0
    elif isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            without = copy.copy(value)
            del without[key]
            yield without
            for edited in () if key in ("map", "turns", "plies") else edits(value[key]):
                changed = copy.copy(value)
                changed[key] = edited
                yield changed


def one_of_each_phase(game):
    return {state.to_dict().get("phase"): state for state in sample_states(game)}.values()


@pytest.mark.parametrize("name", [name for name in GAMES if name != "cheops-changed"])
def test_positions_that_differ_in_one_seen_fact_have_different_texts(name):
    game = GAMES[name]
    for state in one_of_each_phase(game):
        view = game.state_from_dict(state.to_dict(), seed=0).view(state.to_move)
        text, compared = view.describe(), 0
        for edited in edits(state.to_dict()):
            if (
                edited.get("turns", edited.get("plies")) is None
                or "map" in state.to_dict().keys() - edited.keys()
            ):
                continue  # The clock would tell them apart.
            with contextlib.suppress(FormatError):
                other = game.state_from_dict(edited, seed=0).view(view.seat)
                if (other.observation != view.observation).any():
                    assert other.describe() != text, edited
                    compared += 1
        assert compared


@on_games
def test_different_observations_of_a_game_have_different_texts(game):
    seen = {}
    for state in played_game(game, 0)[:400]:
        for number in (state.to_move, 0):
            view = state.resample(number, seed=0).view(number)  # It has no history.
            text = re.sub(r"(Turn|Actions so far:) \d+", "", view.describe())
            assert seen.setdefault(text, view.observation.tobytes()) == view.observation.tobytes()


@on_games
def test_hidden_cards_change_nothing(game):
    for state in sample_states(game):
        for number in range(game.num_players):
            worlds = [state.resample(number, seed) for seed in range(2)]
            assert worlds[0].view(number).describe() == worlds[1].view(number).describe()


@on_games
def test_the_listed_moves_are_the_legal_ones(game):
    for state in sample_states(game):
        for number in range(game.num_players):
            view = state.view(number)
            assert sorted(listed_moves(view.describe())) == sorted(view.legal_moves())


@pytest.mark.parametrize(
    ("ways", "witnesses"),
    [
        (("buy knight", "buy point"), {0}),
        (("play knight, robber C4, steal 1 wood", "play knight, robber C4, steal 1 ore"), {0, 1}),
    ],
)
def test_a_card_is_told_only_to_those_who_saw_it(ways, witnesses):
    victim = int(cheops().board.hex_corners[cheops().board.hex_names.index("C4")][0])
    seats = seat(62, hand="wool, grain, ore", holds="knight"), seat(victim, hand="wood, ore")
    one, other = (play(position(*seats), moves) for moves in ways)
    differ = {each for each in range(4) if one.view(each).describe() != other.view(each).describe()}
    assert differ == witnesses


def test_nobody_learns_whether_a_rejection_was_forced():
    def after_rejection(hands):
        state = position(seat(hand="wool"), *(seat(hand=hand) for hand in hands))
        return play(state, "give wool, want ore, offer, reject, reject").view(3)

    one, other = after_rejection(["ore", "wood"]), after_rejection(["wood", "ore"])
    assert one.describe() == other.describe()
    assert pickle.dumps(one) == pickle.dumps(other)


def test_it_tells_of_the_offer_and_the_turn():
    state = position(seat(hand="3 wool, grain, ore"), seat(hand="brick"), seat(hand="brick"))
    play(state, "buy knight, give wool, give wool, want brick, offer, accept")
    text = state.view(2).describe()
    assert "Offer by seat 0, who gives 2 wool and gets 1 brick. Accepted by: seat 1." in text
    assert "Offers used: 1 of 2." in text
    assert "Development cards bought this turn: 1 (unseen)." in text
    assert "`accept`: agree to pay 1 brick for 2 wool" in text
    assert latest(state, 2) == ["seat 0: buy; offer 2 wool for 1 brick", "seat 1: accept"]
    assert "Development cards bought this turn: 1 (1 knight)." in state.view(0).describe()


def test_it_tells_the_direction_of_the_founding():
    states = played_game(cheops(players=3, max_turns=1), 0)
    assert "after this, in order: 1, 2, 2, 1, 0, 0, 1, 2." in states[0].view(0).describe()
    assert "after this, in order: 0, 0, 1, 2." in states[9].view(1).describe()


def test_a_forced_move_does_not_hide_what_came_before_it():
    state = position(seat(hand="4 wool"), seat(hand="wool"), options={"players": 2})
    play(state, "end, roll 1 1, give wool, want ore, offer, reject, end, roll 6 6")
    assert latest(state, 0) == [
        "seat 0 (you): end",
        "seat 1: roll 1 1 (2); offer 1 wool for 1 ore",
        "seat 0 (you): reject",
        "seat 1: end",
        "seat 0 (you): roll 6 6 (12)",
    ]
    play(state, "trade wool ore")
    assert latest(state, 0) == ["seat 0 (you): roll 6 6 (12); trade wool ore"]


@on_games
def test_copies_tell_the_same(game):
    state = played_game(game, 0)[30]
    assert state.movers == [before.to_move for before in played_game(game, 0)[:30]]
    for number in range(game.num_players):
        view = state.view(number)
        twins = pickle.loads(pickle.dumps(view)), pickle.loads(pickle.dumps(state)).view(number)
        for twin in (*twins, state.record().final_state().view(number)):
            assert twin.describe() == view.describe()


@pytest.mark.parametrize("game", [cheops(), cheops(shuffle=True)], ids=["fixed", "shuffled"])
def test_a_corner_comes_with_what_it_will_produce(game):
    for seed in range(3):
        founding = played_game(cheops(**game.options | {"map": "nile", "max_turns": 1}), seed)
        before, after = founding[16:18]  # A third settlement earns a card from each hex (C8).
        line = re.search(rf"`{after.history[-1]}`[^:\n]*: (.*)", before.view(0).describe())[1]
        earned = after.fields["hands"][0] - before.fields["hands"][0]
        assert [len(re.findall(rf"{kind} \d", line)) for kind in KINDS] == earned.tolist()


def test_a_shuffled_board_is_told_as_it_was_dealt():
    state = cheops(shuffle=True).new_state(seed=7)
    fixed = pharaoh_gym.load("cheops", map=state.map)
    text = state.view(0).describe()
    land = re.search(r"Land: (.*)\.\n", text)
    assert all(f"\n{each}: " in fixed.rules_text for each in land[1].split(", "))
    assert text.replace(land[0], "") == fixed.new_state().view(0).describe()


def test_a_road_comes_with_the_corner_that_it_reaches():
    state = position(seat(41, hand="wood, brick", roads=chain(41, 50)))
    assert re.search(r"`road 50 58`: reach corner 58 \(\w\d \w+ \d", state.view(0).describe())


def test_catan_has_no_word_of_the_scenario():
    game = GAMES["catan"]
    views = (state.view(state.to_move) for state in played_game(game, 0))
    text = "\n".join([game.rules_text, *(view.describe() for view in views)])
    words = r"\b(?:ships?|gold|pyramid|pharaoh|blocks?|rim|nile|link\w*|bless\w+|curse\w*|cheops)\b"
    assert not set(re.findall(words, text, re.IGNORECASE))


def test_it_tells_of_the_longest_road():
    text = next(
        state.view(0).describe()
        for state in played_game(pharaoh_gym.load("catan", costs={"road": {}}, max_turns=20), 0)
        if state.fields["longest_road"] >= 0
    )
    (holder,) = re.findall(r"road length (\d+), longest road\.", text)
    assert 5 <= int(holder) == max(map(int, re.findall(r"road length (\d+)", text)))


def test_it_tells_of_counter_offers_and_of_the_turns_earlier_offers():
    seats = seat(hand="3 wool"), seat(hand="ore"), seat(hand="brick")
    state = position(*seats, options={"counter_offers": True, "max_offers": 3})
    play(state, "give wool, cancel, give wool, want brick, offer, counter, give ore")
    offer = "by seat 0, who gives 1 wool and gets 1 brick. Answers: seat 1 counters, and"
    assert (
        f"Offer {offer} in the draft so far gives 1 ore and gets nothing."
        in state.view(2).describe()
    )
    play(state, "want wool, want wool, offer, accept, reject, deal 1")
    text = state.view(3).describe()
    assert "Earlier, seat 0 dropped a draft." in text
    others = "seat 2 accepts; seat 3 (you) rejects. Deal with seat 1."
    assert f"Earlier offer {offer} gives 1 ore and gets 2 wool; {others}" in text
    assert latest(state, 1)[0] == "seat 1 (you): counter 1 ore for 2 wool"


def test_only_the_victim_is_told_what_the_thief_now_holds():
    victim = int(cheops().board.hex_corners[cheops().board.hex_names.index("C4")][0])
    state = position(seat(62, holds="knight"), seat(victim, hand="wood, ore"))
    play(state, "play knight, robber C4, steal 1 ore")
    told = ["the unseen include 1 ore" in state.view(each).describe() for each in (1, 2)]
    assert told == [True, False]
