"""The compiled replay that finds all that a game's actions leave unsaid."""

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.engine import MAX_SEATS, Choices, header
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

NO_TURNS = -1
"""As `turns_at`: the game does not count its turns."""
NOT_KEPT = -1


class Row(Struct):
    """One move. `replay` reads the first four fields, and writes all but the first three."""

    game: int = field(np.int32)
    kept: int = field(np.int32)  # Its row of `kept`, or `NOT_KEPT`.
    action: int = field(np.int16)
    outcome: int = field(np.int16)
    turn: int = field(np.int64)
    scores: Array = field(np.int16, MAX_SEATS)
    choices: int = field(np.int16)
    seat: int = field(np.int8)


class _Count(Struct):
    value: int = field(np.int64)


@entry
def replay(
    engines: Array,
    positions: Array,
    turns_at: int,
    rows: Array,
    observations: Array,
    masks: Array,
    kept_bytes: Array,
    kept: Array,
) -> None:
    """Make each row's move, which is legal, in its game.

    `observations` and `masks` may have no rows. `kept` gets the bytes of the position at the
    offsets `kept_bytes`, from before the move.
    """
    rules, legal = engines[0], scratch(Choices)
    for index in range(len(rows)):
        row = rows[index]
        position = positions[row.game]
        game = header(position)
        engine.list_legal(rules, game, legal)
        row.seat, row.choices = game.to_move, legal.count
        if turns_at != NO_TURNS:
            row.turn = struct_at(_Count, position[turns_at:].ctypes.data).value
        if len(observations):
            engine.observe(rules, game, game.to_move, observations[index])
            engine.write_mask(legal, masks[index])
        if row.kept != NOT_KEPT:
            for place in range(len(kept_bytes)):
                kept[row.kept, place] = position[kept_bytes[place]]
        row.outcome = engine.play(rules, game, row.action, row.outcome)
        for seat in range(rules.players):
            row.scores[seat] = engine.score(rules, game, seat)
