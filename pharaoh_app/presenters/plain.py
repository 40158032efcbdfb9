"""Any game for people, from its own picture and the texts of its moves."""

from collections.abc import Sequence

from pharaoh_app.presenters.base import Data, Position, Presenter, board_document, verb_of
from pharaoh_gym import View
from pharaoh_gym.drawing import Overlays, Picture


class PlainPresenter(Presenter):
    """For a game with no presenter of its own. Each legal move is a button."""

    def scene(self, position: Position, labels: bool) -> Data:
        picture = self.game.definition.draw_picture(position, Overlays(self.names, labels))
        return {
            "board": board_document(picture),
            "caption": picture.caption,
            "players": self.seats(position),
        }

    def cover(self, scene: Data, position: Position) -> Data:
        return scene | {"board": board_document(Picture(1, 1, "")), "caption": "Agents are moving"}

    def prompt(self, view: View) -> str:
        return "Choose a move."

    def choices(self, position: Position, actions: Sequence[int]) -> list[Data]:
        moves = zip(actions, map(position.move_text, actions), strict=True)
        return [
            {"action": action, "verb": verb_of(move), "label": move, "route": []}
            for action, move in moves
        ]

    def tell(self, before: Position, after: Position, move: str) -> str:
        return f"{self.names[before.to_move]}: {move}."
