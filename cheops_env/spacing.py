"""Every way to keep a map's 6s and 8s apart (C37), counted so that a deal can draw one evenly.

Dealing again until a board passes would never end on a crowded map. So a deal visits the numbered
hexes in a fixed order, and makes each *red* (a 6 or an 8) with the share of the remaining boards
in which it is. What remains depends only on how many reds are left, and on which hexes ahead have
a red neighbour. A `Fork` stands for one such set of hexes, at one point of the order.
"""

import functools
from typing import NamedTuple

import numpy as np

from cheops_env.board import Board
from cheops_env.state import MAX_CORNERS
from pharaoh_gym.errors import FormatError
from pharaoh_gym.native.structs import Array, Struct, field

RED_NUMBERS = (6, 8)
MOST_REDS = MAX_CORNERS // 6
"""Hexes that are not neighbours share no corner."""
MAX_FORKS = 250_000
_DEAD_END = -1


class Fork(Struct):
    """One step of a deal: whether the next hex is red, and the fork that follows either way."""

    if_plain: int = field(np.int32)
    if_red: int = field(np.int32)
    red_chance: Array = field(np.float64, MOST_REDS + 1)  # By the reds that are left.


class Spacing(NamedTuple):
    """How to place a map's reds."""

    order: list[int]
    """The hexes that are dealt, as a deal visits them."""
    reds: int
    """How many of them are red."""
    forks: Array
    """A deal starts at the first."""


def neighbours(board: Board, deserts_move: bool = False) -> dict[int, set[int]]:
    """Find the hexes that C37 keeps from both having a 6 or an 8.

    Args:
        board: The map.
        deserts_move: Whether deserts are dealt too, and so may get a number (B3).

    Returns:
        For each hex that is dealt, those beside it.
    """
    numbered = set(np.flatnonzero(board.hex_is_land if deserts_move else board.hex_number).tolist())
    return {
        place: numbered.intersection(board.corner_hexes[board.hex_corners[place]].ravel().tolist())
        - {place}
        for place in sorted(numbered)
    }


@functools.lru_cache(maxsize=4)
def plan_spacing(board: Board, deserts_move: bool = False) -> Spacing:
    """Count the ways to place a map's 6s and 8s.

    Args:
        board: The map. Its own numbers need not obey C37.
        deserts_move: Whether deserts are dealt too, as hexes whose number is 0 (B3).

    Returns:
        What a deal needs to draw each way with the same chance.

    Raises:
        FormatError: If there is no way.
    """
    beside = neighbours(board, deserts_move)
    order = _narrow_order(beside)
    links, layers = _link_forks(order, beside)
    # By fork and reds left: the ways to finish. The row after the last fork is the dead end's.
    ways = np.zeros((len(links) + 1, MOST_REDS + 1))
    ways[len(links) - 1, 0] = 1
    forks = Fork.zeros(len(links))
    forks["if_plain"], forks["if_red"] = np.transpose(links)
    for layer in reversed(layers):
        with_red = np.pad(ways[forks["if_red"][layer], :-1], ((0, 0), (1, 0)))
        ways[layer] = ways[forks["if_plain"][layer]] + with_red
        forks["red_chance"][layer] = with_red / np.maximum(ways[layer], 1)

    reds, room = int(np.isin(board.hex_number, RED_NUMBERS).sum()), np.flatnonzero(ways[0])[-1]
    if reds > room:
        raise FormatError(
            f"The map cannot be shuffled: {reds} of its hexes have a 6 or an 8, and at most {room} "
            "can lie with no two as neighbours (C37). Give some of them other numbers."
        )
    return Spacing(order, reds, forks)


def _narrow_order(beside: dict[int, set[int]]) -> list[int]:
    """An order in which few hexes ahead touch those behind, which keeps the forks few."""
    order: list[int] = []
    front: list[int] = []
    unmet = set(beside)
    while front or unmet:
        place = min(front or sorted(unmet), key=lambda each: len(beside[each] & unmet))
        order.append(place)
        front = [each for each in front if each != place] + sorted(beside[place] & unmet)
        unmet -= {place, *front}
    return order


def _link_forks(
    order: list[int], beside: dict[int, set[int]]
) -> tuple[list[tuple[int, int]], list[slice]]:
    """Each fork's two successors, and the forks of each hex. One more fork ends every deal."""
    links: list[tuple[int, int]] = []
    layers = []
    current: dict[frozenset[int], int] = {frozenset(): 0}
    for step, place in enumerate(order):
        ahead, first = beside[place].difference(order[:step]), len(links) + len(current)
        if first > MAX_FORKS:
            raise FormatError(
                "The map cannot be shuffled: its land is too tangled to count its boards in "
                f"{MAX_FORKS:,} steps. Turn some numbered hexes into desert or water."
            )
        layers.append(slice(len(links), first))
        following: dict[frozenset[int], int] = {}
        for barred in current:
            if_plain = following.setdefault(barred - {place}, first + len(following))
            if_red = _DEAD_END
            if place not in barred:
                if_red = following.setdefault(barred | ahead, first + len(following))
            links.append((if_plain, if_red))
        current = following
    return [*links, (_DEAD_END, _DEAD_END)], layers
