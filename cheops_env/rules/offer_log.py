"""This turn's offers and their answers (C39), which a game keeps under `counter_offers`."""

from cheops_env.components import KINDS
from cheops_env.rules.shuffling import room_of
from cheops_env.state import GIVE, WANT, LoggedOffer, Position
from cheops_env.tables import Tables
from pharaoh_gym.engine import fill
from pharaoh_gym.native import simd
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array, struct_at

_OFFER_BYTES = LoggedOffer.dtype.itemsize


@inline
def logged_offer(game: Position, tables: Tables, number: int) -> LoggedOffer:
    """The entry of this turn's `number`th draft. It is blank if that was cancelled."""
    entry = room_of(game).tail[tables.dealt_size + number * _OFFER_BYTES :]
    return struct_at(LoggedOffer, entry.ctypes.data)


@inline
def open_offer(game: Position, tables: Tables) -> LoggedOffer:
    """The entry of the offer that is on the table."""
    return logged_offer(game, tables, game.offers_made - 1)


@inline
def clear_log(game: Position, tables: Tables) -> None:
    """Forget this turn's offers."""
    if tables.counter_offers:
        fill(room_of(game).tail[tables.dealt_size :][: game.offers_made * _OFFER_BYTES], 0)


@inline
def write_terms(out: Array, gains: Array) -> None:
    """Write a seat's `gains` as `Position.offer` has an offer: a `GIVE` row and a `WANT` row."""
    signed = simd.load(gains, KINDS)
    wanted = signed * simd.flags(simd.at_least(signed, 1), KINDS)
    simd.store(out[GIVE], wanted - signed)
    simd.store(out[WANT], wanted)
