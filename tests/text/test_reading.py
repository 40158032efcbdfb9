"""`read_moves` plays a reply's final answer, and nothing else."""

import functools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pharaoh_gym
from pharaoh_agents.text import read_moves
from pharaoh_gym import IllegalMoveError
from tests.cheops.setups import play
from tests.core.games import on_games, sample_states
from tests.text.helpers import rich

WRAPPINGS = [
    "Move: {}",
    "move:{}.",
    "**Move:** `{}`",
    "**Move: {}**",
    "### Final answer: *{}*",
    "MOVE:\n\n  {}",
    'My move: "{}"<|im_end|>',
    "Move:\n```\n{}\n```",
    "```text\nMove: {}\n```",
    '{{"reason": "`end` is weak", "move": "{}"}}',
    '```json\n{{\n  "options": {{"move": "end"}},\n  "action": "{}"\n}}\n```',
    "\\boxed{{{}}}",
    "The final answer is $\\boxed{{\\text{{{}}}}}$.",
    "\\[\n\\boxed{{{}}}\n\\]",
    "- __Move__: {}",
    "Final Answer: The final answer is $\\boxed{{{}}}$",
    "Move: \\boxed{{{}}}",
    "<answer>{}</answer>",
    "<answer>\nMove: {}\n</answer>",
]
THOUGHTS = [
    "<think>{}</think>",
    "<Thinking>\n{}\n</Thinking>",
    "<reasoning>{} <think>hm</think> {}</reasoning>",
    '<think type="plan">{}</think >',
    "[THINK]{}[/THINK]",
    "◁think▷{}◁/think▷",
    "<|begin_of_thought|>{}<|end_of_thought|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
]
UNOPENED_THOUGHTS = ["{}</think>", "analysis{}assistantfinal"]
PROSE = ["I could {}.", "`{}` is tempting.", "I refuse to {}.", "Move: {}\nNo, wait.", "**{}**?"]
NEAR_MISSES = ["{} city", "{} via 7", "{} or end", "{} 25 25", "not {}", "{}?", "~~{}~~", "{}, end"]
DENIALS = [
    "I will not play this:\n{}",
    "{}\nNo, that is bad.",
    "{} would be a mistake.",
    "A bad idea would be {}",
    "<think>{}",
    "<think><reflection>hm</reflection>{}",
    "<think>{}</think> I will wait.",
]


def played(reply, view):
    try:
        return read_moves(reply, view)
    except IllegalMoveError:
        return None


@functools.cache
def views():
    games = [pharaoh_gym.load(name, max_turns=30) for name in ("cheops", "catan")]
    games.append(pharaoh_gym.load("faraon", stones=3))
    states = [rich(), *(state for game in games for state in sample_states(game))]
    return [state.view(state.to_move) for state in states if len(state.legal_actions()) > 1]


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_reply_plays_its_final_answer_or_nothing(data):
    def any_of(choices):
        return choices[data.draw(st.integers(0, len(choices) - 1))]

    view = any_of(views())
    legal = view.legal_moves()
    move, decoy = any_of(legal), any_of(WRAPPINGS).format(any_of(legal))
    start = any_of(["", *THOUGHTS, *UNOPENED_THOUGHTS]).replace("{}", decoy)
    prose = [any_of(PROSE).format(any_of(legal)) for _ in range(any_of(range(3)))]
    answer, wrapping = move, any_of(WRAPPINGS)
    flaw = any_of(["none", "none", "near miss", "denial", "rival"])
    if flaw == "near miss":
        answer = any_of(NEAR_MISSES).format(move)
    end = wrapping.format(answer)
    if flaw == "denial":
        end = any_of(DENIALS).format(end.removeprefix("```text\n").replace(":\n```", ":"))
    elif flaw == "rival":
        rival = any_of([other for other in legal if other != move])
        end = wrapping.format(rival) + any_of(["\n", "\nor\n", " or "]) + end
    reply = "\n".join([start, *prose, end])
    assert played(reply, view) == ((move,) if flaw == "none" else None), reply


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("  Settle 58.\n", "settle 58"),
        ("```\nend\n```", "end"),
        ("That looks promising. Move: end", "end"),
        ("I cannot afford a city, so my move is:\nMove: end", "end"),
        ("- not enough ore for a city\nMove: end", "end"),
        ("Answer: I need points.\nMove: end\n\\boxed{end}", "end"),
        ("```thinking\nMove: buy\n```\nMove: end", "end"),
        ("Move: end <think>Or buy.</think>", "end"),
        ("Move: road 66-58", "road 58 66"),
        ("Final move: road from 66 to 58", "road 58 66"),
        ("Move: settle at corner 58!", "settle 58"),
        ("Move: trade wool for ore", "trade wool ore"),
        ("Move: buy point", "buy"),  # A reply does not pick its card.
        ("I could end.\n\\boxed{\\text{buy}}", "buy"),
        ("I could end. \\boxed{\\text{settle}\\ 58}", "settle 58"),
        (json.dumps({"reason": 'a "{" and\nMove: end', "move": "buy"}), "buy"),
        ("blah " * 50_000 + "\nMove: end", "end"),
    ],
    ids=lambda text: text[:30],
)
def test_a_final_answer_is_read(reply, move):
    assert read_moves(reply, rich().view(0)) == (move,)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "does not end with a move"),
        ("Legal moves:\nbuy\nend", "does not end with a move"),
        ("Move: buy\nNext turn I will end.", "does not end with a move"),
        ("```thinking\n```\nMove: buy\n```\n```", "does not end with a move"),
        ("<think>I should settle 58", "does not end with a move"),
        ("[THINK]Move: buy[/THINK] I will wait.", "Unknown move"),
        ("I refuse to buy.", "Unknown move"),
        ("Bad move: buy", "Unknown move"),
        ('{"move": "buy", "move": "end"}', "Unknown move"),
        ("Move: buy city", "Unknown move 'buy city'"),
        ("Move: block via 7", "Unknown move 'block via 7'"),
        ("Move: settle 58 or 25", "Unknown move"),
        ("Move: road to 58 from 66", "Unknown move"),
        ("Move: offer 2 wool for 1 ore and 1 wheat", "Unknown move"),
        ("Move: offer wool 2, wood for ore", "Unknown move"),
        ("Move: offer 0 wool, 1 wood for 1 ore", "Unknown move"),
        ("Move: give wool, want ore", "Unknown move"),
        ("Move: buy\nMove: end", "several moves"),
        ("Options:\n1. Move: end (safe)\n2. Move: buy", "several moves"),
        ("I should not play\nMove: buy", "does not end with a move"),
        ("Move: settle 5*8", "Unknown move"),
        ("I could end.\nMove: block", "'block' .* is illegal"),
        ("Move: settle 50", r"'settle 50' .* is illegal .*C9"),
        ("Move: offer 2 ore for 1 wood", "After give ore: 'give ore' .* is illegal"),
        ("Move: offer 1 wool for 1 wool", "'want wool' .* is illegal"),
        ('{"a":\n' * 5000 + "}", "does not end with a move"),
    ],
    ids=lambda text: text[:30],
)
def test_a_reply_that_is_no_legal_move_is_explained(reply, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        read_moves(reply, rich().view(0))


def test_a_refusal_of_an_offer_does_not_accept_it():
    state = play(rich("ore"), "give wool, want ore, offer")
    assert played("Move: accept", state.view(1)) == ("accept",)
    assert played("I refuse to accept this.", state.view(1)) is None


@pytest.mark.parametrize("reply", ["Move: move 0 14", "Move: 0 14", "Move: from 0 to 14."])
def test_a_faraon_move_may_share_its_verb_with_the_label(reply):
    assert read_moves(reply, pharaoh_gym.load("faraon").new_state().view(0)) == ("move 0 14",)


@on_games(("faraon-crowded", "cheops", "cheops-ships"))
def test_every_legal_move_is_read_as_itself(game):
    for state in sample_states(game):
        view = state.view(state.to_move)
        for move in view.legal_moves():
            assert read_moves(f"Hm.\nMove: {move}.", view) == (move,)
