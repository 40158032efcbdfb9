"""Maps of awkward shapes."""

_LAND = ["wood:4", "brick:6", "wool:9", "grain:11", "ore:8", "gold:3", "sea"]


def _grid(rows, columns, **special):
    cells = [[_LAND[(3 * row + n) % len(_LAND)] for n in range(columns)] for row in range(rows)]
    cells[0][0] = "desert"
    for terrain, (row, column) in special.items():
        cells[row][column] = terrain
    return {"robber": "A1", "grid": "\n".join(map(" ".join, cells))}


SHAPES = {
    "small": _grid(3, 3),
    "wide": _grid(1, 60, site=(0, 9)),
    "tall": _grid(60, 1),
    "largest": _grid(10, 10, site=(4, 4)),
    "ports": {
        "robber": "A1",
        "grid": "desert wood:4 ore:5 site\nwool:6 sea grain:8 site\ngold:9 brick:10 wood:11 ore:3",
        "harbours": [
            {"hex": "A2", "side": "E", "trade": "gold"},
            {"hex": "B1", "side": "SE", "trade": "any"},
            {"hex": "C1", "side": "SW", "trade": "ore"},
        ],
    },
}
