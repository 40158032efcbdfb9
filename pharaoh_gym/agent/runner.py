"""The life of an agent in play: it is made, seeded, reset, asked, timed and blamed here.

Batches and environments use `AgentRunner`. The arena uses its subclass `IsolatedRunner`.
"""

import inspect
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.base import Fallback, NamedAgent, is_batched, is_compiled
from pharaoh_gym.agent.batched import MEMORY_CONTEXT, context_asked_by, unwrapped
from pharaoh_gym.agent.loading import is_made, load_agent
from pharaoh_gym.agent.policy import IN_PYTHON, Player
from pharaoh_gym.errors import AgentUnavailableError, IllegalMoveError
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import View

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

AGENT_FAILURES = (Exception, SystemExit)
"""What is caught when an agent raises it. Ctrl-C is not."""
SEED_LIMIT = 2**32
"""Agents get seeds below this, since many libraries take no more than 32 bits."""


def is_agents_fault(failure: BaseException) -> bool:
    """Whether an error that an agent raised may count against it."""
    return not isinstance(failure, AgentUnavailableError)


class Answer(NamedTuple):
    """An agent's action in each game that it was asked about. They may be illegal."""

    actions: NDArray[np.int64]
    nanoseconds: int
    """How long it took for each."""
    is_fallback: bool = False


class AgentRunner:
    """One agent, from anything that `load_agent` takes.

    An agent that is made here is seeded here. If it may remember its game, each seat of each game
    gets a copy of its own. An agent that came made is its owner's to seed.

    Attributes:
        sample: The first agent that was made.
        is_ours: Whether it was made here.
        is_shared: Whether one agent plays all its seats and games.
        context: The names of the further arguments that its `act_batch` takes.
    """

    def __init__(self, spec: Any, game: "Game", seed: int = 0) -> None:
        self.spec, self.game, self._seed = spec, game, seed
        self.sample = self._shared = agent = self.make(seed % SEED_LIMIT)
        self.is_ours = self._owns(agent)
        self.is_compiled, self.is_batched = is_compiled(agent), is_batched(agent)
        remembers_nothing = isinstance(agent, NamedAgent) and not hasattr(agent, "finish_game")
        self.is_shared = self.is_batched or remembers_nothing or not self.is_ours
        self.context = context_asked_by(unwrapped(agent)) if self.is_batched else ()
        self._copies: dict[tuple[int, int], Any] = {}

    @property
    def needs_history(self) -> bool:
        """Whether it is asked by `act`, whose views have the moves so far."""
        return not (self.is_compiled or self.is_batched)

    @property
    def has_memory(self) -> bool:
        """Whether it matters to the agent where a new game starts."""
        return not self.is_shared or any(name in MEMORY_CONTEXT for name in self.context)

    # Making and seeding.

    def make(self, seed: int) -> Any:
        """A new agent, unless `spec` is an agent itself."""
        return load_agent(self.spec, self.game, seed)

    def _owns(self, agent: Any) -> bool:
        return not is_made(self.spec) and unwrapped(agent) is not self.spec

    @property
    def resets(self) -> bool:
        """Whether the agent has `reset(seed)`, which spares making it anew."""
        reset = getattr(self.sample, "reset", None)
        return callable(reset) and "seed" in inspect.signature(reset).parameters

    def reseed(self, seed: int) -> None:
        """Fix the random choices of the shared agent, and of the copies still to be made."""
        self._seed = seed
        if isinstance(self._shared, NamedAgent):
            self._shared.reset(seed)
        elif self.resets:
            self._shared.reset(seed=seed % SEED_LIMIT)
        elif self.is_shared:
            self._shared = self.make(seed % SEED_LIMIT)

    def prepare(self, game: int, seat: int, is_start: bool, moment: int) -> None:
        """Make sure that a seat has its own copy. `moment` tells one game's from the next's."""
        if is_start or (game, seat) not in self._copies:
            seed = checks.seed_for("agent", self._seed, game, seat, moment)
            self._copies[game, seat] = self.make(seed % SEED_LIMIT)

    def agent_at(self, game: int, seat: int) -> Any:
        """The agent that plays this seat."""
        return self._shared if self.is_shared else self._copies[game, seat]

    # Asking, in compiled code, one view at a time, or for many games at once.

    def new_player(self) -> tuple[Array, Any]:
        """An array of one `Player` for one thread, and what to keep alive beside it."""
        if self.is_compiled:
            return self.sample.new_player()
        return np.array([(IN_PYTHON, 0)], Player.dtype), None

    def ask(self, game: int, view: View) -> Answer:
        """Call `act` for the game at this place in a batch."""
        agent, began = self.agent_at(game, view.seat), time.perf_counter_ns()
        move = agent.act(view)
        spent = time.perf_counter_ns() - began
        # Only the action counts: an agent that answers "roll 6 6" does not get to pick its dice.
        return Answer(np.array([view.action(move)]), spent, isinstance(move, Fallback))

    def ask_batch(self, observations: Array, masks: Array, context: Mapping[str, Any]) -> Answer:
        """Call `act_batch`. `context` has a value for each name in `self.context`."""
        count, began = len(masks), time.perf_counter_ns()
        actions = self._shared.act_batch(observations, masks, **context)
        spent = time.perf_counter_ns() - began
        return Answer(checks.integers(actions, "The result of act_batch", count), spent // count)

    def blame(self, game: int, failure: BaseException) -> BaseException:
        """The error to raise for the agent's failure. An illegal move must not seem the user's."""
        if not isinstance(failure, IllegalMoveError):
            return failure
        message = f"The opponent {self.sample!r:.80} is at fault. Game {game}: {failure}"
        blamed = IllegalMoveError(message)
        blamed.__cause__ = failure
        return blamed
