"""Agents that decide for many games at once, and how one of those plays a single game."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from pharaoh_gym import checks
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.state import View

MEMORY_CONTEXT = ("games", "seats", "starts")
CONTEXT = (*MEMORY_CONTEXT, "worlds")
"""What `act_batch` also gets, if it has parameters of these names. See `BatchAgent`."""


def context_asked_by(agent: Any) -> tuple[str, ...]:
    """Those of `CONTEXT` that the agent's `act_batch`, or the function that it is, names."""
    try:
        parameters = inspect.signature(getattr(agent, "act_batch", agent)).parameters
    except ValueError:  # A compiled function may have no signature.
        return ()
    return tuple(name for name in CONTEXT if name in parameters)


class OneAtATime:
    """Gives `act` to an agent that has only `act_batch`, and both to a function like it."""

    def __init__(self, agent: Any, seed: int | None = None) -> None:
        self.agent = agent
        self._seed, self._dealt = checks.seed_bits(seed), 0
        self._context = context_asked_by(agent)
        self._histories: dict[int, list[str]] = {}

    @property
    def act_batch(self) -> Callable[..., Any]:
        return getattr(self.agent, "act_batch", self.agent)

    def act(self, view: View) -> Any:
        context = {name: self._context_value(name, view) for name in self._context}
        answer = self.act_batch(view.observation[None], view.mask[None], **context)
        actions = checks.as_array(answer, "The result of act_batch")
        if actions.size != 1:
            raise IllegalMoveError(f"act_batch gave {actions.size} actions for one game.")
        return actions.item()

    def _context_value(self, name: str, view: View) -> Any:
        if name == "worlds":
            self._dealt += 1
            return view.worlds(1, checks.seed_for("one world", self._seed, self._dealt))
        if name == "starts":
            return np.array([self._is_new_game(view)])
        return np.array([view.seat if name == "seats" else 0])

    def _is_new_game(self, view: View) -> bool:
        """Whether the view's history is anything but the sequel to this seat's last one."""
        earlier, self._histories[view.seat] = self._histories.get(view.seat), view.history
        now = self._histories[view.seat]
        return earlier is None or len(now) <= len(earlier) or now[: len(earlier)] != earlier

    def __getattr__(self, name: str) -> Any:
        if name == "agent" or name.startswith("__"):  # Pickle and copy ask before __init__.
            raise AttributeError(name)
        return getattr(self.agent, name)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update({"_context": (), "_histories": {}} | stored)

    def __repr__(self) -> str:
        return repr(self.agent)


def unwrapped(agent: Any) -> Any:
    """The user's own object or function, in an agent that `load_agent` returned."""
    return agent.agent if isinstance(agent, OneAtATime) else agent
