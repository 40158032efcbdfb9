"""The fields of an observation. Seats are counted from the observer, who is seat 0."""

from cheops_env.board import Board
from cheops_env.components import (
    BANK,
    BANK_RATE,
    BLACK_BLOCKS,
    CARDS,
    FREE_PIECES,
    Card,
    Item,
    Kind,
)
from cheops_env.hexes import HIGHEST_NUMBER, LAND, TERRAINS, TRADES
from cheops_env.options import (
    HIGHEST_TARGET,
    LARGEST_OFFER,
    MOST_OFFERS,
    HexOptions,
    logged_offers,
)
from cheops_env.ruleset import Ruleset
from cheops_env.state import PHASES, Answer
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.layout import Layout, Part

ROAD, SHIP, PLACED_SHIP, LIFTED_SHIP = 1, 2, 3, 4
"""The values in `sides`."""

_ONE, _SEATS = (1,), (MAX_SEATS,)
_ALL_RESOURCES = sum(BANK[: Kind.GOLD])
_SCENARIO_ONLY = {
    "blessed",
    "cursed",
    "black_blocks",
    "rim",
    "ship_moved",
    "ship_moves",
    "pharaoh_waits",
}


def _card_bounds(rules: Ruleset) -> tuple[int, ...]:
    """No bound is 0, which would make a scaled observation divide by it."""
    return tuple(max(count, 1) for count in rules.deck)


def fixed_size_parts(rules: Ruleset) -> list[Part]:
    """The fields whose sizes depend neither on the map nor on an option."""
    kinds, bank, deck = rules.kinds, rules.bank[: rules.kinds], _card_bounds(rules)
    supply = tuple(max(count, 1) for count in rules.supply[: rules.supplied_items])
    if rules.has_scenario:
        points, items = f"Points plus {-rules.points.curse}", "roads, ships and blocks"
        rates = "One's own bank rates, then those at each opponent's linked harbours"
    else:
        points, items, rates = "Points", "and roads", "One's own bank rates"
    parts = [
        Part("phase", (PHASES,), "The decision that the game waits for, by `Phase`"),
        Part("seats", _SEATS, "Whether each seat plays"),
        Part("to_move", _SEATS, "The seat to move; all zero once the game is over"),
        Part("active", _SEATS, "The seat whose turn it is"),
        Part("hands", (MAX_SEATS, kinds), "One's own hand; of an opponent, a lower bound", bank),
        Part("known", (kinds,), "The lower bound that the opponents have of one's own hand", bank),
        Part("resource_counts", _SEATS, "How many resources each seat holds", _ALL_RESOURCES),
        Part("bank", (kinds,), "The bank's cards", bank),
        Part("cards", (CARDS,), "One's own development cards", deck),
        Part("new_cards", (CARDS,), "Those of them that were bought this turn", deck),
        Part("card_counts", _SEATS, "How many development cards each seat holds", sum(deck)),
        Part("unseen_cards", (CARDS,), "The cards in the deck and with opponents, together", deck),
        Part(
            "scores",
            _SEATS,
            f"{points}; an opponent's `point` cards count only at the end",
            rules.best_score - rules.points.curse,
        ),
        Part("supply", (MAX_SEATS, len(supply)), f"Settlements, cities, {items} left", supply),
        Part("knights", _SEATS, "Knights played", deck[Card.KNIGHT]),
        Part("army", _SEATS, "Who has the largest army"),
        Part("blessed", _SEATS, "Who has the blessing"),
        Part("cursed", _SEATS, "Who is cursed"),
        Part("black_blocks", _ONE, "The pharaoh's blocks in the pyramid", BLACK_BLOCKS),
        Part("rates", (MAX_SEATS, kinds) if rules.has_scenario else (kinds,), rates, BANK_RATE),
        Part(
            "rim", _SEATS, "Whether one has a building on the rim, then a link to each opponent's"
        ),
        Part("discards", _SEATS, "Discards still owed", _ALL_RESOURCES // 2),
        Part("offer", (2, kinds), "What the active seat gives, and what it wants", LARGEST_OFFER),
        Part("accepted", _SEATS, "Who has accepted the offer"),
        Part("offers_made", _ONE, "Drafts begun this turn", MOST_OFFERS),
        Part("rolled", _ONE, "Whether the dice were rolled this turn"),
        Part("card_played", _ONE, "Whether a card was played this turn"),
        Part("bought", _ONE, "Cards bought this turn", sum(deck)),
        Part("ship_moved", _ONE, "Whether a ship was lifted this turn"),
        Part("remaining", _ONE, "Free pieces to place, or free resources to take", FREE_PIECES),
        Part("target", _ONE, "The option", HIGHEST_TARGET),
        Part("max_offers", _ONE, "The option", MOST_OFFERS),
        Part("offer_size", _ONE, "The option", LARGEST_OFFER),
        Part("ship_moves", _ONE, "The option"),
        Part("pharaoh_waits", _ONE, 'Whether the option `pharaoh_starts` is `"block"`'),
    ]
    return [part for part in parts if rules.has_scenario or part.name not in _SCENARIO_ONLY]


def hidden_parts(rules: Ruleset) -> list[Part]:
    """The fields that a full observation has after a seat's own."""
    deck, bank = _card_bounds(rules), rules.bank[: rules.kinds]
    return [
        Part("all_hands", (MAX_SEATS, rules.kinds), "Every seat's true hand", bank),
        Part("all_cards", (MAX_SEATS, CARDS), "Every seat's development cards", deck),
        Part("all_new_cards", (CARDS,), "Those that the active seat bought this turn", deck),
        Part("deck", (CARDS,), "The cards in the deck", deck),
    ]


def _board_parts(board: Board, rules: Ruleset) -> list[Part]:
    sides = Part("sides", (board.num_sides, MAX_SEATS), "By seat: 1 a road", ROAD)
    if rules.has_scenario:
        ships = "2 a ship. Under `ship_moves`: 3 a ship placed this turn, 4 lifted"
        sides = sides._replace(doc=f"{sides.doc}, {ships}", high=LIFTED_SHIP)
    return [
        Part("corners", (board.num_corners, MAX_SEATS), "By seat: 1 a settlement, 2 a city", 2),
        sides,
        Part("robber", (board.num_hexes,), "The robber's hex"),
    ]


def _dealt_parts(board: Board, rules: Ruleset) -> list[Part]:
    hexes, harbours = (board.num_hexes,), (len(board.harbour_sides),)
    terrains = TERRAINS if rules.has_scenario else LAND
    return [
        Part("terrain", hexes, "Each hex's terrain, by `TERRAINS`", len(terrains) - 1),
        Part("numbers", hexes, "Each hex's number, or 0", HIGHEST_NUMBER),
        Part("harbours", harbours, "Each harbour's trade, by `TRADES`", len(TRADES) - 1),
    ]


def _road_parts(rules: Ruleset) -> list[Part]:
    pieces = rules.supply[Item.ROAD] + rules.supply[Item.SHIP]
    return [
        Part("road_lengths", _SEATS, "Each seat's road length", pieces),
        Part("longest_road", _SEATS, "Who has the longest road"),
    ]


def _offer_parts(offers: int, rules: Ruleset) -> list[Part]:
    return [
        Part(
            "terms",
            (offers, MAX_SEATS, 2, rules.kinds),
            "By offer of this turn and by seat: what it offered to give, and what it wanted",
            LARGEST_OFFER,
        ),
        Part(
            "answers",
            (offers, MAX_SEATS),
            "By offer and seat: 1 rejected, 2 accepted, 3 countered",
            int(max(Answer)),
        ),
        Part("partners", (offers, MAX_SEATS), "By offer: the seat with which it ended in a deal"),
    ]


def observation_layout(board: Board, options: HexOptions, *, full: bool = False) -> Layout:
    """Name the bytes of an observation. What an option adds comes after all the rest.

    Args:
        board: The map. Only its counts of hexes, corners, sides and harbours matter.
        options: The game's options.
        full: Whether the hidden fields follow at the end.

    Returns:
        The fields, in order.
    """
    rules, offers = options.rules, logged_offers(options)
    return Layout(
        _board_parts(board, rules)
        + fixed_size_parts(rules)
        + (_dealt_parts(board, rules) if options.shuffle else [])
        + (_road_parts(rules) if rules.points.longest_road else [])
        + (_offer_parts(offers, rules) if offers else [])
        + (hidden_parts(rules) if full else [])
    )
