"""Trade between players (C25 to C27), and counter-offers (C38)."""

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.rules.hands import hand_of, hand_over, holds, kinds_in, show
from cheops_env.rules.listing import allow_move, allow_moves
from cheops_env.rules.offer_log import open_offer, write_terms
from cheops_env.state import GIVE, WANT, Answer, Phase, Position, Terms
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, Choices, fill, seat_after
from pharaoh_gym.native import simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, scratch

_BOTH_SIDES = 2 * KINDS


@inline
def _total(cards: Array) -> int:
    total = 0
    for kind in range(KINDS):
        total += cards[kind]
    return total


@inline
def cards_offered(game: Position, side: int) -> int:
    """How many cards the active seat's offer has on its `GIVE` or its `WANT` side."""
    return _total(game.offer[side])


@inline
def is_countering(game: Position) -> bool:
    """In the phase `DRAFT`: whether the draft is a counter-offer."""
    return game.to_move != game.active


@inline
def has_countered(game: Position, tables: Tables, seat: int) -> bool:
    """Whether `seat` has answered the offer on the table with `counter`."""
    return tables.counter_offers and open_offer(game, tables).answers[seat] == Answer.COUNTER


@inline
def read_terms(game: Position, tables: Tables, seat: int, out: Array) -> None:
    """Write the active seat's offer, or another seat's counter-offer, from its own side."""
    if seat == game.active:
        simd.store(out, simd.load(game.offer, _BOTH_SIDES))
    else:
        write_terms(out, open_offer(game, tables).gains[seat])


@inline
def list_gives(game: Position, tables: Tables, draft: Array, legal: Choices) -> None:
    """C25: a card that one holds, of a kind that the draft does not want."""
    spare = simd.at_least(hand_of(game, game.to_move), simd.load(draft[GIVE], KINDS) + 1)
    allow_moves(legal, tables, Verb.GIVE, 0, spare & ~kinds_in(draft[WANT]))


@kernel
def list_drafting(game: Position, tables: Tables, legal: Choices) -> None:
    """C25: a card to give comes first. A side has up to `offer_size`, and no kind is on both."""
    draft = scratch(Terms).cards
    read_terms(game, tables, game.to_move, draft)
    given, wanted = _total(draft[GIVE]), _total(draft[WANT])
    if given < tables.offer_size:
        list_gives(game, tables, draft, legal)
    if given > 0 and wanted < tables.offer_size:
        allow_moves(legal, tables, Verb.WANT, 0, ((1 << tables.kinds) - 1) & ~kinds_in(draft[GIVE]))
    allow_move(legal, tables, Verb.OFFER, 0, wanted > 0)
    allow_move(legal, tables, Verb.CANCEL, 0, True)


@inline
def give(game: Position, tables: Tables, kind: int) -> None:
    """C27, C38: the active seat's draft counts from its first card, and a counter-offer never."""
    game.offers_made += game.phase == Phase.MAIN
    game.phase = Phase.DRAFT
    if is_countering(game):
        gains = open_offer(game, tables).gains[game.to_move]
        gains[kind] -= 1
        show(game, game.to_move, kind, -gains[kind])
    else:
        game.offer[GIVE, kind] += 1
        show(game, game.active, kind, game.offer[GIVE, kind])


@inline
def want(game: Position, tables: Tables, kind: int) -> None:
    """C25: ask for one more card."""
    if is_countering(game):
        open_offer(game, tables).gains[game.to_move, kind] += 1
    else:
        game.offer[WANT, kind] += 1


@inline
def send(game: Position, tables: Tables) -> None:
    """C25, C38: put the draft to the table."""
    if tables.counter_offers and not is_countering(game):
        gains = simd.load(game.offer[WANT], KINDS) - simd.load(game.offer[GIVE], KINDS)
        simd.store(open_offer(game, tables).gains[game.active], gains)
    _ask_next(game, tables)


@inline
def cancel(game: Position, tables: Tables) -> None:
    """C26, C38: withdraw the offer. To cancel a counter-offer is to reject."""
    if is_countering(game):
        fill(open_offer(game, tables).gains[game.to_move], 0)
        reject(game, tables)
    else:
        _withdraw(game)


@inline
def _withdraw(game: Position) -> None:
    fill(game.offer[GIVE], 0)
    fill(game.offer[WANT], 0)
    game.phase, game.accepted = Phase.MAIN, 0


@kernel
def _ask_next(game: Position, tables: Tables) -> None:
    """C26, C38: every opponent answers in turn. Unless all reject, the active seat chooses."""
    game.to_move = seat_after(game.to_move, 1, tables.players)
    if game.to_move != game.active:
        game.phase = Phase.ANSWER
    elif game.accepted or _anyone_countered(game, tables):
        game.phase = Phase.DEAL
    else:
        _withdraw(game)


@inline
def _anyone_countered(game: Position, tables: Tables) -> bool:
    if not tables.counter_offers:
        return False
    answers = simd.load(open_offer(game, tables).answers, MAX_SEATS)
    return simd.equal(answers, Answer.COUNTER.value) != 0


@kernel
def list_answers(game: Position, tables: Tables, legal: Choices) -> None:
    """C26, C38: one who lacks the cards cannot accept."""
    allow_move(legal, tables, Verb.ACCEPT, 0, holds(game, game.to_move, game.offer[WANT]))
    allow_move(legal, tables, Verb.REJECT, 0, True)
    allow_move(legal, tables, Verb.COUNTER, 0, tables.counter_offers)


@inline
def _note_answer(game: Position, tables: Tables, answer: int) -> None:
    if tables.counter_offers:
        open_offer(game, tables).answers[game.to_move] = answer


@kernel
def accept(game: Position, tables: Tables) -> None:
    """C26: accepting shows everyone that the seat holds the cards."""
    game.accepted |= 1 << game.to_move
    for kind in range(KINDS):
        show(game, game.to_move, kind, game.offer[WANT, kind])
    _note_answer(game, tables, Answer.ACCEPT)
    _ask_next(game, tables)


@inline
def reject(game: Position, tables: Tables) -> None:
    """C26: the next seat is asked."""
    _note_answer(game, tables, Answer.REJECT)
    _ask_next(game, tables)


@inline
def counter(game: Position, tables: Tables) -> None:
    """C38: the seat drafts terms of its own."""
    _note_answer(game, tables, Answer.COUNTER)
    game.phase = Phase.DRAFT


@kernel
def list_deals(game: Position, tables: Tables, legal: Choices) -> None:
    """C26, C38: deal with a seat that accepted or whose counter-offer one can pay, or cancel."""
    allow_move(legal, tables, Verb.CANCEL, 0, True)
    for steps in range(1, num_players(tables)):
        partner = tables.seats_from[game.active, steps]
        can_deal = game.accepted >> partner & 1 != 0
        if has_countered(game, tables, partner):
            can_deal = holds(game, game.active, open_offer(game, tables).gains[partner])
        allow_move(legal, tables, Verb.DEAL, steps - 1, can_deal)


@kernel
def deal(game: Position, tables: Tables, partner: int) -> None:
    """C26, C38: exchange cards with `partner`, on the terms that the partner agreed to."""
    proposer, other, terms = game.active, partner, scratch(Terms).cards
    if has_countered(game, tables, partner):
        proposer, other = partner, game.active
    read_terms(game, tables, proposer, terms)
    for kind in range(KINDS):
        hand_over(game, proposer, other, kind, terms[GIVE, kind])
        hand_over(game, other, proposer, kind, terms[WANT, kind])
    if tables.counter_offers:
        open_offer(game, tables).partners[partner] = True
    _withdraw(game)
