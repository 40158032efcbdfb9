"""The map, and what stands on it."""

import functools
from collections import Counter
from typing import TYPE_CHECKING

from cheops_env.actions import DIE_FACES
from cheops_env.board import Board
from cheops_env.components import ANY_HARBOUR_RATE, OWN_HARBOUR_RATE
from cheops_env.drawing import art, pyramid
from cheops_env.drawing.geometry import HEXAGON, RADIUS, Geometry, measure
from cheops_env.hexes import LAND, Cell
from cheops_env.summary import Summary
from pharaoh_gym.drawing import CARD, GOLD, INK, NIGHT, PAPER, Overlays, Picture, svg

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_COAST, _PIER, _OFTEN = "#f6ebcd", "#7a5630", "#b3260e"
_SYMBOL_Y, _TOKEN_Y = -19, 13


def draw_board(game: "Game", summary: Summary, overlays: Overlays) -> Picture:
    """Draw the map, the pyramid and the pieces.

    Args:
        game: The rules, for the places of their actions.
        summary: The position, with its board.
        overlays: The labels and heat map to add.

    Returns:
        SVG elements in the coordinates of `measure`.
    """
    board, geometry = summary.board, measure(game.board)
    parts = [_ground(board)]
    if geometry.site:
        centre, radius = geometry.site
        drawn = pyramid.draw_pyramid(summary.blocks)
        parts.append(svg.at(centre, drawn, scale=1.05 * radius / pyramid.HALF_WIDTH))
    if overlays.heat:
        parts.append(svg.box(0, 0, geometry.width, geometry.height, PAPER, opacity=0.5))
    parts.append(_pieces(summary, geometry))

    places = geometry.places(game.action_layout) if overlays.heat else {}
    highest = {places[spot.action]: spot for spot in overlays.spots() if spot.action in places}
    for place, spot in highest.items():
        parts.append(svg.circle(place, 13.5, spot.fill, stroke=INK, stroke_width=1.2))
        parts.append(svg.text(spot.label, place, 11.5, spot.ink, bold=True))
    if overlays.labels:
        built = (corner for each in summary.players for corner in each.settlements + each.cities)
        parts.append(_labels(board, geometry, {*highest, *(geometry.corners[c] for c in built)}))
    return Picture(geometry.width, geometry.height, "".join(parts))


def large_numbers(summary: Summary) -> str:
    """A layer of the hexes' numbers at twice their size, for a board that is shown small."""
    board, tokens = summary.board, []
    for (x, y), number in zip(measure(board).hexes, board.hex_number.tolist(), strict=True):
        if number:
            tokens.append(svg.circle((x, y + _TOKEN_Y), 21, CARD, stroke="#00000044"))
            tokens.append(svg.text(number, (x, y + _TOKEN_Y), 33, _ink(number), bold=True))
    return svg.tag("g", *tokens, id="large-numbers", aria_hidden="true")


def _hexagon(fill: str, **style: object) -> str:
    return svg.tag("use", href="#cheops-hex", fill=fill, **style)


@functools.lru_cache(maxsize=16)
def _ground(board: Board) -> str:
    """All that never changes."""
    geometry = measure(board)
    shape = svg.tag("polygon", id="cheops-hex", points=svg.points(HEXAGON))
    frame: list[str] = []
    flat: list[str] = []
    land: list[str] = []
    for each in board.map.hexes:
        centre, terrain, number = geometry.cells[each.cell], each.terrain, each.number
        colour, is_land = art.TERRAIN_COLOURS[terrain], terrain in LAND
        edge = _COAST if is_land else colour if terrain == "site" else "#c4e2ee"
        drawn = _hexagon(colour, stroke=edge, stroke_width=3 if is_land else 1)
        if number:
            drawn += art.symbol(terrain, (0, _SYMBOL_Y)) + svg.at((0, _TOKEN_Y), _token(number))
        elif terrain != "site" and each.cell not in _waters(board):
            drawn += art.symbol(terrain, (0, 0))
        frame.append(svg.at(centre, _hexagon(NIGHT)))
        (land if is_land else flat).append(svg.at(centre, drawn))
    rim = (
        svg.circle(place, 5, GOLD, stroke=INK, stroke_width=1.2)
        for place, is_rim in zip(geometry.corners, board.corner_is_rim, strict=True)
        if is_rim
    )
    border = svg.tag("g", *frame, stroke=NIGHT, stroke_width=13)
    layers = (border, *flat, _harbours(board, geometry), *land, *rim)
    return art.definitions() + svg.tag("defs", shape) + "".join(layers)


def _ways(number: int) -> int:
    return DIE_FACES - abs(DIE_FACES + 1 - number)


def _ink(number: int) -> str:
    return _OFTEN if _ways(number) == DIE_FACES - 1 else INK


def _token(number: int) -> str:
    """A hex's number, with a dot for each way to roll it."""
    ways, ink = _ways(number), _ink(number)
    dots = (svg.circle((3.8 * (dot - (ways - 1) / 2), 9), 1.3, ink) for dot in range(ways))
    disc = svg.circle((0, 0), 15.5, CARD, stroke="#00000044")
    return disc + svg.text(number, (0, -2), 17, ink, bold=True) + "".join(dots)


def _waters(board: Board) -> list[Cell]:
    """The water hex of each harbour."""
    return [harbour.cell.neighbour(harbour.direction) for harbour in board.map.harbours]


def _harbours(board: Board, geometry: Geometry) -> str:
    """Each floats in its water hex, with a pier to both of its corners."""
    waters = _waters(board)
    sharing = Counter(waters)
    piers, signs = [], []
    for harbour, side, water in zip(board.map.harbours, board.harbour_sides, waters, strict=True):
        (x, y), (side_x, side_y) = geometry.cells[water], geometry.sides[side]
        pull, scale = (0.12, 1.0) if sharing[water] == 1 else (0.5, 0.62)
        place = x + (side_x - x) * pull, y + (side_y - y) * pull
        first, second = (geometry.corners[corner] for corner in board.side_corners[side])
        piers.append(svg.line([first, place, second], _PIER, 3.5))
        if harbour.trade == "any":
            face = svg.text(f"{ANY_HARBOUR_RATE}:1", (0, 0), 15, INK, bold=True)
        else:
            face = art.symbol(harbour.trade, (0, -6.5), 0.68)
            face += svg.text(f"{OWN_HARBOUR_RATE}:1", (0, 9), 11.5, INK, bold=True)
        sign = svg.circle((0, 0), 19, CARD, stroke=_PIER, stroke_width=2.5)
        signs.append(svg.at(place, sign, face, scale=scale))
    return "".join(piers + signs)


def _pieces(summary: Summary, geometry: Geometry) -> str:
    shade = svg.at((0, 0), _hexagon("#1d2b4a44"), scale=(RADIUS - 2) / RADIUS)
    robber = svg.at(geometry.hexes[summary.robber], shade, art.symbol("robber", (0, -17), 1.1))
    on_sides, on_corners = [], []
    for seat, player in enumerate(summary.players):
        for side in player.roads:
            on_sides.append(svg.at(geometry.sides[side], art.road(seat, geometry.side_turns[side])))
        on_sides += [svg.at(geometry.sides[side], art.ship(seat)) for side in player.ships]
        for corners, drawn in ((player.settlements, art.settlement), (player.cities, art.city)):
            on_corners += [svg.at(geometry.corners[c], drawn(seat), scale=1.1) for c in corners]
    return "".join([robber, *on_sides, *on_corners])


def _labels(board: Board, geometry: Geometry, taken: set[svg.Point]) -> str:
    """A corner's number makes way for whatever has `taken` its place."""
    parts = []
    for corner, (x, y) in enumerate(geometry.corners):
        y += 19 * ((x, y) in taken)
        parts.append(svg.box(x - 11.5, y - 7, 23, 14, NIGHT, rx=7))
        parts.append(svg.text(corner, (x, y), 10.5, "#ffffff"))
    for name, (x, y), is_land in zip(
        board.hex_names, geometry.hexes, board.hex_is_land, strict=True
    ):
        if is_land:
            parts.append(svg.box(x - 39, y - 8, 24, 13, CARD, rx=3, opacity=0.85))
            parts.append(svg.text(name, (x - 27, y - 1.5), 10, INK))
    return "".join(parts)
