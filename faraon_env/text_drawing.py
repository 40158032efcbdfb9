"""The board for a terminal."""

from typing import Any

from faraon_env.options import Options
from faraon_env.positions import write_position


def draw_text(record: Any, options: Options) -> str:
    return str(write_position(record, options))
