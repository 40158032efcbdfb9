"""Positions as plain data."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from faraon_env.board import SPACES, THRONES
from faraon_env.options import Options
from faraon_env.state import NO_STONE
from pharaoh_gym import checks
from pharaoh_gym.engine import CUT_OFF, FINISHED
from pharaoh_gym.errors import FormatError
from pharaoh_gym.native import bits

_Square = Annotated[int, Field(ge=1, lt=SPACES)]


class _Stored(checks.Schema):
    neutral: list[_Square] = Field(default_factory=list)
    owned: list[_Square | None] | None = None
    to_move: int = Field(default=0, ge=0)
    plies: int = Field(default=0, ge=0)


def write_position(record: Any, options: Options) -> dict[str, Any]:
    owned = record["owned"][: options.players].tolist()
    return {
        "neutral": [square for square in bits.unpack(record["occupied"]) if square not in owned],
        "owned": [None if square == NO_STONE else square for square in owned],
        "to_move": int(record["to_move"]),
        "plies": int(record["plies"]),
    }


def read_position(data: Mapping[str, Any], record: Any, options: Options) -> None:
    stored = checks.parse(_Stored, data, "position key", FormatError)
    owned = [None] * options.players if stored.owned is None else stored.owned
    squares = stored.neutral + [square for square in owned if square is not None]
    winners = [seat for seat, square in enumerate(owned) if square in THRONES]
    faults = {
        f"'owned' needs a square or None for each of the {options.players} seats": (
            len(owned) != options.players
        ),
        f"there is no seat {stored.to_move} to move": stored.to_move >= options.players,
        "a square holds two stones (F1)": len(set(squares)) < len(squares),
        f"it has {len(squares)} stones of {options.stones}": len(squares) > options.stones,
        "a neutral stone is on a throne (F14)": not set(THRONES).isdisjoint(stored.neutral),
        "only the last seat to move can be on a throne (F14)": (
            winners not in ([], [stored.to_move])
        ),
        f"it is past the cut-off of {options.max_plies} plies": stored.plies > options.max_plies,
    }
    for fault, is_so in faults.items():
        if is_so:
            raise FormatError(f"This position is impossible: {fault}.")

    record["occupied"] = bits.pack(squares)[0]
    record["owned"][: options.players] = [square or NO_STONE for square in owned]
    record["to_move"], record["plies"] = stored.to_move, stored.plies
    if winners:
        record["status"], record["winners"] = FINISHED, 1 << stored.to_move
    elif stored.plies == options.max_plies:
        record["status"] = CUT_OFF
