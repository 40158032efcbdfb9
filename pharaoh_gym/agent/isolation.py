"""Running an agent so that its games repeat, and so that it leaves the process as it found it."""

import contextlib
import copy
import os
import random
import sys
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pharaoh_gym.agent.base import NamedAgent
from pharaoh_gym.agent.loading import is_made, load_agent
from pharaoh_gym.agent.runner import AGENT_FAILURES, SEED_LIMIT, AgentRunner
from pharaoh_gym.errors import ArgumentError, PharaohError

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_using_globals = threading.RLock()


class IsolatedRunner(AgentRunner):
    """An agent whose play depends only on the seeds that it is seated with.

    An agent that came made is copied, and so is never changed. Use it within `protected_globals`.

    Raises:
        ArgumentError: The agent cannot be made.
    """

    def __init__(self, name: str, spec: Any, game: "Game") -> None:
        with protected_globals():
            self.name, self._folder = name, Path.cwd()
            super().__init__(spec, game)
        self.is_named = isinstance(self.sample, NamedAgent)
        self._kept = {0: self.sample} if self.is_named else {}

    def make(self, seed: int) -> Any:
        seed_global_generators(seed)
        os.chdir(self._folder)  # The spec may be a relative path.
        with self._blamed("make"):
            spec = copy.deepcopy(self.spec) if is_made(self.spec) else self.spec
            return load_agent(spec, self.game, seed)

    def _owns(self, agent: Any) -> bool:
        return True

    def agent(self, seed: int, number: int = 0) -> Any:
        """An agent whose play depends on `seed` alone. Each `number` is a different object."""
        if not self.resets:
            return self.make(seed)
        if number not in self._kept:
            self._kept[number] = self.make(0)
        with self._blamed("reset"):
            self._kept[number].reset(seed=seed)
        return self._kept[number]

    def seat(self, seeds: Mapping[tuple[int, int], int]) -> None:
        """Get ready for new games, given a seed for each of its (game, seat).

        A shared agent gets the first. A compiled one draws its chance from the batch instead.
        """
        if not self.is_shared:
            self._copies = {
                place: self.agent(seed % SEED_LIMIT, number)
                for number, (place, seed) in enumerate(seeds.items())
            }
        elif not self.is_compiled:
            self._shared = self.agent(next(iter(seeds.values())) % SEED_LIMIT)

    def prepare(self, game: int, seat: int, is_start: bool, moment: int) -> None:
        """`seat` has made the copies."""

    def finish_game(self, game: int, seat: int, **facts: Any) -> None:
        """Tell the seat's agent how its game ended, if it has a method `finish_game`."""
        if hook := getattr(self.agent_at(game, seat), "finish_game", None):
            with self._blamed("report a game's end to"):
                hook(seat=seat, **facts)

    @contextlib.contextmanager
    def _blamed(self, verb: str) -> Iterator[None]:
        try:
            yield
        except PharaohError:
            raise
        except AGENT_FAILURES as failure:
            cause = f"{type(failure).__name__}: {failure}"
            raise ArgumentError(f"Cannot {verb} the agent {self.name!r}: {cause}") from failure


def seed_global_generators(seed: int) -> None:
    """Many agents call `random.choice` or its like. This makes their games repeat too."""
    random.seed(seed)
    np.random.seed(seed % SEED_LIMIT)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)  # On every device.


@contextlib.contextmanager
def protected_globals() -> Iterator[None]:
    """Restore the working folder and the global generators, and keep prints off stdout.

    All of those belong to the whole process, so threads take turns here.
    """
    with _using_globals, contextlib.ExitStack() as stack:
        stack.callback(os.chdir, Path.cwd())
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))  # noqa: NPY002
        if torch := sys.modules.get("torch"):
            stack.enter_context(_protected_torch_generators(torch))
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield


@contextlib.contextmanager
def _protected_torch_generators(torch: Any) -> Iterator[None]:
    """Reading a GPU's generator would start that GPU, so one not yet in use gets its seed back."""
    backends = [getattr(torch, name) for name in ("cuda", "xpu") if hasattr(torch, name)]
    with contextlib.ExitStack() as stack:
        for backend in filter(lambda backend: backend.is_initialized(), backends):
            stack.callback(backend.set_rng_state_all, backend.get_rng_state_all())
        if torch.backends.mps.is_available():
            stack.callback(torch.mps.set_rng_state, torch.mps.get_rng_state())
        stack.callback(torch.set_rng_state, torch.get_rng_state())
        stack.callback(torch.manual_seed, torch.initial_seed())  # This is called first.
        yield
