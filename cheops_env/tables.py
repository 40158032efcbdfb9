"""The map and the options, as the kernels read them. A new map therefore compiles nothing."""

from typing import Any

import numpy as np

from cheops_env.actions import VERBS, Verb
from cheops_env.board import NONE, Board
from cheops_env.components import (
    ANY_HARBOUR_RATE,
    BANK_RATE,
    CARDS,
    ITEMS,
    KINDS,
    OWN_HARBOUR_RATE,
    SUPPLIED_ITEMS,
    Kind,
)
from cheops_env.hexes import TRADES
from cheops_env.options import HexOptions, logged_offers
from cheops_env.spacing import RED_NUMBERS, Spacing
from cheops_env.state import (
    ANY_HARBOUR,
    CORNER_WORDS,
    MAX_CORNERS,
    MAX_HARBOURS,
    MAX_HEXES,
    MAX_SIDES,
    SIDE_WORDS,
    LoggedOffer,
)
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.layout import Layout
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array, Struct, field

MAX_ACTIONS = 257 + MAX_HEXES + 2 * MAX_CORNERS + 3 * MAX_SIDES
PERK_SETS = 256


class Tables(Struct):
    """All that the games of one `Game` share, and that no move changes."""

    players: int = field(np.int64)
    max_offers: int = field(np.int64)
    offer_size: int = field(np.int64)
    target: int = field(np.int64)
    max_turns: int = field(np.int64)
    ship_moves: bool = field(np.bool_)
    pharaoh_waits: bool = field(np.bool_)
    shuffle: bool = field(np.bool_)
    counter_offers: bool = field(np.bool_)
    shares_routes: bool = field(np.bool_)  # C23
    wins_on_own_turn: bool = field(np.bool_)  # B7
    kinds: int = field(np.int8)  # The first so many are in play.
    logged_offers: int = field(np.int8)
    discard_limit: int = field(np.int8)
    founding_rounds: int = field(np.int8)
    starting_gold: int = field(np.int8)
    army_points: int = field(np.int8)
    road_points: int = field(np.int8)  # With 0, roads are not measured.
    blessing_points: int = field(np.int8)
    curse_points: int = field(np.int8)
    bank: Array = field(np.int8, KINDS)
    deck: Array = field(np.int8, CARDS)
    supply: Array = field(np.int8, SUPPLIED_ITEMS)
    # By seat and steps: the seat that many turns on. Past the last player come the empty seats.
    seats_from: Array = field(np.int8, MAX_SEATS, MAX_SEATS)
    costs: Array = field(np.int8, ITEMS, KINDS)
    rates: Array = field(np.int8, PERK_SETS, KINDS)  # By perks.

    first_action: Array = field(np.int16, VERBS)  # It means nothing for a verb that the game lacks.
    verb: Array = field(np.int8, MAX_ACTIONS)
    # An action's place within its verb. A trade's is its `trade_index`, however many kinds play.
    index: Array = field(np.int16, MAX_ACTIONS)

    # As in `Board`. Under `shuffle`, a game's terrain, numbers and perks are not the map's own:
    # read them through `rules.shuffling`.
    hexes: int = field(np.int64)
    corners: int = field(np.int64)
    sides: int = field(np.int64)
    dealt_size: int = field(np.int64)  # The bytes of a shuffled game's board, or 0.
    tail_size: int = field(np.int64)  # Those, and the bytes of the turn's offers.
    robber_start: int = field(np.int64)
    hex_terrain: Array = field(np.int8, MAX_HEXES)
    hex_number: Array = field(np.int8, MAX_HEXES)
    hex_is_land: Array = field(np.int8, MAX_HEXES)
    hex_corners: Array = field(np.int16, MAX_HEXES, 6)
    corner_hexes: Array = field(np.int16, MAX_CORNERS, 3)
    corner_sides: Array = field(np.int16, MAX_CORNERS, 3)
    side_corners: Array = field(np.int16, MAX_SIDES, 2)
    corner_perks: Array = field(np.int8, MAX_CORNERS)

    # Bit sets.
    land_corners: Array = field(np.int64, CORNER_WORDS)
    start_corners: Array = field(np.int64, CORNER_WORDS)
    road_sides: Array = field(np.int64, SIDE_WORDS)
    ship_sides: Array = field(np.int64, SIDE_WORDS)
    corners_of_hex: Array = field(np.int64, MAX_HEXES, CORNER_WORDS)
    closed_by: Array = field(np.int64, MAX_CORNERS, CORNER_WORDS)  # Itself and its neighbours.
    sides_at: Array = field(np.int64, MAX_CORNERS, SIDE_WORDS)

    # What a deal needs, under `shuffle`. See `Spacing`.
    dealt_hexes: int = field(np.int64)
    numbered: int = field(np.int64)  # Those of them that are no deserts.
    reds: int = field(np.int64)
    forks: int = field(np.int64)  # Their address.
    deal_order: Array = field(np.int16, MAX_HEXES)
    kinds_to_deal: Array = field(np.int8, MAX_HEXES)
    numbers_red_first: Array = field(np.int8, MAX_HEXES)
    harbour_trades: Array = field(np.int8, MAX_HARBOURS)
    harbours_at: Array = field(np.int16, MAX_CORNERS, 2)  # By corner, padded with `NONE`.


@inline
def num_players(tables: Tables) -> int:
    """`tables.players`, for a loop. Without a bound, the compiler prepares for hundreds."""
    return min(tables.players, MAX_SEATS)


def seats_from(seat: int, players: int) -> list[int]:
    """Order the seats as one of them counts them.

    Args:
        seat: The seat that counts.
        players: How many play.

    Returns:
        All four seats: itself, its opponents in turn, and the empty ones.
    """
    return [(seat + steps) % players if steps < players else steps for steps in range(MAX_SEATS)]


def _rate(perks: int, kind: Kind) -> int:
    """C22: the best rate applies."""
    if perks >> kind & 1:
        return OWN_HARBOUR_RATE
    return ANY_HARBOUR_RATE if perks >> ANY_HARBOUR & 1 else BANK_RATE


def _dealing(board: Board, spacing: Spacing) -> dict[str, Any]:
    numbers, ends = board.hex_number[spacing.order], board.side_corners[board.harbour_sides]
    return {
        "dealt_size": 2 * board.num_hexes + len(ends),
        "dealt_hexes": len(numbers),
        "numbered": np.count_nonzero(numbers),
        "kinds_to_deal": board.hex_terrain[spacing.order][numbers > 0],
        "reds": spacing.reds,
        "forks": spacing.forks.ctypes.data,
        "deal_order": spacing.order,
        "numbers_red_first": sorted(numbers, key=lambda number: number not in RED_NUMBERS),
        "harbour_trades": [TRADES.index(harbour.trade) for harbour in board.map.harbours],
        "harbours_at": [
            [*np.nonzero(ends == corner)[0], NONE, NONE][:2] for corner in range(board.num_corners)
        ],
    }


def _rules(options: HexOptions) -> dict[str, Any]:
    rules = options.rules
    plain = "players", "max_offers", "offer_size", "target", "max_turns", "ship_moves", "shuffle"
    changeable = "counter_offers", "discard_limit", "founding_rounds", "starting_gold"
    return {
        **{name: getattr(options, name) for name in (*plain, *changeable)},
        **{name: getattr(rules, name) for name in ("kinds", "costs", "bank", "deck", "supply")},
        "pharaoh_waits": options.pharaoh_starts == "block",
        "shares_routes": rules.has_scenario,
        "wins_on_own_turn": rules.points.longest_road > 0 or not rules.has_scenario,
        "logged_offers": logged_offers(options),
        "army_points": rules.points.army,
        "road_points": rules.points.longest_road,
        "blessing_points": rules.points.blessing,
        "curse_points": rules.points.curse,
    }


def _actions(layout: Layout) -> dict[str, Any]:
    fields = {Verb[name.upper()]: each for name, each in layout.items()}
    indices = {verb: np.arange(each.size) for verb, each in fields.items()}
    kinds = fields[Verb.TRADE].shape[-1]
    every_trade = np.arange(MAX_SEATS * KINDS**2).reshape(MAX_SEATS, KINDS, KINDS)
    indices[Verb.TRADE] = every_trade[:, :kinds, :kinds].ravel()[: fields[Verb.TRADE].size]
    return {
        "first_action": [fields[verb].start if verb in fields else layout.size for verb in Verb],
        "verb": np.repeat(list(fields), [each.size for each in fields.values()]),
        "index": np.concatenate(list(indices.values())),
    }


def build_tables(
    board: Board, options: HexOptions, actions: Layout, spacing: Spacing | None = None
) -> Array:
    """Write a map and the options as the kernels read them.

    Args:
        board: The map.
        options: The options.
        actions: The map's action layout.
        spacing: Needed under `shuffle`. The result points into it, so keep it alive.

    Returns:
        An array of one `Tables`.
    """

    def sets(rows: list[list[int]], words: int) -> list[Array]:
        return [bits.pack(set(row) - {NONE}, words) for row in rows]

    perks = np.column_stack([board.corner_harbours, board.corner_is_rim])
    neighbourhoods = np.column_stack([np.arange(board.num_corners), board.corner_neighbours])
    values = {
        **_rules(options),
        **_actions(actions),
        "seats_from": [seats_from(seat, options.players) for seat in range(options.players)],
        "rates": [[_rate(each, kind) for kind in Kind] for each in range(PERK_SETS)],
        "hexes": board.num_hexes,
        "corners": board.num_corners,
        "sides": board.num_sides,
        **{name: value for name, value in vars(board).items() if name in vars(Tables)},
        "corner_perks": np.packbits(perks, axis=1, bitorder="little")[:, 0].view(np.int8),
        "land_corners": bits.pack(np.flatnonzero(board.corner_is_land), CORNER_WORDS),
        "start_corners": bits.pack(np.flatnonzero(board.corner_is_start), CORNER_WORDS),
        "road_sides": bits.pack(np.flatnonzero(board.side_fits_road), SIDE_WORDS),
        "ship_sides": bits.pack(np.flatnonzero(board.side_fits_ship), SIDE_WORDS),
        "corners_of_hex": sets(board.hex_corners.tolist(), CORNER_WORDS),
        "closed_by": sets(neighbourhoods.tolist(), CORNER_WORDS),
        "sides_at": sets(board.corner_sides.tolist(), SIDE_WORDS),
        **(_dealing(board, spacing) if spacing else {}),
    }
    tables = Tables.zeros()
    for name, value in values.items():
        if np.ndim(value):
            tables[name][0, : len(value)] = value
        else:
            tables[name] = value
    tables["tail_size"] = tables["dealt_size"] + logged_offers(options) * LoggedOffer.dtype.itemsize
    return tables
