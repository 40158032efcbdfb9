"""Between actions and moves as text."""

from pharaoh_gym.definition import Definition
from pharaoh_gym.engine import BY_CHANCE
from pharaoh_gym.errors import IllegalMoveError, suggestion


class Notation:
    """One seat's moves. Actions name seats relative to the mover, and text names them outright."""

    def __init__(self, definition: Definition, seat: int) -> None:
        self._definition = definition
        self.texts = definition.move_texts(seat)
        self._moves: dict[str, tuple[int, int]] = {}
        for action, text in enumerate(self.texts):
            self._moves[text.lower()] = action, BY_CHANCE
            for outcome in range(len(definition.outcome_texts(action))):
                self._moves[self.long_text(action, outcome).lower()] = action, outcome

    def long_text(self, action: int, outcome: int) -> str:
        return f"{self.texts[action]} {self._definition.outcome_texts(action)[outcome]}"

    def parse(self, text: str) -> tuple[int, int] | None:
        """The action and outcome that `text` names, in any case and spacing."""
        words = self._definition.usual_wording(text.lower().split())
        return self._moves.get(" ".join(words))

    def unknown_move(self, text: str, legal_moves: list[str]) -> IllegalMoveError:
        hint = suggestion(text[:100], legal_moves) or suggestion(text[:100], self.texts)
        return IllegalMoveError(f"Unknown move {text!r:.100}.{hint} {list_moves(legal_moves)}")


def list_moves(legal_moves: list[str], most: int = 8) -> str:
    """A sentence that shows the first few legal moves."""
    if not legal_moves:
        return "No move is legal."
    more = f", and {len(legal_moves) - most} more" if len(legal_moves) > most else ""
    return f"Legal now: {', '.join(legal_moves[:most])}{more}."
