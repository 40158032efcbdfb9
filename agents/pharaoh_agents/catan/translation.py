"""Our boards, positions and actions in fastcatan's terms, and back."""

from dataclasses import replace
from typing import Any

import numpy as np

from catan_env import TERRAINS, TRADES, Phase
from cheops_env.board import Board
from cheops_env.components import CARDS, KIND_NAMES, RESOURCES, Card, Item, Kind
from pharaoh_agents.catan.peer import NOBODY, RECORD, SEATS, First, Stage, Task
from pharaoh_gym import ArgumentError, Game, State, load
from pharaoh_gym.native import bits
from pharaoh_gym.native.structs import Array

KINDS = [Kind.BRICK.value, Kind.WOOD.value, Kind.WOOL.value, Kind.GRAIN.value, Kind.ORE.value]
"""Ours, by its resource. Only two are swapped, so it translates either way."""
_TERRAINS = np.array([*KINDS, TERRAINS.index("desert")])
_TRADES = np.array([*KINDS, TRADES.index("any")])
_HARBOUR_NODES = [
    (0, 1),
    (3, 4),
    (14, 15),
    (26, 37),
    (45, 46),
    (50, 51),
    (47, 48),
    (28, 38),
    (7, 17),
]
_FIXED_OPTIONS = "players target costs points supply deck discard_limit founding_rounds"
_TASKS = {
    Phase.DISCARD: Task.DISCARD,
    Phase.ROBBER: Task.ROBBER,
    Phase.STEAL: Task.STEAL,
    Phase.FREE_PIECE: Task.FREE_ROAD,
}
_SOME_ROLL = 8
"""It tells a turn's stage by whether there is a roll. A position of ours may lack the dice."""


def _numbering(board: Board) -> tuple[Array, Array]:
    """Our corner for each of its nodes, and our side for each of its edges."""
    x, y = (board.corner_xy - board.corner_xy.min(axis=0)).T
    middles = board.corner_xy[board.side_corners].sum(axis=1)
    return np.lexsort((x, y // 3)), np.lexsort(middles.T)


def _outline(board: Board) -> tuple[list[list[int]], list[int]]:
    return (board.hex_xy - board.hex_xy[0]).tolist(), board.harbour_sides.tolist()


class Translator:
    """Translates for one game.

    Raises:
        ArgumentError: If fastcatan cannot play that game.
    """

    def __init__(self, game: Game) -> None:
        usual = load("catan")
        if game.name != usual.name:
            raise ArgumentError(f"fastcatan plays Catan, and not {game.name}.")
        for name in _FIXED_OPTIONS.split():
            if game.options[name] != usual.options[name]:
                raise ArgumentError(
                    f"fastcatan plays only four players under the printed rules, so it needs "
                    f"{name}={usual.options[name]!r}, and not {game.options[name]!r}."
                )
        if _outline(game.board) != _outline(usual.board):
            raise ArgumentError("fastcatan plays only the island, with its harbours' usual places.")
        self.game, board = game, game.board
        self.corners, self.sides = _numbering(board)
        ends = board.side_corners[board.harbour_sides].tolist()
        self._harbours = [ends.index(sorted(self.corners[list(n)])) for n in _HARBOUR_NODES]
        self.actions = [self._our_actions(seat) for seat in range(SEATS)]
        """By mover, ours for each of its actions. That of `plenty` stands for all 25 of its."""

    def _our_actions(self, seat: int) -> Array:
        layout, kinds = self.game.action_layout, np.array(KINDS)
        indices: dict[str, Any] = {
            "settle": self.corners,
            "city": self.corners,
            "road": self.sides,
            **dict.fromkeys(["roll", "end", "buy", "knight", "roads"], 0),
            **dict.fromkeys(["discard", "monopoly"], kinds),
            "robber": np.arange(self.game.board.num_hexes),
            "steal": (np.arange(SEATS) - seat - 1) % SEATS,  # Its own seat is never legal.
            "trade": (RESOURCES * kinds[:, None] + kinds).ravel(),
            "plenty": np.zeros(RESOURCES**2, int),
        }
        sorts = [first.name.lower() for first in First if first != First.PLAYER_TRADE]
        return np.hstack([layout[sort].start + indices[sort] for sort in sorts])

    def our_map(self, record: Any) -> dict[str, Any]:
        """The board of its `record`, as the key `map` of a position."""
        board: Board = self.game.board
        tiles = zip(board.hexes, _TERRAINS[record["terrain"]], record["numbers"], strict=True)
        dealt = {old.cell: old._replace(terrain=TERRAINS[t], number=int(n)) for old, t, n in tiles}
        harbours = list(board.map.harbours)
        for index, trade in zip(self._harbours, _TRADES[record["trades"]], strict=True):
            harbours[index] = harbours[index]._replace(trade=TRADES[trade])
        hexes = tuple(dealt.get(old.cell, old) for old in board.map.hexes)
        robber = board.hexes[record["robber"]].cell
        return replace(board.map, hexes=hexes, robber=robber, harbours=tuple(harbours)).to_dict()

    def their_record(self, state: State) -> Any:
        """A game in play as its record, with no generator. An offer or a `plenty` is left out."""
        ours, board, record = state.fields, state.board, np.zeros(1, RECORD)[0]
        record["terrain"] = [_TERRAINS.tolist().index(each) for each in board.hex_terrain]
        record["numbers"], record["robber"] = board.hex_number, ours["robber"]
        trades = [TRADES.index(board.map.harbours[index].trade) for index in self._harbours]
        record["trades"] = [_TRADES.tolist().index(trade) for trade in trades]
        self._write_pieces(ours, board, record)
        _write_cards(ours, record)
        record["scores"], record["knights"] = state.scores, ours["knights"]
        record["open_scores"] = record["scores"] - ours["cards"][:, Card.POINT]
        for name in ("longest_road", "army"):
            record[name] = NOBODY if ours[name] < 0 else ours[name]
        _write_turn(ours, record)
        return record

    def _write_pieces(self, ours: Any, board: Board, record: Any) -> None:
        def among(places: Array, words: Array) -> Array:
            return np.isin(places, bits.unpack(words))

        record["edges"], built = NOBODY, np.bitwise_or.reduce(ours["buildings"])
        sizes = 1 + among(self.corners, ours["cities"])
        for seat, (buildings, pieces) in enumerate(
            zip(ours["buildings"], ours["pieces"], strict=True)
        ):
            owned = among(self.corners, buildings)
            record["nodes"][owned] = sizes[owned] + 4 * seat
            record["edges"][among(self.sides, pieces)] = seat
            # It builds on from any corner here, so C10 holds if opponents' buildings are left out.
            starts = among(self.corners, buildings | (ours["reached"][seat] & ~built))
            record["reached"][seat] = bits.pack(np.flatnonzero(starts))[0]
            harbours = board.corner_harbours[self.corners[owned]][:, _TRADES].any(axis=0)
            record["harbours"][seat] = bits.pack(np.flatnonzero(harbours))[0]
        left = ours["supply"][:, : Item.SHIP].T
        record["settlements"], record["cities"], record["roads"] = left
        record["road_lengths"] = ours["road_lengths"]


def _write_cards(ours: Any, record: Any) -> None:
    record["hands"], record["bank"] = ours["hands"][:, KINDS], ours["bank"][KINDS]
    record["new_cards"][ours["active"]] = ours["new_cards"] * (np.arange(CARDS) != Card.POINT)
    record["cards"], record["deck"] = ours["cards"] - record["new_cards"], ours["deck"]
    record["resource_counts"] = record["hands"].sum(axis=1)
    record["card_counts"] = ours["cards"].sum(axis=1)


def _write_turn(ours: Any, record: Any) -> None:
    phase = Phase(ours["phase"])
    record["stage"], record["task"] = Stage.TURNS, _TASKS.get(phase, Task.NONE)
    if phase in (Phase.FOUND_SETTLEMENT, Phase.FOUND_PIECE):
        has_road = (record["edges"] == ours["active"]).any()
        record["stage"] = Stage.SECOND_FOUNDING if has_road else Stage.FIRST_FOUNDING
    record["active"], record["discarder"] = ours["active"], ours["to_move"]
    record["roll"] = (ours["dice"].sum() or _SOME_ROLL) * ours["rolled"]
    record["card_played"], record["discards"] = ours["card_played"], ours["discards"]
    record["free_roads"] = ours["remaining"] * (phase is Phase.FREE_PIECE)
    record["proposer"] = NOBODY


def our_phase(record: Any) -> Phase:
    """The phase of its `record`, after the founding and before the end."""
    by_task = {task: phase for phase, task in _TASKS.items()}
    return by_task.get(record["task"], Phase.MAIN if record["roll"] else Phase.ROLL)


def takes(action: int) -> list[str]:
    """The two moves that follow `play plenty` in one of its actions; none for another action."""
    if not First.PLENTY <= action < First.MONOPOLY:
        return []
    return [f"take {KIND_NAMES[KINDS[each]]}" for each in divmod(action - First.PLENTY, RESOURCES)]
