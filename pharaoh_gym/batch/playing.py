"""Playing seated games on: the compiled loop runs, and Python steps in wherever that stops."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import distinct
from pharaoh_gym.agent.policy import Player
from pharaoh_gym.agent.runner import AGENT_FAILURES, AgentRunner, is_agents_fault
from pharaoh_gym.batch import asking, loop
from pharaoh_gym.batch.arrays import GameArrays
from pharaoh_gym.batch.kernels import NO_ACTION
from pharaoh_gym.batch.loop import (
    AGENT_TO_MOVE,
    FORFEITED,
    LOG_FULL,
    READY,
    REFUSED,
    THINKING,
    TOO_SHORT,
    UNSTARTED,
    SeatedGame,
)
from pharaoh_gym.batch.move_log import MoveLog
from pharaoh_gym.batch.seatings import Seatings
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

MOST_VOID_GAMES = 200

_Arguments: TypeAlias = tuple[Array, Array, Array, Array, Array, Array]


class PlayLoop:
    """Agents at the games of a batch. `SeatedBatch` and `Batch.playout` are thin layers on it.

    Nothing here checks an argument, and the caller holds the batch's lock.

    Attributes:
        games: A `SeatedGame` record for each game.
        seatings: What new games draw from. Set it before `restart`.
        faults: For each forfeited game, the seat at fault and its error.
        fallbacks: For each game with moves that were a `Fallback`, their indices and seats.
    """

    seatings: Seatings

    def __init__(
        self,
        arrays: GameArrays,
        runners: list[AgentRunner],
        *,
        forfeits: bool = False,
        logged: bool = False,
    ) -> None:
        self.arrays, self.runners, self._forfeits = arrays, runners, forfeits
        self.games = SeatedGame.zeros(len(arrays))
        self.games["stage"], self.games["open_seat"] = UNSTARTED, NOBODY
        self.log = MoveLog(arrays, is_kept=logged or any(each.needs_history for each in runners))
        self.faults: dict[int, tuple[int, BaseException]] = {}
        self.fallbacks: dict[int, list[tuple[int, int]]] = {}
        self._room = np.empty(arrays.game.observation_layout.size, np.uint8)
        self._calls: list[tuple[_Arguments, Any]] = []

    # Who plays.

    def set_runner(self, index: int, runner: AgentRunner) -> None:
        self.runners[index], self._calls = runner, []

    def seed_agents(self, seed: int) -> None:
        ours = [runner for runner in self.runners if runner.is_ours]
        seeds = np.random.SeedSequence(seed).generate_state(len(ours), np.uint64)
        for runner, own in zip(ours, seeds.tolist(), strict=True):
            runner.reseed(own)

    def seat(self, games: Array, seatings: Seatings) -> None:
        """Seat agents at games as they stand."""
        loop.seat(self.arrays.metadata, self.games, games, *seatings)
        self.log.start(games)
        for game in games.tolist() if self.faults or self.fallbacks else ():
            self.faults.pop(game, None)
            self.fallbacks.pop(game, None)

    def restart(self, where: NDArray[np.bool_]) -> None:
        """Start new games, and draw their seatings. Nothing is played yet."""
        self.games["void_games"][where] = 0
        self._start(where)

    def _start(self, where: NDArray[np.bool_]) -> None:
        games = where.nonzero()[0]
        self.arrays.restart(where)
        self.seat(games, self.seatings)
        self.games["needs_a_step"][games] = self.games["open_seat"][games] != NOBODY

    # Playing.

    def settle(self) -> None:
        """Let the agents move until each game waits for an open seat or is over."""
        is_waiting = self.advance()
        while is_waiting:
            for index, runner in enumerate(self.runners):
                if is_waiting and not runner.is_compiled and self.ask(index):
                    is_waiting = self.advance()

    def advance(self) -> bool:
        """Run the loop until it can do no more. Returns whether an agent in Python is awaited."""
        threads, stages = self.arrays.threads, self.games["stage"]
        while True:
            self._arguments(threads.count - 1)
            self.arrays.outdate()
            try:
                threads.run(self._advance_share, len(stages))
            except Exception as failure:
                # With several threads, those that were merely stopped are `THINKING` too.
                if THINKING not in stages or threads.count > 1:
                    raise
                self._blame(stages.tolist().index(THINKING), failure)
            if (highest := stages.max()) <= AGENT_TO_MOVE:
                return highest == AGENT_TO_MOVE
            for game in np.flatnonzero(stages == REFUSED).tolist():
                self._refuse(game)
            if LOG_FULL in stages:
                self._calls = []
                self.log.grow()
                stages[stages == LOG_FULL] = READY
            if TOO_SHORT in stages:
                self._replace_void_games()

    def ask(self, agent: int) -> bool:
        """Get an agent's actions in the games that wait for it. Returns whether there were any."""
        is_waiting = self.games["stage"] == AGENT_TO_MOVE
        games = np.flatnonzero(is_waiting & (self.games["awaited"] == agent))
        runner = self.runners[agent]
        if len(games):
            for together in [games] if runner.is_batched else games[:, None]:
                self._ask(runner, together)
        return len(games) > 0

    def answer(self, games: Array, actions: Array, nanoseconds: int = 0) -> None:
        """Hand in an action for each of `games`. `advance` plays it, or blames its agent."""
        arrays = self.arrays
        loop.answer(arrays.metadata, arrays.positions, self.games, games, actions, nanoseconds)

    def state(self, game: int) -> State:
        """One game, with its history if a log is kept. Clone it to play on it."""
        return self.log.state(game, self.games["moves"].item(game))

    # A short way for an environment of one game, whose step takes a few microseconds.

    def step_first(self, action: int, observation: Array, mask: Array) -> int:
        """Play in the first game as far as compiled code can, and look. Returns its stage."""
        step = loop.DIRECT_STEP_FIRST[observation.dtype.type]
        with self.arrays.lock:
            return step.call(*self._arguments(0), action, self._room, observation, mask)

    def write_first_mask(self, mask: Array) -> bool:
        """Write the first game's mask, and return whether an open seat is to move there."""
        with self.arrays.lock:
            return loop.write_first_mask(self.arrays.metadata, self.games, mask)

    def _arguments(self, thread: int) -> _Arguments:
        """What the loop's kernels take first."""
        while len(self._calls) <= thread:
            arrays, made = self.arrays, [runner.new_player() for runner in self.runners]
            players = np.array([row.item() for row, _ in made], Player.dtype)
            games = arrays.game.engine, arrays.positions, arrays.metadata
            self._calls.append(((*games, self.games, self.log.actions, players), made))
        return self._calls[thread][0]

    def _advance_share(self, thread: int, low: int, high: int) -> None:
        loop.advance(*self._arguments(thread), low, high)

    def _replace_void_games(self) -> None:
        is_void = self.games["stage"] == TOO_SHORT
        self.games["void_games"][is_void] += 1
        if self.games["void_games"][is_void].max() >= MOST_VOID_GAMES:
            self.games["stage"][is_void] = UNSTARTED
            raise ArgumentError(
                f"{MOST_VOID_GAMES} games in a row ended before the learner had a decision. Allow "
                "longer games, or choose an earlier seat or fewer opening moves."
            )
        self._start(is_void)

    def _ask(self, runner: AgentRunner, games: Array) -> None:
        first = games.item(0)
        try:
            if runner.is_batched:
                answer = asking.ask_together(runner, self.arrays, games)
            else:
                answer = asking.ask_in_one_game(runner, self.arrays, first, self.state(first))
        except AGENT_FAILURES as failure:
            if len(games) == 1 or not self._is_forfeit(failure):
                return self._blame(first, failure)
            for alone in games[:, None]:  # Only the games in which it fails are lost.
                self._ask(runner, alone)
            return
        self.answer(games, answer.actions, answer.nanoseconds)
        if answer.is_fallback:
            move = self.games["moves"].item(first), self.arrays.to_move(games).item()
            self.fallbacks.setdefault(first, []).append(move)

    def _refuse(self, game: int) -> None:
        action = self.games["answer"].item(game)
        self.games["stage"][game], self.games["answer"][game] = AGENT_TO_MOVE, NO_ACTION
        try:
            self.arrays.state(game).play(action)
        except IllegalMoveError as failure:
            self._blame(game, failure)

    def _is_forfeit(self, failure: BaseException) -> bool:
        return self._forfeits and is_agents_fault(failure)

    def _blame(self, game: int, failure: BaseException) -> None:
        """End the game against the seat to move, or raise its agent's error."""
        seat = self.arrays.state(game).to_move
        if not self._is_forfeit(failure):
            raise self.runners[self.games["seating"][game, seat]].blame(game, failure)
        self.games["stage"][game], self.faults[game] = FORFEITED, (seat, failure)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_calls": []}  # Addresses mean nothing in another process.


def play_out(arrays: GameArrays, specs: list[Any], where: NDArray[np.bool_]) -> None:
    """Play the chosen games from where they stand to their ends, with an agent for each seat."""
    agents, seating = distinct(specs)
    runners = [AgentRunner(spec, arrays.game, checks.seed_bits(None)) for spec in agents]
    playing, games = PlayLoop(arrays, runners), where.nonzero()[0]
    if not all(runner.is_compiled for runner in runners):
        playing.seed_agents(asking.seed_for_one_call(arrays))
    playing.games["draws_when_forced"] = True
    playing.seat(games, Seatings(np.array([seating]), odds=np.ones(1)))
    playing.settle()
