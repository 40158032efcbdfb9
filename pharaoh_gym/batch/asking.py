"""Putting the games of a batch before an agent, in the form that it takes them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.runner import AgentRunner, Answer
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.batch.kernels import NO_ACTION
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

if TYPE_CHECKING:
    from pharaoh_gym.batch.batch import Batch


def ask_in_one_game(runner: AgentRunner, arrays: GameArrays, game: int, state: State) -> Answer:
    """Ask by `act`. `state` is that game, with as much history as is known."""
    if not runner.is_shared:
        games, moment = np.array([game]), arrays.moves_since_seeding(game).item()
        runner.prepare(game, state.to_move, arrays.is_first_decision(games).item(), moment)
        arrays.note_asked(games)
    return runner.ask(game, state.view(state.to_move))


def ask_together(runner: AgentRunner, arrays: GameArrays, games: Array) -> Answer:
    """Ask by `act_batch`."""
    context = {name: _CONTEXT[name](arrays, games) for name in runner.context}
    answer = runner.ask_batch(*arrays.decisions(games), context)
    if runner.has_memory:
        arrays.note_asked(games)
    return answer


def _worlds(arrays: GameArrays, games: Array) -> "Batch":
    """Each world's seed is a one-way hash, so that it tells nothing of the real game's chance."""
    streams = arrays.metadata["choice_stream"][games, 0].tolist()
    moments = zip(streams, arrays.moves_since_seeding(games).tolist(), strict=True)
    seeds = np.array([checks.seed_for("worlds", *moment) for moment in moments])
    worlds = arrays.game.new_batch(len(games), seed=0, autoreset=False)
    worlds.arrays.put_worlds(arrays.positions[games], seeds)
    return worlds


_CONTEXT: dict[str, Any] = {
    "games": lambda _arrays, games: games.copy(),
    "seats": GameArrays.to_move,
    "starts": GameArrays.is_first_decision,
    "worlds": _worlds,
}


def seed_for_one_call(arrays: GameArrays) -> int:
    """For agents in Python that are made for one call. It changes as the games go on."""
    stream = arrays.metadata["seed_stream"].item(0)
    return checks.seed_for("agents", stream, arrays.moves_since_seeding(0).item())


def actions_of(spec: Any, arrays: GameArrays, where: NDArray[np.bool_]) -> NDArray[np.int64]:
    """What an agent would play in each chosen game."""
    runner = AgentRunner(spec, arrays.game, seed_for_one_call(arrays))
    actions = np.full(len(arrays), NO_ACTION)
    if runner.is_compiled:
        players = [runner.new_player() for _ in range(arrays.threads.count)]
        given = arrays.game.engine, arrays.positions, arrays.metadata, where, actions
        arrays.threads.run(
            lambda thread, *ends: kernels.choose(*given, players[thread][0], *ends), len(arrays)
        )
        return actions
    num_legal = arrays.num_legal * where
    forced, games = np.flatnonzero(num_legal == 1), np.flatnonzero(num_legal > 1)
    actions[forced] = arrays.first_legal(forced)
    if not runner.is_batched:
        for game in games.tolist():
            (actions[game],) = ask_in_one_game(runner, arrays, game, arrays.state(game)).actions
    elif len(games):
        actions[games] = ask_together(runner, arrays, games).actions
    return actions
