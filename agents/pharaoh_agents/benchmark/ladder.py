"""A ladder of agents with fixed ratings, and the rating that an agent's games against it give."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pharaoh_agents.arena.ratings import ELO
from pharaoh_agents.benchmark.noisy import Noisy
from pharaoh_agents.results.estimates import Estimate, mean_share
from pharaoh_gym import FormatError
from pharaoh_gym.files import read_json

PLACEMENT_DEALS = 2
"""Against every rung in every track, to find the rungs that are nearest."""
NEAREST_RUNGS = 3
REACH = 1000
"""How far beyond the rungs that were played a rating, or an end of its interval, may lie."""


class Rung(NamedTuple):
    """An agent on a ladder.

    Attributes:
        spec: The agent, pinned to a version.
        noise: The share of its decisions that are random instead.
    """

    spec: str
    noise: float = 0.0

    @property
    def name(self) -> str:
        """Such as "heuristic-v1, 30% random"."""
        return f"{self.spec}, {self.noise:.0%} random" if self.noise else self.spec

    @property
    def folder_name(self) -> str:
        """Its name, as any file system takes it."""
        return re.sub(r"[^\w-]+", "-", self.name)

    @property
    def agent(self) -> Any:
        """What `load_agent` takes."""
        noisy = functools.partial(Noisy, agent=self.spec, noise=self.noise)
        return noisy if self.noise else self.spec


@dataclass(frozen=True)
class Ladder:
    """Agents of rising strength, against which a benchmark rates another.

    Attributes:
        rungs: From the weakest, which has a rating of 0, to the strongest.
        ratings_file: Their ratings by name, as `pharaoh_agents.benchmark.calibration` wrote them.
        deals: How many are played against each of the nearest rungs, in each track.
        quick_deals: How many of those a quick run plays.
    """

    rungs: Sequence[Rung]
    ratings_file: Path
    deals: int
    quick_deals: int

    @functools.cached_property
    def ratings(self) -> dict[Rung, float]:
        """Each rung's fixed rating."""
        stored = read_json(self.ratings_file)
        if missing := [rung.name for rung in self.rungs if rung.name not in stored]:
            raise FormatError(f"{self.ratings_file} has no rating for {missing[0]}. Calibrate it.")
        return {rung: float(stored[rung.name]) for rung in self.rungs}


def nearest(ratings: Mapping[Rung, float], rating: float) -> list[Rung]:
    """The rungs against which a game tells the most, from the weakest."""
    chosen = sorted(ratings, key=lambda rung: abs(ratings[rung] - rating))[:NEAREST_RUNGS]
    return sorted(chosen, key=ratings.__getitem__)


def rating_from(results: Sequence[tuple[float, Sequence[float]]]) -> Estimate:
    """The rating at which the expected share of the wins is the one that was measured.

    That is the maximum-likelihood rating. It rises with the share, so the share's interval
    carries over.

    Args:
        results: Each a rung's rating, and the agent's share of the wins in each deal against it.
    """
    from scipy import optimize, special

    rungs = np.array([rating for rating, _ in results])
    deals = [len(shares) for _, shares in results]
    ends = rungs.min() - REACH, rungs.max() + REACH

    def expected(rating: float) -> float:
        return float(np.average(special.expit((rating - rungs) / ELO), weights=deals))

    def rating_at(share: float) -> float:
        reachable = min(max(share, expected(ends[0])), expected(ends[1]))
        return float(optimize.brentq(lambda rating: expected(rating) - reachable, *ends))

    return Estimate(*map(rating_at, mean_share(np.concatenate([each for _, each in results]))))
