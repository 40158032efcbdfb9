"""The agents of a contest: what each is, and a seeded copy for every game."""

import contextlib
import copy
import inspect
import os
import random
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.arena import fingerprint
from pharaoh_gym import ArgumentError, Game, PharaohError
from pharaoh_gym.agent import NamedAgent, is_batched, is_compiled, is_made, load_agent, unwrapped

AGENT_FAILURES = (Exception, SystemExit)


def name_of(spec: Any) -> str:
    if isinstance(spec, str | os.PathLike):
        return os.fspath(spec)
    return getattr(spec, "__name__", None) or type(unwrapped(spec)).__name__


class Entrant:
    """One entrant in one process. Making it checks that its agent can be loaded."""

    def __init__(self, name: str, spec: Any, game: Game) -> None:
        self.name, self.spec, self._game = name, spec, game
        self._folder = Path.cwd()
        with protected_globals():
            self.sample = agent = self.make(0)
        self.is_named = isinstance(agent, NamedAgent)
        self.is_compiled, self.is_batched = is_compiled(agent), is_batched(agent)
        reset = getattr(agent, "reset", None)
        self._resets = callable(reset) and "seed" in inspect.signature(reset).parameters
        self._kept = {0: agent} if self.is_named else {}

    @property
    def is_shared(self) -> bool:
        """Whether one agent can play many games at once, as it remembers nothing of any."""
        return self.is_named or self.is_batched

    @property
    def version(self) -> int | str | None:
        return fingerprint.version_of(self.sample)

    def agent(self, seed: int, place: int = 0) -> Any:
        """An agent whose play depends on `seed` alone. Those at different places are distinct."""
        if not self._resets:
            return self.make(seed)
        if place not in self._kept:
            self._kept[place] = self.make(0)
        with self._blamed("reset"):
            self._kept[place].reset(seed=seed)
        return self._kept[place]

    def make(self, seed: int) -> Any:
        seed_global_generators(seed)
        os.chdir(self._folder)  # The spec may be a relative path.
        with self._blamed("make"):
            spec = copy.deepcopy(self.spec) if is_made(self.spec) else self.spec
            return load_agent(spec, self._game, seed)

    @contextlib.contextmanager
    def _blamed(self, verb: str) -> Iterator[None]:
        try:
            yield
        except PharaohError:
            raise
        except AGENT_FAILURES as failure:
            cause = f"{type(failure).__name__}: {failure}"
            raise ArgumentError(f"Cannot {verb} the agent {self.name!r}: {cause}") from failure


def counters_of(agent: Any) -> dict[str, int]:
    """The agent's own running totals, if it keeps any."""
    counters = getattr(agent, "counters", None)
    if not isinstance(counters, Mapping):
        return {}
    return {str(name): int(n) for name, n in counters.items() if isinstance(n, int | np.integer)}


def seed_global_generators(seed: int) -> None:
    """Many agents call `random.choice` or its like. This makes their games repeat too."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


@contextlib.contextmanager
def protected_globals() -> Iterator[None]:
    """Restore the working folder and the global generators, and keep prints off stdout."""
    with contextlib.ExitStack() as stack:
        stack.callback(os.chdir, Path.cwd())
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))  # noqa: NPY002
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield
