"""What a benchmark consists of, and how one is found by name."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, NamedTuple

import pharaoh_gym
from pharaoh_agents.arena.schedule import Schedule, derive_seed, rotated_fixtures
from pharaoh_agents.arena.scoring import Unwon
from pharaoh_agents.benchmark.ladder import Ladder
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.errors import unknown

MIXED = "mixed"
"""In place of an opponent's name: the matchup with different opponents."""


class Opponent(NamedTuple):
    """An agent that a benchmark seats against the one that it measures.

    Attributes:
        name: A short name, by which to select its matchups.
        spec: The agent, pinned to a version.
        is_held_out: Whether training against it, or on its moves, is ruled out.
    """

    name: str
    spec: str
    is_held_out: bool


class Table(NamedTuple):
    """A matchup: one seating of the measured agent and its opponents, in one track.

    Attributes:
        track: The track's name.
        seats: How many seats the agent has.
        opponents: One for each other seat.
    """

    track: str
    seats: int
    opponents: tuple[Opponent, ...]

    @property
    def rivals(self) -> list[Opponent]:
        """The opponents, each once."""
        return list(dict.fromkeys(self.opponents))

    @property
    def opponent_name(self) -> str:
        """The short name of its one kind of opponent, or "mixed"."""
        return self.opponents[0].name if len(self.rivals) == 1 else MIXED

    @property
    def name(self) -> str:
        """Such as "default/ore-3v1". It fixes the matchup's deals, and names its folder."""
        return f"{self.track}/{self.opponent_name}-{self.seats}v{len(self.opponents)}"

    def fixtures(self, games: int) -> Schedule:
        """Plan the matchup's games. Each deal gives the agent every seat equally often.

        Args:
            games: How many, which is rounded up to whole deals.

        Returns:
            The fixtures, with the agent as entrant 0, and `rivals` after it.
        """
        seating = (0,) * self.seats + tuple(self.rivals.index(o) + 1 for o in self.opponents)
        if self.seats != len(self.opponents):
            return rotated_fixtures(seating, games)
        orders = sorted({order for order in itertools.permutations(seating) if order[0] == 0})
        return Schedule([[order, tuple(1 - who for who in order)] for order in orders], games)


@dataclass(frozen=True)
class Track:
    """A game's options, and who is met under them.

    Attributes:
        name: By which to select it.
        options: For `pharaoh_gym.load`. They include `players`.
        opponents: Each is met in every seating, from alone against copies of it to the reverse.
        mixed: Different opponents for one more matchup, one for each other seat.
        openings: Gives the positions that a matchup's deals start from, if not the game's start.
    """

    name: str
    options: Mapping[str, Any]
    opponents: Sequence[Opponent]
    mixed: tuple[Opponent, ...] = ()
    openings: Callable[[Table], Sequence[Mapping[str, Any]]] | None = None

    @property
    def tables(self) -> list[Table]:
        """Its matchups, in the scorecard's order."""
        players = self.options["players"]
        tables = [
            Table(self.name, seats, (opponent,) * (players - seats))
            for opponent in self.opponents
            for seats in range(1, players)
        ]
        return [*tables, Table(self.name, 1, self.mixed)] if self.mixed else tables


@dataclass(frozen=True)
class Benchmark:
    """A frozen list of matchups. Register one in the entry points `pharaoh_gym.benchmarks`.

    Attributes:
        name: The game's name and a version, as in "cheops-v1".
        game: The game's name.
        tracks: The first is the game's default options.
        games: How many games each matchup has.
        quick_games: How many of those a quick run plays.
        positions: In how many of the game's labelled positions the agent is asked for a move.
        quick_positions: How many of those a quick run asks about.
        ladder: What the agent is rated against, in every track.
        exploit_openings: Gives the positions that challengers start from, if not the usual one.
        unwon: How a game that nobody wins counts: as "lost", or "split" evenly among the seats.
    """

    name: str
    game: str
    tracks: Sequence[Track]
    games: int
    quick_games: int
    positions: int = 0
    quick_positions: int = 0
    ladder: Ladder | None = None
    exploit_openings: Callable[[], Sequence[Mapping[str, Any]]] | None = None
    unwon: Unwon = "lost"

    def track(self, name: str) -> Track:
        """Look up a track.

        Args:
            name: That of one of `tracks`.

        Returns:
            The track.
        """
        return next(track for track in self.tracks if track.name == name)

    def load_game(self, track: Track) -> Game:
        """Load the game of a track.

        Args:
            track: One of `tracks`.

        Returns:
            The game, with the track's options.
        """
        return self._games[track.name]

    @functools.cached_property
    def _games(self) -> dict[str, Game]:
        return {track.name: pharaoh_gym.load(self.game, **track.options) for track in self.tracks}

    def options(self, track: Track) -> dict[str, Any]:
        """List all the options of a track, which a scorecard stores.

        Args:
            track: One of `tracks`.

        Returns:
            The options as JSON has them, with the defaults and any map.
        """
        return json.loads(json.dumps(dict(self.load_game(track).options)))

    def seed(self, table: Table) -> int:
        """Derive the seed of a matchup's deals, which is the same for every agent.

        Args:
            table: One of `tables`.

        Returns:
            The arena's seed.
        """
        return derive_seed(self.name, table.name)

    def tables(self, tracks: Sequence[str] = (), opponents: Sequence[str] = ()) -> list[Table]:
        """List the matchups.

        Args:
            tracks: Only those of these tracks.
            opponents: Only those against these opponents, by short name or as agents.

        Returns:
            The matchups, in the scorecard's order.

        Raises:
            ArgumentError: A name is unknown, or no matchup is left.
        """
        tables = [table for track in self.tracks for table in track.tables]
        by_track = _select(tables, "track", tracks, lambda table: [table.track])
        by_opponent = _select(tables, "opponent", opponents, _opponent_names)
        if chosen := [table for table in by_track if table in by_opponent]:
            return chosen
        raise ArgumentError(f"In {self.name}, those tracks have none of those opponents.")


def find(name: str) -> Benchmark:
    """Look up a benchmark.

    Args:
        name: Such as "cheops-v1". A game's name alone means its newest benchmark.

    Returns:
        The benchmark.

    Raises:
        ArgumentError: There is none of that name.
    """
    points = entry_points(group="pharaoh_gym.benchmarks")
    oldest_first = sorted(points, key=lambda point: (len(point.name), point.name))
    known = {each: point for point in oldest_first for each in (point.name, _bare(point.name))}
    if not isinstance(name, str) or name.lower() not in known:
        raise ArgumentError(unknown("benchmark", name, known))
    return known[name.lower()].load()


def _select(
    tables: list[Table], what: str, wanted: Sequence[str], names: Callable[[Table], list[str]]
) -> list[Table]:
    for name in wanted:
        if not any(name in names(table) for table in tables):
            raise ArgumentError(unknown(what, name, {names(table)[0] for table in tables}))
    return [table for table in tables if not wanted or set(wanted) & set(names(table))]


def _opponent_names(table: Table) -> list[str]:
    spec = table.opponents[0].spec
    return [MIXED] if table.opponent_name == MIXED else [table.opponent_name, spec, _bare(spec)]


def _bare(name: str) -> str:
    return re.sub(r"-v\d+", "", name)
