"""Blunders in two-player Faraon: moves that turn a win into less, or a draw into a loss."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import pharaoh_gym
from pharaoh_agents.faraon.solver import has_table, load_table
from pharaoh_agents.results import mean_share
from pharaoh_gym import Agent, ArgumentError, Batch, Game, IllegalMoveError, State
from pharaoh_gym.agent import is_batched, is_compiled, load_agent

__all__ = ["Blunders", "blunder_rate", "has_table", "is_blunder", "sample_positions"]

# A change to any of these changes every published rate.
_SAMPLE_SIZE = 2000
_SEED = 0
_GAMES = 512
_PLIES_APART = 49  # Odd, so that both seats are to move.
_MAX_ROUNDS = 100


class Blunders(NamedTuple):
    """How often an agent blundered in some positions.

    Attributes:
        rate: The share of the positions in which it blundered.
        low: The lower end of the rate's 95% interval.
        high: The upper end.
        positions: How many positions it was asked about.
    """

    rate: float
    low: float
    high: float
    positions: int

    @classmethod
    def among(cls, is_blunder: NDArray[np.bool_]) -> "Blunders":
        """Sum up an agent's moves.

        Args:
            is_blunder: A flag for each of at least one position.

        Returns:
            The rate of those that are set.
        """
        return cls(*mean_share(is_blunder), len(is_blunder))


def is_blunder(state: State, action: int | str) -> bool:
    """Judge one move by the solver's table, without making it.

    Args:
        state: A game of two-player Faraon.
        action: A legal action, or a move's text.

    Returns:
        Whether the move throws away a win or a draw. A slower win is no blunder.

    Raises:
        IllegalMoveError: The move is not legal.
        ArgumentError: The game has no table.
    """
    if not isinstance(state, State):
        raise ArgumentError(f"Expected a State, not {type(state).__name__}.")
    outcomes = load_table(state.game).move_outcomes(state)
    move = state.clone().play(action)
    return outcomes[move].value < max(outcome.value for outcome in outcomes.values())


def blunder_rate(agent: Any, game: Game) -> Blunders:
    """Ask an agent for one move in each of `sample_positions(game)`, and count its blunders.

    Args:
        agent: Anything that `load_agent` takes. An illegal move is a blunder.
        game: Two-player Faraon.

    Returns:
        The rate, with its interval.

    Raises:
        ArgumentError: The game has no table, or `agent` is none or is for another game.
    """
    batch = sample_positions(game)
    values = load_table(game).action_values(batch)
    is_best = values == values.max(axis=1, keepdims=True)
    is_chosen = np.arange(game.num_actions) == ask(agent, batch)[:, None]
    return Blunders.among(~(is_best & is_chosen).any(axis=1))


def sample_positions(game: Game) -> Batch:
    """Give the fixed sample: distinct positions from random play, in which a blunder is possible.

    Args:
        game: Two-player Faraon. The positions depend only on its number of stones.

    Returns:
        A new batch of up to 2,000 games.

    Raises:
        ArgumentError: The game has no table.
    """
    return batch_of(game, _sample(load_table(game).stones))


def batch_of(game: Game, positions: Sequence[Mapping[str, Any]]) -> Batch:
    """A batch of these positions, in which compiled agents always draw the same chances."""
    batch = game.new_batch(len(positions), _SEED, autoreset=False)
    for index, position in enumerate(positions):
        batch[index] = game.state_from_dict(position, _SEED)
    return batch


@functools.cache
def _sample(stones: int) -> list[dict[str, Any]]:
    game = pharaoh_gym.load("faraon", stones=stones, max_plies=1000)
    batch = game.new_batch(_GAMES, _SEED)
    found: dict[bytes, dict[str, Any]] = {}
    for _ in range(_MAX_ROUNDS):
        for _ in range(_PLIES_APART):
            batch.step(batch.random_actions())
        for index in np.flatnonzero(can_blunder(batch)).tolist():
            state = batch[index]
            found.setdefault(state.observe(state.to_move).tobytes(), state.to_dict() | {"plies": 0})
            if len(found) == _SAMPLE_SIZE:
                return list(found.values())
    return list(found.values())


def can_blunder(batch: Batch) -> NDArray[np.bool_]:
    """The games in which some legal move is a blunder."""
    values = load_table(batch.game).action_values(batch)
    return np.asarray((batch.masks & (values < values.max(axis=1, keepdims=True))).any(axis=1))


def ask(agent: object, batch: Batch) -> NDArray[np.int64]:
    """The action of an agent, in any form, in each game. It may be illegal."""
    made = load_agent(agent, batch.game, _SEED)
    if is_compiled(made) or is_batched(made):
        return batch.agent_actions(made)
    return np.array([_action(made, batch[index]) for index in range(len(batch))])


def _action(agent: Agent, state: State) -> int:
    """The agent's action, or -1 for an illegal one."""
    move = agent.act(state.view(state.to_move))
    try:
        return state.action(state.play(move))
    except IllegalMoveError:
        return -1
