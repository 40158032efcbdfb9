"""Blunders in two-player Faraon: moves that turn a win into less, or a draw into a loss."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import pharaoh_gym
from pharaoh_agents.faraon.solver import has_table, load_table
from pharaoh_gym import (
    Agent,
    ArgumentError,
    Batch,
    BatchAgent,
    Game,
    IllegalMoveError,
    State,
    checks,
)
from pharaoh_gym.agent import CompiledAgent, NamedAgent, load_agent

__all__ = ["Blunders", "blunder_rate", "has_table", "is_blunder", "sample_positions"]

# A change to any of these changes every published rate.
_SAMPLE_SIZE = 2000
_SEED = 0
_GAMES = 512
_PLIES_APART = 49  # Odd, so that both seats are to move.
_MAX_ROUNDS = 100


class Blunders(NamedTuple):
    rate: float
    """The share of the positions in which the agent blundered."""
    low: float
    """With `high`, the 95% Wilson interval of the rate."""
    high: float
    positions: int


def is_blunder(state: State, action: int | str) -> bool:
    """Whether a legal action, or a move's text, throws away a win or a draw."""
    if not isinstance(state, State):
        raise ArgumentError(f"Expected a State, not {type(state).__name__}.")
    outcomes = load_table(state.game).move_outcomes(state)
    move = state.clone().play(action)
    return outcomes[move].value < max(outcome.value for outcome in outcomes.values())


def blunder_rate(agent: str | Agent | BatchAgent, game: Game) -> Blunders:
    """How often `agent` blunders in `sample_positions(game)`. An illegal move counts as one."""
    from scipy.stats import binomtest

    batch = sample_positions(game)
    actions = _actions(load_agent(agent, game, _SEED) if isinstance(agent, str) else agent, batch)
    values = load_table(game).action_values(batch)
    is_best = values == values.max(axis=1, keepdims=True)
    is_chosen = np.arange(game.num_actions) == actions[:, None]
    blunders = len(batch) - int(np.count_nonzero(is_best & is_chosen))
    low, high = binomtest(blunders, len(batch)).proportion_ci(method="wilson")
    return Blunders(blunders / len(batch), float(low), float(high), len(batch))


def sample_positions(game: Game) -> Batch:
    """The fixed sample: distinct positions from random play, in which a blunder is possible."""
    positions = _sample(load_table(game).stones)
    batch = game.new_batch(len(positions), _SEED, autoreset=False)
    for index, position in enumerate(positions):
        batch[index] = game.state_from_dict(position, _SEED)
    return batch


@functools.cache
def _sample(stones: int) -> list[dict[str, Any]]:
    game = pharaoh_gym.load("faraon", stones=stones, max_plies=1000)
    table, batch = load_table(game), game.new_batch(_GAMES, _SEED)
    found: dict[bytes, dict[str, Any]] = {}
    for _ in range(_MAX_ROUNDS):
        for _ in range(_PLIES_APART):
            batch.step(batch.random_actions())
        values = table.action_values(batch)
        is_worse = batch.masks & (values < values.max(axis=1, keepdims=True))
        for index in np.flatnonzero(is_worse.any(axis=1)).tolist():
            state = batch[index]
            found.setdefault(state.observe(state.to_move).tobytes(), state.to_dict() | {"plies": 0})
            if len(found) == _SAMPLE_SIZE:
                return list(found.values())
    return list(found.values())


def _actions(agent: object, batch: Batch) -> NDArray[np.int64]:
    if isinstance(agent, NamedAgent):
        agent.check_game(batch.game)
    if isinstance(agent, CompiledAgent) and type(agent).act is CompiledAgent.act:
        return batch.agent_actions(agent)
    if isinstance(agent, Agent):
        return np.array([_action(agent, batch[index]) for index in range(len(batch))])
    if isinstance(agent, BatchAgent):
        chosen = agent.act_batch(batch.observations, batch.masks)
        return checks.integers(chosen, "The actions from act_batch", len(batch))
    raise ArgumentError(f"{agent!r:.80} is no agent: it has neither `act` nor `act_batch`.")


def _action(agent: Agent, state: State) -> int:
    """The agent's action, or -1 for an illegal one."""
    move = agent.act(state.view(state.to_move))
    try:
        return state.action(state.play(move))
    except IllegalMoveError:
        return -1
