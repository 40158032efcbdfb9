"""Faraon, as the core sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from faraon_env import actions, observation, positions, reasons, rules, words
from faraon_env.board import build_board
from faraon_env.graph import FaraonGraph
from faraon_env.options import Options
from faraon_env.state import Position
from faraon_env.tables import build_tables
from pharaoh_gym.drawing import Overlays, Picture
from pharaoh_gym.engine import Kernels
from pharaoh_gym.engine.definition import Definition
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State, View


class Faraon(Definition):
    name = "faraon"
    version = 0
    options_schema = Options
    position = Position
    turns_field = "plies"
    kernels = Kernels(
        start=rules.start,
        list_legal=rules.list_legal,
        play=rules.play,
        score=rules.score,
        observe=observation.observe,
        reveal=observation.reveal,
        conceal=rules.nothing_is_hidden,
        deal=rules.nothing_is_hidden,
    )

    def __init__(self, options: Options) -> None:
        self.options = options
        self.most_moves = options.max_plies
        self.board = build_board()
        self.tables = build_tables(options)
        self.action_layout = actions.LAYOUT
        self.observation_layout = self.full_observation_layout = observation.LAYOUT
        self.symmetries = (observation.mirror_symmetry(self.board),)

    def graph(self) -> FaraonGraph:
        return FaraonGraph(self.board)

    def move_texts(self, seat: int) -> list[str]:
        return actions.TEXTS

    def rules_text(self) -> str:
        return words.rules_text(self.options)

    def describe(self, view: View) -> str:
        return words.describe(view)

    def why_illegal(self, record: Any, action: int) -> str:
        return reasons.why_illegal(record, action, self.options)

    def ending(self, record: Any) -> str:
        return "throne"

    def write_position(self, record: Any) -> dict[str, Any]:
        return positions.write_position(record, self.options)

    def read_position(self, data: Mapping[str, Any], records: Array) -> None:
        positions.read_position(data, records[0], self.options)

    def draw_text(self, position: State | View, names: Sequence[str] | None = None) -> str:
        from faraon_env.text_drawing import draw_text

        return draw_text(position, names)

    def draw_picture(self, position: State | View, overlays: Overlays) -> Picture:
        from faraon_env.drawing import draw_picture

        return draw_picture(position, overlays)
