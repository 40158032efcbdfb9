"""The games of one chunk, in lockstep."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pharaoh_agents.arena import table_kernels
from pharaoh_agents.arena.clock import CLOCK
from pharaoh_agents.arena.outcome import FORFEIT, Fault, Outcome
from pharaoh_agents.arena.schedule import Chunk, derive_seed
from pharaoh_agents.arena.table_kernels import (
    ALL_WAIT,
    ANSWERED,
    ASKING,
    LOG_IS_FULL,
    OVER,
    REFUSED,
    WAITING,
    Table,
)
from pharaoh_gym import IllegalMoveError, State
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state.snapshot import TO_MOVE

_FIRST_LOG_SIZE = 1024


class Tables:
    """Games as bare records with logs of their actions. A `State` is made only on demand."""

    def __init__(self, terms: Any, chunk: Chunk) -> None:
        game, seed, opening_moves = terms.game, terms.seed, terms.opening_moves
        self._game, self._chunk = game, chunk
        self._states = [terms.start(each.deal) for each in chunk]
        self.counters: list[list[dict[str, int]]] = [[{} for _ in each.seating] for each in chunk]
        self._replayed = [0] * len(chunk)
        self._records = np.array([state._record for state in self._states])
        self._logs = np.empty((len(chunk), _FIRST_LOG_SIZE), np.int16)
        self._faults: dict[int, Fault] = {}
        self._tables = tables = Table.zeros(len(chunk))
        tables["opening_moves"] = opening_moves
        tables["opening_stream"] = [[derive_seed(seed, "opening", each.deal)] for each in chunk]
        tables["choice_stream"] = [[terms.seed_for("choices", each)] for each in chunk]
        tables["seating"][:, : game.num_players] = [each.seating for each in chunk]
        self._status = tables["status"]

    def advance(self, players: Array) -> dict[int, list[int]]:
        """Play all that compiled code can. Returns the games that wait for each entrant."""
        while (pause := self._run(players)) != ALL_WAIT:
            if pause == LOG_IS_FULL:
                self._logs = np.hstack([self._logs, np.empty_like(self._logs)])
        waiting: dict[int, list[int]] = {}
        awaited = self._tables["awaited"].tolist()
        for index, status in enumerate(self._status.tolist()):
            if status == WAITING:
                waiting.setdefault(awaited[index], []).append(index)
            elif status == REFUSED:
                try:
                    self.state(index).play(self._tables["answer"][index])
                except IllegalMoveError as failure:
                    self.forfeit(index, failure)
        return waiting

    def _run(self, players: Array) -> int | None:
        games = self._game.engine, self._records, self._tables, self._logs
        try:
            return table_kernels.advance(*games, players, CLOCK)
        except Exception as failure:
            if ASKING not in self._status:
                raise
            self.forfeit(self._status.tolist().index(ASKING), failure)
            return None

    def state(self, index: int) -> State:
        """One game with its history. The same seed and actions bring the same dice."""
        state, played = self._states[index], self._tables["moves"].item(index)
        for action in self._logs[index, self._replayed[index] : played].tolist():
            state.play(action)
        self._replayed[index] = played
        return state

    def to_move(self, index: int) -> int:
        return self._records.item(index, TO_MOVE)

    def look(self, games: Sequence[int]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The observations and masks of the seats to move."""
        observations = np.empty((len(games), self._game.observation_layout.size), np.uint8)
        masks = np.empty((len(games), self._game.num_actions), np.bool_)
        rows = np.array(games, np.int64)
        table_kernels.look(self._game.engine, self._records, rows, observations, masks)
        return observations, masks

    def answer(self, games: int | Array, actions: int | Array, nanoseconds_each: int) -> None:
        """Hand in the actions of games that wait. `advance` checks and plays them."""
        seats = self._records[games, TO_MOVE]
        self._tables["answer"][games] = actions
        self._tables["decisions"][games, seats] += 1
        self._tables["nanoseconds"][games, seats] += nanoseconds_each
        self._status[games] = ANSWERED

    def forfeit(self, index: int, failure: BaseException) -> None:
        """End a game against the seat to move."""
        self._faults[index] = Fault.of(self._records.item(index, TO_MOVE), failure)
        self._status[index] = OVER

    def outcome(self, index: int, *, with_moves: bool) -> Outcome:
        table, fault = self._tables[index], self._faults.get(index)
        end, seating = State(self._game, self._records[index]), self._chunk[index].seating
        winners = end.winners
        if fault:
            winners = [seat for seat, who in enumerate(seating) if who != seating[fault.seat]]
        return Outcome(
            number=self._chunk[index].number,
            ending=end.ending or FORFEIT,
            winners=winners,
            scores=end.scores,
            length=int(table["moves"]),
            digest=int(table["digest"]),
            decisions=table["decisions"][: len(seating)].tolist(),
            nanoseconds=table["nanoseconds"][: len(seating)].tolist(),
            counters=self.counters[index] if any(self.counters[index]) else None,
            fault=fault,
            moves=self.state(index).history if with_moves or fault else None,
        )
