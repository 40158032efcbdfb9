"""Faraon for people."""

from collections.abc import Sequence

from faraon_env import drawing
from faraon_env.board import SPACES, THRONES, UNDERWORLD
from faraon_env.summary import Summary, caption, summarise
from pharaoh_app.presenters.base import Data, Position, Presenter, board_document
from pharaoh_gym import View
from pharaoh_gym.drawing import Overlays


def _space(space: int) -> str:
    return "the underworld" if space == UNDERWORLD else f"square {space}"


def _steps(summary: Summary, start: int, end: int) -> str:
    count = len(summary.path(start, end))
    return f"{count} step{'s' * (count != 1)}" if count else "it cannot complete its count"


class FaraonPresenter(Presenter):
    def scene(self, position: Position, labels: bool) -> Data:
        summary = summarise(position)
        owned = {owner: square for square, owner in summary.stones.items()}
        return {
            "board": board_document(drawing.draw_board(summary, Overlays(self.names, labels))),
            "caption": caption(position, summary, self.names),
            "players": [
                player | {"stone": owned.get(seat)}
                for seat, player in enumerate(self.seats(position))
            ],
            "spaces": [drawing.outline(space) for space in range(SPACES)],
            "counts": {"underworld": summary.in_underworld, "board": len(summary.stones)},
        }

    def prompt(self, view: View) -> str:
        return "You can only pass." if view.legal_moves() == ["pass"] else "Choose a stone."

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        summary = summarise(position)
        return [self._choice(summary, action, position.move_text(action)) for action in actions]

    def _choice(self, summary: Summary, action: int, move: str) -> Data:
        verb, *spaces = move.split()
        choice: Data = {"action": action, "verb": verb, "label": "Pass", "route": []}
        if verb == "pass":
            return choice
        start, end = int(spaces[0]), int(spaces[-1])
        choice |= {"start": start, "end": end, "count": summary.count(start)}
        if verb == "claim":
            label = f"Claim the stone on square {start}"
            return choice | {"label": label, "route": [drawing.centre(start)]}
        return choice | {
            "label": f"{_space(start).capitalize()} to {_space(end)}",
            "route": drawing.route(summary, start, end),
            "stuck": not summary.path(start, end),
        }

    def tell(self, before: Position, after: Position, move: str) -> str:
        name, (verb, *spaces) = self.names[before.to_move], move.split()
        if verb == "pass":
            return f"{name} passed."
        start, end, summary = int(spaces[0]), int(spaces[-1]), summarise(before)
        if verb == "claim":
            return f"{name} claimed the stone on square {start}."
        stone = "a neutral stone" if summary.stones.get(start) is None else "the claimed stone"
        target = "a throne" if end in THRONES else _space(end)
        return (
            f"{name} moved {stone} from {_space(start)} to {target} "
            f"({_steps(summary, start, end)})."
        )
