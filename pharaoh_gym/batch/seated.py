"""Agents seated at the games of a batch. Environments, playouts, matches and rollouts run on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.runner import AgentRunner
from pharaoh_gym.batch.batch import Batch
from pharaoh_gym.batch.loop import (
    AGENT_TO_MOVE,
    FORFEITED,
    OPEN,
    OPEN_TO_MOVE,
    TRUNCATED,
    UNSTARTED,
)
from pharaoh_gym.batch.migrations import upgrade_seated_batch
from pharaoh_gym.batch.playing import PlayLoop
from pharaoh_gym.batch.seated_reading import SeatedReader
from pharaoh_gym.batch.seatings import Seatings, checked_odds, checked_rows
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.state import State

MAX_OPENING_MOVES = 10_000


class SeatedBatch(SeatedReader):
    """A batch with an agent in some seats of each game, and the other seats open for the caller.

    After `reset`, `step` and `settle`, each game waits for an open seat or is over; none restarts
    by itself. Compiled agents play in compiled code, on the batch's threads, with chance from the
    batch's seed. An agent with `act_batch` is asked once for all the games that wait for it. No
    agent is asked for a forced move.

    Read the games from `batch`, and their results from here. Leave moving them to this object.

    Args:
        batch: The games.
        agents: Each is anything that `load_agent` takes.
        seatings: Rows with an entry for each seat: an index into `agents`, or `OPEN`. Each new
            game draws one. By default all seats are open.
        weights: How often each seating is drawn. By default they are even.
        rotate: Whether each new game also turns its seating by a random number of seats.
        skip_forced: Whether an open seat's only legal move is played for it.
        opening_moves: How many random moves start a game: one number, or one for each game.
        forfeits: Whether an agent that raises, or plays illegally, ends only its own game. By
            default the error is raised. So is `AgentUnavailableError`, and a compiled agent's on
            several threads.
        logged: Whether to keep each game's actions, for `actions`, `digests` and `state`.
        timed: Whether to fill in `decisions` and `nanoseconds` for compiled agents too.

    Raises:
        ArgumentError: An agent cannot be made, or an argument is out of range.
    """

    def __init__(
        self,
        batch: Batch,
        agents: Sequence[Any] = (),
        seatings: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
        rotate: bool = False,
        skip_forced: bool = True,
        opening_moves: ArrayLike = 0,
        forfeits: bool = False,
        logged: bool = False,
        timed: bool = False,
    ) -> None:
        if not isinstance(batch, Batch) or not isinstance(agents, list | tuple):
            raise ArgumentError("A SeatedBatch takes a Batch, and a list of agents.")
        self._batch, self._rotates = batch, bool(rotate)
        runners = list(map(self._runner, agents))
        self._loop = PlayLoop(batch.arrays, runners, forfeits=bool(forfeits), logged=bool(logged))
        games, most = self._loop.games, MAX_OPENING_MOVES + 1
        games["skips_forced"], games["is_timed"] = bool(skip_forced), bool(timed)
        games["opening_moves"] = checks.indices(opening_moves, "opening_moves", most, len(batch))
        all_open = [[OPEN] * batch.game.num_players]
        self.set_seatings(all_open if seatings is None else seatings, weights)

    @property
    def batch(self) -> Batch:
        """The games, for their `observations`, `masks`, `to_move`, `scores` and the like."""
        return self._batch

    # Who plays.

    def set_seatings(self, seatings: ArrayLike, weights: ArrayLike | None = None) -> None:
        """Change what games draw from when they next start.

        Args:
            seatings: As for the constructor.
            weights: As for the constructor.

        Raises:
            ArgumentError: A row has the wrong length or names no agent, or a weight is negative.
        """
        rows = self._checked_rows(seatings)
        self._loop.seatings = Seatings(rows, checked_odds(weights, len(rows)), self._rotates)

    def set_agent(self, index: int, agent: Any) -> None:
        """Put another agent in the place of one, at once and in every game.

        Args:
            index: Its place in `agents`.
            agent: Anything that `load_agent` takes.

        Raises:
            ArgumentError: There is no such place, or the agent cannot be made.
        """
        with self._loop.arrays.lock:
            self._loop.set_runner(self._agent_index(index), self._runner(agent))

    def seed_agents(self, seed: int) -> None:
        """Seed the agents in Python that were given by name, class or file, and not as objects.

        Args:
            seed: Each agent's seed is derived from it.
        """
        self._loop.seed_agents(seed)

    # Playing.

    def reset(
        self, where: ArrayLike | None = None, seed: int | Sequence[int | None] | None = None
    ) -> None:
        """Start new games, draw their seatings, and play until an open seat has to decide.

        A game that ends before its open seats have had a decision is replaced.

        Args:
            where: A boolean for each game. By default all start anew.
            seed: Fixes those games, the ones to follow them, and the agents as `seed_agents` does.
                In a list with a seed or None for each game, each is as in a batch of one.

        Raises:
            ArgumentError: Game after game ends before an open seat has a decision.
        """
        with self._loop.arrays.lock:
            chosen = self._loop.arrays.checked_where(where)
            if isinstance(seed, list | tuple):
                self._seed_each(seed, chosen)
            elif seed is not None:
                self._loop.arrays.seed(chosen, checks.seed_bits(seed))
                self.seed_agents(checks.seed_bits(seed))
            self._loop.restart(chosen)
            self.settle()

    def step(self, actions: ArrayLike, restart: ArrayLike | None = None) -> None:
        """Play the open seats' actions, and all that follows until their next decisions.

        Args:
            actions: An integer for every game. It is ignored where the game is over.
            restart: A boolean for each game, for those to `reset` instead.

        Raises:
            IllegalMoveError: An action is illegal. Then no game advances.
        """
        with self._loop.arrays.lock:
            anew = None if restart is None else self._loop.arrays.checked_where(restart)
            self.submit(actions)
            if anew is not None and anew.any():
                self._loop.restart(anew)
            self.settle()

    def submit(self, actions: ArrayLike) -> None:
        """Hand in the open seats' actions, and play nothing yet. With `settle`, it is `step`.

        Args:
            actions: An integer for every game. It is ignored where the game is over.

        Raises:
            IllegalMoveError: An action is illegal. Then none is taken.
        """
        with self._loop.arrays.lock:
            moves = checks.integers(actions, "actions", len(self))
            waiting = self._loop.games["stage"] == OPEN_TO_MOVE
            self._loop.arrays.check_legal(moves, waiting)
            self._loop.answer(waiting.nonzero()[0], moves[waiting])

    def settle(self) -> None:
        """Let the agents move until each game waits for an open seat or is over.

        It also takes up play again after Ctrl-C, or after an agent's error.
        """
        with self._loop.arrays.lock:
            self._loop.settle()

    def stop(self, where: ArrayLike, *, forfeit: bool = False) -> None:
        """End games that are in play, with no winner.

        Args:
            where: A boolean for each game.
            forfeit: Whether they count as `forfeited`, and not as `truncated`.
        """
        with self._loop.arrays.lock:
            stages = self._loop.games["stage"]
            chosen = self._loop.arrays.checked_where(where) & (stages >= OPEN_TO_MOVE)
            stages[chosen] = FORFEITED if forfeit else TRUNCATED

    # Playing given games, in an order of the caller's choosing.

    def begin(
        self,
        states: Sequence[State],
        seatings: ArrayLike,
        choice_seeds: ArrayLike,
        opening_seeds: ArrayLike,
    ) -> None:
        """Put given games in the first places, and leave the others empty. Nothing is played yet.

        Args:
            states: The games to play on from. They are copied, with their histories.
            seatings: A seating for each.
            choice_seeds: For each, 64 bits that fix its compiled agents' random choices.
            opening_seeds: For each, 64 bits that fix its random opening moves.

        Raises:
            ArgumentError: The lengths differ, or there are more games than places.
        """
        loop, arrays, rows = self._loop, self._loop.arrays, self._checked_rows(seatings)
        if not isinstance(states, list | tuple) or not len(states) == len(rows) <= len(self):
            raise ArgumentError(f"Give a list of up to {len(self)} states, with a seating each.")
        games = np.arange(len(rows))
        choices = checks.integers(choice_seeds, "choice_seeds", len(rows))
        openings = checks.integers(opening_seeds, "opening_seeds", len(rows))
        for state in states:
            arrays.check_same_game(state, State)
        with arrays.lock:
            arrays.put_states(games, states)
            arrays.seed_choices(games, choices)
            loop.games["stage"] = UNSTARTED
            loop.seat(games, Seatings(rows))
            loop.log.start_from(states)
            loop.games["opening_stream"][games, 0] = openings
            loop.games["has_opening_stream"][games] = True

    def advance(self) -> dict[int, list[int]]:
        """Play all that needs no agent in Python. With `ask`, it is `settle` in parts.

        Returns:
            The games that now wait for each agent in Python, by the agent's index.
        """
        waiting: dict[int, list[int]] = {}
        with self._loop.arrays.lock:
            if self._loop.advance():
                games = np.flatnonzero(self._loop.games["stage"] == AGENT_TO_MOVE)
                agents = self._loop.games["awaited"][games]
                for game, agent in zip(games.tolist(), agents.tolist(), strict=True):
                    waiting.setdefault(agent, []).append(game)
        return waiting

    def ask(self, agent: int) -> None:
        """Get an agent's actions in the games that wait for it. `advance` plays them.

        Args:
            agent: Its index.
        """
        with self._loop.arrays.lock:
            self._loop.ask(self._agent_index(agent))

    def _runner(self, agent: Any) -> AgentRunner:
        if isinstance(agent, AgentRunner):
            return agent
        return AgentRunner(agent, self._batch.game, checks.seed_bits(None))

    def _agent_index(self, index: int) -> int:
        return checks.whole_number(index, "An agent's index", 0, len(self._loop.runners) - 1)

    def _checked_rows(self, seatings: ArrayLike) -> NDArray[np.int64]:
        return checked_rows(seatings, self._batch.game.num_players, len(self._loop.runners))

    def _seed_each(self, seeds: Sequence[int | None], where: NDArray[np.bool_]) -> None:
        if len(seeds) != len(self):
            raise ArgumentError(f"Give one seed, or {len(self)}: one a game. Got {len(seeds)}.")
        given = {game: checks.seed_bits(s) for game, s in enumerate(seeds) if s is not None}
        for game, seed in given.items():
            self._loop.arrays.seed(where, seed, slice(game, game + 1))
        if given:
            self.seed_agents(sum(given.values()))

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(upgrade_seated_batch(stored))
