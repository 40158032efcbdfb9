"""Upgrades the batches that earlier releases pickled."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from pharaoh_gym.agent.runner import AgentRunner
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.batch.playing import PlayLoop
from pharaoh_gym.batch.seatings import Seatings

_ASKED = 1048
"""Where `Metadata.asked` was, in bytes. All before it has stayed in its place."""


def dropped(*_arguments: Any) -> None:
    """Stands for a class whose objects a batch no longer keeps."""


def upgrade_batch(stored: dict[str, Any]) -> dict[str, Any]:
    if "_slots" not in stored:
        return stored
    game = stored["_game" if "_game" in stored else "game"]
    positions = stored["_positions" if "_positions" in stored else "_records"]
    threads, reuses = stored["_threads"].count, stored["_masks"]._is_reused
    arrays = GameArrays(game, len(positions), threads, reuses_outputs=reuses)
    arrays.positions[:] = game.definition.upgrade_positions(positions)
    arrays.finals[:] = game.definition.upgrade_positions(stored["_finals"])
    arrays.ended[:] = stored["_ended"]
    old, new = (
        records.view(np.uint8).reshape(len(positions), -1)
        for records in (stored["_slots"], arrays.metadata)
    )
    new[:, :_ASKED], arrays.metadata["asked"] = old[:, :_ASKED], old[:, _ASKED]
    return {"_arrays": arrays, "autoreset": stored["autoreset"]}


def upgrade_seated_batch(stored: dict[str, Any]) -> dict[str, Any]:
    if "_sittings" not in stored:
        return stored
    arrays = stored["_batch"].arrays
    loop = PlayLoop(arrays, list(map(_runner, stored["_askers"])), forfeits=stored["_forfeits"])
    loop.games[:], loop.faults = stored["_sittings"], stored["faults"]
    loop.seatings = Seatings(stored["_seatings"], stored["_odds"], stored["_rotates"])
    loop.log.actions, loop.log.replays = stored["_logs"], stored["_replays"]
    loop.log.starts = arrays.game.definition.upgrade_positions(stored["_starts"])
    return {"_batch": stored["_batch"], "_loop": loop, "_rotates": stored["_rotates"]}


def _runner(asker: SimpleNamespace) -> AgentRunner:
    runner = object.__new__(AgentRunner)  # Its agent is made already, and may be in mid-game.
    vars(runner).update(
        spec=asker._spec if asker.is_ours else asker.agent,
        game=asker._game,
        sample=asker.agent,
        is_ours=asker.is_ours,
        is_compiled=asker.is_compiled,
        is_batched=asker.is_batched,
        is_shared=asker._copies is None,
        context=asker._context,
        _seed=asker._seed,
        _shared=asker.agent,
        _copies=asker._copies or {},
    )
    return runner
