"""From played games to rows. Collected games and records both come through here."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pharaoh_gym.data.tables import kernels
from pharaoh_gym.data.tables.fallbacks import Fallbacks
from pharaoh_gym.data.tables.schema import GAMES, MOVES, SCORES, moves_schema, trade_table
from pharaoh_gym.engine import BY_CHANCE
from pharaoh_gym.errors import ArgumentError, naming
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array
from pharaoh_gym.record import Record
from pharaoh_gym.state import State

_ROWS_AT_ONCE = 65_536
_OBSERVED_ROWS_AT_ONCE = 2048


class Played(NamedTuple):
    """One game. With no `outcomes`, the generators in `start` bring them about again."""

    number: int
    start: State
    end: State
    actions: Array
    notes: Mapping[str, Any]
    outcomes: Array | None = None
    file: str | None = None

    @classmethod
    def of_record(cls, number: int, record: Record, file: str | None = None) -> "Played":
        """Replay a record, which checks each of its moves."""
        states = record._replay(seed=0)  # It yields one state that moves on.
        with naming(f"Game {number}"):
            state = next(states)
            start, parsed = state.clone(), []
            for move in record.moves:
                mover = state.to_move
                next(states)
                parsed.append(state.game.notations[mover].parse(move))
        actions, outcomes = np.array(parsed, np.int16).reshape(-1, 2).T
        end = record.game._state_at(state._position)  # Without its history, which is large.
        return cls(number, start, end, actions, record.notes, outcomes, file)

    @property
    def agents(self) -> Sequence[str | None]:
        """The names in the note "players", if it has one for each seat."""
        names, seats = self.notes.get("players"), self.start.game.num_players
        if isinstance(names, list | tuple) and len(names) == seats:
            return [_storable(name) for name in names]
        return [None] * seats

    @property
    def opening_moves(self) -> int:
        count = self.notes.get("opening_moves")
        return min(max(count, 0), len(self.actions)) if isinstance(count, int) else 0


def game_rows(played: Sequence[Played]) -> pa.Table:
    """The table of games."""
    return pa.Table.from_pylist([_game_row(each) for each in played], GAMES)


def _game_row(played: Played) -> dict[str, Any]:
    end, start = played.end, played.start.record().start
    return {
        "game": played.number,
        "name": end.game.name,
        "agents": played.agents,
        "ending": end.ending or ("forfeit" if "forfeit" in played.notes else None),
        "winners": end.winners,
        "scores": end.scores,
        "rewards": end.rewards if end.is_over else None,
        "length": len(played.actions),
        "options": _words(end.game).options,
        "start": start and json.dumps(start),
        "notes": _notes_as_json(played),
        "file": _storable(played.file),
    }


def _notes_as_json(played: Played) -> str:
    try:
        return json.dumps(dict(played.notes))
    except (TypeError, ValueError) as failure:
        raise ArgumentError(f"Game {played.number}'s notes are not JSON: {failure}.") from None


def _storable(text: object) -> str | None:
    """A file's name, or an agent's, may have bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode() if isinstance(text, str) else None


class Trades:
    """Gathers what a game's table of trades is made from, while `move_rows` replays its games."""

    def __init__(self, game: Game) -> None:
        self._game, self._table = game, trade_table(game.name)
        self._moves: list[pa.Table] = []
        self._fields: list[Array] = []
        self.is_wanted = np.zeros(game.num_actions, np.bool_)
        """By action."""
        for kind in self._table.kinds if self._table else ():
            self.is_wanted[game.action_layout[kind].slice] = True
        present: Any = game.state_dtype.fields
        names = [name for name in (self._table.fields if self._table else ()) if name in present]
        self._dtype = np.dtype([(name, present[name][0]) for name in names])
        offsets = [
            present[name][1] + at for name in names for at in range(present[name][0].itemsize)
        ]
        self.kept_bytes = np.array(offsets, np.int64)
        """Where the wanted fields lie in a position."""

    def add(self, moves: pa.Table, kept: Array) -> None:
        """Take a piece of the table of moves, and the `kept_bytes` of its wanted rows."""
        if self._table:
            wanted = self.is_wanted[moves["action"].to_numpy()]
            self._moves.append(moves.select(MOVES.names).filter(wanted))
            self._fields.append(kept)

    def table(self) -> pa.Table | None:
        """The trades, or None in a game that has none."""
        if not self._table:
            return None
        moves = pa.concat_tables(self._moves)
        if not len(moves):
            return self._table.schema.empty_table()
        return self._table.rows(
            self._game, moves, np.concatenate(self._fields).view(self._dtype)[:, 0]
        )


def trade_rows(played: Sequence[Played]) -> pa.Table | None:
    """The table of trades alone, or None in a game that has none."""
    trades = Trades(played[0].start.game)
    for _ in move_rows(played, game_rows(played), False, trades):
        pass
    return trades.table()


def move_rows(
    played: Sequence[Played], games: pa.Table, observations: bool, trades: Trades | None = None
) -> Iterator[pa.Table]:
    """The table of moves in pieces of bounded size. All of `played` are of one `Game`."""
    game = played[0].start.game
    schema, words, seats = moves_schema(game, observations), _words(game), game.num_players
    positions = np.array([each.start._position for each in played])
    actions = np.concatenate([each.actions for each in played])
    firsts = np.cumsum([0, *games["length"].to_numpy()])
    outcomes = np.full(len(actions), BY_CHANCE, np.int16)
    for each, first in zip(played, firsts, strict=False):
        if each.outcomes is not None:
            outcomes[first : first + len(each.outcomes)] = each.outcomes
    numbers, openings = games["game"].to_numpy(), np.array([each.opening_moves for each in played])
    agents = games["agents"].combine_chunks().flatten()
    rewards = pa.array(
        [reward for each in games["rewards"].to_pylist() for reward in each or [None] * seats],
        pa.float64(),
    )
    trades, fallbacks = trades or Trades(game), Fallbacks(games)

    size = _OBSERVED_ROWS_AT_ONCE if observations else _ROWS_AT_ONCE
    for first in range(0, max(len(actions), 1), size):
        stop = min(first + size, len(actions))
        rows = kernels.Row.zeros(stop - first)
        within = np.repeat(np.arange(len(played)), np.diff(firsts.clip(first, stop)))
        rows["game"], rows["action"] = within, actions[first:stop]
        rows["outcome"] = outcomes[first:stop]
        plies = (np.arange(first, stop) - firsts[within]).astype(np.int32)
        rows["turn"] = plies
        columns, kept = _replay(game, positions, rows, observations, trades)
        mover = pa.array(within * seats + rows["seat"])
        text = pa.array(
            words.first_text[rows["seat"], rows["action"]] + rows["outcome"] - BY_CHANCE
        )
        scores = rows["scores"]
        columns |= {name: rows[name] for name in ("turn", "seat", "action", "choices")}
        columns |= {name: texts.take(text) for name, texts in words.texts.items()}
        columns |= {
            name: scores[:, seat] if seat < seats else pa.nulls(len(rows), pa.int16())
            for seat, name in enumerate(SCORES)
        }
        columns |= {
            "game": numbers[within],
            "ply": plies,
            "agent": agents.take(mover),
            "opening": plies < openings[within],
            "fallback": fallbacks.column(numbers[within], plies, rows["seat"]),
            "score": scores[np.arange(len(rows)), rows["seat"]],
            "reward": rewards.take(mover),
        }
        piece = pa.Table.from_pydict(columns, schema)
        trades.add(piece, kept)
        yield piece


def _replay(
    game: Game, positions: Array, rows: Array, observations: bool, trades: Trades
) -> tuple[dict[str, Any], Array]:
    """Fill in `rows`, and move `positions` on.

    Returns:
        The observations and masks, if they are wanted, and the bytes that `trades` keeps.
    """
    is_kept = trades.is_wanted[rows["action"]]
    rows["kept"] = np.where(is_kept, is_kept.cumsum() - 1, kernels.NOT_KEPT)
    kept = np.empty((is_kept.sum(), len(trades.kept_bytes)), np.uint8)
    seen = np.empty((len(rows) * observations, game.observation_layout.size), np.uint8)
    masks = np.empty((len(seen), game.num_actions), np.bool_)
    name = game.definition.turns_field
    turns_at = game.state_dtype.fields[name][1] if name else kernels.NO_TURNS  # type: ignore[index]
    kernels.replay(game.engine, positions, turns_at, rows, seen, masks, trades.kept_bytes, kept)
    return {
        name: pa.FixedSizeListArray.from_arrays(array.ravel(), array.shape[1])
        for name, array in {"observation": seen, "mask": masks}.items()
        if observations
    }, kept


class _Words(NamedTuple):
    options: str
    texts: dict[str, pa.Array]
    """By column: an entry for each seat's every move, and after it one for each of its outcomes."""
    first_text: Array
    """By seat and action: where those entries begin."""


@functools.lru_cache(maxsize=16)
def _words(game: Game) -> _Words:
    entries: list[tuple[str, str, str | None]] = []
    first_text = np.empty((game.num_players, game.num_actions), np.int32)
    for seat, notation in enumerate(game.notations):
        for kind, actions in game.action_layout.items():
            for action in range(actions.start, actions.stop):
                first_text[seat, action] = len(entries)
                entries.append((kind, notation.texts[action], None))
                for outcome, text in enumerate(game.definition.outcome_texts(action)):
                    entries.append((kind, notation.long_text(action, outcome), text))
    columns = (pa.array(column, pa.string()) for column in zip(*entries, strict=True))
    texts = dict(zip(("kind", "move", "outcome"), columns, strict=True))
    return _Words(json.dumps(dict(game.options)), texts, first_text)
