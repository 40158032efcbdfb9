"""The turn (C13): which moves each phase allows, and which rule each move goes to."""

from cheops_env.actions import DIE_FACES, Verb
from cheops_env.components import Item
from cheops_env.rules import (
    building,
    cards,
    founding,
    harbours,
    offers,
    production,
    pyramid,
    robber,
    ships,
)
from cheops_env.rules.hands import pay_for
from cheops_env.rules.listing import allow_move
from cheops_env.rules.scoring import end_if_decided, forget_turn, may_have_won, stop
from cheops_env.rules.shuffling import fetch_tail
from cheops_env.state import NOWHERE, ROBBER_NUMBER, Phase, Position
from cheops_env.tables import Tables
from pharaoh_gym.engine import BY_CHANCE, CUT_OFF, PLAYING, Choices, seat_after
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel


@kernel
def list_legal(game: Position, tables: Tables, legal: Choices) -> None:
    """Allow each legal action of a game in play, in rising order. `legal` arrives empty."""
    phase = game.phase
    if phase == Phase.MAIN:
        _list_main(game, tables, legal)
    elif phase == Phase.ROLL:
        allow_move(legal, tables, Verb.ROLL, 0, True)
        cards.list_cards(game, tables, legal)
    elif phase == Phase.DRAFT:
        offers.list_drafting(game, tables, legal)
    elif phase == Phase.ANSWER:
        offers.list_answers(game, tables, legal)
    elif phase == Phase.DEAL:
        offers.list_deals(game, tables, legal)
    elif phase == Phase.DISCARD:
        robber.list_discards(game, tables, legal)
    elif phase == Phase.ROBBER:
        robber.list_robber_moves(game, tables, legal)
    elif phase == Phase.STEAL:
        robber.list_victims(game, tables, legal)
    elif phase == Phase.FREE_PIECE:
        cards.list_free_pieces(game, tables, legal)
    elif phase == Phase.PLENTY:
        cards.list_free_resources(game, tables, legal)
    elif phase == Phase.PLACE_SHIP:
        ships.list_new_berths(game, tables, legal)
    elif phase == Phase.FOUND_SETTLEMENT:
        founding.list_settlements(game, tables, legal)
    elif phase == Phase.FOUND_PIECE:
        founding.list_first_pieces(game, tables, legal)


@inline
def _list_main(game: Position, tables: Tables, legal: Choices) -> None:
    """C13: after the roll, a player trades and builds in any order."""
    allow_move(legal, tables, Verb.END, 0, True)
    allow_move(legal, tables, Verb.BUY, 0, cards.can_buy_card(game, tables))
    cards.list_cards(game, tables, legal)
    if tables.supply[Item.BLOCK]:
        pyramid.list_blocks(game, tables, legal)
    harbours.list_trades(game, tables, legal)
    if game.offers_made < tables.max_offers:  # C27
        offers.list_gives(game, tables, game.offer, legal)
    building.list_building(game, tables, legal)
    if tables.ship_moves and not game.ship_moved:  # C12
        ships.list_lifts(game, tables, legal)


@kernel
def play(game: Position, tables: Tables, action: int, named: int) -> int:
    """Make a legal move. Chance is drawn even if its outcome is `named`, as in live play."""
    verb, index = tables.verb[action], tables.index[action]
    fetch_tail(game, tables)
    if verb == Verb.ROLL:
        return _roll(game, tables, named)
    if verb == Verb.STEAL:
        return robber.steal(game, tables.seats_from[game.active, index + 1], named)
    if verb == Verb.BUY:
        card = cards.buy_card(game, tables, named)
        end_if_decided(game, tables)
        return card

    if verb == Verb.END:
        _end_turn(game, tables)
    elif verb == Verb.TRADE:
        harbours.trade(game, tables, index)
    elif Verb.GIVE <= verb <= Verb.DEAL or verb == Verb.COUNTER:
        _bargain(game, tables, verb, index)
    elif verb == Verb.DISCARD:
        robber.discard(game, tables, index)
    elif verb == Verb.ROBBER:
        robber.move_robber(game, tables, index)
    elif verb == Verb.ROAD:
        _place_piece(game, tables, Item.ROAD, index)
    elif verb == Verb.SHIP:
        _place_piece(game, tables, Item.SHIP, index)
    elif verb == Verb.LIFT:
        ships.lift(game, tables, index)
    elif verb == Verb.ROADS:
        cards.play_roads(game)
    elif verb == Verb.PLENTY:
        cards.play_plenty(game)
    elif verb == Verb.TAKE:
        cards.take_free_resource(game, index)
    elif verb == Verb.MONOPOLY:
        cards.play_monopoly(game, tables, index)
    else:
        _play_for_points(game, tables, verb, index)
    return BY_CHANCE


@inline
def _roll(game: Position, tables: Tables, named: int) -> int:
    drawn = chance.below(game.dice_stream, DIE_FACES**2)
    outcome = drawn if named == BY_CHANCE else named
    game.dice[0], game.dice[1] = outcome // DIE_FACES + 1, outcome % DIE_FACES + 1
    game.phase, game.rolled = Phase.MAIN, True
    number = game.dice[0] + game.dice[1]
    if number == ROBBER_NUMBER:
        _roll_seven(game, tables)
    else:
        production.produce(game, number)
    return outcome


@kernel
def _roll_seven(game: Position, tables: Tables) -> None:
    """C15, C16: the pharaoh builds first, which may end the game before anyone discards."""
    if pyramid.pharaoh_builds(game, tables):
        game.black_blocks += 1
        end_if_decided(game, tables)
    if game.status == PLAYING:
        robber.demand_discards(game, tables)


@inline
def _end_turn(game: Position, tables: Tables) -> None:
    game.turns += 1
    if game.turns >= tables.max_turns:  # C34
        stop(game, tables, CUT_OFF)
    else:
        forget_turn(game, tables)
        game.phase = Phase.ROLL
        game.active = game.to_move = seat_after(game.active, 1, tables.players)
        if tables.wins_on_own_turn and may_have_won(game, tables):  # B7
            end_if_decided(game, tables)


@kernel
def _bargain(game: Position, tables: Tables, verb: int, index: int) -> None:
    if verb == Verb.GIVE:
        offers.give(game, tables, index)
    elif verb == Verb.WANT:
        offers.want(game, tables, index)
    elif verb == Verb.ACCEPT:
        offers.accept(game, tables)
    elif verb == Verb.DEAL:
        offers.deal(game, tables, tables.seats_from[game.active, index + 1])
    elif verb == Verb.CANCEL:
        offers.cancel(game, tables)
    elif verb == Verb.OFFER:
        offers.send(game, tables)
    elif verb == Verb.REJECT:
        offers.reject(game, tables)
    else:
        offers.counter(game, tables)


@kernel
def _place_piece(game: Position, tables: Tables, item: int, side: int) -> None:
    building.place_piece(game, tables, game.active, item, side)
    if game.phase == Phase.FOUND_PIECE:
        founding.next_founder(game, tables)
        return
    if item == Item.SHIP:
        ships.note_placed_ship(game, tables, side)
    if game.phase == Phase.FREE_PIECE:
        cards.after_free_piece(game, tables)
    elif game.phase == Phase.PLACE_SHIP:
        game.phase, game.lifted = Phase.MAIN, NOWHERE
    else:
        pay_for(game, tables, game.active, item)
    if game.longest_road == game.active:
        end_if_decided(game, tables)


@kernel
def _play_for_points(game: Position, tables: Tables, verb: int, index: int) -> None:
    """The moves that can raise a score, and so end the game at once (C33)."""
    seat = game.active
    if verb == Verb.KNIGHT:
        cards.play_knight(game)
    elif verb == Verb.BLOCK:
        pyramid.lay_block(game, tables, tables.seats_from[seat, index])
    elif verb == Verb.CITY:
        pay_for(game, tables, seat, Item.CITY)
        building.place_city(game, tables, seat, index)
    elif game.phase == Phase.FOUND_SETTLEMENT:
        founding.found_settlement(game, tables, index)
    else:
        pay_for(game, tables, seat, Item.SETTLEMENT)
        building.place_settlement(game, tables, seat, index)
    end_if_decided(game, tables)
