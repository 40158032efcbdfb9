"""An agent as a batch uses it: in compiled code, for many games at once, or one view at a time."""

import inspect
import time
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import NamedAgent, is_batched, is_compiled, is_made, load_agent, unwrapped
from pharaoh_gym.agent.batched import context_asked_by
from pharaoh_gym.agent.policy import IN_PYTHON, Player
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import View

if TYPE_CHECKING:
    from pharaoh_gym.batch.batch import Batch
    from pharaoh_gym.game import Game


class Asker:
    """One agent, from anything that `load_agent` takes.

    An agent that is made here is seeded here. If it has only `act`, and so may remember its game,
    each seat of each game gets one of its own. An agent that came made is its owner's to seed.
    """

    def __init__(self, spec: Any, game: "Game", seed: int = 0) -> None:
        self.agent = load_agent(spec, game, seed % 2**32)
        self.is_ours = not is_made(spec) and unwrapped(self.agent) is not spec
        self.is_compiled, self.is_batched = is_compiled(self.agent), is_batched(self.agent)
        self._context = context_asked_by(unwrapped(self.agent)) if self.is_batched else ()
        self._spec, self._game, self._seed = spec if self.is_ours else None, game, seed
        is_shared = self.is_batched or isinstance(self.agent, NamedAgent) or not self.is_ours
        self._copies: dict[tuple[int, int], Any] | None = None if is_shared else {}

    @property
    def needs_history(self) -> bool:
        return not (self.is_compiled or self.is_batched)

    def reseed(self, seed: int) -> None:
        self._seed, reset = seed, getattr(self.agent, "reset", None)
        if isinstance(self.agent, NamedAgent):
            self.agent.reset(seed)
        elif callable(reset) and "seed" in inspect.signature(reset).parameters:
            reset(seed=seed % 2**32)  # Many libraries take no seed of more than 32 bits.
        elif self._copies is None:
            self.agent = load_agent(self._spec, self._game, seed % 2**32)

    def new_player(self) -> tuple[Array, Any]:
        """An array of one `Player` for one thread, and what to keep alive beside it."""
        if self.is_compiled:
            return self.agent.new_player()
        return np.array([(IN_PYTHON, 0)], Player.dtype), None

    def ask_together(self, batch: "Batch", games: NDArray[np.int64]) -> tuple[Array, int]:
        """The integers that `act_batch` gives for `games`, and how many nanoseconds it took."""
        observations, masks = batch._decisions(games)
        context = {}
        if self._context:
            seats = batch.to_move[games]
            known = {"games": games.copy(), "seats": seats, "starts": batch._is_first(games)}
            context = {key: known[key] for key in self._context}
        began = time.perf_counter_ns()
        answer = self.agent.act_batch(observations, masks, **context)
        spent = time.perf_counter_ns() - began
        if self._context:
            batch._note_asked(games)
        return checks.integers(answer, "The result of act_batch", len(games)), spent

    def ask(self, batch: "Batch", game: int, view: View) -> tuple[int, int]:
        """The action that `act` gives in one game, and how many nanoseconds it took."""
        agent = self.agent
        if self._copies is not None:
            key, games = (game, view.seat), np.array([game])
            if key not in self._copies or batch._is_first(games)[0]:
                seed = checks.seed_for("agent", self._seed, *key, batch._slots["moves"].item(game))
                self._copies[key] = load_agent(self._spec, self._game, seed % 2**32)
                batch._note_asked(games)
            agent = self._copies[key]
        began = time.perf_counter_ns()
        move = agent.act(view)
        spent = time.perf_counter_ns() - began
        # Only the action counts: an agent that answers "roll 6 6" does not get to pick its dice.
        return view.action(move), spent


def distinct(specs: list[Any]) -> tuple[list[Any], list[int]]:
    """The different agents among `specs`, and for each of `specs` its index among those."""
    keys = [spec if isinstance(spec, str) else id(spec) for spec in specs]
    found = dict(zip(keys, specs, strict=True))
    return list(found.values()), [list(found).index(key) for key in keys]
