"""Between actions and moves as text."""

import functools
import re

from pharaoh_gym.engine.definition import Definition
from pharaoh_gym.engine.position import BY_CHANCE
from pharaoh_gym.errors import IllegalMoveError, suggestion

_BETWEEN_NUMBERS = re.compile(r"(?<=\d) ?[-,] ?(?=\d)")
_WORD = re.compile(r"[a-z]+|\d+|\S")


def _words(text: str) -> list[str]:
    """Letters and digits need no space between them, and two numbers may have a dash or comma."""
    return _WORD.findall(_BETWEEN_NUMBERS.sub(" ", " ".join(text.lower().split())))


class Notation:
    """One seat's moves. Actions name seats relative to the mover, and text names them outright."""

    def __init__(self, definition: Definition, seat: int) -> None:
        self._definition = definition
        self.texts = definition.move_texts(seat)
        self._moves: dict[str, tuple[int, int]] = {}
        for action, text in enumerate(self.texts):
            self._moves[text] = action, BY_CHANCE
            for outcome in range(len(definition.outcome_texts(action))):
                self._moves[self.long_text(action, outcome)] = action, outcome

    @functools.cached_property
    def _typed_moves(self) -> dict[tuple[str, ...], tuple[int, int]]:
        return {tuple(_words(text)): move for text, move in self._moves.items()}

    def long_text(self, action: int, outcome: int) -> str:
        return f"{self.texts[action]} {self._definition.outcome_texts(action)[outcome]}"

    def parse(self, text: str) -> tuple[int, int] | None:
        """The action and outcome that `text` names, in any case and spacing."""
        if text in self._moves:
            return self._moves[text]
        return self._typed_moves.get(tuple(self._definition.usual_wording(_words(text))))

    def unknown_move(self, text: str, legal_moves: list[str]) -> IllegalMoveError:
        hint = suggestion(text, legal_moves) or suggestion(text, self.texts)
        return IllegalMoveError(f"Unknown move {text!r:.100}.{hint} {list_moves(legal_moves)}")


def list_moves(legal_moves: list[str], most: int = 8) -> str:
    """A sentence that shows the first few legal moves."""
    if not legal_moves:
        return "No move is legal."
    more = f", and {len(legal_moves) - most} more" if len(legal_moves) > most else ""
    return f"Legal now: {', '.join(legal_moves[:most])}{more}."
