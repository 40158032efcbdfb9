"""The rules of Pig, as the kernels that `Kernels` lists."""

import numpy as np

from pharaoh_gym.authoring import (
    BY_CHANCE,
    CUT_OFF,
    FINISHED,
    MAX_SEATS,
    PLAYING,
    Array,
    Bytes,
    Choices,
    Header,
    Struct,
    allow,
    field,
    fill,
    kernel,
    random_below,
    seat_after,
)

ROLL, HOLD = range(2)
FACES = 6
_BANKED, _POT, _TO_MOVE = 0, MAX_SEATS, MAX_SEATS + 1  # Where the observation's fields start.


class Position(Header):
    """All that changes during a game. `Header` has the seat to move, the status and the dice."""

    banked: Array = field(np.int16, MAX_SEATS)
    pot: int = field(np.int16)
    moves: int = field(np.int64)


class Tables(Struct):
    """All that stays the same: here, just the options."""

    players: int = field(np.int64)
    target: int = field(np.int64)
    max_moves: int = field(np.int64)


@kernel
def start(game: Position, tables: Tables) -> None:
    """A position of zeros is already the start."""


@kernel
def list_legal(game: Position, tables: Tables, legal: Choices) -> None:
    allow(legal, ROLL)
    if game.pot > 0:
        allow(legal, HOLD)


@kernel
def play(game: Position, tables: Tables, action: int, outcome: int) -> int:
    """A roll's outcome is its face less one. A replay names it, and then no die is rolled."""
    if action == ROLL:
        if outcome == BY_CHANCE:
            outcome = random_below(game.dice_stream, FACES)
        game.pot = game.pot + outcome + 1 if outcome > 0 else 0

    has_won = game.banked[game.to_move] + game.pot >= tables.target
    if action == HOLD or has_won:
        game.banked[game.to_move] += game.pot
        game.pot = 0

    game.moves += 1
    if has_won:
        game.status, game.winners = FINISHED, 1 << game.to_move
    elif game.moves == tables.max_moves:
        game.status = CUT_OFF
    elif game.pot == 0:
        game.to_move = seat_after(game.to_move, 1, tables.players)
    return outcome


@kernel
def score(game: Position, tables: Tables, seat: int) -> int:
    return game.banked[seat]


@kernel
def observe(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Seats are counted from the observer's, so that one policy can play them all."""
    fill(out, 0)
    out[_POT] = game.pot
    for steps in range(tables.players):
        other = seat_after(seat, steps, tables.players)
        out[_BANKED + steps] = game.banked[other]
        out[_TO_MOVE + steps] = other == game.to_move and game.status == PLAYING


@kernel
def reveal(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Nothing is hidden, so a full observation has nothing more."""


@kernel
def nothing_is_hidden(game: Position, tables: Tables, seat: int) -> None:
    """In a game with secrets, `conceal` blanks them here, and `deal` fills them in at random."""
