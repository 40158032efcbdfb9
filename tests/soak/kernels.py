"""The soak's inner loop, and what it checks after every move."""

from cheops_env.components import CARDS, KINDS, RESOURCES, Card, Item
from cheops_env.state import CORNER_WORDS, SIDE_WORDS
from cheops_env.state import Position as Cheops
from cheops_env.tables import Tables as CheopsTables
from faraon_env.state import NO_STONE
from faraon_env.state import Position as Faraon
from faraon_env.tables import Tables as FaraonTables
from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import call_at, entry, kernel
from pharaoh_gym.native.structs import Array, Bytes, scratch

FAULTS = (
    None,
    "no move is legal",
    "resources or gold are not conserved",
    "the card count is unsound",
    "development cards are not conserved",
    "pieces are not conserved",
)
SOUND, NO_MOVE, KINDS_LOST, COUNT_UNSOUND, CARDS_LOST, PIECES_LOST = range(len(FAULTS))


@kernel
def check_faraon(game: Faraon, tables: FaraonTables) -> int:
    unowned, is_sound = game.occupied, bits.count(game.occupied) <= tables.stones
    for seat in range(tables.players):
        if game.owned[seat] != NO_STONE:
            is_sound &= unowned >> game.owned[seat] & 1 != 0
            unowned &= ~(1 << game.owned[seat])
    return SOUND if is_sound else PIECES_LOST


@kernel
def check_cheops(game: Cheops, tables: CheopsTables) -> int:
    for kind in range(KINDS):
        total = game.bank[kind]
        for seat in range(tables.players):
            total += game.hands[seat, kind]
            if not 0 <= game.known[seat, kind] <= game.hands[seat, kind]:
                return COUNT_UNSOUND
            for watcher in range(tables.players if kind < RESOURCES else 0):
                unknown = game.hands[seat, kind] - game.known[seat, kind]
                if not 0 <= game.glimpsed[watcher, seat, kind] <= unknown:
                    return COUNT_UNSOUND
        if total != tables.bank[kind] or game.bank[kind] < 0:
            return KINDS_LOST

    for card in range(CARDS):
        total = lowest = game.deck[card]
        for seat in range(tables.players):
            total += game.cards[seat, card] + game.knights[seat] * (card == Card.KNIGHT)
            lowest = min(lowest, game.cards[seat, card])
        leaves_the_game = card != Card.KNIGHT and card != Card.POINT
        if (
            lowest < 0
            or total > tables.deck[card]
            or (total < tables.deck[card] and not leaves_the_game)
        ):
            return CARDS_LOST

    for seat in range(tables.players):
        buildings = cities = pieces = ships = 0
        for word in range(CORNER_WORDS):
            buildings += bits.count(game.buildings[seat, word])
            cities += bits.count(game.buildings[seat, word] & game.cities[word])
        for word in range(SIDE_WORDS):
            pieces += bits.count(game.pieces[seat, word])
            ships += bits.count(game.pieces[seat, word] & game.ships[word])
        for item, built in enumerate((buildings - cities, cities, pieces - ships, ships)):
            if (
                built + game.supply[seat, item] != tables.supply[item]
                or built > tables.supply[item]
            ):
                return PIECES_LOST
        if game.supply[seat, Item.BLOCK] < 0:
            return PIECES_LOST
    return SOUND


CHECKS = {"faraon": check_faraon, "cheops": check_cheops, "catan": check_cheops}


@entry
def play_checked(
    engines: Array, record: Bytes, players: Array, stream: Array, check: int, log: Array
) -> tuple[int, int]:
    """Play `record` to its end or its first fault. Return the fault, and the moves in `log`."""
    rules, game, legal, moves = engines[0], engine.header(record), scratch(Choices), 0
    while True:
        fault = call_at(check, (game, rules.tables))
        if fault != SOUND or game.status != PLAYING:
            return fault, moves
        engine.list_legal(rules, game, legal)
        if legal.count == 0:
            return NO_MOVE, moves
        log[moves] = policy.choose(rules, players[game.to_move], game, legal, stream)
        engine.play(rules, game, log[moves], BY_CHANCE)
        moves += 1
