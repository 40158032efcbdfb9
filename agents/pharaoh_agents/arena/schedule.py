"""Which games are played, fixed before the first one starts."""

import hashlib
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import ArgumentError

LOCKSTEP_GAMES = 64
"""How many games an agent with `act_batch` plays at once. Its results may depend on this."""
MOST_GAMES = 10_000_000

Seating: TypeAlias = tuple[int, ...]
"""The entrant in each seat."""


class Fixture(NamedTuple):
    """One game to play. The games of one deal have the same board, dice, cards and opening."""

    number: int
    deal: int
    seating: Seating


Chunk: TypeAlias = tuple[Fixture, ...]
"""Games that one worker plays together. Their results depend on no other game."""


@dataclass(frozen=True)
class Schedule:
    """A contest's fixtures, in order. Each is worked out when it is asked for.

    Attributes:
        cycle: The seatings of the first deals, as many for each. Later deals repeat them.
        games: How many games are wanted. The last deal is played whole.
    """

    cycle: Sequence[Sequence[Seating]]
    games: int

    def __post_init__(self) -> None:
        if self.games > MOST_GAMES:
            raise ArgumentError(
                f"That makes {self.games:,} games in all, and the limit is {MOST_GAMES:,}."
            )

    @property
    def deals(self) -> int:
        return -(-self.games // len(self.cycle[0]))

    def seatings(self) -> NDArray[np.int16]:
        """The entrant in each seat of each game, with shape (games, seats)."""
        cycle = np.array(self.cycle, np.int16)
        return np.resize(cycle, (len(self), cycle.shape[-1]))

    def __len__(self) -> int:
        return self.deals * len(self.cycle[0])

    def __getitem__(self, index: int) -> Fixture:
        number = range(len(self))[index]
        deal, place = divmod(number, len(self.cycle[0]))
        return Fixture(number, deal, self.cycle[deal % len(self.cycle)][place])

    def __iter__(self) -> Iterator[Fixture]:
        return map(self.__getitem__, range(len(self)))


def derive_seed(*labels: int | str) -> int:
    """63 bits that depend on all the labels, and are the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(labels).encode(), digest_size=8).digest()) >> 1


def match_fixtures(seats: int, games: int) -> Schedule:
    """At least `games` games. In each deal, every entrant has every seat once."""
    return rotated_fixtures(tuple(range(seats)), games)


def lone_fixtures(seats: int, games: int) -> Schedule:
    """At least `games` games of entrant 0 against copies of entrant 1."""
    return rotated_fixtures((0,) + (1,) * (seats - 1), games)


def rotated_fixtures(seating: Seating, games: int) -> Schedule:
    """At least `games` games. Each deal has the rotations of one order of `seating`."""
    # Rotation alone would keep each entrant behind the same neighbour.
    orders = sorted({(seating[0], *others) for others in itertools.permutations(seating[1:])})
    return Schedule([_rotations(order) for order in orders], games)


def tournament_fixtures(entrants: int, seats: int, games: int, lopsided: bool = False) -> Schedule:
    """At least `games` games for each pair: in alternate seats, or in every mixed seating."""
    seat = _mixtures if lopsided else _alternations
    pairs = [seat(pair, seats) for pair in itertools.combinations(range(entrants), 2)]
    seatings = list(itertools.chain(*pairs))
    return Schedule([seatings], -(-games // len(pairs[0])) * len(seatings))


def split_into_chunks(fixtures: Iterable[Fixture], batched: Collection[int]) -> Iterator[Chunk]:
    """Games stand alone, unless one of the `batched` entrants plays in them."""
    filling: dict[frozenset[int], list[Fixture]] = {}
    for fixture in fixtures:
        players = frozenset(fixture.seating)
        filling.setdefault(players, []).append(fixture)
        if players.isdisjoint(batched) or len(filling[players]) == LOCKSTEP_GAMES:
            yield tuple(filling.pop(players))
    yield from map(tuple, filling.values())


def _rotations(order: Seating) -> list[Seating]:
    return [order[-shift:] + order[:-shift] for shift in range(len(order))]


def _alternations(pair: tuple[int, int], seats: int) -> list[Seating]:
    orders = [tuple(pair[(first + seat) % 2] for seat in range(seats)) for first in (0, 1)]
    return sorted({seating for order in orders for seating in _rotations(order)})


def _mixtures(pair: tuple[int, int], seats: int) -> list[Seating]:
    return list(itertools.product(pair, repeat=seats))[1:-1]
