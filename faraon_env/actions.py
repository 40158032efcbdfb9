"""The action space: every move that some count can produce, the claims, and the pass."""

from faraon_env.board import build_board
from pharaoh_gym.layout import Layout, Part

_BOARD = build_board()

LAYOUT = Layout(
    [
        Part("move", (len(_BOARD.moves),), "`move 27 40`; `board.moves` has the start and end"),
        Part("claim", (len(_BOARD.claims),), "`claim 41`; `board.claims` has the square"),
        Part("pass", (1,), "`pass`"),
    ]
)
FIRST_CLAIM = LAYOUT["claim"].start
PASS = LAYOUT["pass"].start

TEXTS = [
    *(f"move {start} {end}" for start, end in _BOARD.moves.tolist()),
    *(f"claim {square}" for square in _BOARD.claims.tolist()),
    "pass",
]
