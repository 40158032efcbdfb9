"""What the kernels keep up to date, worked out from a plain position with none of their code."""

from collections import Counter

from cheops_env.hexes import TERRAINS


def buildings(player):
    return {*player["settlements"], *player["cities"]}


def pieces(player):
    return [tuple(ends) for ends in player["roads"] + player.get("ships", [])]


def scores(position):
    blessed, fewest = position["blessed"], min(player["blocks"] for player in position["players"])
    return [
        len(player["settlements"])
        + 2 * len(player["cities"])
        + player["cards"].get("point", 0)
        + 2 * (seat == position["army"])
        + 3 * (seat == blessed)
        - 2 * (blessed not in (None, seat) and player["blocks"] == fewest)
        for seat, player in enumerate(position["players"])
    ]


def supply(player):
    built = [len(player[key]) for key in ("settlements", "cities", "roads", "ships")]
    return [box - n for box, n in zip([5, 4, 15, 8, 11], [*built, player["blocks"]], strict=True)]


def linked_corners(position, seat):
    """C23: the corners on every route that touches one of the seat's buildings."""
    sides = [ends for player in position["players"] for ends in pieces(player)]
    reached = buildings(position["players"][seat])
    while more := {corner for ends in sides if reached & {*ends} for corner in ends} - reached:
        reached |= more
    return reached


def rates(board, corners):
    """C22: the rate for each kind, with buildings on `corners`."""
    *own, general = board.corner_harbours[list(corners)].any(axis=0)
    return [2 if has_own else 3 if general else 4 for has_own in own]


def income(position, board, number):
    """C14: what each seat is owed on a roll."""
    return [
        Counter(
            TERRAINS[board.hex_terrain[place]]
            for corner in player["settlements"] + 2 * player["cities"]
            for place in board.corner_hexes[corner]
            if place >= 0
            and board.hex_number[place] == number
            and board.hex_names[place] != position["robber"]
        )
        for player in position["players"]
    ]


def placements(position, board):
    """C2, C9 to C11: the moves that would place something for the active seat, if it could pay."""
    own = position["players"][position["active"]]
    built = set().union(*map(buildings, position["players"]))
    taken = {ends for player in position["players"] for ends in pieces(player)}
    reached = {corner for ends in pieces(own) for corner in ends}
    anchors = buildings(own) | (reached - built)
    moves = {f"city {corner}" for corner in own["settlements"]}
    for corner in reached:
        if board.corner_is_land[corner] and not built & {corner, *board.corner_neighbours[corner]}:
            moves.add(f"settle {corner}")
    for verb, fits in (("road", board.side_fits_road), ("ship", board.side_fits_ship)):
        for low, high in board.side_corners[fits].tolist():
            if (low in anchors or high in anchors) and (low, high) not in taken:
                moves.add(f"{verb} {low} {high}")
    return moves


def has_neighbours(cells):
    """Whether two of the cells share a corner."""
    corners = [corner for cell in cells for corner in cell.corners]
    return len(set(corners)) < len(corners)


def dealing_faults(source, dealt, deserts_move=False):
    """C37: what is wrong with the map `dealt` as a deal of the map `source`. B3."""
    moving = TERRAINS[: 6 + deserts_move]

    def kept(game_map):
        hexes, harbours = game_map.hexes, game_map.harbours
        return {
            "the outline": [(each.cell, each.terrain in moving or each.terrain) for each in hexes],
            "the robber": deserts_move or game_map.robber,
            "the harbours' places": [each[:2] for each in harbours],
            "the kinds": sorted(each.terrain for each in hexes),
            "the numbers": sorted(each.number for each in hexes),
            "the trades": sorted(each.trade for each in harbours),
        }

    before, after = kept(source), kept(dealt)
    faults = [f"{what} changed" for what in before if before[what] != after[what]]
    if has_neighbours(each.cell for each in dealt.hexes if each.number in (6, 8)):
        faults.append("a 6 or an 8 lies beside another")
    return faults


def road_lengths(position):
    """B5: each seat's longest walk, by trying every one."""

    def longest(corner, unused, barred):
        steps = [(sum(ends) - corner, unused - {ends}) for ends in unused if corner in ends]
        onward = (0 if end in barred else longest(end, left, barred) for end, left in steps)
        return 1 + max(onward, default=-1)

    built = set().union(*map(buildings, position["players"]))
    return [
        max(
            (
                longest(corner, frozenset(pieces(player)), built - buildings(player))
                for corner in set().union(*pieces(player))
            ),
            default=0,
        )
        for player in position["players"]
    ]


def longest_road(lengths, holder):
    """B6: who has it now, if `holder` had it before."""
    leaders = [seat for seat, length in enumerate(lengths) if length == max(*lengths, 5)]
    return holder if holder in leaders else leaders[0] if len(leaders) == 1 else None
