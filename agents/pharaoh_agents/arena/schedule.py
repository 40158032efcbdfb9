"""Which games are played, fixed before the first one starts."""

import hashlib
import itertools
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

LOCKSTEP_GAMES = 64
"""How many games an agent with `act_batch` plays at once. Its results may depend on this."""

Seating: TypeAlias = tuple[int, ...]
"""The entrant in each seat."""


class Fixture(NamedTuple):
    """One game to play. The games of one deal have the same dice, cards and opening."""

    number: int
    deal: int
    seating: Seating


Chunk: TypeAlias = tuple[Fixture, ...]
"""Games that one worker plays together. Their results depend on no other game."""


def derive_seed(*labels: int | str) -> int:
    """63 bits that depend on all the labels, and are the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(labels).encode(), digest_size=8).digest()) >> 1


def match_fixtures(seats: int, games: int) -> list[Fixture]:
    """At least `games` games. In each deal, every entrant has every seat once."""
    # Rotation alone would keep each entrant behind the same neighbour.
    circles = [(0, *others) for others in itertools.permutations(range(1, seats))]
    deals = range(-(-games // seats))
    return _numbered([_rotations(circles[deal % len(circles)]) for deal in deals])


def tournament_fixtures(entrants: int, seats: int, games: int) -> list[Fixture]:
    """At least `games` games for each pair of entrants, who take alternate seats."""
    pairs = [_alternations(pair, seats) for pair in itertools.combinations(range(entrants), 2)]
    deals = -(-games // len(pairs[0]))
    return _numbered([list(itertools.chain(*pairs))] * deals)


def split_into_chunks(fixtures: Sequence[Fixture], batched: Collection[int]) -> list[Chunk]:
    """Games stand alone, unless one of the `batched` entrants plays in them."""
    chunks: list[list[Fixture]] = []
    filling: dict[frozenset[int], list[Fixture]] = {}
    for fixture in fixtures:
        table = frozenset(fixture.seating)
        size = 1 if table.isdisjoint(batched) else LOCKSTEP_GAMES
        if table not in filling or len(filling[table]) == size:
            filling[table] = []
            chunks.append(filling[table])
        filling[table].append(fixture)
    return [tuple(chunk) for chunk in chunks]


def _rotations(circle: Seating) -> list[Seating]:
    return [circle[-shift:] + circle[:-shift] for shift in range(len(circle))]


def _alternations(pair: tuple[int, int], seats: int) -> list[Seating]:
    circles = [tuple(pair[(first + seat) % 2] for seat in range(seats)) for first in (0, 1)]
    return sorted({seating for circle in circles for seating in _rotations(circle)})


def _numbered(deals: list[list[Seating]]) -> list[Fixture]:
    games = [(deal, seating) for deal, seatings in enumerate(deals) for seating in seatings]
    return [Fixture(number, *game) for number, game in enumerate(games)]
