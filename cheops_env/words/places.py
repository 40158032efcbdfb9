"""Hexes, corners and sides in words."""

from cheops_env.board import NONE, Board
from cheops_env.hexes import TERRAINS, TRADES


def hex_words(board: Board, index: int) -> str:
    """Such as "C4 grain 6"."""
    number = board.hex_number[index] or ""
    return f"{board.hex_names[index]} {TERRAINS[board.hex_terrain[index]]} {number}".strip()


def corner_words(board: Board, corner: int) -> str:
    """Such as "C3 wool 4, C4 grain 6, `any` harbour"."""
    around = [index for index in board.corner_hexes[corner].tolist() if index != NONE]
    facts = [hex_words(board, index) for index in around if board.hex_is_land[index]]
    trades = zip(TRADES, board.corner_harbours[corner], strict=True)
    facts += [f"`{trade}` harbour" for trade, is_there in trades if is_there]
    if board.corner_is_rim[corner]:
        facts.append("rim")
    return ", ".join(facts) or "open water"


def side_words(board: Board, side: int) -> str:
    """Such as "41-50"."""
    return "-".join(map(str, board.side_corners[side].tolist()))
