"""Cheops, as the core sees it."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from cheops_env import actions, observation, positions, reasons
from cheops_env.actions import OUTCOME_TEXTS, Verb
from cheops_env.board import Board, build_board, check_room_to_found
from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS, RESOURCES, Item
from cheops_env.dealt import dealt_board
from cheops_env.graph import HexGraph
from cheops_env.hexes import Map
from cheops_env.map_file import MapData, load_map
from cheops_env.observation_layout import observation_layout
from cheops_env.options import HexOptions, Options, logged_offers, most_moves
from cheops_env.rules import founding, hidden, scoring, turn
from cheops_env.ruleset import Ruleset
from cheops_env.spacing import plan_spacing
from cheops_env.state import Position, position_with_tail, upgrade_positions
from cheops_env.tables import build_tables, seats_from
from cheops_env.words import describe, rules_text, spell_out
from pharaoh_gym.drawing import Overlays, Picture
from pharaoh_gym.engine import Kernels
from pharaoh_gym.engine.definition import Definition
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State, View

_ALWAYS_STORED = (
    *("players", "map", "max_offers", "offer_size"),
    *("pharaoh_starts", "ship_moves", "target", "max_turns"),
)
"""Stored results name a game by its options, so the others are left out at their defaults."""


class Cheops(Definition):
    """The game that `load("cheops")` finds. `Definition` describes its methods.

    Catan is a subclass, with other options and maps.

    Args:
        options: The checked options.

    Raises:
        ArgumentError: If the option `map` is no map's name, path or dict.
        FormatError: If the map is faulty, has no room to found, or cannot be shuffled (C37).
    """

    name = "cheops"
    version = 0
    options_schema: ClassVar[type[HexOptions]] = Options
    position = Position
    turns_field = "turns"
    kernels = Kernels(
        start=founding.start,
        list_legal=turn.list_legal,
        play=turn.play,
        score=scoring.score,
        observe=observation.observe,
        reveal=observation.reveal,
        conceal=hidden.conceal,
        deal=hidden.deal,
    )

    options: HexOptions
    rules: Ruleset
    """Every price, point value and count, as the options have changed them."""
    board: Board

    def __init__(self, options: HexOptions) -> None:
        self.rules, offers = options.rules, logged_offers(options)
        self.board = board = build_board(self.load_map(options.map), self.rules.has_scenario)
        check_room_to_found(board, options.players, options.founding_rounds)
        self.options = options.model_copy(update={"map": board.map})
        self.action_layout = actions.action_layout(board, options)
        self.observation_layout = observation_layout(board, options)
        self.full_observation_layout = observation_layout(board, options, full=True)
        self.most_moves = most_moves(options)
        self.starts_by_chance = options.shuffle
        self._spacing = plan_spacing(board, self.rules.deserts_move) if options.shuffle else None
        if options.shuffle or offers:
            tiles = board.num_hexes, len(board.harbour_sides)
            self.position = position_with_tail(tiles if options.shuffle else None, offers)
        self.tables = build_tables(board, options, self.action_layout, self._spacing)
        self._verbs: list[int] = self.tables["verb"][0].tolist()

    @staticmethod
    def load_map(source: object) -> Map:
        """Read and check a value of the option `map`."""
        return load_map(source)

    def all_options(self) -> dict[str, Any]:
        """Every option as plain data, also those that have their defaults."""
        return self.options.model_copy(update={"map": self.board.map.to_dict()}).model_dump()

    def stored_options(self) -> dict[str, Any]:
        fields, chosen = self.options_schema.model_fields, self.all_options()
        changed = (name for name in chosen if chosen[name] != fields[name].default)
        return {name: chosen[name] for name in (*_ALWAYS_STORED, *changed)}

    def upgrade_positions(self, stored: Array) -> Array:
        return upgrade_positions(stored, self.position.dtype.itemsize)

    def graph(self) -> HexGraph:
        return HexGraph(self.board, self.observation_layout, self.action_layout)

    def board_of(self, record: Any) -> Board:
        if not self.options.shuffle:
            return self.board
        return dealt_board(record, self.board, self.rules.deserts_move)

    def map_of(self, record: Any) -> MapData:
        return MapData(self.board_of(record).map.to_dict())

    def move_texts(self, seat: int) -> list[str]:
        opponents = seats_from(seat, self.options.players)[1:]
        return actions.move_texts(self.board, self.options, opponents)

    def usual_wording(self, words: list[str]) -> list[str]:
        return actions.usual_wording(words)

    def outcome_texts(self, action: int) -> Sequence[str]:
        return OUTCOME_TEXTS.get(self._verbs[action], ())

    def outcome_weights(self, record: Any, action: int) -> Sequence[int]:
        if self._verbs[action] == Verb.BUY:
            return record["deck"].tolist()
        if self._verbs[action] == Verb.STEAL:
            return record["hands"][self._victim(action, record["active"]), :RESOURCES].tolist()
        return [1] * len(self.outcome_texts(action))

    def witnesses(self, action: int, seat: int) -> Sequence[int] | None:
        """C36: only the buyer sees a card bought, and only the two seats a card stolen."""
        if self._verbs[action] == Verb.ROLL:
            return None
        return (seat,) if self._verbs[action] == Verb.BUY else (seat, self._victim(action, seat))

    def _victim(self, action: int, seat: int) -> int:
        return seats_from(seat, self.options.players)[
            1 + action - self.action_layout["steal"].start
        ]

    def rules_text(self) -> str:
        return rules_text(self.board, self.options)

    def describe(self, view: View) -> str:
        return describe(view)

    def spell_out(self, position: Any, words: list[str]) -> list[str] | None:
        return spell_out(position, words)

    def why_illegal(self, record: Any, action: int) -> str:
        return reasons.why_illegal(record, Verb(self._verbs[action]), self.options)

    def ending(self, record: Any) -> str:
        left = record["supply"][: self.options.players, Item.BLOCK]
        blocks = self.rules.supply[Item.BLOCK] - left
        if blocks.sum() + record["black_blocks"] == PYRAMID_BLOCKS:
            return "pyramid"
        return "pharaoh" if record["black_blocks"] == BLACK_BLOCKS else "target"

    def write_position(self, record: Any) -> dict[str, Any]:
        return positions.write_position(record, self.board_of(record), self.options)

    def read_position(self, data: Mapping[str, Any], records: Array) -> None:
        positions.read_position(data, records, self.tables, self.board, self.options)

    def draw_text(self, position: State | View, names: Sequence[str] | None = None) -> str:
        from cheops_env.text_drawing import draw_text

        return draw_text(position, names)

    def draw_picture(self, position: State | View, overlays: Overlays) -> Picture:
        from cheops_env.drawing import draw_picture

        return draw_picture(position, overlays)
