"""Hashes of parts of a position, by which a search knows what it has already worked out."""

import numpy as np

from cheops_env.components import RESOURCES
from cheops_env.state import Position
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import address_of, array_at

_WORD = 4
_STARTS = {name: start for name, (_, start, *_) in (Position.dtype.fields or {}).items()}
_TURN, _CARDS, _BUILDINGS, _CITIES, _PIECES, _DERIVED = (
    _STARTS[name] for name in ("phase", "cards", "buildings", "cities", "pieces", "reached")
)
_FACTORS = np.random.RandomState(0).randint(2**63, size=_DERIVED // _WORD, dtype=np.int64) | 1


@inline
def mixed(key: int, word: int) -> int:
    """A hash that goes on with one more word."""
    product = (key ^ word) * 0x2545F4914F6CDD1D
    return product ^ (product >> 29 & 0x7FFFFFFFF)


@inline
def _key_of(game: Position, start: int, end: int) -> int:
    """Of the whole words that hold the position's bytes from `start` to `end`."""
    words, key = array_at(np.uint32, address_of(game), len(_FACTORS)), 0
    for index in range(start // _WORD, -(-end // _WORD)):
        key += np.int64(words[np.uint64(index)]) * _FACTORS[np.uint64(index)]
    return mixed(key, 1)


@inline
def position_key(game: Position) -> int:
    """Of all but the streams of chance."""
    return _key_of(game, _TURN, _DERIVED)


@inline
def board_key(game: Position) -> int:
    """Of where the buildings and the roads are."""
    return _key_of(game, _BUILDINGS, _CITIES) + _key_of(game, _PIECES, _DERIVED)


@inline
def table_key(game: Position) -> int:
    """Of the cities, the robber, the development cards and the points."""
    key = mixed(_key_of(game, _CARDS, _BUILDINGS) + _key_of(game, _CITIES, _PIECES), game.robber)
    for held in game.deck:
        key = key * 131 + held
    return key


@inline
def hands_key(game: Position, observer: int) -> int:
    """Of what the observer knows of its opponents' resources, which its purchases do not change."""
    key = observer + 1
    for kind in range(RESOURCES):
        key = key * 131 + game.bank[kind] + game.hands[observer, kind]
    for seat in range(MAX_SEATS):
        key = mixed(key, game.hidden_resources[seat])
        for kind in range(RESOURCES):
            key = key * 131 + game.hands[seat, kind] * (seat != observer)
    return key
