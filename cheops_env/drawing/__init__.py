"""The picture of Cheops and of Catan: the board, and beside it the players."""

from cheops_env.drawing import panel
from cheops_env.drawing.board import draw_board
from cheops_env.summary import caption, summarise
from pharaoh_gym.drawing import Overlays, Picture, svg
from pharaoh_gym.state import State, View

_GAP, _LEAST_WIDTH = 20, 560
_LARGEST_SCALE, _WIDEST_IN_PANELS = 1.6, 6


def draw_picture(position: State | View, overlays: Overlays) -> Picture:
    """Draw the board, and beside it the players.

    Args:
        position: A state, or a view to show only what its seat knows.
        overlays: The names, labels and heat map to add.

    Returns:
        SVG elements with their size and caption.
    """
    summary = summarise(position)
    board = draw_board(position.game, summary, overlays)
    side = panel.draw_panel(position, summary, overlays.names)
    offers = panel.offers_height(position.game)

    # Whichever is shorter grows to match the other, so small maps and large ones stay legible.
    board_scale = min(max((side.height - offers) / board.height, 1), _LARGEST_SCALE)
    board_scale = min(board_scale, max(1, 2 * _LEAST_WIDTH / board.width))
    side_scale = min(max((board.height + offers) / side.height, 1), _LARGEST_SCALE)
    side_scale = max(side_scale, board.width / (_WIDEST_IN_PANELS * side.width))
    room = max(board.width * board_scale, _LEAST_WIDTH)
    height = max(board.height * board_scale + offers, side.height * side_scale)
    spare = room - board.width * board_scale, height - offers - board.height * board_scale
    content = svg.at((spare[0] / 2, spare[1] / 2), board.content, scale=board_scale)
    if offers:
        content += svg.at((0, height - offers), panel.draw_offers(summary, room, offers))
    content += svg.at((room + _GAP, 0), side.content, scale=side_scale)
    width = room + _GAP + side.width * side_scale
    return Picture(width, height, content, caption(position, summary, overlays.names))
