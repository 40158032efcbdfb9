"""The chance outcomes of a batch's moves: how likely each is, and which may be forced."""

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.engine import BY_CHANCE
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.native.structs import Array


def probabilities(arrays: GameArrays, actions: Array, where: Array) -> NDArray[np.float64]:
    """A row for each game. It is all zeros where a game is over or not chosen."""
    arrays.check_legal(actions, where)
    rules, games = arrays.game, np.flatnonzero(where & ~arrays.is_over)
    weights = np.zeros((len(arrays), rules.outcome_counts.max()))
    weights[games, 0] = 1
    records = arrays.positions.view(rules.state_dtype)[:, 0]
    for game in games[rules.outcome_counts[actions[games]] > 1].tolist():
        own = rules.definition.outcome_weights(records[game], actions.item(game))
        weights[game, : len(own)] = own
    weights[games] /= weights[games].sum(axis=1, keepdims=True)
    return weights


def checked_for_play(arrays: GameArrays, actions: Array, where: Array, outcomes: Array) -> Array:
    """The outcomes as a game's `play` takes them. Kernels trust them, so each must be possible."""
    arrays.check_legal(actions, where)
    is_forced = where & ~arrays.is_over & (outcomes != BY_CHANCE)
    odds, games = probabilities(arrays, actions, is_forced), np.flatnonzero(is_forced)
    is_possible = (odds[games] > 0) & (np.arange(odds.shape[1]) == outcomes[games, None])
    if len(wrong := games[~is_possible.any(axis=1)]):
        game = wrong.item(0)
        raise IllegalMoveError(
            f"Game {game}: {arrays.state(game).move_text(actions[game])!r} cannot have the outcome "
            f"{outcomes[game]} now. The possible ones are {np.flatnonzero(odds[game]).tolist()}."
        )
    is_forced[games] = arrays.game.outcome_counts[actions[games]] > 1
    return np.where(is_forced, outcomes, BY_CHANCE)
