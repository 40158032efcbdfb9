"""Development cards (C18 to C21)."""

from cheops_env.actions import Verb
from cheops_env.components import CARDS, FREE_PIECES, FREE_RESOURCES, RESOURCES, Card, Item
from cheops_env.rules.building import list_pieces
from cheops_env.rules.hands import can_afford, hand_over, pay_for, take_from_bank
from cheops_env.rules.listing import allow_move
from cheops_env.rules.robber import resume_turn
from cheops_env.state import Phase, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, NOBODY, Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch

SMALLEST_ARMY = 3


@inline
def deck_size(game: Position) -> int:
    """How many development cards are left to buy."""
    total = 0
    for card in range(CARDS):
        total += game.deck[card]
    for seat in range(MAX_SEATS):  # A concealed position's deck also holds the opponents' cards.
        total -= game.hidden_cards[seat]
    return total


@inline
def can_buy_card(game: Position, tables: Tables) -> bool:
    """C18: the active seat can pay, and the deck has a card."""
    return can_afford(game, tables, game.active, Item.CARD) & (deck_size(game) > 0)


@kernel
def buy_card(game: Position, tables: Tables, named: int) -> int:
    """C18: buy a random card, or the one `named`, and return it."""
    drawn = chance.pick(game.card_stream, game.deck)
    card = drawn if named == BY_CHANCE else named
    pay_for(game, tables, game.active, Item.CARD)
    game.deck[card] -= 1
    game.cards[game.active, card] += 1
    game.new_cards[card] += 1
    game.bought += 1
    return card


@inline
def can_play(game: Position, card: int) -> bool:
    """C18: one card a turn, and not one bought in it."""
    return (game.cards[game.active, card] > game.new_cards[card]) & (game.card_played == 0)


@inline
def list_cards(game: Position, tables: Tables, legal: Choices) -> None:
    """C18 to C21: the cards that the active seat may play now."""
    allow_move(legal, tables, Verb.KNIGHT, 0, can_play(game, Card.KNIGHT))
    if can_play(game, Card.ROADS):
        allow_move(legal, tables, Verb.ROADS, 0, _can_place_free_piece(game, tables))
    if can_play(game, Card.PLENTY):
        allow_move(legal, tables, Verb.PLENTY, 0, _bank_has_resource(game))
    if can_play(game, Card.MONOPOLY):
        for resource in range(RESOURCES):
            allow_move(legal, tables, Verb.MONOPOLY, resource, True)


@inline
def _spend(game: Position, card: int) -> None:
    game.cards[game.active, card] -= 1
    game.card_played = True


@kernel
def play_knight(game: Position) -> None:
    """C19: three knights take the largest army, and then only strictly more do."""
    _spend(game, Card.KNIGHT)
    game.knights[game.active] += 1
    to_beat = SMALLEST_ARMY - 1 if game.army == NOBODY else game.knights[game.army]
    if game.knights[game.active] > to_beat:
        game.army = game.active
    game.phase = Phase.ROBBER


@kernel
def list_free_pieces(game: Position, tables: Tables, legal: Choices) -> None:
    """C20: roads and ships, as far as the supply has them."""
    supply = game.supply[game.active]
    list_pieces(game, tables, supply[Item.ROAD] > 0, supply[Item.SHIP] > 0, legal)


@kernel
def _can_place_free_piece(game: Position, tables: Tables) -> bool:
    placements = scratch(Choices)
    placements.count = 0
    list_free_pieces(game, tables, placements)
    return placements.count > 0


@inline
def play_roads(game: Position) -> None:
    """C20: two free pieces are now due."""
    _spend(game, Card.ROADS)
    game.phase, game.remaining = Phase.FREE_PIECE, FREE_PIECES


@kernel
def after_free_piece(game: Position, tables: Tables) -> None:
    """C20: the second piece is dropped if it has nowhere to go."""
    _count_down(game, _can_place_free_piece(game, tables))


@inline
def _count_down(game: Position, can_go_on: bool) -> None:
    game.remaining = game.remaining - 1 if can_go_on else 0
    if game.remaining == 0:
        resume_turn(game)


@kernel
def _bank_has_resource(game: Position) -> bool:
    for resource in range(RESOURCES):
        if game.bank[resource]:
            return True
    return False


@inline
def play_plenty(game: Position) -> None:
    """C21: two free resources are now due."""
    _spend(game, Card.PLENTY)
    game.phase, game.remaining = Phase.PLENTY, FREE_RESOURCES


@kernel
def list_free_resources(game: Position, tables: Tables, legal: Choices) -> None:
    """C21: any resource that the bank has."""
    for resource in range(RESOURCES):
        allow_move(legal, tables, Verb.TAKE, resource, game.bank[resource] > 0)


@kernel
def take_free_resource(game: Position, resource: int) -> None:
    """C21: the second resource is dropped if the bank has none."""
    take_from_bank(game, game.active, resource, 1)
    _count_down(game, _bank_has_resource(game))


@kernel
def play_monopoly(game: Position, tables: Tables, resource: int) -> None:
    """C21: take all of one resource from every opponent."""
    _spend(game, Card.MONOPOLY)
    for steps in range(1, num_players(tables)):
        opponent = tables.seats_from[game.active, steps]
        hand_over(game, opponent, game.active, resource, game.hands[opponent, resource])
