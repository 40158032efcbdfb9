"""Faraon in plain words, for people and language models: its rules, and what a seat sees."""

from faraon_env.board import (
    COLUMNS,
    COURT,
    ENTRANCES,
    EXITS,
    ROWS,
    THRONE_DOORS,
    THRONES,
    UNDERWORLD,
    build_board,
)
from faraon_env.options import Options
from faraon_env.summary import Summary, caption, summarise
from pharaoh_gym.state import View, telling


def _either(spaces: tuple[int, ...]) -> str:
    return " or ".join(map(str, spaces))


def _grid() -> str:
    rows = [[UNDERWORLD] * COLUMNS for _ in range(ROWS)]
    for space, (column, row) in enumerate(build_board().cells.tolist()):
        rows[row][column] = space
    return "\n".join(" ".join(f"{space:2}" for space in row) for row in rows)


def rules_text(options: Options) -> str:
    """The whole rules, and the board with its squares."""
    grid = ["The squares, with 0 for the underworld:", _grid()]
    return telling.paragraphs(*telling.bulleted(rule_sections(options)), grid)


def rule_sections(options: Options) -> dict[str, list[str]]:
    """The rules by title. A typed move stands only in a parenthesis, which the page leaves out."""
    doors = ", and ".join(f"{throne} only from {door}" for door, throne in THRONE_DOORS.items())
    return {
        "Goal": [
            f"Faraon is a race for {options.players} players, with no chance and nothing hidden. "
            "You win by claiming a stone and moving it onto a throne.",
            f"The game is cut off, with no winner, after {options.max_plies} actions in all.",
        ],
        "The board": [
            "The underworld is one space, which holds any number of stones. A square holds one.",
            "A step goes up, down, left or right. A move may turn at any step.",
            f"The underworld is left only onto {_either(EXITS)}, and entered only from "
            f"{_either(ENTRANCES)}.",
            f"The court is squares {COURT[0]} to {COURT[-1]}. Its two thrones are entered by one "
            f"way each: {doors}.",
        ],
        "Play": [
            f"All {options.stones} stones start neutral, in the underworld. Seat 0 begins, and the "
            "seats take one action each in turn.",
            "Anyone may move a neutral stone (`move A B` from A to B). Only its owner may move an "
            "owned one.",
            "A stone leaving the underworld takes as many steps as there are stones in the "
            "underworld, itself included. The step out is the first.",
            "A stone on a square takes as many steps as there are stones on squares, itself "
            "included.",
            "A move uses its whole count. It enters no occupied square, and no square twice, nor "
            "the one that it left. The underworld and a throne can only be its last step.",
            "Only an owned stone may enter a throne. Its owner wins at once.",
            "Instead of moving, a player who owns no stone may claim a neutral one in the court "
            "(`claim A`).",
            "If a stone that you may move cannot complete its count, you may send it back to the "
            "underworld (`move A 0`). For a neutral stone, a path that ends on a throne does not "
            "count.",
            "An owned stone that returns to the underworld turns neutral. Its former owner may "
            "claim again.",
            "Only a player who can neither move nor claim may pass (`pass`).",
        ],
    }


def describe(view: View) -> str:
    """All that the seat knows, what has happened since it last decided, and its legal moves."""
    summary, names, game = summarise(view), telling.names_for(view), view.game
    owned = {seat: square for square, seat in summary.stones.items() if seat is not None}
    neutral = (square for square, seat in summary.stones.items() if seat is None)
    stones = [
        f"Stones in the underworld: {summary.in_underworld}.",
        f"Neutral stones on squares: {telling.listed(neutral)}.",
        *(
            f"{name} owns {f'the stone on {owned[seat]}' if seat in owned else 'no stone'}."
            for seat, name in enumerate(names)
        ),
    ]
    heading = [
        f"You are seat {view.seat} in Faraon, with {game.num_players} players.",
        f"Actions so far: {summary.plies} of at most {game.options['max_plies']}.",
        f"{caption(view, summary, names)}.",
    ]
    moves = telling.legal_moves(view, lambda move: _meaning(move, summary))
    return telling.paragraphs(heading, telling.latest_moves(view), stones, moves)


def _meaning(move: str, summary: Summary) -> str:
    verb, *spaces = move.split()
    if verb == "claim":
        return "make that stone yours"
    if verb == "pass":
        return "you can neither move nor claim"
    start, end = map(int, spaces)
    if start == UNDERWORLD:
        return "bring a stone out of the underworld"
    stone = f"{'the neutral' if summary.stones[start] is None else 'your'} stone on {start}"
    if end == UNDERWORLD:
        return f"send {stone} back to the underworld"
    if end in THRONES:
        return f"put {stone} on a throne, and win"
    return f"move {stone} to a square {'in' if end in COURT else 'outside'} the court"
