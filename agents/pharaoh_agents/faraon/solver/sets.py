"""Sets of occupied squares: their order, their numbers, and their mirror images.

A set is a word with a bit for each square. Its *rank* is how many smaller words are sets of the
same game. Of a set and its mirror image, the smaller word is the *leading* one.
"""

import math

import numpy as np

from faraon_env.board import MAX_STONES, SPACES, THRONES
from pharaoh_agents.faraon.judgement import mirrored
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import entry, inline
from pharaoh_gym.native.structs import Array, Struct, field

_SQUARES = [square for square in range(1, SPACES) if square not in THRONES]
ALL_SQUARES = sum(1 << square for square in _SQUARES)

_PARTS, _PART_BITS = 4, 13
_PART_SIZE = 2**_PART_BITS


class Ranking(Struct):
    stones: int = field(np.int64)
    # What each part of a word adds to its rank, given how many stones the higher parts hold.
    shares: Array = field(np.uint32, _PARTS, MAX_STONES + 1, _PART_SIZE)


def count_sets(stones: int, squares: int = len(_SQUARES)) -> int:
    """In how many ways up to `stones` stones can stand on `squares` squares."""
    return sum(math.comb(squares, count) for count in range(stones + 1))


def count_leading_sets(stones: int) -> int:
    symmetric = count_sets(stones // 2, len(_SQUARES) // 2)
    return (count_sets(stones) + symmetric) // 2


def count_positions(stones: int) -> int:
    """Each set has a position for each way to own one or none of its stones a seat."""
    return sum(math.comb(len(_SQUARES), n) * (n * n + n + 1) for n in range(stones + 1))


def build_ranking(stones: int) -> Array:
    """An array of one `Ranking`."""
    ranking = Ranking.zeros()
    ranking["stones"] = stones
    words = np.arange(_PART_SIZE)
    higher = np.arange(MAX_STONES + 1)[:, None]
    for lower_squares, square in enumerate(_SQUARES):
        # A stone outranks each set that agrees above it and has all its other stones below it.
        part, bit = divmod(square, _PART_BITS)
        above = np.minimum(higher + np.bitwise_count(words >> bit + 1), stones)
        outranked = np.array([count_sets(stones - n, lower_squares) for n in range(stones + 1)])
        ranking["shares"][0, part] += (outranked[above] * (words >> bit & 1)).astype(np.uint32)
    return ranking


@inline
def rank(ranking: Ranking, occupied: int) -> int:
    total = 0
    for part in range(_PARTS):
        rest = occupied >> part * _PART_BITS
        total += ranking.shares[part, bits.count(rest >> _PART_BITS), rest & _PART_SIZE - 1]
    return total


@entry
def list_leading_sets(stones: int, out: Array) -> None:
    """Fill `out` with the leading sets in rising order."""
    occupied = row = 0
    while row < len(out):
        if occupied <= mirrored(occupied):
            out[row] = occupied
            row += 1
        # Count upwards, carrying across the bits that are no squares.
        step = 1 if bits.count(occupied) < stones else occupied & -occupied
        occupied = ((occupied | ~ALL_SQUARES) + step) & ALL_SQUARES
