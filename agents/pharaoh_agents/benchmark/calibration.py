"""Rates the rungs of a ladder: `python -m pharaoh_agents.benchmark.calibration catan-v1`.

Each rung plays the next two in every track, as an agent would play it, and the ladder's file gets
the Bradley-Terry ratings of those games. That changes every rating that the benchmark gives, so it
is for a benchmark that is not yet published.
"""

import json
from typing import Annotated

import numpy as np
import typer

from pharaoh_agents.arena import ratings
from pharaoh_agents.arena.running import Run, RunSettings
from pharaoh_agents.benchmark.definition import Benchmark, find
from pharaoh_agents.benchmark.planning import rung_contest
from pharaoh_gym import ArgumentError
from pharaoh_gym.files import write_atomically

_NEIGHBOURS = 2


def calibrate(benchmark: Benchmark, deals: int, settings: RunSettings) -> dict[str, int]:
    """Play `deals` deals for each pair and track, and write the ratings to the ladder's file."""
    if benchmark.ladder is None:
        raise ArgumentError(f"{benchmark.name} has no ladder.")
    rungs = benchmark.ladder.rungs
    pairs = [(a, b) for a in range(len(rungs)) for b in range(max(0, a - _NEIGHBOURS), a)]
    contests = [
        (
            (a, b),
            rung_contest(benchmark, track, rungs[b], rungs[a].name, rungs[a].agent, stage, deals),
        )
        for a, b in pairs
        for stage in [f"calibration of {rungs[a].name}"]
        for track in benchmark.tracks
    ]
    with Run(settings) as run:
        run.play([contest for _, contest in contests])
    points, prior = np.zeros((2, len(rungs), len(rungs)))
    for (a, b), contest in contests:
        points[a, b] += contest.sheet.shares_by_deal(0, benchmark.unwon).sum()
        points[b, a] += contest.sheet.shares_by_deal(1, benchmark.unwon).sum()
        prior[a, b] = prior[b, a] = 0.5
    fitted = ratings.fit(points, prior)
    found = {rung.name: round(own - fitted[0]) for rung, own in zip(rungs, fitted, strict=True)}
    write_atomically(benchmark.ladder.ratings_file, json.dumps(found, indent=1) + "\n")
    return found


def main(
    benchmark: str,
    deals: Annotated[int, typer.Option(min=1, help="For each pair of rungs, in each track.")] = 100,
    workers: Annotated[int | None, typer.Option(min=1, help="All cores by default.")] = None,
) -> None:
    """Rate the rungs of a benchmark's ladder, and print each rating with its step."""
    found, below = calibrate(find(benchmark), deals, RunSettings(workers=workers)), 0
    for name, rating in found.items():
        print(f"{rating:5} {rating - below:+5}  {name}")
        below = rating


if __name__ == "__main__":
    typer.run(main)
