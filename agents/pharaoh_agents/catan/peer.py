"""fastcatan 1.0.2 as we use it: its game as a NumPy record, its actions, and its AlphaBeta."""

import sys
from enum import IntEnum
from importlib import metadata
from typing import Any

import numpy as np

from pharaoh_gym import MissingExtraError
from pharaoh_gym.errors import require_extra
from pharaoh_gym.native.structs import Array

VERSION = "1.0.2"
"""Later versions have no AlphaBeta, and another record."""
SEATS, RESOURCES, CARDS, NOBODY = 4, 5, 5, 255
MOST_TURNS = 2000
DEPTH = 2
_CATANATRONS_CHANCE = 1
_MASK_WORDS, _STATE_BYTES = 5, 384


class Stage(IntEnum):
    """The values of its field `stage`."""

    FIRST_FOUNDING = 0
    SECOND_FOUNDING = 1
    TURNS = 2
    ENDED = 3


class Task(IntEnum):
    """The values of its field `task`: what interrupts a turn."""

    NONE = 0
    DISCARD = 1
    ROBBER = 2
    STEAL = 3
    FREE_ROAD = 6


class First(IntEnum):
    """The first of its actions of each sort."""

    SETTLE = 0
    CITY = 54
    ROAD = 108
    ROLL = 180
    END = 181
    DISCARD = 182
    ROBBER = 187
    STEAL = 206
    TRADE = 210
    BUY = 235
    KNIGHT = 236
    ROADS = 237
    PLENTY = 238
    MONOPOLY = 263
    PLAYER_TRADE = 268


def _bytes(*names: str, shape: tuple[int, ...] = ()) -> list[Any]:
    return [(name, np.uint8, shape) for name in names]


_FIELDS = [
    *_bytes("nodes", shape=(54,)),  # 1 a settlement or 2 a city, plus four times the owner.
    *_bytes("edges", shape=(72,)),
    *_bytes("robber", "roll"),
    ("turns", np.uint16),
    *_bytes("drafted", "stage", "task", "first_seat"),
    *_bytes("hands", shape=(SEATS, RESOURCES)),
    *_bytes("cards", "new_cards", shape=(SEATS, CARDS)),  # No card is in both.
    *_bytes("scores", "harbours", "knights", "road_lengths", shape=(SEATS,)),
    *_bytes("settlements", "cities", "roads", shape=(SEATS,)),
    *_bytes("longest_road", "army", "card_played", "active", "discarder", "free_roads"),
    *_bytes("resource_counts", "card_counts", "open_scores", "discards", shape=(SEATS,)),
    *_bytes("bank", "deck", "give", "want", shape=(RESOURCES,)),
    *_bytes("answers", "proposer"),
    ("generator", np.uint32, (4,)),
    ("mask", np.uint64, (_MASK_WORDS,)),
    ("reached", np.uint64, (SEATS,)),
]
RECORD = np.dtype(
    [
        *_FIELDS,
        *_bytes("padding", shape=(_STATE_BYTES - np.dtype(_FIELDS, align=True).itemsize,)),
        *_bytes("terrain", "numbers", shape=(19,)),
        *_bytes("trades", shape=(9,)),
    ],
    align=True,
)
_SNAPSHOT_BYTES = _STATE_BYTES + 19 + 19 + 9


def require_peer() -> None:
    """Raise `MissingExtraError` unless the right fastcatan is installed."""
    if sys.version_info < (3, 12):
        raise MissingExtraError(
            "This needs fastcatan, which comes with the 'peers' extra and needs Python 3.12 or "
            'later. With such a Python, in a checkout of pharaoh-gym, run: pip install ".[peers]"'
        )
    require_extra("peers", "fastcatan")
    if (found := metadata.version("fastcatan")) != VERSION:
        raise MissingExtraError(
            f"This needs fastcatan {VERSION}, as the 'peers' extra has it, and not {found}."
        )


class PeerGame:
    """One game in fastcatan, with no trade between players. Seat 0 begins."""

    record: Any
    """Its position. It is replaced by each change, and is read-only."""

    def __init__(self, seed: int = 0) -> None:
        require_peer()
        import fastcatan

        self._env = fastcatan.Env()
        self._env.reset(seed)
        record = self._read().copy()
        record["first_seat"] = record["active"] = 0
        self.load(record)

    def _read(self) -> Any:
        return np.frombuffer(self._env.snapshot().ljust(RECORD.itemsize), RECORD)[0]

    def load(self, record: Any) -> None:
        """Put a position in its place."""
        self._env.load_snapshot(record.tobytes()[:_SNAPSHOT_BYTES])
        self._env.recompute_mask()
        self.record = self._read()

    def step(self, action: int) -> None:
        """Play a legal action."""
        self._env.step(action)
        self.record = self._read()

    @property
    def to_move(self) -> int:
        """The seat that decides next."""
        return int(self.record["discarder" if self.record["task"] == Task.DISCARD else "active"])

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by a win or by its limit on turns."""
        return bool(self.record["stage"] == Stage.ENDED.value)

    @property
    def mask(self) -> Array:
        """For each action but those of player trade, whether it is legal."""
        flags = np.unpackbits(self.record["mask"].view(np.uint8), bitorder="little")
        return flags[: First.PLAYER_TRADE].view(np.bool_)

    def alphabeta(self, banned: Array | None = None) -> int:
        """AlphaBeta's action for the seat to move. It never considers those that are `banned`."""
        flags = np.arange(64 * _MASK_WORDS) >= First.PLAYER_TRADE
        if banned is not None:
            flags[: First.PLAYER_TRADE] = banned
        words = np.packbits(flags, bitorder="little").view(np.uint64)
        return self._env.ab_decide(self.to_move, DEPTH, False, words, _CATANATRONS_CHANCE)
