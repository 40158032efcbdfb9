"""Trade between players (C25 to C27)."""

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.rules.hands import ALL_KINDS, hand_of, hand_over, holds, kinds_in, show
from cheops_env.rules.listing import allow_move, allow_moves
from cheops_env.state import GIVE, WANT, Phase, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import Choices, fill, seat_after
from pharaoh_gym.native import simd
from pharaoh_gym.native.kernels import inline, kernel


@inline
def cards_offered(game: Position, side: int) -> int:
    """How many cards the offer has on its `GIVE` or its `WANT` side."""
    total = 0
    for kind in range(KINDS):
        total += game.offer[side, kind]
    return total


@inline
def list_gives(game: Position, tables: Tables, legal: Choices) -> None:
    """C25: a card that one holds, of a kind that the draft does not want."""
    spare = simd.at_least(hand_of(game, game.active), simd.load(game.offer[GIVE], KINDS) + 1)
    allow_moves(legal, tables, Verb.GIVE, 0, spare & ~kinds_in(game.offer[WANT]))


@kernel
def list_drafting(game: Position, tables: Tables, legal: Choices) -> None:
    """C25: each side has 1 to `offer_size` cards, and no kind is on both."""
    if cards_offered(game, GIVE) < tables.offer_size:
        list_gives(game, tables, legal)
    if cards_offered(game, WANT) < tables.offer_size:
        allow_moves(legal, tables, Verb.WANT, 0, ALL_KINDS & ~kinds_in(game.offer[GIVE]))
    allow_move(legal, tables, Verb.OFFER, 0, cards_offered(game, WANT) > 0)
    allow_move(legal, tables, Verb.CANCEL, 0, True)


@inline
def give(game: Position, kind: int) -> None:
    """C27: a draft counts from its first card."""
    game.offers_made += game.phase == Phase.MAIN
    game.phase = Phase.DRAFT
    game.offer[GIVE, kind] += 1
    show(game, game.active, kind, game.offer[GIVE, kind])


@inline
def withdraw(game: Position) -> None:
    """Clear the offer, and go back to the turn."""
    fill(game.offer[GIVE], 0)
    fill(game.offer[WANT], 0)
    game.phase, game.accepted = Phase.MAIN, 0


@kernel
def ask_next(game: Position, tables: Tables) -> None:
    """C26: every opponent answers in turn. If any accepted, the active player then chooses."""
    game.to_move = seat_after(game.to_move, 1, tables.players)
    if game.to_move != game.active:
        game.phase = Phase.ANSWER
    elif game.accepted:
        game.phase = Phase.DEAL
    else:
        withdraw(game)


@kernel
def list_answers(game: Position, tables: Tables, legal: Choices) -> None:
    """C26: one who lacks the cards can only reject."""
    allow_move(legal, tables, Verb.ACCEPT, 0, holds(game, game.to_move, game.offer[WANT]))
    allow_move(legal, tables, Verb.REJECT, 0, True)


@kernel
def accept(game: Position, tables: Tables) -> None:
    """C26: accepting shows everyone that the seat holds the cards."""
    game.accepted |= 1 << game.to_move
    for kind in range(KINDS):
        show(game, game.to_move, kind, game.offer[WANT, kind])
    ask_next(game, tables)


@kernel
def list_deals(game: Position, tables: Tables, legal: Choices) -> None:
    """C26: deal with a seat that accepted, or cancel."""
    allow_move(legal, tables, Verb.CANCEL, 0, True)
    for steps in range(1, num_players(tables)):
        partner = tables.seats_from[game.active, steps]
        allow_move(legal, tables, Verb.DEAL, steps - 1, game.accepted >> partner & 1 != 0)


@kernel
def deal(game: Position, partner: int) -> None:
    """C26: exchange the offer's cards with `partner`."""
    for kind in range(KINDS):
        hand_over(game, game.active, partner, kind, game.offer[GIVE, kind])
        hand_over(game, partner, game.active, kind, game.offer[WANT, kind])
    withdraw(game)
