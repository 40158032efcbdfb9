"""Reading a reply. Only a final answer that is wholly one move counts, and nothing is guessed."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from pharaoh_agents.text.answers import final_answers
from pharaoh_agents.text.thoughts import without_thoughts
from pharaoh_gym import ArgumentError, IllegalMoveError, View
from pharaoh_gym.agent.base import check_turn

Moves: TypeAlias = tuple[str, ...]
"""One move, or the several that a whole offer or discard stands for."""

_LONGEST_ANSWER = 300  # An offer of nine cards for nine, said card by card.
_WORD = re.compile(r"[a-z]+|[0-9]+|\S")
_LIST_COMMA = re.compile(r"(?<=[a-z]) ?,")
_LONGER_WORDINGS = (
    re.compile(r"(\w+) (?:from )?(\d+) ?(?:to|->|\u2192) ?(\d+)"),
    re.compile(r"(\w+) ([a-z]+) for ([a-z]+)"),
    re.compile(r"(\w+) (?:at|on) (?:corner |square )?(\d+)"),
)


def read_moves(reply: str, view: View) -> Moves:
    """Read the move that a model's reply chooses.

    The reply must end with its answer: a "Move:" line, a JSON object, `\\boxed{}` or `<answer>`.
    A reply that is nothing but a move counts too. Marked thoughts are left out.

    Args:
        reply: What the model said.
        view: What its seat sees.

    Returns:
        The legal moves to play, in order. A whole offer or discard is several, and all else is one.

    Raises:
        IllegalMoveError: The reply does not end with one legal move. The message says why, in
            words for the model.
        ArgumentError: The reply is no string, or the view's seat is not to move.
    """
    check_turn(view)
    if not isinstance(reply, str):
        raise ArgumentError(f"A reply is a string, not {type(reply).__name__}.")
    answer, *earlier = final_answers(without_thoughts(reply)) or [""]
    moves = _parse(answer, view)
    if moves is None:
        if not answer or "\n" in answer or len(answer) > _LONGEST_ANSWER:
            raise IllegalMoveError("The reply does not end with a move.")
        raise view.game.notations[view.seat].unknown_move(answer, view.legal_moves())
    if any(_is_rival(other, moves, view) for other in earlier):
        raise IllegalMoveError("The reply ends with several moves. Choose one.")
    list(rehearse(moves, view))
    return moves


def rehearse(moves: Moves, view: View) -> Iterator[tuple[View, int]]:
    """Try the moves in an imagined world. Yields each unforced one, with the view that it meets."""
    world = view.resample(seed=0)
    for step, move in enumerate(moves):
        if world.to_move != view.seat or world.is_over:
            raise IllegalMoveError(f"That is {len(moves)} moves, and you have only {step}.")
        if len(world.legal_actions()) > 1:
            yield world.view(view.seat), world.action(move)
        try:
            world.play(move)
        except IllegalMoveError as failure:
            if not step:
                raise
            raise IllegalMoveError(f"After {', '.join(moves[:step])}: {failure}") from None


def _is_rival(answer: str, moves: Moves, view: View) -> bool:
    """Whether `answer` is one line that is, or begins as, something other than `moves`."""
    parsed, verbs = _parse(answer, view), {move.split()[0] for move in view.legal_moves()}
    begins_as_move = "\n" not in answer and answer.partition(" ")[0].rstrip(",.;") in verbs
    return parsed != moves and (parsed is not None or begins_as_move)


def _parse(answer: str, view: View) -> Moves | None:
    """The move that is all of `answer`. It may be illegal."""
    line = answer.rstrip(".! ").strip("' ")
    if "\n" in line or len(line) > _LONGEST_ANSWER:
        return None
    words = _WORD.findall(_LIST_COMMA.sub(" ", line))
    if spelled := view.game.definition.spell_out(view.fields, words):
        return tuple(spelled)
    notation = view.game.notations[view.seat]
    for text in (line, f"move {line}"):  # In Faraon, the label "Move:" may be the verb too.
        longer = (wording.fullmatch(text) for wording in _LONGER_WORDINGS)
        if parsed := notation.parse(next((" ".join(it.groups()) for it in longer if it), text)):
            return (notation.texts[parsed[0]],)  # Without any chance outcome that it names.
    return None
