"""The parts of a description that are alike in every game."""

import itertools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pharaoh_gym.state import View


def names_for(view: "View") -> list[str]:
    """What the view's seat calls each seat."""
    seats = range(view.game.num_players)
    return [f"seat {seat}{' (you)' * (seat == view.seat)}" for seat in seats]


def listed(items: Iterable[object]) -> str:
    """Such as "3, 5", or "none"."""
    return ", ".join(map(str, items)) or "none"


def paragraphs(*blocks: list[str]) -> str:
    """The blocks of lines as one text, without the empty ones."""
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def bulleted(sections: dict[str, list[str]]) -> list[list[str]]:
    """A block of lines for each title and its points."""
    return [[f"{title}:", *(f"- {it}" for it in points)] for title, points in sections.items()]


def latest_moves(view: "View", shorten: Callable[[list[str]], list[str]] = list) -> list[str]:
    """Lines on what happened since the seat last had a choice, one for each run of a seat's moves.

    They begin with the run in which it chose, as a reader may not remember what it did.
    """
    names, movers, start = names_for(view), view.movers, view._decided
    while start and movers[start - 1] == view.seat:
        start -= 1
    moves = zip(movers[start:], view.history[start:], strict=True)
    lines = [
        f"  {names[seat]}: {'; '.join(shorten([move for _, move in run]))}"
        for seat, run in itertools.groupby(moves, key=lambda made: made[0])
    ]
    heading = "Moves from your last decision on:" if view._decided else "Moves so far:"
    return [heading, *lines] if lines else []


def legal_moves(view: "View", meaning: Callable[[str], str]) -> list[str]:
    """Lines of the seat's legal moves. Those with one meaning share a line."""
    by_meaning: dict[str, list[str]] = {}
    for move in view.legal_moves():
        by_meaning.setdefault(meaning(move), []).append(f"`{move}`")
    lines = [f"  {listed(moves)}: {words}" for words, moves in by_meaning.items()]
    return ["Your legal moves:", *lines] if lines else []
