"""A batch's step, as tasks for its threads: choosing, checking, and playing with the outputs."""

from typing import Any

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.batch.kernels import (
    ALL_LEGAL,
    METADATA_AHEAD,
    NO_ACTION,
    NO_MOVE,
    Metadata,
    fetch_metadata,
    legal_in,
)
from pharaoh_gym.batch.threads import share_out
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Engine, Header
from pharaoh_gym.native import streaming
from pharaoh_gym.native.kernels import entry, inline, kernel, kernel_address
from pharaoh_gym.native.streaming import Draft, fetch, room
from pharaoh_gym.native.structs import Array, Struct, address_of, array_at, field, struct_at

_OUTPUTS = 3
_MASKS, _BYTES, _FLOATS = range(_OUTPUTS)

_BUSY_BYTES = 256
"""Most moves touch only this much of the start of a position."""
_GAMES_AHEAD = 4
_NEAR_BYTES = 2**22
"""Outputs that are smaller than this together stay so near that fetching ahead only costs time."""
_CACHED_BYTES = 2**23
"""Outputs that are larger than this together would not stay in the caches, so they are streamed."""


class _Work(Struct):
    """A batch's arrays by their addresses, so that a call has few for Numba to unpack."""

    engine: int = field(np.int64)
    games: int = field(np.int64)
    positions: int = field(np.int64)
    position_size: int = field(np.int64)
    metadata: int = field(np.int64)
    finals: int = field(np.int64)
    ended: int = field(np.int64)
    outcomes: int = field(np.int64)
    drafts: int = field(np.int64)  # By share and output: the address of a `Draft`.

    # The tasks.
    choose: int = field(np.int64)
    check: int = field(np.int64)
    play: int = field(np.int64)

    # Of one call.
    actions: int = field(np.int64)
    where: int = field(np.int64)
    forced: int = field(np.int64)  # The outcomes to bring about, or 0 if all are left to chance.
    autoreset: bool = field(np.bool_)
    outputs: Array = field(np.int64, _OUTPUTS)
    row_sizes: Array = field(np.int64, _OUTPUTS)  # In bytes, and 0 if it is not wanted.


@inline
def _position(work: _Work, game: int) -> Header:
    return struct_at(Header, work.positions + game * work.position_size)


@inline
def _metadata(work: _Work, game: int) -> Metadata:
    return struct_at(Metadata, kernels.metadata_address(work.metadata, game))


@inline
def _row(work: _Work, output: int, game: int) -> int:
    return work.outputs[output] + game * work.row_sizes[output]


@inline
def _draft(work: _Work, output: int, share: int) -> Draft:
    drafts = array_at(np.int64, work.drafts, _OUTPUTS * (share + 1))
    return struct_at(Draft, drafts[_OUTPUTS * share + output])


@kernel
def _choose(work: _Work, share: int, low: int, high: int) -> None:
    actions = array_at(np.int64, work.actions, work.games)
    for game in range(low, high):
        fetch_metadata(work.metadata, game + METADATA_AHEAD)
        meta = _metadata(work, game)
        legal = legal_in(meta)
        actions[game] = (
            engine.random_choice(legal, meta.choice_stream) if legal.count else NO_ACTION
        )


@kernel
def _check(work: _Work, share: int, low: int, high: int) -> int:
    actions = array_at(np.int64, work.actions, work.games)
    where = array_at(np.bool_, work.where, work.games)
    metadata = array_at(Metadata, work.metadata, work.games)
    return int(kernels.first_illegal_among(metadata, actions, where, low, high) != ALL_LEGAL)


@inline
def _move(work: _Work, game: int, action: int, outcome: int) -> tuple[int, bool]:
    """Play a checked action. Returns its outcome, and whether it ended the game."""
    rules, position = struct_at(Engine, work.engine), _position(work, game)
    outcome = max(kernels.advance(rules, position, _metadata(work, game), action, outcome), 0)
    if position.status == PLAYING:
        return outcome, False
    raw = array_at(np.uint8, address_of(position), work.position_size)
    final = array_at(np.uint8, work.finals + game * len(raw), len(raw))
    kernels.finish_game(rules, raw, _metadata(work, game), final, work.autoreset)
    return outcome, True


@inline
def _write(work: _Work, game: int, mask: int, observation: int, floats: int) -> None:
    """Write those of a game's outputs that are wanted, at these addresses."""
    rules, position, sizes = struct_at(Engine, work.engine), _position(work, game), work.row_sizes
    if sizes[_MASKS]:
        engine.write_mask(legal_in(_metadata(work, game)), array_at(np.bool_, mask, sizes[_MASKS]))
    if sizes[_BYTES] or sizes[_FLOATS]:
        seen = array_at(np.uint8, observation, rules.observation_size)
        engine.observe(rules, position, position.to_move, seen)
        if sizes[_FLOATS]:
            kernels.convert(array_at(np.float32, floats, len(seen)), seen)


@kernel
def _play(work: _Work, share: int, low: int, high: int) -> None:
    """Play one checked action a game, and write the outputs while its position is at hand."""
    actions = array_at(np.int64, work.actions, work.games)
    where = array_at(np.bool_, work.where, work.games)
    ended = array_at(np.bool_, work.ended, work.games)
    outcomes = array_at(np.int32, work.outcomes, work.games)
    forced = array_at(np.int64, work.forced, work.games if work.forced else 0)
    sizes, masks = work.row_sizes, _draft(work, _MASKS, share)
    seen, floats = _draft(work, _BYTES, share), _draft(work, _FLOATS, share)
    output_bytes = work.games * (sizes[_MASKS] + sizes[_BYTES] + sizes[_FLOATS])
    fetches, streams = _NEAR_BYTES < output_bytes <= _CACHED_BYTES, output_bytes > _CACHED_BYTES
    reads_all = (fetches or streams) and sizes[_BYTES] + sizes[_FLOATS] > 0
    needed = work.position_size if reads_all else min(work.position_size, _BUSY_BYTES)
    for output in range(_OUTPUTS):
        streaming.begin(_draft(work, output, share), _row(work, output, low))

    for game in range(low, high):
        # A large batch would otherwise spend half its time waiting for memory.
        fetch(address_of(_position(work, game + _GAMES_AHEAD)), needed)
        fetch_metadata(work.metadata, game + _GAMES_AHEAD)
        if fetches:
            fetch(_row(work, _MASKS, game + 1), sizes[_MASKS])
        if where[game] and _position(work, game).status == PLAYING:
            wanted = forced[game] if len(forced) else BY_CHANCE
            outcomes[game], ended[game] = _move(work, game, actions[game], wanted)
        else:
            outcomes[game], ended[game] = NO_MOVE, False
        if fetches:  # Not with the mask, or all would wait for each other.
            fetch(_row(work, _BYTES, game + 1), sizes[_BYTES])
            fetch(_row(work, _FLOATS, game + 1), sizes[_FLOATS])
        _write(
            work,
            game,
            room(masks) if streams else _row(work, _MASKS, game),
            room(seen) if streams or not sizes[_BYTES] else _row(work, _BYTES, game),
            room(floats) if streams else _row(work, _FLOATS, game),
        )
        if streams:
            for output in range(_OUTPUTS):
                streaming.stream(_draft(work, output, share), sizes[output])
    if streams:
        for output in range(_OUTPUTS):
            streaming.finish(_draft(work, output, share))


@entry
def _lead_choice(shares: Array, works: Array, actions: Array) -> None:
    work = works[0]
    work.actions = actions.ctypes.data
    share_out(shares, work.choose, address_of(work), work.games)


@inline
def _ask_for(work: _Work, output: int, rows: Array) -> None:
    work.outputs[output] = rows.ctypes.data
    work.row_sizes[output] = rows.shape[1] * rows.itemsize if len(rows) else 0


@entry
def _lead_step(
    shares: Array,
    works: Array,
    actions: Array,
    where: Array,
    autoreset: bool,
    masks: Array,
    observations: Array,
    floats: Array,
) -> bool:
    work = works[0]
    work.actions, work.where, work.autoreset = actions.ctypes.data, where.ctypes.data, autoreset
    _ask_for(work, _MASKS, masks)
    _ask_for(work, _BYTES, observations)
    _ask_for(work, _FLOATS, floats)
    if share_out(shares, work.check, address_of(work), work.games):
        return False
    share_out(shares, work.play, address_of(work), work.games)
    return True


class Stepper:
    """Steps the games of one batch, under its lock. It holds only in the process that made it.

    Attributes:
        choose: Fills an array with random legal actions.
        step: Takes the actions, `where`, `autoreset`, and the masks, bytes and floats to write,
            of which any may have no rows. Returns whether all was legal, and so was played.
    """

    def __init__(self, arrays: GameArrays) -> None:
        game, threads = arrays.game, arrays.threads
        sizes = game.num_actions, game.observation_layout.size, 4 * game.observation_layout.size
        self._drafts = [streaming.new_draft(size) for size in sizes * threads.num_shares]
        self._draft_addresses = np.array([draft.ctypes.data for draft in self._drafts])

        self._work = work = _Work.zeros()
        work["games"], work["position_size"] = arrays.positions.shape
        work["engine"], work["drafts"] = game.engine.ctypes.data, self._draft_addresses.ctypes.data
        for name in ("positions", "metadata", "finals", "ended", "outcomes"):
            work[name] = getattr(arrays, name).ctypes.data
        work["choose"], work["check"], work["play"] = map(kernel_address, (_choose, _check, _play))

        actions, where = np.empty(0, np.int64), np.empty(0, np.bool_)
        outputs = [np.empty((0, 0), dtype) for dtype in (np.bool_, np.uint8, np.float32)]
        self.choose = threads.leader(_lead_choice, work, actions)
        self.step = threads.leader(_lead_step, work, actions, where, True, *outputs)

    def step_with(self, outcomes: Array, *arguments: Any) -> bool:
        """As `step`, with a checked outcome or `BY_CHANCE` for each game."""
        try:
            self._work["forced"] = outcomes.ctypes.data
            return self.step(*arguments)
        finally:
            self._work["forced"] = 0
