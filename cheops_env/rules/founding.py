"""The set-up and the founding (C5 to C8)."""

from cheops_env.actions import Verb
from cheops_env.board import NONE
from cheops_env.components import CARDS, KINDS, SUPPLIED_ITEMS, Item, Kind
from cheops_env.rules.building import free_corners, list_pieces_on, place_settlement
from cheops_env.rules.hands import take_from_bank
from cheops_env.rules.listing import allow_places
from cheops_env.rules.scoring import on_board
from cheops_env.rules.shuffling import deal_board, number_at, terrain_at
from cheops_env.state import CORNER_WORDS, NOWHERE, Phase, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import NOBODY, Choices
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel


@kernel
def start(game: Position, tables: Tables) -> None:
    """C5, C6: fill the bank, the deck and each player's supply."""
    for kind in range(KINDS):
        game.bank[kind] = tables.bank[kind]
    for card in range(CARDS):
        game.deck[card] = tables.deck[card]
    for seat in range(num_players(tables)):
        take_from_bank(game, seat, Kind.GOLD, tables.starting_gold)
        for item in range(SUPPLIED_ITEMS):
            game.supply[seat, item] = tables.supply[item]
    game.robber, game.lifted = tables.robber_start, NOWHERE
    game.army = game.blessed = game.longest_road = NOBODY
    if tables.shuffle:
        deal_board(game, tables)


@inline
def founder(players: int, founded: int) -> int:
    """C7: who founds after `founded` settlements. Every second round goes backwards."""
    place = founded % players
    return players - 1 - place if founded // players % 2 else place


@kernel
def list_settlements(game: Position, tables: Tables, legal: Choices) -> None:
    """C7: a start corner, or any corner once none of those is left."""
    for word in range(CORNER_WORDS):
        starts = free_corners(game, tables, word) & tables.start_corners[word]
        allow_places(legal, tables, Verb.SETTLE, word, starts)
    if legal.count == 0:
        for word in range(CORNER_WORDS):
            allow_places(legal, tables, Verb.SETTLE, word, free_corners(game, tables, word))


@kernel
def found_settlement(game: Position, tables: Tables, corner: int) -> None:
    """C8: the last settlement pays a card for each numbered hex that it touches."""
    place_settlement(game, tables, game.active, corner)
    if on_board(game, tables, game.active, Item.SETTLEMENT) == tables.founding_rounds:
        for place in tables.corner_hexes[corner]:
            if place != NONE and number_at(game, tables, place):
                take_from_bank(game, game.active, terrain_at(game, tables, place), 1)
    game.phase = Phase.FOUND_PIECE


@kernel
def newest_settlement(game: Position) -> int:
    """During the founding: the active seat's settlement that has no piece yet."""
    for word in range(CORNER_WORDS):
        bare = game.buildings[game.active, word] & ~game.reached[game.active, word]
        if bare:
            return word * bits.WORD + bits.lowest(bare)
    return NOWHERE


@kernel
def list_first_pieces(game: Position, tables: Tables, legal: Choices) -> None:
    """C7: a road or a ship that touches the new settlement. C9 has kept those sides free."""
    has_ship = game.supply[game.active, Item.SHIP] > 0
    list_pieces_on(tables, tables.sides_at[newest_settlement(game)], True, has_ship, legal)


@inline
def count_founded(game: Position, tables: Tables) -> int:
    """How many settlements stand."""
    founded = 0
    for seat in range(num_players(tables)):
        founded += on_board(game, tables, seat, Item.SETTLEMENT)
    return founded


@kernel
def next_founder(game: Position, tables: Tables) -> None:
    """C7, C8: after the last round, seat 0 takes the first turn."""
    founded = count_founded(game, tables)
    if founded == tables.founding_rounds * tables.players:
        game.phase, game.active = Phase.ROLL, 0
    else:
        game.phase, game.active = Phase.FOUND_SETTLEMENT, founder(tables.players, founded)
    game.to_move = game.active
