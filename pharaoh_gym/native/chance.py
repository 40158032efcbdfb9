"""Random numbers for kernels: the SplitMix64 generator.

A stream is an array of one `int64`. It is small enough to live inside a game's record, so copying
a game copies its future, and nothing is global.
"""

import numpy as np

from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


@inline
def derive(seed: int, index: int) -> int:
    """The `index`th of many unrelated seeds that come from `seed`."""
    jump = np.uint64(index + 1) * _STEP
    return _scramble(int(np.int64(np.uint64(_scramble(seed)) + jump)))


@inline
def _scramble(number: int) -> int:
    word = np.uint64(number)
    word = (word ^ (word >> np.uint64(30))) * _MIX_1
    word = (word ^ (word >> np.uint64(27))) * _MIX_2
    return int(np.int64(word ^ (word >> np.uint64(31))))


@inline
def draw(stream: Array) -> int:
    """The next 64 random bits."""
    stream[0] = np.int64(np.uint64(stream[0]) + _STEP)
    return _scramble(stream[0])


@inline
def below(stream: Array, limit: int) -> int:
    """A uniform number from 0 to `limit` - 1, for a `limit` far under 2**31."""
    return ((draw(stream) & 0xFFFFFFFF) * limit) >> 32


@inline
def uniform(stream: Array) -> float:
    """A uniform number from 0 up to 1."""
    return (draw(stream) & (2**53 - 1)) / 2**53


@inline
def pick(stream: Array, bag: Array) -> int:
    """An index of `bag`, drawn in proportion to the counts in it. The bag is not empty."""
    total = 0
    for index in range(len(bag)):
        total += bag[index]
    left = below(stream, total)
    chosen = 0
    for index in range(len(bag) - 1):
        left -= bag[index]
        chosen += left >= 0
    return chosen
