"""`TextAgent`, with scripted replies."""

import threading
from pathlib import Path

import pytest

import pharaoh_gym
from pharaoh_agents import Reply, TextAgent, arena
from pharaoh_gym import AgentUnavailableError, ArgumentError, IllegalMoveError
from pharaoh_gym.agent import Fallback
from tests.cheops.setups import cheops, hand, phase, play, position, seat
from tests.text.helpers import Script, chatty, rich

SMALL = pharaoh_gym.load("faraon", stones=3, max_plies=40)


def moves_of(state, *replies):
    """What the agent plays until it would need a further reply."""
    script = Script(*replies)
    agent, start, mover = (
        TextAgent(script, attempts=1),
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
    "reply",
    [
        "Move: offer 2 wool, 1 wood for 1 ore",
        "Move: Offer two wool and a wood for an ore.",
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


def offered():
    state = position(seat(hand="3 wool"), seat(hand="ore, wood"), options={"counter_offers": True})
    return play(state, "give wool, want ore, offer")


@pytest.mark.parametrize("verb", ["counter", "Counter-offer", "counter with"])
def test_a_whole_counter_offer_takes_one_call(verb):
    moves = moves_of(offered(), f"Move: {verb} 1 ore for 2 wool")
    assert moves == ["counter", "give ore", "want wool", "want wool", "offer"]


def test_a_whole_counter_offer_completes_its_draft_and_never_rejects():
    def drafting():
        return play(offered(), "counter, give ore")

    assert moves_of(drafting(), "Move: counter 1 ore for 1 wool") == ["want wool", "offer"]
    with pytest.raises(IllegalMoveError, match="must keep what its draft has: give ore"):
        moves_of(drafting(), "Move: counter 1 wood for 1 wool")
    with pytest.raises(IllegalMoveError, match="must now accept, reject or counter"):
        moves_of(offered(), "Move: offer 1 ore for 1 wool")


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
    others = dict.fromkeys(["cut_off_replies", "refusals", "failures"], 0)
    assert agent.counters == {"calls": 2, **tokens, "illegal_replies": 1, **others}


def test_a_retry_leaves_out_the_thoughts():
    script = Script("<think>My plan</think>Hm.", Reply("My plan is", finish_reason="length"), "end")
    TextAgent(script).act(rich().view(0))
    assert [message["content"] for message in script.asked[2][2::2]] == ["Hm.", "(nothing)"]


def test_a_random_fallback_is_seeded_and_marked():
    view = cheops().new_state().view(0)
    agents = [
        TextAgent(lambda _: "no", attempts=2, fallback="random", seed=seed) for seed in (1, 1, 2)
    ]
    first, same, other = ([agent.act(view) for _ in range(5)] for agent in agents)
    assert first == same != other
    assert set(first) <= set(view.legal_actions())
    assert set(map(type, first)) == {Fallback}
    assert (agents[0].counters["calls"], agents[0].counters["failures"]) == (10, 5)


def test_a_forced_move_costs_no_call():
    view = position(seat(), phase="roll").view(0)
    assert TextAgent(Script()).act(view) == view.action("roll")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TextAgent("gpt"), "needs a function"),
        (lambda: TextAgent(chatty, attempts=0), "'attempts' cannot be 0"),
        (lambda: TextAgent(chatty, fallback="pass"), "'random' or 'forfeit'"),
        (lambda: TextAgent(chatty, transcripts=Path(__file__) / "x"), "Cannot make the folder"),
        (lambda: TextAgent(lambda _: None).act(rich().view(0)), "not NoneType"),
        (lambda: TextAgent(lambda _: Reply("", 0, 0, "x")).act(rich().view(0)), "finish_reason"),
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
    agent = TextAgent(chatty, attempts=1)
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
    entrants = [TextAgent(model), "random"]
    report = arena.match(SMALL, entrants, games=4, opening_moves=0, **quiet)
    assert len(report.forfeits) == report.players[0].counters["failures"] == 4
    assert report.players[0].counters["calls"] == model.calls == 12
