"""What a state or a view shows, as plain values for pictures, text and the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from faraon_env.board import UNDERWORLD, routes_from
from faraon_env.positions import write_position
from pharaoh_gym.drawing import outcome
from pharaoh_gym.state import State, View


@dataclass(frozen=True)
class Summary:
    stones: dict[int, int | None]
    """The owner of the stone on each occupied square; `None` for a neutral one."""
    in_underworld: int
    plies: int

    def count(self, start: int) -> int:
        """How many steps a stone on `start` takes."""
        return self.in_underworld if start == UNDERWORLD else len(self.stones)

    def path(self, start: int, end: int) -> tuple[int, ...]:
        """The spaces that a move enters, by one of its free paths. A stuck stone has none."""
        paths = routes_from(start, self.count(start)).get(end, []) if self.count(start) else []
        return next((path for path in paths if self.stones.keys().isdisjoint(path)), ())


def summarise(position: State | View) -> Summary:
    options = position.game.definition.options
    stored = write_position(position.fields, options)
    stones: dict[int, int | None] = dict.fromkeys(stored["neutral"])
    stones |= {square: seat for seat, square in enumerate(stored["owned"]) if square is not None}
    return Summary(stones, options.stones - len(stones), stored["plies"])


def caption(position: State | View, summary: Summary, names: Sequence[str]) -> str:
    """Who is to move and by what counts, or how the game ended."""
    if position.is_over:
        return outcome(position, names)
    counts = {"on the board": len(summary.stones), "from the underworld": summary.in_underworld}
    steps = ", ".join(f"{count} {where}" for where, count in counts.items() if count)
    return f"{names[position.to_move]} to move. Steps: {steps}"
