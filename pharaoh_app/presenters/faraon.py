"""Faraon for people."""

from collections.abc import Iterable, Sequence

from faraon_env import drawing
from faraon_env.board import COURT, ENTRANCES, EXITS, SPACES, THRONE_DOORS, THRONES, UNDERWORLD
from faraon_env.summary import Summary, caption, summarise
from pharaoh_agents.faraon import blunders, solver
from pharaoh_agents.faraon.solver.table import is_solvable
from pharaoh_app.presenters.base import Data, Position, Presenter, board_document, counted
from pharaoh_gym import State, View
from pharaoh_gym.drawing import Overlays


def _space(space: int) -> str:
    return "the underworld" if space == UNDERWORLD else f"square {space}"


def _steps(summary: Summary, start: int, end: int) -> str:
    count = len(summary.path(start, end))
    return counted(count, "step") if count else "it cannot complete its count"


def _either(squares: Iterable[int]) -> str:
    return " or ".join(map(str, squares))


def _places() -> list[Data]:
    """The parts of the board that have names, and where each name is written."""
    (x, y), (throne_x, throne_y) = drawing.centre(UNDERWORLD), drawing.centre(THRONES[0])
    court_x = (drawing.centre(COURT[0])[0] + drawing.centre(COURT[-1])[0]) / 2
    return [
        {"name": "Underworld", "at": (x, y + 45)},
        {"name": "Royal court", "at": (court_x, 9)},
        {"name": "Thrones", "at": (throne_x, throne_y + drawing.SQUARE / 3)},
    ]


class FaraonPresenter(Presenter):
    """Faraon's words and shapes. Its `refusals` are by the space that a stone would leave."""

    script = "faraon"

    def scene(self, position: Position, labels: bool) -> Data:
        summary = summarise(position)
        owned = {owner: square for square, owner in summary.stones.items()}
        board = drawing.draw_board(summary, Overlays(self.names))
        content = board.content + drawing.square_numbers() * labels
        return {
            "board": board_document(board._replace(content=content)),
            "caption": caption(position, summary, self.names),
            "players": [
                player | {"stone": owned.get(seat)}
                for seat, player in enumerate(self.seats(position))
            ],
            "spaces": [drawing.outline(space) for space in range(SPACES)],
            "places": _places(),
            "counts": {"underworld": summary.in_underworld, "board": len(summary.stones)},
        }

    def rules(self) -> dict[str, str]:
        options = self.game.options
        return {
            "Goal": "Claim a stone in the royal court, and move it onto a throne.",
            "The board": f"All {options['stones']} stones start in the underworld, the dark field. "
            f"They leave it by square {_either(EXITS)}, and can come back by {_either(ENTRANCES)}. "
            f"The green squares, {COURT[0]} to {COURT[-1]}, are the royal court. Its two golden "
            f"thrones are entered only from {_either(THRONE_DOORS)}. Arrows mark these doors.",
            "Your turn": "Move one stone, or claim one. Grey stones are neutral: anyone may move "
            "them. A claimed stone obeys only its owner.",
            "The count": "A stone from the underworld takes as many steps as there are stones in "
            "the underworld. A stone on a square takes as many as there are stones on squares. "
            "So a stone that comes out, or goes back, changes both counts for everyone.",
            "Steps": "A stone must take its whole count. It steps to a square beside it, never "
            "diagonally, and may turn at any step. It enters no square that is occupied, and none "
            "twice. The underworld or a throne can only be its last step.",
            "Claiming": "If you own no stone, you may claim a neutral one in the court instead of "
            "moving. Only a claimed stone may enter a throne.",
            "Going back": "A stone that cannot take its whole count may be sent back to the "
            "underworld, as your move. A claimed stone turns neutral there.",
            "The end": "The first stone on a throne wins. If you can neither move nor claim, you "
            f"pass. After {counted(options['max_plies'], 'move')} the game ends with no winner.",
        }

    def prompt(self, view: View) -> str:
        moves = view.legal_moves()
        if moves == ["pass"]:
            return "You can only pass."
        can_claim = any(move.startswith("claim") for move in moves)
        return "Choose a stone, or claim one." if can_claim else "Choose a stone."

    def tip(self, view: View) -> str:
        if view.seat in summarise(view).stones.values():
            return "Your stone wins on a throne, by the exact count. Others can change the count."
        return "You own no stone yet. You can claim one that stands in the green royal court."

    def refusals(self, view: View) -> dict[str, str]:
        summary = summarise(view)
        reasons = {
            str(square): f"Only {self.names[owner]} may move that stone."
            for square, owner in summary.stones.items()
            if owner is not None and owner != view.seat
        }
        if not any(move.startswith(f"move {UNDERWORLD} ") for move in view.legal_moves()):
            steps = counted(summary.in_underworld, "step")
            blocked = f"No free path of exactly {steps} leads out of the underworld."
            reasons[str(UNDERWORLD)] = (
                blocked if summary.in_underworld else "The underworld is empty."
            )
        return reasons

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
        label = f"{_space(start).capitalize()} to {_space(end)}"
        return choice | {
            "label": f"Send the stone on {start} to the underworld" if end == UNDERWORLD else label,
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

    def blunders(self, states: Sequence[State], actions: Sequence[int]) -> set[int] | None:
        if not blunders.has_table(self.game):
            return None
        played = enumerate(zip(states, actions, strict=False))
        return {index for index, (state, action) in played if blunders.is_blunder(state, action)}

    def solved_values(self, states: Sequence[State], seat: int) -> list[float]:
        if not blunders.has_table(self.game):
            return []
        outcome = solver.load_table(self.game).outcome
        return [outcome(state).value * (1 if state.to_move == seat else -1) for state in states]

    def how_to_solve(self) -> str | None:
        if blunders.has_table(self.game) or not is_solvable(self.game):
            return None
        command = f"pharaoh-gym solve faraon --stones {self.game.options['stones']}"
        return f"To get blunders marked, run this once and open the replay again: {command}"
