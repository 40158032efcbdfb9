"""From plain data to a NumPy position: the board, the cards and the points. See also `turn`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cheops_env.board import Board
from cheops_env.components import (
    CARD_NAMES,
    KIND_NAMES,
    PYRAMID_BLOCKS,
    RESOURCES,
    Card,
    Item,
    Kind,
)
from cheops_env.dealt import lay_out
from cheops_env.map_file import load_map
from cheops_env.options import HexOptions
from cheops_env.positions import kernels
from cheops_env.positions.reader import Reader, counts, require
from cheops_env.positions.schema import StoredPlayer, StoredPosition
from cheops_env.positions.turn import read_turn
from cheops_env.rules.cards import SMALLEST_ARMY
from cheops_env.rules.roads import SHORTEST_LONGEST_ROAD
from cheops_env.ruleset import SUPPLY_NAMES
from pharaoh_gym import checks
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.errors import FormatError, naming
from pharaoh_gym.native import bits
from pharaoh_gym.native.structs import Array


def read_position(
    data: Mapping[str, Any], records: Array, tables: Array, board: Board, options: HexOptions
) -> None:
    """Check a position, and write it into a new game.

    Args:
        data: The keys of `StoredPosition`.
        records: An array of one new game, which is changed.
        tables: The game's `Tables`.
        board: Its map, before any shuffle.
        options: Its options.

    Raises:
        FormatError: If a key is wrong, or the position breaks a rule.
    """
    stored = checks.parse(StoredPosition, data, "position key", FormatError)
    players = [StoredPlayer()] * options.players if stored.players is None else stored.players
    require(len(players) == options.players, f"it has {len(players)} players of {options.players}")
    reader = Reader(stored, players, records, tables, board, options, options.rules)
    _check_supplies(reader)
    # These two come first, because they decide what a building earns.
    _read_map(reader)
    _read_robber(reader)
    for seat, player in enumerate(players):
        _read_buildings(reader, seat, player)
        _read_pieces(reader, seat, player)
    _read_hands(reader)
    _read_cards(reader)
    _read_honours(reader)
    read_turn(reader)
    _read_glimpses(reader)


def _check_supplies(reader: Reader) -> None:
    for seat, player in enumerate(reader.players):
        placed = player.settlements, player.cities, player.roads, player.ships
        built = [*(len(places) for places in placed), player.blocks]
        for name, count, most in zip(SUPPLY_NAMES, built, reader.rules.supply, strict=True):
            require(count <= most, f"seat {seat} has {count} {name}, and a player has {most} (C5)")
    has_pharaoh = reader.rules.has_scenario
    require(has_pharaoh or not reader.stored.black_blocks, "there is no pharaoh (B2)")


def _read_map(reader: Reader) -> None:
    if reader.stored.map is None:
        return
    with naming("This position's map"):
        stored, own = load_map(reader.stored.map), reader.board.map
    if reader.options.shuffle:
        lay_out(reader.record, stored, reader.board, reader.rules.deserts_move)
    elif replace(stored, name=own.name) != own:
        raise FormatError(
            f"This position has a board of its own, which is not {own!r:.60}. "
            'Load the game with shuffle=True, or with map=position["map"].'
        )


def _read_robber(reader: Reader) -> None:
    if (name := reader.stored.robber) is not None:
        names = reader.board.hex_names
        is_land = name.upper() in names and reader.board.hex_is_land[names.index(name.upper())]
        require(is_land, f"the robber is on {name!r}, which is no land hex")
        reader.record["robber"] = names.index(name.upper())


def _read_buildings(reader: Reader, seat: int, player: StoredPlayer) -> None:
    land = np.flatnonzero(reader.board.corner_is_land).tolist()
    for item, corners in ((Item.CITY, player.cities), (Item.SETTLEMENT, player.settlements)):
        for corner in corners:
            require(corner in land, f"a building is on {corner}, which is no land corner (C3)")
            is_free = corner not in bits.unpack(reader.record["crowded"])
            require(is_free, f"the building on {corner} is on or beside another (C9)")
            kernels.put(reader.positions, reader.tables, seat, int(item), corner)


def _read_pieces(reader: Reader, seat: int, player: StoredPlayer) -> None:
    board = reader.board
    for item, pieces, fits in (
        (Item.ROAD, player.roads, board.side_fits_road),
        (Item.SHIP, player.ships, board.side_fits_ship),
    ):
        for ends in pieces:
            side, taken = reader.side(ends), np.bitwise_or.reduce(reader.record["pieces"])
            require(fits[side], f"a {item.name.lower()} does not fit the side {ends} (C2)")
            require(side not in bits.unpack(taken), f"the side {ends} holds two pieces (C2)")
            kernels.put(reader.positions, reader.tables, seat, int(item), side)

    joined, pieces = {*player.settlements, *player.cities}, player.roads + player.ships
    for _ in pieces:
        joined.update(*(ends for ends in pieces if not joined.isdisjoint(ends)))
    for ends in pieces:
        require(ends[0] in joined, f"the piece on {ends} leads to no building of seat {seat} (C10)")


def _read_hands(reader: Reader) -> None:
    at_first, stock = np.eye(len(Kind), dtype=int)[Kind.GOLD], reader.rules.bank
    at_first *= reader.options.starting_gold
    hands = np.array(
        [at_first if each.hand is None else reader.cards(each.hand) for each in reader.players]
    )
    bank = stock - hands.sum(axis=0)
    for kind, name in enumerate(KIND_NAMES):
        require(bank[kind] >= 0, f"the players hold more than all {stock[kind]} {name} (C5)")
    for seat, player in enumerate(reader.players):
        known = counts(player.known, KIND_NAMES[:RESOURCES], "resource")
        require((known <= hands[seat, :RESOURCES]).all(), f"seat {seat} lacks cards in its 'known'")
        reader.record["hands"][seat] = hands[seat]
        reader.record["known"][seat] = [*known, hands[seat, Kind.GOLD]]
    reader.record["bank"] = bank


def _read_glimpses(reader: Reader) -> None:
    record = reader.record
    for seat, player in enumerate(reader.players):
        for key, named in player.glimpsed.items():
            holder = reader.opponent(key, seat, "glimpsed")
            glimpsed = counts(named, KIND_NAMES[:RESOURCES], "resource")
            unknown = (record["hands"][holder] - record["known"][holder])[:RESOURCES]
            require((glimpsed <= unknown).all(), f"seat {holder} lacks what seat {seat} glimpsed")
            record["glimpsed"][seat, holder] = glimpsed


def _read_cards(reader: Reader) -> None:
    held = np.array([counts(player.cards, CARD_NAMES, "card") for player in reader.players])
    stock = reader.rules.deck
    unplayed = stock - held.sum(axis=0)
    unplayed[Card.KNIGHT] -= sum(player.knights for player in reader.players)
    deck = (
        unplayed if reader.stored.deck is None else counts(reader.stored.deck, CARD_NAMES, "card")
    )
    for card, name in enumerate(CARD_NAMES):
        require(
            0 <= deck[card] <= unplayed[card], f"it has more than {stock[card]} {name} cards (C6)"
        )
        is_kept = card not in (Card.KNIGHT, Card.POINT) or deck[card] == unplayed[card]
        require(is_kept, f"a {name} card is in no hand, not played and not in the deck (C6)")
    reader.record["deck"] = deck
    reader.record["cards"][: len(held)] = held


def _read_honours(reader: Reader) -> None:
    knights = [player.knights for player in reader.players]
    blocks = [player.blocks for player in reader.players]
    height = sum(blocks) + reader.stored.black_blocks
    require(height <= PYRAMID_BLOCKS, f"the pyramid has {height} blocks of {PYRAMID_BLOCKS} (C28)")
    reader.record["knights"][: len(knights)] = knights
    reader.record["supply"][: len(blocks), Item.BLOCK] -= np.array(blocks, np.int8)
    reader.record["black_blocks"] = reader.stored.black_blocks
    lengths = reader.record["road_lengths"][: len(knights)].tolist()
    for key, amounts, least, rule in (
        ("army", knights, SMALLEST_ARMY, "C19"),
        ("blessed", blocks, 1, "C30"),
        ("longest_road", lengths, SHORTEST_LONGEST_ROAD, "B6"),
    ):
        leaders = [seat for seat, each in enumerate(amounts) if each == max(*amounts, least)]
        holder = getattr(reader.stored, key)
        # B6: after a cut, a tie can leave the longest road with nobody.
        if holder is None and (len(leaders) <= 1 or key == "longest_road"):
            holder = leaders[0] if len(leaders) == 1 else NOBODY
        else:
            require(holder in leaders, f"{key!r} must name a leading seat, of {leaders} ({rule})")
        reader.record[key] = holder
