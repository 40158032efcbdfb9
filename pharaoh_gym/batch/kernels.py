"""The compiled loops behind a `Batch`.

Each takes an array of one `Engine`, the positions as rows of bytes, their `Slot`s, and last
the range of games that is this thread's share. An output array with no rows is not wanted.
"""

from typing import TypeAlias

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices, Engine, Header, header
from pharaoh_gym.native import chance, streaming
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.streaming import CACHE_LINE
from pharaoh_gym.native.structs import Array, Bytes, Struct, address_of, field, prefetch, struct_at

Games: TypeAlias = tuple[Array, Array, Array, Array, Array]
"""The engine, positions and slots; then each place's last finished game, and if it just ended."""
Moves: TypeAlias = tuple[Array, Array, bool]
"""The actions, the games that are to play them, and whether a game that ends is replaced."""
Outputs: TypeAlias = tuple[Array, Array, Array]
"""The observations as bytes and as floats, and the masks."""

NO_ACTION = -1
ALL_LEGAL = -1

_BUSY_BYTES = 256
"""Most moves touch only this much of the start of a position, and half as much of a slot."""
_SLOTS_AHEAD = 16
_NEAR_BYTES = 2**22
"""Outputs that are smaller than this together stay so near that fetching ahead only costs time."""
_CACHED_BYTES = 2**25
"""Outputs that are larger than this together would not stay in the caches, so they are streamed."""
_SHORT_ROWS = 2048
"""With fewer bytes than this a game, the part lines at the rows' ends cost what streaming saves."""


class Slot(Struct):
    """What a batch keeps beside each game, from one game in that place to the next."""

    seed_stream: Array = field(np.int64, 1)
    choice_stream: Array = field(np.int64, 1)
    moves: int = field(np.int64)
    legal: Array = field(np.int16, Choices.dtype.itemsize // 2)
    asked: int = field(np.int64)  # A bit for each seat that Python was asked for in this game.
    # An odd count of cache lines a slot spreads the slots' first lines over the whole cache.
    padding: Array = field(np.int64, 4)


_LEGAL_OFFSET = Slot.dtype.fields["legal"][1]  # type: ignore[index]


@inline
def legal_in(slot: Slot) -> Choices:
    return struct_at(Choices, address_of(slot) + _LEGAL_OFFSET)


@inline
def advance(rules: Engine, game: Header, slot: Slot, action: int) -> int:
    """Make a legal move, and return its chance outcome."""
    outcome = engine.play(rules, game, action, BY_CHANCE)
    engine.list_legal(rules, game, legal_in(slot))
    slot.moves += 1
    return outcome


@kernel
def restart(rules: Engine, raw: Bytes, slot: Slot) -> None:
    engine.start(rules, raw, chance.draw(slot.seed_stream))
    slot.asked = 0
    engine.list_legal(rules, header(raw), legal_in(slot))


@kernel
def _finish(rules: Engine, raw: Bytes, slot: Slot, final: Bytes, autoreset: bool) -> None:
    engine.copy_game(rules, header(final), header(raw))
    if autoreset:
        restart(rules, raw, slot)


@inline
def _fetch(rows: Array, row: int, size: int) -> None:
    """Start to bring the first `size` bytes of a row into the cache, if there is such a row."""
    if row < len(rows):
        start = rows.ctypes.data + row * rows.strides[0]
        for offset in range(0, min(size, rows.strides[0]), CACHE_LINE):
            prefetch(start + offset)


@entry
def seed_slots(slots: Array, where: Array, seed: int) -> None:
    for game in range(len(slots)):
        if where[game]:
            slots[game].seed_stream[0] = chance.derive(seed, 2 * game)
            slots[game].choice_stream[0] = chance.derive(seed, 2 * game + 1)


@entry
def reset(
    engines: Array, positions: Array, slots: Array, where: Array, low: int, high: int
) -> None:
    for game in range(low, high):
        if where[game]:
            restart(engines[0], positions[game], slots[game])


@entry
def relist(engines: Array, positions: Array, slots: Array, games: Array) -> None:
    """List the legal actions anew in `games`, whose positions were overwritten."""
    for game in games:
        engine.list_legal(engines[0], header(positions[game]), legal_in(slots[game]))
        slots[game].asked = 0


@entry
def first_illegal(slots: Array, actions: Array, where: Array) -> int:
    """The first chosen game in play whose action is illegal, or `ALL_LEGAL`."""
    for game in range(len(slots)):
        _fetch(slots, game + _SLOTS_AHEAD, _BUSY_BYTES // 2)
        legal = legal_in(slots[game])
        if where[game] and legal.count and not engine.is_allowed(legal, actions[game]):
            return game
    return ALL_LEGAL


@kernel
def _widen(out: Array, observation: Bytes) -> None:
    for index in range(len(out)):
        out[index] = observation[index]


@inline
def _stream_row(rows: Array, row: int, drafts: Array) -> None:
    size = rows.strides[0]
    streaming.stream(rows.ctypes.data + row * size, drafts.ctypes.data, size if len(rows) else 0)


@kernel
def step(
    games: Games, moves: Moves, outputs: Outputs, drafts: Outputs, low: int, high: int
) -> None:
    """Play one checked action a game, and write the outputs while its position is at hand.

    `drafts` has one row of each output, for this thread alone.
    """
    engines, positions, slots, finals, ended = games
    actions, where, autoreset = moves
    observations, floats, masks = outputs
    rules, observes = engines[0], len(observations) + len(floats) > 0
    output_bytes = observations.size + 4 * floats.size + masks.size
    fetches = output_bytes > _NEAR_BYTES
    streams = output_bytes > max(_CACHED_BYTES, _SHORT_ROWS * len(slots))
    for game in range(low, high):
        # A large batch would otherwise spend half its time waiting for memory.
        _fetch(positions, game + 2, positions.shape[1] if observes and fetches else _BUSY_BYTES)
        _fetch(slots, game + 2, _BUSY_BYTES // 2)
        if fetches:
            _fetch(masks, game + 1 + streams, 1 if streams else masks.shape[1])

        raw, slot = positions[game], slots[game]
        position = header(raw)
        ended[game] = False
        if where[game] and position.status == PLAYING:
            advance(rules, position, slot, actions[game])
            if position.status != PLAYING:
                ended[game] = True
                _finish(rules, raw, slot, finals[game], autoreset)
        if fetches:
            _fetch(observations, game + 1 + streams, 1 if streams else observations.shape[1])
        if len(masks):
            engine.write_mask(legal_in(slot), drafts[2][0] if streams else masks[game])
        if observes:
            seen = drafts[0][0] if streams or not len(observations) else observations[game]
            engine.observe(rules, position, position.to_move, seen)
            if len(floats):
                _widen(drafts[1][0] if streams else floats[game], seen)
        if streams:
            _stream_row(masks, game, drafts[2])
            _stream_row(observations, game, drafts[0])
            _stream_row(floats, game, drafts[1])
    if streams:
        streaming.finish()


@entry
def finish(
    engines: Array,
    positions: Array,
    slots: Array,
    where: Array,
    autoreset: bool,
    finals: Array,
    ended: Array,
) -> None:
    """Count the chosen games that are over as ended in this step."""
    for game in range(len(positions)):
        ended[game] = where[game] and header(positions[game]).status != PLAYING
        if ended[game]:
            _finish(engines[0], positions[game], slots[game], finals[game], autoreset)


@entry
def choose(
    engines: Array,
    positions: Array,
    slots: Array,
    where: Array,
    actions: Array,
    players: Array,
    low: int,
    high: int,
) -> None:
    for game in range(low, high):
        _fetch(slots, game + _SLOTS_AHEAD, _BUSY_BYTES // 2)
        slot, position = slots[game], header(positions[game])
        legal = legal_in(slot)
        actions[game] = NO_ACTION
        if where[game] and legal.count:
            actions[game] = policy.choose(
                engines[0], players[0], position, legal, slot.choice_stream
            )


@entry
def observe(
    engines: Array, positions: Array, games: Array, seats: Array, out: Array, low: int, high: int
) -> None:
    """Row `i` is what `seats[i]` sees of `games[i]`; a longer row gets the full observation."""
    rules = engines[0]
    for row in range(low, high):
        position = header(positions[games[row]])
        if out.shape[1] == rules.observation_size:
            engine.observe(rules, position, seats[row], out[row])
        else:
            engine.observe_fully(rules, position, seats[row], out[row])


@entry
def write_masks(slots: Array, games: Array, out: Array, low: int, high: int) -> None:
    for row in range(low, high):
        engine.write_mask(legal_in(slots[games[row]]), out[row])


@entry
def write_scores(engines: Array, positions: Array, games: Array, out: Array) -> None:
    for row in range(len(games)):
        for seat in range(out.shape[1]):
            out[row, seat] = engine.score(engines[0], header(positions[games[row]]), seat)


@entry
def write_rewards(positions: Array, where: Array, out: Array) -> None:
    for game in range(len(positions)):
        if where[game]:
            for seat in range(out.shape[1]):
                out[game, seat] = engine.reward(header(positions[game]), out.shape[1], seat)


@entry
def resample(
    engines: Array,
    positions: Array,
    slots: Array,
    where: Array,
    seats: Array,
    seed: int,
    low: int,
    high: int,
) -> None:
    for game in range(low, high):
        if where[game]:
            position = header(positions[game])
            engine.resample(engines[0], position, seats[game], chance.derive(seed, game))
            engine.list_legal(engines[0], position, legal_in(slots[game]))
