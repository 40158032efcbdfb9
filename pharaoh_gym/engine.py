"""What compiled code knows of every game: the start of its record, and its kernels' addresses.

The core's loops are compiled once, for all games. They see a game's record as a `Header`, which it
begins with, and reach its rules through an `Engine`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pharaoh_gym.native import bits, chance, lanes
from pharaoh_gym.native.kernels import call_at, inline, kernel, kernel_address
from pharaoh_gym.native.structs import (
    Array,
    Bytes,
    Struct,
    address_of,
    copy_bytes,
    field,
    struct_at,
)

MAX_SEATS = 4
NOBODY = -1
MAX_CHOICES = 511
"""The room for legal actions. Listing may scribble on `RUN` entries past the last."""
MAX_RECORD_BYTES = 2048
RUN = 16
"""How many actions `allow_among` takes at once."""

_COUNTING = np.arange(RUN, dtype=np.int16)
_SEARCHED_AT_ONCE, _MARKED_AT_ONCE = 32, 8

PLAYING, FINISHED, CUT_OFF = range(3)
"""The values of `Header.status`."""

BY_CHANCE = -1
"""As a move's outcome: none is named, so the game draws one."""


class Header(Struct):
    """The fields that every game's record begins with."""

    dice_stream: Array = field(np.int64, 1)
    card_stream: Array = field(np.int64, 1)
    to_move: int = field(np.int8)
    status: int = field(np.int8)
    winners: int = field(np.int8)  # One bit a seat.


class AnyRecord(Header):
    """Room on the stack for any game's record."""

    rest: Array = field(np.uint8, MAX_RECORD_BYTES)


class Choices(Struct):
    """The legal actions, in rising order."""

    count: int = field(np.int16)
    actions: Array = field(np.int16, MAX_CHOICES)


class Kernels(NamedTuple):
    """A game's rules. Each takes the game's record and its tables, and then what is listed."""

    start: Callable[[Any, Any], None]
    """Set up a record that is blank but for its streams."""
    list_legal: Callable[[Any, Any, Choices], None]
    """(legal): `allow` each legal action of a game in play. `legal` arrives empty."""
    play: Callable[[Any, Any, int, int], int]
    """(action, outcome): make a legal move, and return its outcome, or `BY_CHANCE` for none."""
    score: Callable[[Any, Any, int], int]
    """(seat): the seat's true score."""
    observe: Callable[[Any, Any, int, Bytes], None]
    """(seat, out): write every byte of the seat's observation."""
    reveal: Callable[[Any, Any, int, Bytes], None]
    """(seat, out): write the bytes that a full observation has after those."""
    conceal: Callable[[Any, Any, int], None]
    """(seat): blank all that the seat cannot know."""
    deal: Callable[[Any, Any, int], None]
    """(seat): fill in what `conceal` blanked, at random."""


class Engine(Struct):
    """One game with its options. The addresses hold only in the process that made it."""

    start: int = field(np.int64)
    list_legal: int = field(np.int64)
    play: int = field(np.int64)
    score: int = field(np.int64)
    observe: int = field(np.int64)
    reveal: int = field(np.int64)
    conceal: int = field(np.int64)
    deal: int = field(np.int64)
    tables: int = field(np.int64)
    record_size: int = field(np.int64)
    observation_size: int = field(np.int64)
    players: int = field(np.int64)


def build_engine(
    kernels: Kernels, tables: Array, record_size: int, observation_size: int, players: int
) -> Array:
    """An array of one `Engine`. The caller keeps `tables` alive for as long as it is used."""
    addresses = map(kernel_address, kernels)
    values = (*addresses, tables.ctypes.data, record_size, observation_size, players)
    return np.array([values], Engine.dtype)


@inline
def allow(legal: Choices, action: int) -> None:
    legal.actions[legal.count] = action
    legal.count += 1


@inline
def allow_if(legal: Choices, action: int, condition: bool) -> None:
    """As `allow` under an `if`, without a branch for the processor to mispredict."""
    legal.actions[legal.count] = action
    legal.count += condition


@inline
def allow_among(legal: Choices, actions: lanes.Lanes, chosen: int) -> None:
    """Allow those of `RUN` actions whose places are in the bit set `chosen`."""
    lanes.store(legal.actions, lanes.keep(actions, chosen), legal.count)
    legal.count += bits.count(chosen)


@inline
def allow_from(legal: Choices, first: int, offsets: int) -> None:
    """Allow `first` plus each member of the bit set `offsets`, which are all below `RUN`."""
    allow_among(legal, lanes.load(_COUNTING, RUN) + first, offsets)


@inline
def is_allowed(legal: Choices, action: int) -> bool:
    for searched in range(0, legal.count, _SEARCHED_AT_ONCE):
        start = min(searched, MAX_CHOICES - _SEARCHED_AT_ONCE)
        matches = lanes.equal(lanes.load(legal.actions, _SEARCHED_AT_ONCE, start), action)
        if matches:
            # The match may be left over from a longer list, or share only the low 16 bits.
            index = start + bits.lowest(matches)
            return (index < legal.count) & (legal.actions[index] == action)
    return False


@inline
def random_choice(legal: Choices, stream: Array) -> int:
    return legal.actions[chance.below(stream, legal.count)]


@inline
def write_mask(legal: Choices, mask: Array) -> None:
    fill(mask, 0)
    last = legal.count - 1
    # Whole rounds that repeat the last action cost less than a loop whose end is mispredicted.
    for first in range(0, legal.count, _MARKED_AT_ONCE):
        for index in range(_MARKED_AT_ONCE):
            mask[np.uint16(legal.actions[np.uint64(min(first + index, last))])] = 1


@inline
def fill(row: Array, value: int) -> None:
    for index in range(len(row)):
        row[index] = value


@inline
def seat_after(seat: int, steps: int, players: int) -> int:
    """The seat that is `steps` turns after `seat`, for fewer steps than `players`."""
    later = seat + steps
    return later - players if later >= players else later


@inline
def steps_between(seat: int, other: int, players: int) -> int:
    """How many turns `other` is after `seat`."""
    steps = other - seat
    return steps + players if steps < 0 else steps


@inline
def reward(game: Header, players: int, seat: int) -> float:
    """The winners share +1 and the others share -1. A tie of all, or no winner, pays nothing."""
    winners = bits.count(game.winners)
    if winners == 0 or winners == players:
        return 0.0
    return 1 / winners if game.winners >> seat & 1 else -1 / (players - winners)


@inline
def header(record: Bytes) -> Header:
    return struct_at(Header, record.ctypes.data)


@inline
def reseed(game: Header, seed: int) -> None:
    game.dice_stream[0] = chance.derive(seed, 0)
    game.card_stream[0] = chance.derive(seed, 1)


@kernel
def start(engine: Engine, record: Bytes, seed: int) -> None:
    fill(record, 0)
    reseed(header(record), seed)
    call_at(engine.start, (header(record), engine.tables))


@inline
def list_legal(engine: Engine, game: Header, legal: Choices) -> None:
    legal.count = 0
    if game.status == PLAYING:
        call_at(engine.list_legal, (game, engine.tables, legal))


@inline
def play(engine: Engine, game: Header, action: int, outcome: int) -> int:
    return call_at(engine.play, (game, engine.tables, action, outcome))


@inline
def score(engine: Engine, game: Header, seat: int) -> int:
    return call_at(engine.score, (game, engine.tables, seat))


@inline
def observe(engine: Engine, game: Header, seat: int, out: Bytes) -> None:
    call_at(engine.observe, (game, engine.tables, seat, out))


@inline
def observe_fully(engine: Engine, game: Header, seat: int, out: Bytes) -> None:
    observe(engine, game, seat, out[: engine.observation_size])
    call_at(engine.reveal, (game, engine.tables, seat, out[engine.observation_size :]))


@inline
def copy_game(engine: Engine, target: Header, source: Header) -> None:
    copy_bytes(address_of(target), address_of(source), engine.record_size)


@inline
def conceal(engine: Engine, game: Header, seat: int) -> None:
    game.dice_stream[0] = game.card_stream[0] = 0
    call_at(engine.conceal, (game, engine.tables, seat))


@inline
def resample(engine: Engine, game: Header, seat: int, seed: int) -> None:
    """Dealing starts from the concealed record, so the result cannot depend on what was hidden."""
    conceal(engine, game, seat)
    reseed(game, seed)
    call_at(engine.deal, (game, engine.tables, seat))
