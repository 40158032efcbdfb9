"""From plain data to a NumPy position: the offer on the table, and the turn's earlier ones."""

from typing import Any

import numpy as np

from cheops_env.board import Indices
from cheops_env.positions.reader import Reader, one_of, require
from cheops_env.positions.schema import EarlierOffer, StoredOffer, StoredTerms
from cheops_env.state import GIVE, WANT, Answer, Phase
from pharaoh_gym.native import bits

BARGAINING = {Phase.DRAFT, Phase.ANSWER, Phase.DEAL}


def read_offers(reader: Reader, phase: Phase) -> None:
    """Fill in this turn's offers, once the hands and the number of drafts are in place.

    Args:
        reader: The position and its game.
        phase: The position's phase.

    Raises:
        FormatError: If an offer or an answer breaks a rule.
    """
    stored, offer = reader.stored, reader.stored.offer
    needs_option = offer.counters or stored.earlier_offers
    require(
        reader.options.counter_offers or not needs_option,
        "'counters' and 'earlier_offers' need the option `counter_offers` (C38, C39)",
    )
    for number, earlier in enumerate(stored.earlier_offers):
        _read_earlier_offer(reader, earlier, reader.record["offers"][number])
    if phase in BARGAINING:
        _read_open_offer(reader, phase)
    else:
        require(_is_blank(reader, offer), f"there is no offer in {phase.name.lower()!r}")


def _opponents(reader: Reader) -> list[int]:
    players = reader.options.players
    return [(reader.stored.active + steps) % players for steps in range(1, players)]


def _is_blank(reader: Reader, offer: StoredOffer) -> bool:
    has_terms = reader.cards(offer.give).any() or reader.cards(offer.want).any()
    return not (has_terms or offer.accepted or offer.counters)


def _terms(reader: Reader, stored: StoredTerms, least_given: int, least_wanted: int) -> Indices:
    give, want, size = (
        reader.cards(stored.give),
        reader.cards(stored.want),
        reader.options.offer_size,
    )
    fits = least_given <= give.sum() <= size and least_wanted <= want.sum() <= size
    require(fits, f"each side of an offer has 1 to {size} cards (C25)")
    require(give.any() or not want.any(), "a draft begins with a card to give (C25)")
    require(not (give * want).any(), "a kind is on both sides of the offer (C25)")
    return np.array([give, want])


def _all_terms(
    reader: Reader, offer: StoredOffer, answered: list[int], drafter: int | None
) -> dict[int, Indices]:
    """By seat: the offer, and each counter-offer. Only those of `drafter` may be unfinished."""
    active = reader.stored.active
    terms = {active: _terms(reader, offer, 1, drafter != active)}
    counters = {reader.opponent(key, active, "counters"): v for key, v in offer.counters.items()}
    if drafter not in (None, active):
        terms[drafter] = _terms(reader, counters.pop(drafter, StoredTerms()), 0, 0)
    require(set(offer.accepted) <= set(answered), "a seat has accepted before it was asked (C26)")
    require(set(counters) <= set(answered), "a seat has countered before it was asked (C38)")
    require(set(counters).isdisjoint(offer.accepted), "a seat has accepted and countered (C38)")
    return terms | {seat: _terms(reader, each, 1, 1) for seat, each in counters.items()}


def _log(
    reader: Reader, entry: Any, offer: StoredOffer, terms: dict[int, Indices], answered: list[int]
) -> None:
    entry["answers"][answered] = Answer.REJECT
    entry["answers"][offer.accepted] = Answer.ACCEPT
    for seat, each in terms.items():
        entry["gains"][seat] = each[WANT] - each[GIVE]
        entry["answers"][seat] = Answer.NONE if seat == reader.stored.active else Answer.COUNTER


def _read_earlier_offer(reader: Reader, offer: EarlierOffer, entry: Any) -> None:
    if not _is_blank(reader, offer):
        answered = _opponents(reader)
        _log(reader, entry, offer, _all_terms(reader, offer, answered, None), answered)
    if offer.partner is not None:
        has_agreed = entry["answers"][reader.seat(offer.partner, "partner")] > Answer.REJECT
        require(has_agreed, "an offer's 'partner' must have accepted or countered it (C26, C38)")
        entry["partners"][offer.partner] = True


def _read_open_offer(reader: Reader, phase: Phase) -> None:
    record, offer, active = reader.record, reader.stored.offer, reader.stored.active
    opponents = _opponents(reader)
    movers = {
        Phase.DRAFT: [active, *(opponents if reader.options.counter_offers else ())],
        Phase.ANSWER: opponents,
        Phase.DEAL: [active],
    }
    record["to_move"] = mover = one_of(reader.stored.to_move, movers[phase], "to_move", phase)
    answered = opponents[: opponents.index(mover)] if mover != active else []
    answered = opponents if phase is Phase.DEAL else answered
    drafter = mover if phase is Phase.DRAFT else None
    terms = _all_terms(reader, offer, answered, drafter)
    has_partner = offer.accepted or offer.counters
    require(has_partner or phase is not Phase.DEAL, "nobody has accepted the offer (C26)")

    promised = {seat: each[GIVE] for seat, each in terms.items()}
    for seat, shown in (promised | dict.fromkeys(offer.accepted, terms[active][WANT])).items():
        require((shown <= record["hands"][seat]).all(), f"seat {seat} lacks its side of the offer")
        record["known"][seat] = np.maximum(record["known"][seat], shown)
    record["offer"], record["accepted"] = terms[active], bits.pack(offer.accepted)[0]
    if reader.options.counter_offers and drafter != active:
        _log(reader, record["offers"][record["offers_made"] - 1], offer, terms, answered)
