"""The fields of an observation. Seats are counted from the observer, who is seat 0."""

from cheops_env.board import Board
from cheops_env.components import (
    BANK,
    BLACK_BLOCKS,
    CARDS,
    DECK,
    KINDS,
    RESOURCES,
    SUPPLIED_ITEMS,
    SUPPLY,
    Card,
    Item,
)
from cheops_env.hexes import HIGHEST_NUMBER, TERRAINS, TRADES
from cheops_env.options import HIGHEST_TARGET, LARGEST_OFFER, MOST_OFFERS
from cheops_env.rules.cards import FREE_PIECES
from cheops_env.rules.scoring import ARMY_POINTS, BLESSING_POINTS, CITY_POINTS, CURSE_POINTS
from cheops_env.state import PHASES
from cheops_env.tables import BANK_RATE
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.layout import Layout, Part

ROAD, SHIP, PLACED_SHIP, LIFTED_SHIP = 1, 2, 3, 4
"""The values in `sides`."""

_ONE, _SEATS = (1,), (MAX_SEATS,)
_ALL_RESOURCES = sum(BANK[:RESOURCES])
_BEST_SCORE = (
    SUPPLY[Item.SETTLEMENT]
    + CITY_POINTS * SUPPLY[Item.CITY]
    + DECK[Card.POINT]
    + ARMY_POINTS
    + BLESSING_POINTS
)

FIXED_SIZE_PARTS = [
    Part("phase", (PHASES,), "The decision that the game waits for, by `Phase`"),
    Part("seats", _SEATS, "Whether each seat plays"),
    Part("to_move", _SEATS, "The seat to move; all zero once the game is over"),
    Part("active", _SEATS, "The seat whose turn it is"),
    Part("hands", (MAX_SEATS, KINDS), "One's own hand; of an opponent, a lower bound", BANK),
    Part("known", (KINDS,), "The lower bound that the opponents have of one's own hand", BANK),
    Part("resource_counts", _SEATS, "How many resources each seat holds", _ALL_RESOURCES),
    Part("bank", (KINDS,), "The bank's cards", BANK),
    Part("cards", (CARDS,), "One's own development cards", DECK),
    Part("new_cards", (CARDS,), "Those of them that were bought this turn", DECK),
    Part("card_counts", _SEATS, "How many development cards each seat holds", sum(DECK)),
    Part("unseen_cards", (CARDS,), "The cards in the deck and with opponents, together", DECK),
    Part(
        "scores",
        _SEATS,
        "Points plus 2; an opponent's `point` cards count only at the end",
        _BEST_SCORE - CURSE_POINTS,
    ),
    Part(
        "supply",
        (MAX_SEATS, SUPPLIED_ITEMS),
        "Settlements, cities, roads, ships and blocks left",
        SUPPLY,
    ),
    Part("knights", _SEATS, "Knights played", DECK[Card.KNIGHT]),
    Part("army", _SEATS, "Who has the largest army"),
    Part("blessed", _SEATS, "Who has the blessing"),
    Part("cursed", _SEATS, "Who is cursed"),
    Part("black_blocks", _ONE, "The pharaoh's blocks in the pyramid", BLACK_BLOCKS),
    Part(
        "rates",
        (MAX_SEATS, KINDS),
        "One's own bank rates, then those at each opponent's linked harbours",
        BANK_RATE,
    ),
    Part("rim", _SEATS, "Whether one has a building on the rim, then a link to each opponent's"),
    Part("discards", _SEATS, "Discards still owed", _ALL_RESOURCES // 2),
    Part("offer", (2, KINDS), "What the active seat gives, and what it wants", LARGEST_OFFER),
    Part("accepted", _SEATS, "Who has accepted the offer"),
    Part("offers_made", _ONE, "Drafts begun this turn", MOST_OFFERS),
    Part("rolled", _ONE, "Whether the dice were rolled this turn"),
    Part("card_played", _ONE, "Whether a card was played this turn"),
    Part("bought", _ONE, "Cards bought this turn", sum(DECK)),
    Part("ship_moved", _ONE, "Whether a ship was lifted this turn"),
    Part("remaining", _ONE, "Free pieces to place, or free resources to take", FREE_PIECES),
    Part("target", _ONE, "The option", HIGHEST_TARGET),
    Part("max_offers", _ONE, "The option", MOST_OFFERS),
    Part("offer_size", _ONE, "The option", LARGEST_OFFER),
    Part("ship_moves", _ONE, "The option"),
    Part("pharaoh_waits", _ONE, 'Whether the option `pharaoh_starts` is `"block"`'),
]
"""The fields whose sizes do not depend on the map."""

HIDDEN_PARTS = [
    Part("all_hands", (MAX_SEATS, KINDS), "Every seat's true hand", BANK),
    Part("all_cards", (MAX_SEATS, CARDS), "Every seat's development cards", DECK),
    Part("all_new_cards", (CARDS,), "Those that the active seat bought this turn", DECK),
    Part("deck", (CARDS,), "The cards in the deck", DECK),
]


def _dealt_parts(board: Board) -> list[Part]:
    hexes, harbours = (board.num_hexes,), (len(board.harbour_sides),)
    return [
        Part("terrain", hexes, "Each hex's terrain, by `TERRAINS`", len(TERRAINS) - 1),
        Part("numbers", hexes, "Each hex's number, or 0", HIGHEST_NUMBER),
        Part("harbours", harbours, "Each harbour's trade, by `TRADES`", len(TRADES) - 1),
    ]


def observation_layout(board: Board, *, full: bool = False, shuffle: bool = False) -> Layout:
    """Name the bytes of an observation.

    Args:
        board: The map. Only its counts of hexes, corners, sides and harbours matter.
        full: Whether the hidden fields follow at the end.
        shuffle: Whether the dealt board follows the fields of a fixed one.

    Returns:
        The fields, in order.
    """
    board_parts = [
        Part("corners", (board.num_corners, MAX_SEATS), "By seat: 1 a settlement, 2 a city", 2),
        Part(
            "sides",
            (board.num_sides, MAX_SEATS),
            "By seat: 1 a road, 2 a ship. Under `ship_moves`: 3 a ship placed this turn, 4 lifted",
            LIFTED_SHIP,
        ),
        Part("robber", (board.num_hexes,), "The robber's hex"),
    ]
    dealt_parts = _dealt_parts(board) if shuffle else []
    return Layout(board_parts + FIXED_SIZE_PARTS + dealt_parts + (HIDDEN_PARTS if full else []))


TABLE_PARTS = FIXED_SIZE_PARTS  # Its earlier name.
