"""`TextAgent`, with scripted replies."""

import json
import threading
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_agents import Reply, TextAgent, arena
from pharaoh_gym import AgentUnavailableError, ArgumentError, IllegalMoveError
from tests.cheops.setups import chain, cheops, hand, phase, play, position, seat
from tests.core.games import on_games, sample_states
from tests.text.helpers import Script, chatty

FARAON = pharaoh_gym.load("faraon")
SMALL = pharaoh_gym.load("faraon", stones=3, max_plies=40)


def rich():
    return position(seat(41, hand="2 wood, 2 brick, 4 wool, grain, ore", roads=chain(41, 50, 58)))


def moves_of(state, *replies):
    """What the agent plays until it would need a further reply."""
    script = Script(*replies)
    agent, start, mover = (
        TextAgent(script, attempts=1, fallback="forfeit"),
        len(state.history),
        state.to_move,
    )
    while state.to_move == mover:
        try:
            state.play(agent.act(state.view(mover)))
        except IndexError:
            break
    assert not script.replies
    return state.history[start:]


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("settle 58", "settle 58"),
        ("  Settle 58.\n", "settle 58"),
        ("I could `end`, or `buy`.\n\n**Move:** `settle 58`", "settle 58"),
        ("Move: settle 58\n\nNext turn I will buy, and then end.", "settle 58"),
        ("Move: buy\nNo, wait.\nMove: end", "end"),
        ("MOVE:\n\n  road 58-66", "road 58 66"),
        ("Final move: road from 66 to 58", "road 58 66"),
        ('```json\n{"reason": "buy is weak", "move": "settle 58"}\n```', "settle 58"),
        ("<think>Move: end</think>I\u2019ll go with settle at corner 58!", "settle 58"),
        ("I won't buy, but I will settle 58.", "settle 58"),
        ("Instead of settle 58, I choose to trade wool for ore.", "trade wool ore"),
        ("In the end, what counts is points, so let us settle 58 now.", "settle 58"),
        ("The best is **trade wool ore**, as I hold 4 wool.", "trade wool ore"),
        ("blah " * 50_000 + "\nMove: end", "end"),
        ("Move: end\n" + "blah " * 50_000, "end"),
    ],
    ids=lambda text: text[:30],
)
def test_it_finds_the_move_in_a_chatty_reply(reply, move):
    view = rich().view(0)
    assert (
        view.move_text(TextAgent(Script(reply), attempts=1, fallback="forfeit").act(view)) == move
    )


@pytest.mark.parametrize("reply", ["Move: move 0 14", "Move: 0 14", "I move from 0 to 14."])
def test_a_faraon_move_may_share_its_verb_with_the_label(reply):
    state = FARAON.new_state()
    assert TextAgent(Script(reply), fallback="forfeit").act(state.view(0)) == state.action(
        "move 0 14"
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "names no move"),
        ("Good question!", "names no move"),
        ("<think>I should settle 58", "names no move"),
        ("I could settle 58.\nMove: fly away", "names no move"),
        ("settle 58 is good, and trade wool ore is too", "several moves"),
        ("Move: settle 58 or buy", "several moves"),
        ("I could end.\nMove: block", "'block' .* is illegal"),
        ("Move: settle 50", r"'settle 50' .* is illegal .*C9"),
        ("Move: settle 5800", "Unknown move 'settle 5800'"),
        ("Move: offer 2 ore for 1 wood", "After give ore: 'give ore' .* is illegal"),
        ("Move: offer 1 wool for 1 wool", "'want wool' .* is illegal"),
    ],
)
def test_a_reply_that_is_no_legal_move_is_explained(reply, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        TextAgent(Script(reply), attempts=1, fallback="forfeit").act(rich().view(0))


@on_games(("faraon-crowded", "cheops", "cheops-ships"))
def test_every_legal_move_is_read_as_itself(game):
    for state in sample_states(game):
        view = state.view(state.to_move)
        for move in view.legal_moves()[:: 1 + len(view.legal_moves()) // 4]:
            agent = TextAgent(Script(f"Hm.\nMove: {move}."), attempts=1, fallback="forfeit")
            assert view.move_text(agent.act(view)) == move


def test_a_reply_does_not_pick_its_card():
    view = rich().view(0)
    assert TextAgent(Script("Move: buy point")).act(view) == view.action("buy")


@pytest.mark.parametrize(
    "reply",
    [
        "Move: offer 2 wool, 1 wood for 1 ore",
        "I'll offer two wool and a wood for an ore.",
        "Move: give wool, give wool, give wood, want ore, offer",
    ],
)
def test_a_whole_offer_takes_one_call(reply):
    assert moves_of(rich(), reply) == ["give wool", "give wool", "give wood", "want ore", "offer"]


@pytest.mark.parametrize(
    ("draft", "rest"),
    [
        ("give wool", ["want ore", "offer"]),
        ("give wood", ["cancel", "give wool", "want ore", "offer"]),
    ],
)
def test_a_whole_offer_is_not_added_to_a_draft(draft, rest):
    assert moves_of(play(rich(), draft), "Move: offer 1 wool for 1 ore") == rest


def test_a_whole_discard_takes_one_call():
    def owing_four():
        return play(position(seat(), seat(hand="5 wool, 3 ore"), phase="roll"), "roll 3 4")

    state = owing_four()
    moves_of(state, "Move: discard 3 wool and 1 ore")
    assert (hand(state, 1), phase(state)) == ({"wool": 2, "ore": 2}, "robber")
    with pytest.raises(IllegalMoveError, match="5 moves, and you have only 4"):
        moves_of(owing_four(), "Move: discard 5 wool")


def test_one_agent_keeps_the_offers_of_two_games_apart():
    states = [rich(), position(seat(hand="wool"))]
    agent = TextAgent(Script("offer 1 wool for 1 ore", "offer 1 wool for 1 gold"))
    for state in states * 3:
        state.play(agent.act(state.view(0)))
    assert [state.history[1:] for state in states] == [
        ["want ore", "offer"],
        ["want gold", "offer"],
    ]


def test_it_asks_again_with_the_reason_and_counts():
    script, view = Script(Reply("settle 50", 900, 4), Reply("end", 950, 2)), rich().view(0)
    agent = TextAgent(script, instructions="Be brief.")
    assert agent.act(view) == view.action("end")
    system, position_, answer, correction = script.asked[1]
    assert script.asked[0] == [system, position_]
    assert system == {"role": "system", "content": f"{view.game.rules_text}\n\nBe brief."}
    assert position_["content"] == f"{view.describe()}\n\nWhich of your legal moves do you play?"
    assert answer == {"role": "assistant", "content": "settle 50"}
    assert "C9" in correction["content"]
    tokens = {"prompt_tokens": 1850, "reply_tokens": 6}
    assert agent.counters == {"calls": 2, **tokens, "illegal_replies": 1, "failures": 0}


def test_after_its_attempts_it_falls_back_on_a_seeded_move():
    view = cheops().new_state().view(0)
    agents = [TextAgent(lambda _: "no", attempts=2, seed=seed) for seed in (1, 1, 2)]
    first, same, other = ([agent.act(view) for _ in range(5)] for agent in agents)
    assert first == same != other
    assert set(first) <= set(view.legal_actions())
    assert (agents[0].counters["calls"], agents[0].counters["failures"]) == (10, 5)


def test_a_forced_move_costs_no_call():
    view = position(seat(), phase="roll").view(0)
    assert TextAgent(Script()).act(view) == view.action("roll")


def test_a_transcript_has_the_stored_form(tmp_path):
    agent = TextAgent(Script("Hello \ud83d", "Move: move 0 13"), transcripts=tmp_path / "new")
    agent.act(FARAON.new_state().view(0))
    (path,) = (tmp_path / "new").iterdir()
    sample = Path(__file__).parents[1] / "samples" / "transcript-v1.jsonl"
    written, stored = (json.loads(each.read_text("utf-8")) for each in (path, sample))
    for decision in (written, stored):
        decision["messages"] = [
            (m["role"], m["role"] == "assistant" and m["content"]) for m in decision["messages"]
        ]
    assert written == stored


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TextAgent("gpt"), "needs a function"),
        (lambda: TextAgent(chatty, attempts=0), "'attempts' cannot be 0"),
        (lambda: TextAgent(chatty, fallback="pass"), "'random' or 'forfeit'"),
        (lambda: TextAgent(chatty, transcripts=Path(__file__) / "x"), "Cannot make the folder"),
        (lambda: TextAgent(lambda _: None).act(rich().view(0)), "not NoneType"),
        (lambda: TextAgent(chatty).act(rich().view(1)), "seat 0 is to move"),
        (lambda: TextAgent(chatty).act(rich()), "not on State"),
    ],
)
def test_a_mistake_gets_a_clear_error(make, message):
    with pytest.raises(ArgumentError, match=message):
        make()


def test_a_lost_connection_is_not_an_illegal_reply():
    def unreachable(messages):
        raise ConnectionRefusedError("no server")

    with pytest.raises(AgentUnavailableError, match="no server"):
        TextAgent(unreachable).act(rich().view(0))


def test_it_plays_a_whole_game_of_cheops():
    state = cheops(players=2, shuffle=True, max_turns=20).new_state(seed=1)
    agent = TextAgent(chatty, attempts=1, fallback="forfeit")
    while not state.is_over:
        state.play(agent.act(state.view(state.to_move)))
    assert agent.counters["calls"] > 20


def test_the_arena_reports_its_counts_and_its_forfeits():
    class Model:
        def __init__(self):
            self.client, self.calls = threading.Lock(), 0  # A client cannot be copied.

        def __call__(self, messages):
            self.calls += 1
            return "Pardon?"

    model, quiet = Model(), {"workers": 1, "progress": False, "blunders": False}
    entrants = [TextAgent(model, fallback="forfeit"), "random"]
    report = arena.match(SMALL, entrants, games=4, opening_moves=0, **quiet)
    assert len(report.forfeits) == report.players[0].counters["failures"] == 4
    assert report.players[0].counters["calls"] == model.calls == 12
