"""The compiled loops behind a `Batch`.

Each takes an array of one `Engine`, the positions as rows of bytes, their `Metadata`, and last
the range of games that is this thread's share. `stepping` has the loops of a step.
"""

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.engine import PLAYING, Choices, Engine, Header, header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import brief_entry, entry, inline, kernel
from pharaoh_gym.native.streaming import fetch
from pharaoh_gym.native.structs import Array, Bytes, Struct, address_of, field, struct_at

NO_ACTION = -1
NO_MOVE = -1
"""As the outcome of a step in a game that did not move."""
ALL_LEGAL = -1
METADATA_AHEAD = 32
"""How far ahead a loop fetches, if it does little for each game."""
_BUSY_METADATA_BYTES = 128


class Metadata(Struct):
    """What a batch keeps beside each game, from one game in that place to the next.

    It takes an odd number of cache lines, which spreads the first lines over the whole cache.
    """

    seed_stream: Array = field(np.int64, 1)
    choice_stream: Array = field(np.int64, 1)
    moves: int = field(np.int64)
    legal: Array = field(np.int16, Choices.dtype.itemsize // 2)
    asked: int = field(np.int64)  # A bit for each seat that Python was asked for in this game.


_METADATA_BYTES = Metadata.dtype.itemsize
_LEGAL_OFFSET = Metadata.dtype.fields["legal"][1]  # type: ignore[index]


@inline
def legal_in(meta: Metadata) -> Choices:
    return struct_at(Choices, address_of(meta) + _LEGAL_OFFSET)


@inline
def advance(rules: Engine, game: Header, meta: Metadata, action: int, outcome: int) -> int:
    """Make a legal move with a possible `outcome`, or `BY_CHANCE`. Returns the one it had."""
    outcome = engine.play(rules, game, action, outcome)
    engine.list_legal(rules, game, legal_in(meta))
    meta.moves += 1
    return outcome


@kernel
def restart(rules: Engine, raw: Bytes, meta: Metadata) -> None:
    engine.start(rules, raw, chance.draw(meta.seed_stream))
    meta.asked = 0
    engine.list_legal(rules, header(raw), legal_in(meta))


@kernel
def finish_game(rules: Engine, raw: Bytes, meta: Metadata, final: Bytes, autoreset: bool) -> None:
    engine.copy_game(rules, header(final), header(raw))
    if autoreset:
        restart(rules, raw, meta)


@kernel
def convert(out: Array, observation: Bytes) -> None:
    """Copy an observation into an array of any type."""
    for index in range(len(out)):
        out[index] = observation[index]


@inline
def metadata_address(first: int, game: int) -> int:
    return first + game * _METADATA_BYTES


@inline
def fetch_metadata(first: int, game: int) -> None:
    """Fetch as much of a game's metadata as most moves touch. `game` may be past the last."""
    fetch(metadata_address(first, game), _BUSY_METADATA_BYTES)


@inline
def first_illegal_among(metadata: Array, actions: Array, where: Array, low: int, high: int) -> int:
    """The first chosen game in play whose action is illegal, or `ALL_LEGAL`."""
    for game in range(low, high):
        fetch_metadata(metadata.ctypes.data, game + METADATA_AHEAD)
        legal = legal_in(metadata[game])
        if where[game] and legal.count and not engine.is_allowed(legal, actions[game]):
            return game
    return ALL_LEGAL


@inline
def _seed(meta: Metadata, seed: int, game: int) -> None:
    meta.seed_stream[0] = chance.derive(seed, 2 * game)
    meta.choice_stream[0] = chance.derive(seed, 2 * game + 1)


@entry
def seed_streams(metadata: Array, where: Array, seed: int) -> None:
    for game in range(len(metadata)):
        if where[game]:
            _seed(metadata[game], seed, game)


@entry
def reset(
    engines: Array, positions: Array, metadata: Array, where: Array, low: int, high: int
) -> None:
    for game in range(low, high):
        if where[game]:
            restart(engines[0], positions[game], metadata[game])


@entry
def relist(engines: Array, positions: Array, metadata: Array, games: Array) -> None:
    """List the legal actions anew in `games`, whose positions were overwritten."""
    for game in games:
        engine.list_legal(engines[0], header(positions[game]), legal_in(metadata[game]))
        metadata[game].asked = 0


@entry
def first_illegal(metadata: Array, actions: Array, where: Array) -> int:
    return first_illegal_among(metadata, actions, where, 0, len(metadata))


@entry
def finish(
    engines: Array,
    positions: Array,
    metadata: Array,
    where: Array,
    autoreset: bool,
    finals: Array,
    ended: Array,
) -> None:
    """Count the chosen games that are over as ended in this step."""
    for game in range(len(positions)):
        ended[game] = where[game] and header(positions[game]).status != PLAYING
        if ended[game]:
            finish_game(engines[0], positions[game], metadata[game], finals[game], autoreset)


@entry
def choose(
    engines: Array,
    positions: Array,
    metadata: Array,
    where: Array,
    actions: Array,
    players: Array,
    low: int,
    high: int,
) -> None:
    for game in range(low, high):
        fetch_metadata(metadata.ctypes.data, game + METADATA_AHEAD)
        meta, position = metadata[game], header(positions[game])
        legal = legal_in(meta)
        actions[game] = NO_ACTION
        if where[game] and legal.count:
            actions[game] = policy.choose(
                engines[0], players[0], position, legal, meta.choice_stream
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
def write_masks(metadata: Array, games: Array, out: Array, low: int, high: int) -> None:
    for row in range(low, high):
        engine.write_mask(legal_in(metadata[games[row]]), out[row])


@entry
def write_scores(engines: Array, positions: Array, games: Array, out: Array) -> None:
    for row in range(len(games)):
        for seat in range(out.shape[1]):
            out[row, seat] = engine.score(engines[0], header(positions[games[row]]), seat)


@brief_entry
def write_rewards(positions: Array, where: Array, out: Array) -> None:
    for game in range(len(positions)):
        if where[game]:
            for seat in range(out.shape[1]):
                out[game, seat] = engine.reward(header(positions[game]), out.shape[1], seat)


@entry
def resample(
    engines: Array,
    positions: Array,
    metadata: Array,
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
            engine.list_legal(engines[0], position, legal_in(metadata[game]))


@entry
def deal_worlds(engines: Array, positions: Array, metadata: Array, seeds: Array) -> None:
    """Resample each position for its seat to move. Its own seed fixes it, and all that follows."""
    for game in range(len(positions)):
        position = header(positions[game])
        engine.resample(engines[0], position, position.to_move, chance.derive(seeds[game], 2))
        _seed(metadata[game], seeds[game], 0)
