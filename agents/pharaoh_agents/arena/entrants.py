"""The agents of a contest, and what the arena reads from them."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from pharaoh_agents.arena import fingerprint
from pharaoh_gym.agent import unwrapped
from pharaoh_gym.agent.isolation import IsolatedRunner


def name_of(spec: Any) -> str:
    if isinstance(spec, str | os.PathLike):
        return os.fspath(spec)
    return getattr(spec, "__name__", None) or type(unwrapped(spec)).__name__


class Entrant(IsolatedRunner):
    """One entrant in one process. Making it checks that its agent can be loaded."""

    @property
    def version(self) -> int | str | None:
        return fingerprint.version_of(self.sample)


def counters_of(agent: Any) -> dict[str, int]:
    """The agent's own running totals, if it keeps any."""
    counters = getattr(agent, "counters", None)
    if not isinstance(counters, Mapping):
        return {}
    return {str(name): int(n) for name, n in counters.items() if isinstance(n, int | np.integer)}
