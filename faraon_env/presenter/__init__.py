"""Faraon for people."""

from collections.abc import Iterable, Sequence
from importlib import resources

from faraon_env import drawing
from faraon_env.board import COURT, ENTRANCES, SPACES, THRONE_DOORS, THRONES, UNDERWORLD
from faraon_env.summary import Summary, caption, summarise
from faraon_env.words import rule_sections
from pharaoh_gym import View
from pharaoh_gym.drawing import Overlays
from pharaoh_gym.presenter import Data, Position, Presenter, board_document, counted

_KEY = (
    "The dark field is the underworld, and the green squares are the royal court, with its two "
    "golden thrones. Arrows mark their doors. Grey stones are neutral."
)


def _space(space: int) -> str:
    return "the underworld" if space == UNDERWORLD else f"square {space}"


def _steps(summary: Summary, start: int, end: int) -> str:
    count = len(summary.path(start, end))
    return counted(count, "step") if count else "it cannot complete its count"


def _either(squares: Iterable[int]) -> str:
    return " or ".join(map(str, squares))


def _why_not(summary: Summary, start: int, end: int) -> str:
    """Why a stone that the seat may move cannot end on a space, supposing that it cannot."""
    steps = f"exactly {counted(summary.count(start), 'step')}"
    if end in THRONES and summary.stones.get(start) is None:
        return "Only a claimed stone may enter a throne."
    if end in THRONES:
        (door,) = (door for door, throne in THRONE_DOORS.items() if throne == end)
        return f"That throne is entered only from {door}, and no free path gets there in {steps}."
    if end == UNDERWORLD:
        return (
            f"A stone goes back only by {_either(ENTRANCES)} in {steps}, "
            "or when it cannot complete its count anywhere."
        )
    return f"That stone cannot end there: it takes {steps}, by a free path."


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
    """Faraon's words and shapes.

    Its `refusals` are by the space that a stone would leave, as "13", or by both ends, as "13 44".
    """

    static = resources.files(__name__) / "static"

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

    def goal(self) -> str:
        return "Claim a stone in the royal court, and move it onto a throne."

    def rules(self) -> dict[str, list[str]]:
        return rule_sections(self.game.definition.options) | {"On this page": [_KEY]}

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
        reasons = {}
        for square, owner in summary.stones.items():
            if owner not in (None, view.seat):
                reasons[str(square)] = f"Only {self.names[owner]} may move that stone."
        for start in (UNDERWORLD, *summary.stones):
            reasons |= {f"{start} {end}": _why_not(summary, start, end) for end in range(SPACES)}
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
