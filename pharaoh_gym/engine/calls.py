"""The kernels that a game provides, and how the core calls them.

The core's loops are compiled once, for all games. They reach a game's rules by address, through an
`Engine`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pharaoh_gym.engine.choices import Choices
from pharaoh_gym.engine.position import PLAYING, Header, fill, header, reseed
from pharaoh_gym.native.kernels import call_at, inline, kernel, kernel_address
from pharaoh_gym.native.structs import Array, Bytes, Struct, address_of, copy_bytes, field


class Kernels(NamedTuple):
    """A game's rules. Each takes the position and the tables, and then what is listed."""

    start: Callable[[Any, Any], None]
    """Set up a position that is blank but for its streams."""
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
    position_size: int = field(np.int64)
    observation_size: int = field(np.int64)
    players: int = field(np.int64)


def build_engine(
    kernels: Kernels, tables: Array, position_size: int, observation_size: int, players: int
) -> Array:
    """An array of one `Engine`. The caller keeps `tables` alive for as long as it is used."""
    addresses = map(kernel_address, kernels)
    values = (*addresses, tables.ctypes.data, position_size, observation_size, players)
    return np.frombuffer(np.array([values], Engine.dtype).tobytes(), Engine.dtype)  # Read-only.


@kernel
def start(engine: Engine, raw: Bytes, seed: int) -> None:
    fill(raw, 0)
    reseed(header(raw), seed)
    call_at(engine.start, (header(raw), engine.tables))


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
    copy_bytes(address_of(target), address_of(source), engine.position_size)


@inline
def conceal(engine: Engine, game: Header, seat: int) -> None:
    game.dice_stream[0] = game.card_stream[0] = 0
    call_at(engine.conceal, (game, engine.tables, seat))


@inline
def resample(engine: Engine, game: Header, seat: int, seed: int) -> None:
    """Dealing starts from the concealed position, so nothing hidden can shape the result."""
    conceal(engine, game, seat)
    reseed(game, seed)
    call_at(engine.deal, (game, engine.tables, seat))
