"""A state as JSON: where it began, and the actions since. Reading that runs nothing from it."""

import json
from typing import Any

from pharaoh_gym import checks
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import check_format

STATE_FORMAT = "pharaoh-gym OpenSpiel state"
STATE_VERSION = 1


class StoredState(checks.Schema):
    """What the text holds."""

    format: str = STATE_FORMAT
    version: int = STATE_VERSION
    record: dict[str, Any]
    """The game before `actions`."""
    awaits_seed: bool
    """Whether the first `actions` set the game up. The record then only names its rules."""
    actions: list[int]
    recalled: dict[str, list[str]]
    """By seat, the moves that it remembers from before the record's start."""

    @classmethod
    def read(cls, text: str) -> "StoredState":
        if text.startswith("history="):
            raise FormatError(
                "This state is in OpenSpiel's own form, which holds a pickle that can run code. "
                "If you trust whoever made it, call pyspiel.Game.deserialize_state(game, text)."
            )
        try:
            stored = json.loads(text)
            check_format(stored, STATE_FORMAT, STATE_VERSION)
            return checks.parse(cls, stored, "key")
        except (ValueError, RecursionError) as failure:
            raise FormatError(f"This is no serialised state: {failure}") from None
