"""PettingZoo's agent-environment cycle: every seat of one game."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray
from pettingzoo import AECEnv

from pharaoh_gym import checks
from pharaoh_gym.adapters.common import (
    BYTES,
    ResetNeededError,
    chosen_dtype,
    chosen_game,
    not_started,
    space_of,
)
from pharaoh_gym.adapters.rendering import Renderer, render_metadata
from pharaoh_gym.errors import ArgumentError, IllegalMoveError, PharaohError, unknown
from pharaoh_gym.game import Game
from pharaoh_gym.state import State

_MASK_TYPE = np.dtype(np.int8)


class AecEnv(AECEnv):  # type: ignore[misc]
    """Every seat of one game, for PettingZoo. Seat `k` is the agent `player_k`.

    It checks the order of calls and the legality of moves itself, so it needs no wrapper.

    Args:
        game: A game's name, or a loaded `Game`.
        dtype: The observations' type, "uint8" or "float32". The values are the same, unscaled.
        render_mode: "ansi", "rgb_array", "human" or None.
        **options: The game's options, if it is given by name.

    Raises:
        ArgumentError: A setting or an option is unknown or out of range.
    """

    _dtype = BYTES  # For a pickle that lacks it.

    def __init__(
        self,
        game: str | Game,
        *,
        dtype: DTypeLike = "uint8",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = chosen_game(game, options, AecEnv)
        self._dtype = chosen_dtype(dtype)
        self._renderer = Renderer(render_mode)
        self.render_mode = render_mode
        name = f"{game.name}_v{game.version}"
        self.metadata = {"name": name, "is_parallelizable": False, **render_metadata()}

        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(game.num_actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=space_of(game.observation_layout, self._dtype),
                action_mask=spaces.Box(0, 1, (game.num_actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = space_of(game.full_observation_layout, self._dtype)

        self._state: State | None = None
        self._seeds = np.random.default_rng()
        self._has_stepped = self._is_over = False

    @property
    def game_state(self) -> State:
        """The game in play, with its history and views. Make moves only through `step`."""
        if self._state is None:
            raise not_started()
        return self._state

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game.

        Args:
            seed: Starts `game.new_state(seed)`, and fixes the games after it. None goes on to the
                next of those.
            options: Ignored.
        """
        if seed is None:
            seed = int(self._seeds.integers(2**62))
        else:
            self._seeds = np.random.default_rng(checks.seed_bits(seed))
        self._state = self.game.new_state(seed)
        self._has_stepped, self._is_over = True, False
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._state.to_move]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        if self._state is None:
            raise not_started()
        for _ in range(min(max_iter, sys.maxsize)):  # A longer range counts far more slowly.
            if not self.agents:
                return
            self._has_stepped = False
            yield self.agent_selection
            if not self._has_stepped:
                raise PharaohError("A loop over agent_iter() must call step() in every round.")

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise self._no_agents()
        agent = self.agent_selection
        return (
            self.observe(agent) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Give what one agent may know.

        Args:
            agent: Its name, such as "player_0".

        Returns:
            Its "observation", and an `int8` "action_mask" that is empty unless it is to move.
        """
        if self._state is None:
            raise not_started()
        observation, mask = self._state._look(self._seats[self._known(agent)], _MASK_TYPE)
        if self._dtype is not BYTES:
            observation = observation.astype(self._dtype)
        return {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[Any]:
        """The full observation from seat 0, hidden cards included: for a centralised critic."""
        return self.game_state.full_observation(0).astype(self._dtype, copy=False)

    def step(self, action: Any) -> None:
        """Make the selected agent's move.

        Args:
            action: An action or a move's text. Once the game is over, each agent steps with None.

        Raises:
            IllegalMoveError: The move is not allowed. Nothing has changed.
            ResetNeededError: No game is in play.
        """
        state = self._state
        if state is None or not self.agents:
            raise self._no_agents()
        self._has_stepped = True
        if self._is_over:
            if action is not None:
                raise IllegalMoveError(f"The game is over, so step with None, not {action!r:.80}.")
            self._was_dead_step(None)
            return
        state.play(action)
        self.agent_selection = self.possible_agents[state.to_move]
        if state.is_over:
            self._pay_out(state)
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return self._renderer.render(self.game_state)

    def close(self) -> None:
        self._renderer.close()

    def _pay_out(self, state: State) -> None:
        """The only rewards come now, so no earlier step has any to clear or to add up."""
        self._is_over = True
        self.rewards = dict(zip(self.agents, state.rewards, strict=True))
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, not state.truncated)
        self.truncations = dict.fromkeys(self.agents, state.truncated)
        self.infos = {agent: {"scores": state.scores} for agent in self.agents}

    def _known(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise ArgumentError(unknown("agent", agent, self.possible_agents))
        return agent

    def _no_agents(self) -> ResetNeededError:
        if self._state is None:
            return not_started()
        return ResetNeededError("The game is over, and every agent has left. Call reset().")
