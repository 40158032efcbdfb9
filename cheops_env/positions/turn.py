"""From plain data to a NumPy position: the phase, and all that lasts for one turn."""

import numpy as np

from cheops_env.components import CARD_NAMES, FREE_PIECES, RESOURCES, Item, Kind
from cheops_env.positions import kernels
from cheops_env.positions.offers import BARGAINING, read_offers
from cheops_env.positions.reader import Reader, counts, one_of, require
from cheops_env.state import Phase
from pharaoh_gym.engine import CUT_OFF, PLAYING
from pharaoh_gym.errors import FormatError, unknown
from pharaoh_gym.native import bits

_PHASES = {phase.name.lower(): phase for phase in Phase}
_FOUNDING = {Phase.FOUND_SETTLEMENT, Phase.FOUND_PIECE}
_OUTSIDE_TURNS = {*_FOUNDING, Phase.OVER}
_AFTER_CARD = {Phase.FREE_PIECE, Phase.PLENTY}
_AFTER_CARD_OR_SEVEN = {*_AFTER_CARD, Phase.ROBBER, Phase.STEAL}


def read_turn(reader: Reader) -> None:
    """Fill in the phase and the progress of the turn, once the pieces and cards are in place.

    Args:
        reader: The position and its game.

    Raises:
        FormatError: If they do not fit the rest of the position.
    """
    stored, record = reader.stored, reader.record
    name = stored.phase or ("main" if record["buildings"].any() else "found_settlement")
    if name not in _PHASES:
        raise FormatError(unknown("phase", name, _PHASES))
    phase = _PHASES[name]
    record["active"] = record["to_move"] = reader.seat(stored.active, "active")
    record["dice"] = stored.dice or 0
    _read_ending(reader, phase)
    _read_progress(reader, phase)
    _read_new_cards(reader)
    _read_discards(reader, phase)
    read_offers(reader, phase)
    _read_ships(reader, phase)
    if phase in _FOUNDING:
        _check_founding(reader, phase)
    record["phase"] = phase
    require(stored.to_move in (None, record["to_move"]), f"seat {record['to_move']} is to move")
    has_move = phase is Phase.OVER or kernels.count_legal(reader.positions, reader.tables)
    require(has_move, f"no move is legal in the phase {name!r}")


def _read_ending(reader: Reader, phase: Phase) -> None:
    turns, limit, record = reader.stored.turns, reader.options.max_turns, reader.record
    require(turns <= limit, f"it is past the cut-off of {limit} turns (C34)")
    record["turns"] = turns
    kernels.end_if_decided(reader.positions, reader.tables)
    if record["status"] == PLAYING and turns == limit:
        record["status"] = CUT_OFF
    if record["status"] == PLAYING:
        require(phase is not Phase.OVER, "nothing has ended the game (C33, C34)")
    else:
        require(phase is Phase.OVER, "the game has ended, so its phase is 'over' (C33, C34)")


def _read_progress(reader: Reader, phase: Phase) -> None:
    stored, record = reader.stored, reader.record
    is_early = phase in _OUTSIDE_TURNS or phase is Phase.ROLL
    rolls = [True, False] if phase in _AFTER_CARD_OR_SEVEN else [not is_early]
    record["rolled"] = rolled = one_of(stored.rolled, rolls, "rolled", phase)

    needs_card = phase in _AFTER_CARD or (phase in _AFTER_CARD_OR_SEVEN and not rolled)
    plays = [True] if needs_card else [False] if phase in _OUTSIDE_TURNS else [False, True]
    record["card_played"] = one_of(stored.card_played, plays, "card_played", phase)

    free = list(range(FREE_PIECES, 0, -1)) if phase in _AFTER_CARD else [0]
    record["remaining"] = one_of(stored.remaining, free, "remaining", phase)

    least = len(stored.earlier_offers) + (phase in BARGAINING)
    drafts = list(range(least, 1 + reader.options.max_offers * rolled))
    require(reader.options.max_offers or not least, "player trade is off (C27)")
    require(drafts, f"this turn cannot have had {least} offers (C27)")
    record["offers_made"] = one_of(stored.offers_made, drafts, "offers_made", phase)


def _read_new_cards(reader: Reader) -> None:
    record = reader.record
    for seat, player in enumerate(reader.players):
        new = counts(player.new_cards, CARD_NAMES, "card")
        if new.any():
            has_bought = seat == record["active"] and record["rolled"]
            require(has_bought, f"seat {seat} cannot have bought a card this turn (C13)")
            require((new <= record["cards"][seat]).all(), "'cards' must count the 'new_cards' too")
            record["new_cards"], record["bought"] = new, new.sum()


def _read_discards(reader: Reader, phase: Phase) -> None:
    record, owed = reader.record, [player.discards for player in reader.players]
    require(any(owed) == (phase is Phase.DISCARD), "discards are owed in 'discard', and only then")
    for seat, count in enumerate(owed):
        held = record["hands"][seat, :RESOURCES].sum()
        require(count <= held // 2, f"seat {seat} owes more than half of its resources (C16)")
        keeps_enough = not count or 2 * (held - count) > reader.options.discard_limit
        require(keeps_enough, f"seat {seat} holds too few resources to owe discards (C16)")
        record["discards"][seat] = count
    if phase is Phase.DISCARD:
        kernels.next_discarder(reader.positions, reader.tables)


def _read_ships(reader: Reader, phase: Phase) -> None:
    stored, record, is_lifted = reader.stored, reader.record, phase is Phase.PLACE_SHIP
    can_move = reader.options.ship_moves and phase not in _OUTSIDE_TURNS
    require(can_move or not (is_lifted or stored.placed_ships), "ships do not move now (C12)")
    moves = [True] if is_lifted else [False, True] if can_move and record["rolled"] else [False]
    record["ship_moved"] = one_of(stored.ship_moved, moves, "ship_moved", phase)

    placed = [reader.side(ends) for ends in stored.placed_ships]
    own = bits.unpack(record["pieces"][stored.active] & record["ships"])
    are_own = set(placed) <= set(own) and len(set(placed)) == len(placed)
    require(are_own, "'placed_ships' must be different ships of the active seat")
    record["placed_ships"][: len(placed)], record["placed_count"] = placed, len(placed)

    require(is_lifted == bool(stored.lifted), "a ship is 'lifted' in 'place_ship', and only then")
    if stored.lifted:
        record["lifted"] = side = reader.side(stored.lifted)
        is_free = side not in bits.unpack(np.bitwise_or.reduce(record["pieces"]))
        require(is_free and reader.board.side_fits_ship[side], "no ship can have left 'lifted'")
        require(record["supply"][stored.active, Item.SHIP], "the lifted ship is one too many (C5)")


def _check_founding(reader: Reader, phase: Phase) -> None:
    players, board, active = reader.players, reader.board, reader.stored.active
    rounds, gold = reader.options.founding_rounds, reader.options.starting_gold
    order = [kernels.founder(len(players), turn) for turn in range(rounds * len(players))]
    settled = [corner for player in players for corner in player.settlements]
    finished = len(settled) - (phase is Phase.FOUND_PIECE)
    require(
        order[finished:][:1] == [active] and finished >= 0, "it is not that seat's founding (C7)"
    )
    require(not reader.stored.turns and not reader.stored.black_blocks, "no turn has begun yet")
    for seat, player in enumerate(players):
        pieces, hand = player.roads + player.ships, reader.record["hands"][seat]
        served = set(player.settlements) & {corner for ends in pieces for corner in ends}
        in_order = len(player.settlements) == order[: len(settled)].count(seat)
        has_pieces = len(pieces) == len(served) == order[:finished].count(seat)
        require(in_order and has_pieces, f"seat {seat}'s founding does not follow C7")
        most = gold + 3 * (len(player.settlements) == rounds)
        has_more = player.cities or any(player.cards.values()) or player.knights or player.blocks
        is_plain = not has_more and hand[Kind.GOLD] >= gold and hand.sum() <= most
        require(is_plain, f"seat {seat} has other things than the founding gives (C5, C8)")
    on_starts = [corner for corner in settled if board.corner_is_start[corner]]
    closed = {*on_starts, *board.corner_neighbours[on_starts].ravel()}
    none_left = closed >= set(np.flatnonzero(board.corner_is_start))
    require(on_starts == settled or none_left, "a settlement is off the start corners (C7)")
