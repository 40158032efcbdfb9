"""Hexes, corners and sides in words."""

from cheops_env.board import NONE, Board
from cheops_env.hexes import TERRAINS, TRADES


def tile_words(board: Board, index: int) -> str:
    """A hex as it looks, such as "grain 6"."""
    return f"{TERRAINS[board.hex_terrain[index]]} {board.hex_number[index] or ''}".strip()


def hex_words(board: Board, index: int) -> str:
    """Such as "C4 grain 6"."""
    return f"{board.hex_names[index]} {tile_words(board, index)}"


def _land_at(board: Board, *corners: int) -> list[int]:
    around = dict.fromkeys(board.corner_hexes[list(corners)].ravel().tolist())
    return [index for index in around if index != NONE and board.hex_is_land[index]]


def land_words(board: Board, *corners: int) -> str:
    """The land at these corners as it looks, such as "wool 4, grain 6"."""
    return ", ".join(tile_words(board, each) for each in _land_at(board, *corners)) or "open water"


def direction(board: Board, start: int, end: int) -> str:
    """The way from one corner to the next, such as "north-east"."""
    across, down = (board.corner_xy[end] - board.corner_xy[start]).tolist()
    return ("south" if down > 0 else "north") + {-1: "-west", 0: "", 1: "-east"}[across]


def corner_words(board: Board, corner: int) -> str:
    """Such as "C3 wool 4, C4 grain 6, `any` harbour"."""
    facts = [hex_words(board, index) for index in _land_at(board, corner)]
    trades = zip(TRADES, board.corner_harbours[corner], strict=True)
    facts += [f"`{trade}` harbour" for trade, is_there in trades if is_there]
    if board.corner_is_rim[corner]:
        facts.append("rim")
    return ", ".join(facts) or "open water"


def side_words(board: Board, side: int) -> str:
    """Such as "41-50"."""
    return "-".join(map(str, board.side_corners[side].tolist()))
