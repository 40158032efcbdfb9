"""What the arena keeps of one finished game."""

import traceback
from pathlib import Path

from pharaoh_gym.checks import Schema

FORFEIT = "forfeit"
"""As an ending."""
_LONGEST_REASON = 500


class Fault(Schema):
    """Why a game was forfeited."""

    seat: int
    reason: str

    @classmethod
    def of(cls, seat: int, failure: BaseException) -> "Fault":
        """The reason is the error, and the last line of the agent's own code that it passed."""
        place = ""
        for frame, line in traceback.walk_tb(failure.__traceback__):
            if not frame.f_globals.get("__name__", "").startswith(("pharaoh_", "numpy.", "torch.")):
                place = f" ({Path(frame.f_code.co_filename).name}, line {line})"
        reason = f"{type(failure).__name__}{place}: {failure}"[:_LONGEST_REASON]
        return cls(seat=seat, reason=reason.encode(errors="backslashreplace").decode())


class Outcome(Schema):
    """Each list has an entry for every seat."""

    number: int
    ending: str
    winners: list[int]
    scores: list[int]
    length: int
    digest: int
    """A hash of the moves and their chance outcomes."""
    decisions: list[int]
    nanoseconds: list[int]
    counters: list[dict[str, int]] | None = None
    """How far each agent's own `counters` rose, if any did."""
    fallbacks: list[int] | None = None
    """How many of each agent's decisions were random moves in place of its own, if any were."""
    fallback_moves: list[int] | None = None
    """The indices of those moves in the game's history."""
    lockstep: int | None = None
    """How many games a batched agent played at once with this one, on which it may depend."""
    fault: Fault | None = None
    moves: list[str] | None = None
    """Kept in a forfeit, and when records are wanted."""
