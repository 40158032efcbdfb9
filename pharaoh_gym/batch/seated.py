"""Agents seated at the games of a batch. Environments, playouts, matches and rollouts run on it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent.policy import Player
from pharaoh_gym.batch import kernels, loop
from pharaoh_gym.batch.asking import Asker, distinct
from pharaoh_gym.batch.loop import (
    AGENT_TO_MOVE,
    FORFEITED,
    LOG_FULL,
    OPEN,
    OPEN_TO_MOVE,
    READY,
    REFUSED,
    TERMINATED,
    THINKING,
    TOO_SHORT,
    TRUNCATED,
    UNSTARTED,
    Sitting,
)
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.errors import AgentUnavailableError, ArgumentError, IllegalMoveError
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State

if TYPE_CHECKING:
    from pharaoh_gym.batch.batch import Batch

MAX_OPENING_MOVES = 10_000
MOST_VOID_GAMES = 200
_FIRST_LOG_SIZE = 512
_NO_ODDS = np.empty(0)

_Arguments: TypeAlias = tuple[Array, Array, Array, Array, Array, Array]


class SeatedBatch:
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

    Attributes:
        faults: For each forfeited game, the seat at fault and its error.

    Raises:
        ArgumentError: An agent cannot be made, or an argument is out of range.
    """

    def __init__(
        self,
        batch: "Batch",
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
        if not hasattr(batch, "_slots") or not isinstance(agents, list | tuple):
            raise ArgumentError("A SeatedBatch takes a Batch, and a list of agents.")
        self._batch, size = batch, len(batch)
        self._askers = [Asker(spec, batch.game, checks.seed_bits(None)) for spec in agents]
        self._sittings = sittings = Sitting.zeros(size)
        sittings["stage"], sittings["open_seat"] = UNSTARTED, NOBODY
        sittings["skips_forced"], sittings["is_timed"] = bool(skip_forced), bool(timed)
        most = MAX_OPENING_MOVES + 1
        sittings["opening_moves"] = checks.indices(opening_moves, "opening_moves", most, size)
        self._rotates, self._forfeits = bool(rotate), bool(forfeits)
        is_logged = logged or any(asker.needs_history for asker in self._askers)
        self._logs = np.zeros((size, _FIRST_LOG_SIZE if is_logged else 0), np.int16)
        self._starts = np.zeros_like(batch._positions[: size if is_logged else 0])
        self._replays: dict[int, tuple[State, int]] = {}
        self._calls: list[tuple[_Arguments, Any]] = []
        self.faults: dict[int, tuple[int, BaseException]] = {}
        all_open = [[OPEN] * batch.game.num_players]
        self.set_seatings(all_open if seatings is None else seatings, weights)

    def __len__(self) -> int:
        return len(self._sittings)

    @property
    def batch(self) -> "Batch":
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
        rows = self._checked_seatings(seatings)
        shares = np.ones(len(rows)) if weights is None else checks.shares(weights, len(rows))
        self._seatings, self._odds = rows, np.cumsum(shares) / shares.sum()

    def set_agent(self, index: int, agent: Any) -> None:
        """Put another agent in the place of one, at once and in every game.

        Args:
            index: Its place in `agents`.
            agent: Anything that `load_agent` takes.

        Raises:
            ArgumentError: There is no such place, or the agent cannot be made.
        """
        index = checks.whole_number(index, "An agent's index", 0, len(self._askers) - 1)
        with self._batch._lock:
            self._askers[index] = Asker(agent, self._batch.game, checks.seed_bits(None))
            self._calls = []

    def seed_agents(self, seed: int) -> None:
        """Seed the agents in Python that were given by name, class or file, and not as objects.

        Args:
            seed: Each agent's seed is derived from it.
        """
        ours = [asker for asker in self._askers if asker.is_ours]
        seeds = np.random.SeedSequence(seed).generate_state(len(ours), np.uint64)
        for asker, own in zip(ours, seeds.tolist(), strict=True):
            asker.reseed(own)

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
        with self._batch._lock:
            chosen = self._batch._where(where)
            if isinstance(seed, list | tuple):
                self._seed_each(seed, chosen)
            elif seed is not None:
                kernels.seed_slots(self._batch._slots, chosen, checks.seed_bits(seed))
                self.seed_agents(checks.seed_bits(seed))
            self._restart(chosen)
            self.settle()

    def step(self, actions: ArrayLike, restart: ArrayLike | None = None) -> None:
        """Play the open seats' actions, and all that follows until their next decisions.

        Args:
            actions: An integer for every game. It is ignored where the game is over.
            restart: A boolean for each game, for those to `reset` instead.

        Raises:
            IllegalMoveError: An action is illegal. Then no game advances.
        """
        with self._batch._lock:
            anew = None if restart is None else self._batch._where(restart)
            self.submit(actions)
            if anew is not None and anew.any():
                self._restart(anew)
            self.settle()

    def submit(self, actions: ArrayLike) -> None:
        """Hand in the open seats' actions, and play nothing yet. With `settle`, it is `step`.

        Args:
            actions: An integer for every game. It is ignored where the game is over.

        Raises:
            IllegalMoveError: An action is illegal. Then none is taken.
        """
        with self._batch._lock:
            moves = checks.integers(actions, "actions", len(self))
            waiting = self._sittings["stage"] == OPEN_TO_MOVE
            self._batch._check_legal(moves, waiting)
            self._answer(waiting.nonzero()[0], moves[waiting], 0)

    def settle(self) -> None:
        """Let the agents move until each game waits for an open seat or is over.

        It also takes up play again after Ctrl-C, or after an agent's error.
        """
        with self._batch._lock:
            stages, awaited = self._sittings["stage"], self._sittings["awaited"]
            is_waiting = self._advance()
            while is_waiting:
                for index, asker in enumerate(self._askers):
                    if is_waiting and not asker.is_compiled:
                        games = np.flatnonzero((stages == AGENT_TO_MOVE) & (awaited == index))
                        if len(games):
                            self._ask(asker, games)
                            is_waiting = self._advance()

    def stop(self, where: ArrayLike, *, forfeit: bool = False) -> None:
        """End games that are in play, with no winner.

        Args:
            where: A boolean for each game.
            forfeit: Whether they count as `forfeited`, and not as `truncated`.
        """
        with self._batch._lock:
            stages = self._sittings["stage"]
            chosen = self._batch._where(where) & (stages >= OPEN_TO_MOVE)
            stages[chosen] = FORFEITED if forfeit else TRUNCATED

    # A short way for an environment of one game, whose step takes a few microseconds.

    def _step_first(self, action: int, observation: Array, mask: Array) -> int:
        with self._batch._lock:
            return loop.direct_step_first.call(*self._arguments(0), action, observation, mask)

    def _write_first_mask(self, mask: Array) -> bool:
        with self._batch._lock:
            return loop.write_first_mask(self._batch._slots, self._sittings, mask)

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
        batch, rows = self._batch, self._checked_seatings(seatings)
        if not isinstance(states, list | tuple) or not len(states) == len(rows) <= len(self):
            raise ArgumentError(f"Give a list of up to {len(self)} states, with a seating each.")
        games = np.arange(len(rows))
        choices = checks.integers(choice_seeds, "choice_seeds", len(rows))
        openings = checks.integers(opening_seeds, "opening_seeds", len(rows))
        for state in states:
            batch._check_same_game(state, State)
        with batch._lock:
            batch._put(games, np.array([state._position for state in states]))
            self._sittings["stage"] = UNSTARTED
            self._seat(games, rows)
            self._replays = {game: (state.clone(), 0) for game, state in enumerate(states)}
            batch._slots["choice_stream"][games, 0] = choices
            self._sittings["opening_stream"][games, 0] = openings
            self._sittings["has_opening_stream"][games] = True

    def advance(self) -> dict[int, list[int]]:
        """Play all that needs no agent in Python. With `ask`, it is `settle` in parts.

        Returns:
            The games that now wait for each agent in Python, by the agent's index.
        """
        waiting: dict[int, list[int]] = {}
        with self._batch._lock:
            if self._advance():
                games = np.flatnonzero(self._sittings["stage"] == AGENT_TO_MOVE)
                agents = self._sittings["awaited"][games]
                for game, agent in zip(games.tolist(), agents.tolist(), strict=True):
                    waiting.setdefault(agent, []).append(game)
        return waiting

    def ask(self, agent: int) -> None:
        """Get an agent's actions in the games that wait for it. `advance` plays them.

        Args:
            agent: Its index.
        """
        agent = checks.whole_number(agent, "An agent's index", 0, len(self._askers) - 1)
        with self._batch._lock:
            is_waiting = self._sittings["stage"] == AGENT_TO_MOVE
            games = np.flatnonzero(is_waiting & (self._sittings["awaited"] == agent))
            if len(games):
                self._ask(self._askers[agent], games)

    # How the games stand. Every array is fresh.

    @property
    def seatings(self) -> NDArray[np.int64]:
        """(games, players): the index of each seat's agent, or `OPEN`."""
        return self._by_seat("seating")

    @property
    def open_seats(self) -> NDArray[np.int64]:
        """Each game's first open seat, or -1 if it has none."""
        return self._sittings["open_seat"].astype(np.int64)

    @property
    def stages(self) -> NDArray[np.int64]:
        """What each game waits for, or how it ended, as `pharaoh_gym.batch.loop` numbers them."""
        return self._sittings["stage"].copy()

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that have ended in any way, or have not begun."""
        return self._sittings["stage"] < OPEN_TO_MOVE

    @property
    def terminated(self) -> NDArray[np.bool_]:
        """The games that ended by their rules."""
        return self._sittings["stage"] == TERMINATED

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that were cut off."""
        return self._sittings["stage"] == TRUNCATED

    @property
    def forfeited(self) -> NDArray[np.bool_]:
        """The games that ended because the seat to move was at fault."""
        return self._sittings["stage"] == FORFEITED

    @property
    def rewards(self) -> NDArray[np.float64]:
        """(games, players): each seat's reward in the games that are `terminated`, else zeros."""
        rewards = np.zeros((len(self), self._batch.game.num_players))
        with self._batch._lock:
            kernels.write_rewards(self._batch._positions, self.terminated, rewards)
        return rewards

    @property
    def lengths(self) -> NDArray[np.int64]:
        """How many moves each game has had here, forced and opening moves included."""
        return self._sittings["moves"].copy()

    @property
    def decisions(self) -> NDArray[np.int64]:
        """(games, players): how often each seat was asked. It needs `timed`."""
        return self._by_seat("decisions")

    @property
    def nanoseconds(self) -> NDArray[np.int64]:
        """(games, players): how long each seat's agent took. It needs `timed`."""
        return self._by_seat("nanoseconds")

    @property
    def digests(self) -> NDArray[np.int64]:
        """A hash of each game's actions and chance outcomes. It needs `logged`."""
        return self._sittings["digest"].copy()

    def actions(self, game: int) -> NDArray[np.int16]:
        """List what was played in one game. It needs `logged`.

        Args:
            game: The game's index.

        Returns:
            Every action in order. Played from the game's first state, they bring the same dice.
        """
        game = checks.whole_number(game, "A game's index", 0, len(self) - 1)
        return self._logs[game, : self._sittings["moves"].item(game)].copy()

    def state(self, game: int) -> State:
        """Copy one game out.

        Args:
            game: The game's index.

        Returns:
            Its state, with its history if it is `logged`.
        """
        game = checks.whole_number(game, "A game's index", 0, len(self) - 1)
        with self._batch._lock:
            if self._sittings["stage"][game] == UNSTARTED:
                raise ArgumentError(f"Game {game} has not started.")
            return self._replayed(game).clone()

    # The way to the loop.

    def _seed_each(self, seeds: Sequence[int | None], where: NDArray[np.bool_]) -> None:
        if len(seeds) != len(self):
            raise ArgumentError(f"Give one seed, or {len(self)}: one a game. Got {len(seeds)}.")
        given = {game: checks.seed_bits(s) for game, s in enumerate(seeds) if s is not None}
        for game, seed in given.items():
            kernels.seed_slots(self._batch._slots[game : game + 1], where[game : game + 1], seed)
        if given:
            self.seed_agents(sum(given.values()))

    def _restart(self, where: NDArray[np.bool_]) -> None:
        self._sittings["void_games"][where] = 0
        self._start(where)

    def _start(self, where: NDArray[np.bool_]) -> None:
        games = where.nonzero()[0]
        self._batch._reset(where)
        self._seat(games, self._seatings, self._odds)
        self._sittings["needs_a_step"][games] = self._sittings["open_seat"][games] != NOBODY

    def _seat(self, games: Array, seatings: Array, odds: Array = _NO_ODDS) -> None:
        rotates = self._rotates and len(odds) > 0
        loop.seat(self._batch._slots, self._sittings, games, seatings, odds, rotates)
        if len(self._starts):
            self._starts[games] = self._batch._positions[games]
        for game in games.tolist() if self._replays or self.faults else ():
            self._replays.pop(game, None)
            self.faults.pop(game, None)

    def _arguments(self, thread: int) -> _Arguments:
        """What the loop's kernels take first."""
        while len(self._calls) <= thread:
            batch, made = self._batch, [asker.new_player() for asker in self._askers]
            players = np.array([row.item() for row, _ in made], Player.dtype)
            games = batch.game.engine, batch._positions, batch._slots
            self._calls.append(((*games, self._sittings, self._logs, players), made))
        return self._calls[thread][0]

    def _advance(self) -> bool:
        """Run the loop until it can do no more. Returns whether an agent in Python is awaited."""
        batch, stages = self._batch, self._sittings["stage"]
        while True:
            self._arguments(batch._threads.count - 1)
            batch._outdate()
            try:
                batch._threads.run(self._advance_share, len(self))
            except Exception as failure:
                # With several threads, those that were merely stopped are `THINKING` too.
                if THINKING not in stages or batch._threads.count > 1:
                    raise
                self._blame(stages.tolist().index(THINKING), failure)
            if (highest := stages.max()) <= AGENT_TO_MOVE:
                return highest == AGENT_TO_MOVE
            for game in np.flatnonzero(stages == REFUSED).tolist():
                self._refuse(game)
            if LOG_FULL in stages:
                self._logs, self._calls = np.hstack([self._logs, np.zeros_like(self._logs)]), []
                stages[stages == LOG_FULL] = READY
            if TOO_SHORT in stages:
                self._replace_void_games()

    def _advance_share(self, thread: int, low: int, high: int) -> None:
        loop.advance(*self._arguments(thread), low, high)

    def _replace_void_games(self) -> None:
        is_void = self._sittings["stage"] == TOO_SHORT
        self._sittings["void_games"][is_void] += 1
        if self._sittings["void_games"][is_void].max() >= MOST_VOID_GAMES:
            self._sittings["stage"][is_void] = UNSTARTED
            raise ArgumentError(
                f"{MOST_VOID_GAMES} games in a row ended before the learner had a decision. Allow "
                "longer games, or choose an earlier seat or fewer opening moves."
            )
        self._start(is_void)

    def _ask(self, asker: Asker, games: Array) -> None:
        if not asker.is_batched and len(games) > 1:
            for row in range(len(games)):
                self._ask(asker, games[row : row + 1])
            return
        try:
            if asker.is_batched:
                actions, spent = asker.ask_together(self._batch, games)
            else:
                state = self._replayed(game := games.item())
                action, spent = asker.ask(self._batch, game, state.view(state.to_move))
                actions = np.array([action])
        except (Exception, SystemExit) as failure:
            if len(games) == 1 or not self._is_forfeit(failure):
                return self._blame(games.item(0), failure)
            for row in range(len(games)):  # Only the games in which it fails are lost.
                self._ask(asker, games[row : row + 1])
        else:
            self._answer(games, actions, spent // len(games))

    def _answer(self, games: Array, actions: Array, nanoseconds: int) -> None:
        batch = self._batch
        loop.answer(batch._slots, batch._positions, self._sittings, games, actions, nanoseconds)

    def _refuse(self, game: int) -> None:
        action = self._sittings["answer"].item(game)
        self._sittings["stage"][game], self._sittings["answer"][game] = AGENT_TO_MOVE, -1
        try:
            self._batch[game].play(action)
        except IllegalMoveError as failure:
            self._blame(game, failure)

    def _is_forfeit(self, failure: BaseException) -> bool:
        return self._forfeits and not isinstance(failure, AgentUnavailableError)

    def _blame(self, game: int, failure: BaseException) -> None:
        """End the game against the seat to move, or raise its agent's error."""
        seat = self._batch[game].to_move
        if self._is_forfeit(failure):
            self._sittings["stage"][game], self.faults[game] = FORFEITED, (seat, failure)
        elif isinstance(failure, IllegalMoveError):
            agent = self._askers[self._sittings["seating"][game, seat]].agent
            message = f"The opponent {agent!r:.80} is at fault. Game {game}: {failure}"
            raise IllegalMoveError(message) from failure
        else:
            raise failure

    def _replayed(self, game: int) -> State:
        """The game with its history. The same start and actions bring the same dice."""
        rules, moves = self._batch.game, self._sittings["moves"].item(game)
        if not len(self._starts):
            return self._batch[game]
        state, played = self._replays.pop(game, (None, 0))
        if state is None:
            state = rules._state_at(self._starts[game].copy())
        for action in self._logs[game, played:moves].tolist():
            state.play(action)
        self._replays[game] = state, moves
        return state

    def _by_seat(self, name: str) -> NDArray[np.int64]:
        return self._sittings[name][:, : self._batch.game.num_players].astype(np.int64)

    def _checked_seatings(self, seatings: ArrayLike) -> NDArray[np.int64]:
        rows, players = checks.as_array(seatings, "seatings"), self._batch.game.num_players
        if rows.ndim != 2 or rows.shape[1] != players or not len(rows):
            raise ArgumentError(f"seatings must be rows of {players}, not of shape {rows.shape}.")
        entries = checks.integers(rows.flatten(), "seatings")
        if not OPEN <= entries.min() <= entries.max() < len(self._askers):
            raise ArgumentError(
                f"A seat is OPEN ({OPEN}), or has the index of one of {len(self._askers)} agents."
            )
        return entries.reshape(rows.shape)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_calls": []}  # Addresses mean nothing in another process.

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        self._starts = self._batch.game.definition.upgrade_positions(self._starts)


def play_out(batch: "Batch", specs: list[Any], where: NDArray[np.bool_]) -> None:
    """Play the chosen games from where they stand to their ends, with an agent for each seat."""
    agents, seating = distinct(specs)
    seated = SeatedBatch(batch, agents, [seating])
    if not all(asker.is_compiled for asker in seated._askers):
        seated.seed_agents(batch._agents_seed())
    seated._sittings["draws_when_forced"] = True
    seated._seat(where.nonzero()[0], seated._seatings, seated._odds)
    seated.settle()
