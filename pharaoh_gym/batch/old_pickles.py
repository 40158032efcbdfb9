"""Going on with the games of an environment that was pickled before there was a `SeatedBatch`."""

from typing import Any

import numpy as np

from pharaoh_gym.batch import loop
from pharaoh_gym.batch.asking import distinct
from pharaoh_gym.batch.batch import Batch
from pharaoh_gym.batch.seated import SeatedBatch
from pharaoh_gym.native.structs import Array


def seated_from_episodes(
    batch: Batch, episodes: Array, opponents: list[Any], named: dict[str, Any]
) -> SeatedBatch:
    """`episodes` has each game's settings, seat and stage. `named` were given by name."""
    agents, others = distinct(opponents)
    seating, first = [loop.OPEN, *others], episodes[0]
    seated = SeatedBatch(
        batch,
        agents,
        [np.roll(seating, max(0, first["wanted_seat"]))],
        rotate=first["wanted_seat"] < 0,
        skip_forced=first["skips_forced"],
    )
    for asker in seated._askers:
        asker.is_ours = any(asker.agent is agent for agent in named.values())
    rows = np.array([np.roll(seating, seat) for seat in episodes["seat"]])
    seated._seat(np.arange(len(batch)), rows)
    seated._sittings["opening_moves"] = first["opening"]
    seated._sittings["stage"] = np.minimum(episodes["stage"], loop.READY)  # The rest are the same.
    return seated
