"""Upgrades the environments that earlier releases pickled."""

from typing import Any

import numpy as np

from pharaoh_gym.agent import distinct
from pharaoh_gym.batch import OPEN, Batch, SeatedBatch
from pharaoh_gym.batch.loop import READY
from pharaoh_gym.batch.seatings import Seatings
from pharaoh_gym.native.structs import Array


def seated_from_episodes(
    batch: Batch, episodes: Array, opponents: list[Any], named: dict[str, Any]
) -> SeatedBatch:
    """`episodes` has each game's settings, seat and stage. `named` were given by name."""
    agents, others = distinct(opponents)
    seating, first = [OPEN, *others], episodes[0]
    seated = SeatedBatch(
        batch,
        agents,
        [np.roll(seating, max(0, first["wanted_seat"]))],
        rotate=first["wanted_seat"] < 0,
        skip_forced=first["skips_forced"],
    )
    loop = seated.loop
    for runner in loop.runners:
        runner.is_ours = any(runner.sample is agent for agent in named.values())
    rows = np.array([np.roll(seating, seat) for seat in episodes["seat"]])
    loop.seat(np.arange(len(batch)), Seatings(rows))
    loop.games["opening_moves"] = first["opening"]
    loop.games["stage"] = np.minimum(episodes["stage"], READY)  # The rest are the same.
    return seated
