"""Faraon's encoder 3: the second's duel, and the seats that move later in a game of three or four.

A move's row has the duel between the observer and the next seat. A later seat's threat is not yet
a loss, as the seats before it have to stop it, so each threat comes with its defences.
"""

import numpy as np

from faraon_env import rules
from faraon_env.observation import LAYOUT
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import duel_encoder, threats
from pharaoh_agents.faraon.duel_encoder import Geometry, Seat, describe_duel, describe_seat
from pharaoh_agents.faraon.judgement import MIRROR, mirrored
from pharaoh_agents.faraon.threats import Defences
from pharaoh_agents.networks.encoding import Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, Choices, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, copy_struct, field, scratch, struct_at

_SEATS = LAYOUT["seats"].start
_ENOUGH_DEFENCES = 6


class _Threat(Struct):
    exists: float = field(np.float32)
    has_no_defence: float = field(np.float32)
    narrowness: float = field(np.float32)


class _LaterSeat(Struct):
    plays: float = field(np.float32)
    threat: Array = field(np.float32, _Threat.dtype.itemsize // 4)
    seat: Array = field(np.float32, Seat.dtype.itemsize // 4)


class _Outlook(Struct):
    duel: Array = field(np.float32, duel_encoder.ROW_SIZE)
    waiters_threat: Array = field(np.float32, _Threat.dtype.itemsize // 4)
    later: Array = field(np.float32, MAX_SEATS - 2, _LaterSeat.dtype.itemsize // 4)


_SIZE = _Outlook.dtype.itemsize // 4


@inline
def _stones_of(game: Position, first: int, end: int) -> int:
    squares = 0
    for seat in range(first, end):
        squares |= 1 << game.owned[seat]
    return squares & ~(1 << NO_STONE)


@kernel
def _describe_threat(tables: Tables, occupied: int, fixed: int, own: int, into: Array) -> None:
    if threats.is_threat(occupied, own):
        out, defences = struct_at(_Threat, into.ctypes.data), scratch(Defences)
        threats.find_defences(tables, occupied, fixed, own, _ENOUGH_DEFENCES, defences)
        out.exists, out.has_no_defence = 1, defences.count == 0
        out.narrowness = duel_encoder.sharpness(min(defences.count, _ENOUGH_DEFENCES))


@kernel
def _describe(
    tables: Tables, game: Position, players: int, mover: int, waiter: int, into: Array
) -> None:
    """Write the `_Outlook` of the duel between seats 0 and 1, and of the seats after them."""
    fill(into[:_SIZE], 0)
    out, occupied = struct_at(_Outlook, into.ctypes.data), game.occupied
    fixed = _stones_of(game, 2, MAX_SEATS)
    describe_duel(tables, occupied, fixed, game.owned[mover], game.owned[waiter], out.duel)
    for seat in range(2, players):
        struct_at(_LaterSeat, out.later[seat - 2].ctypes.data).plays = 1
    is_decided = rules.is_throne(game.owned[waiter]) or threats.is_threat(
        occupied, game.owned[mover]
    )
    if players == 2 or is_decided or bits.count(occupied) > tables.stones:
        return

    _describe_threat(tables, occupied, 0, game.owned[waiter], out.waiters_threat)
    owned = _stones_of(game, 0, MAX_SEATS)
    for seat in range(2, players):
        later, own = struct_at(_LaterSeat, out.later[seat - 2].ctypes.data), game.owned[seat]
        _describe_threat(
            tables, occupied, owned & ~_stones_of(game, mover, seat), own, later.threat
        )
        others, rival = owned & ~(1 << own), game.owned[0]
        if MIRROR[own] < own:
            flipped = mirrored(occupied), mirrored(others)
            describe_seat(tables, flipped[0], flipped[1], MIRROR[own], MIRROR[rival], later.seat)
        else:
            describe_seat(tables, occupied, others, own, rival, later.seat)


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    game, after, players = scratch(Position), scratch(Position), 2
    tables = duel_encoder.read_position(geometry, observation, game)
    for seat in range(2, MAX_SEATS):
        players += observation[_SEATS + seat] != 0
    _describe(tables, game, players, 0, 1, out.summary)
    for choice in range(legal.count):
        copy_struct(after, game)
        rules.play(after, tables, legal.actions[choice], BY_CHANCE)
        _describe(tables, after, players, 1, 0, out.rows[choice])


def build_encoder(game: Game) -> Encoder:
    """The encoder, which is the same for all of the game's options."""
    return duel_encoder.build_encoder(game)._replace(
        kernel=encode, summary_size=_SIZE, row_size=_SIZE
    )
