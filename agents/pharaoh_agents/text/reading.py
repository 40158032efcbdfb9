"""Finding the move in a chatty reply. Where a reply could mean two moves, it means none."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import TypeAlias

from pharaoh_gym import IllegalMoveError, View

Moves: TypeAlias = tuple[str, ...]
"""One move, or the several that a whole offer or discard stands for."""

_READ_CHARACTERS = 10_000  # From the "Move:" line on, or else at the reply's end.
_LONGEST_MOVE = 8  # In words, with its fillers.
_LONGEST_LINE = 40  # An offer of nine cards for nine, said card by card.

_MOVE_LINE = re.compile(r"^[^\w\n]{0,8}(?:final )?move[\"'*_ ]{0,4}:", re.MULTILINE)
_LABEL = re.compile(r"\b(?:move|answer|action|choice|decision)[\"'*_ ]{0,4}:[\s*_`]*([^\n]*)")
_CUE = re.compile(
    r"\b(?:i(?:'ll| will)? (?:choose|pick|select|play|go with)"
    r"|(?:move|answer|choice) is)\b([^\n.]*)"
)
_HIGHLIGHT = re.compile(r"`([^`\n]+)`|\*\*([^*\n]+)\*\*")
_CLAUSE_END = re.compile(r"[.;!?\n]|\b(?:but|so)\b")
_WORD = re.compile(r"[a-z]+(?:'t)?|[0-9]+|,")
_FILLERS = frozenset({"a", "at", "corner", "for", "from", "hex", "on", "seat", "square", "to"})
_DENIALS = frozenset({"not", "cannot", "never", "instead", "than", "without", "avoid"})


def read_moves(reply: str, view: View) -> Moves:
    """The moves that `reply` chooses. They may be illegal.

    Raises:
        IllegalMoveError: The reply names no move, or does not settle on one.
    """
    text, reader = _conclusion(reply), _Reader(view)
    for found in [*_LABEL.finditer(text)][-1:] + [*_CUE.finditer(text)][-1:]:
        if moves := reader.whole(found[1]):
            return moves
        named = reader.mentions(found[0])  # In Faraon, the label "Move:" may be the verb too.
        if len(named) > 1 and " or " in found[1]:
            raise _undecided(named)
        if named:
            return named[0]
    for passages in (text.splitlines(), map("".join, _HIGHLIGHT.findall(text))):
        if len(alone := set(filter(None, map(reader.whole, passages)))) == 1:
            return alone.pop()
    return _only_choice(list(dict.fromkeys(reader.mentions(text))), reader.legal)


def _conclusion(reply: str) -> str:
    """What counts of a reply: not its thoughts, nor what precedes its last "Move:" line."""
    text = reply.rpartition("</think>")[2].partition("<think>")[0].lower().replace("\u2019", "'")
    starts = [found.start() for found in _MOVE_LINE.finditer(text)]
    return text[starts[-1] :][:_READ_CHARACTERS] if starts else text[-_READ_CHARACTERS:]


def _undecided(named: list[Moves]) -> IllegalMoveError:
    shown = ", ".join(repr(moves[0]) for moves in named[:4])
    return IllegalMoveError(f"The reply names several moves, and chooses none: {shown}.")


def _only_choice(named: list[Moves], legal: set[str]) -> Moves:
    playable = [moves for moves in named if moves[0] in legal]
    # "end" may be mere English, so it does not outweigh a longer move that turned out illegal.
    is_sure = any(" " in moves[0] for moves in playable) or len(playable) == len(named)
    choices = playable if is_sure else named
    if not choices:
        raise IllegalMoveError("The reply names no move.")
    if len(choices) > 1:
        raise _undecided(choices)
    return choices[0]


class _Reader:
    def __init__(self, view: View) -> None:
        self._notation = view.game.notations[view.seat]
        self._spell_out = functools.partial(view.game.definition.spell_out, view.fields)
        self._verbs = {text.partition(" ")[0] for text in self._notation.texts}
        self.legal = set(view.legal_moves())

    def whole(self, passage: str) -> Moves | None:
        """The move that is all of `passage`."""
        words = [word for word in _WORD.findall(passage) if word != ","]
        return self._parse(words) if 0 < len(words) <= _LONGEST_LINE else None

    def mentions(self, passage: str) -> list[Moves]:
        """The moves in `passage`, in order, but for those that it speaks against."""
        clauses = _CLAUSE_END.split(passage)
        return [moves for clause in clauses for moves in self._in_clause(_WORD.findall(clause))]

    def _in_clause(self, words: list[str]) -> Iterator[Moves]:
        at, is_denied = 0, False
        while at < len(words):
            word, length = words[at], 1
            if word in self._verbs:
                moves, length = self._longest(words[at : at + _LONGEST_LINE])
                is_english = length == 1 and (
                    word not in self.legal or words[at - 1 : at] == ["the"]
                )
                if moves and not is_english and not is_denied:
                    yield moves
            is_denied = word != "," and (is_denied or word in _DENIALS or word.endswith("'t"))
            at += length

    def _longest(self, words: list[str]) -> tuple[Moves | None, int]:
        """The longest move that `words` begin with, and how many of them it takes."""
        for length in range(len(words), 0, -1):
            if words[length - 1] != "," and words[length - 1] not in _FILLERS:
                moves = self._parse([word for word in words[:length] if word != ","])
                if moves:
                    return moves, length
        numbers = list(itertools.takewhile(str.isdigit, words[1:4]))
        # A verb with numbers is meant as a move, though the game has none such.
        return (" ".join([words[0], *numbers]),) if numbers else None, 1 + len(numbers)

    def _parse(self, words: list[str]) -> Moves | None:
        if spelled := self._spell_out(words):
            return tuple(spelled)
        if len(words) > _LONGEST_MOVE:
            return None
        # The fillers come second, as "a" is also a column of hexes.
        for kept in (words, [word for word in words if word not in _FILLERS]):
            if parsed := self._notation.parse(" ".join(kept)):
                return (self._notation.texts[parsed[0]],)  # Without any chance outcome it names.
        return None
