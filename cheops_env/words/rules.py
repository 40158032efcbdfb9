"""The rules as one text. Its figures are the ones that the kernels use."""

import numpy as np

from cheops_env.board import NONE, Board
from cheops_env.components import (
    BANK,
    BLACK_BLOCKS,
    CARD_NAMES,
    COSTS,
    DECK,
    FOUNDING_ROUNDS,
    KIND_NAMES,
    PYRAMID_BLOCKS,
    STARTING_GOLD,
    SUPPLY,
    Item,
    Kind,
)
from cheops_env.options import Options
from cheops_env.positions.kernels import founder
from cheops_env.rules.cards import FREE_PIECES, SMALLEST_ARMY
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.rules.robber import HAND_LIMIT
from cheops_env.rules.scoring import ARMY_POINTS, BLESSING_POINTS, CITY_POINTS, CURSE_POINTS
from cheops_env.summary import in_words
from cheops_env.tables import ANY_HARBOUR_RATE, BANK_RATE, OWN_HARBOUR_RATE
from cheops_env.words.places import hex_words
from pharaoh_gym.state.telling import listed, paragraphs


def cost(item: Item) -> str:
    """Such as "2 grain, 3 ore"."""
    return in_words({KIND_NAMES[kind]: count for kind, count in COSTS[item].items()})


def founding_order(players: int) -> list[int]:
    """The seat that founds each settlement."""
    return [founder(players, founded) for founded in range(FOUNDING_ROUNDS * players)]


def rules_text(board: Board, options: Options) -> str:
    """The whole rules, for this map and these options."""
    return paragraphs(
        _aim(options),
        _founding(options),
        _turn(),
        _building(options),
        _cards(),
        _trade(options),
        _pyramid(options),
        _map(board, options),
    )


def _aim(options: Options) -> list[str]:
    return [
        f"Cheops is a game of settling, trading and pyramid building for {options.players} "
        "players, a scenario for The Settlers of Catan.",
        f"- A settlement scores 1, a city {CITY_POINTS}, a `point` card 1, the largest army "
        f"{ARMY_POINTS}, the blessing {BLESSING_POINTS} and a curse {CURSE_POINTS}. "
        "There is no longest road.",
        f"- The game ends at once when a player has {options.target} points, the pyramid has "
        f"{PYRAMID_BLOCKS} blocks, or the pharaoh has laid {BLACK_BLOCKS}. The highest score wins, "
        f"and a tie is a shared win. After {options.max_turns} turns in all, it is cut off with "
        "no winner.",
        f"- The resources are {listed(KIND_NAMES[: Kind.GOLD])}: {BANK[Kind.WOOD]} of each. "
        f"There are also {BANK[Kind.GOLD]} gold, and each player starts with {STARTING_GOLD}. Gold "
        "is traded, but is not a resource: it is never counted, discarded or stolen.",
        "- You do not see which resources and development cards an opponent holds, the deck, or "
        "the card in a theft between two others. All else is public.",
    ]


def _founding(options: Options) -> list[str]:
    return [
        "Founding:",
        f"- The seats found in the order {listed(founding_order(options.players))}. Each places a "
        "free settlement, and then a free road or ship that touches it.",
        "- The settlement goes on a corner that touches land and a nile or delta hex. If none is "
        "left, any corner that could hold a building will do.",
        "- Your third settlement pays one card for each numbered hex that it touches. "
        "Then seat 0 takes the first turn.",
    ]


def _turn() -> list[str]:
    return [
        "A turn:",
        "- `roll` two dice. Then trade and build in any order, and `end` the turn.",
        "- Each hex with the rolled number and no robber pays 1 of its kind to each settlement on "
        "it, and 2 to each city. If the bank cannot pay everyone a kind, nobody gets it, unless "
        "only one player is owed it: they take what is left.",
        f"- On a 7, each player with more than {HAND_LIMIT} resources discards half, rounded down: "
        "`discard wool` for one card, or `discard 2 wool, 1 ore` for several. Then the roller "
        "moves the robber to another land hex (`robber C4`), and steals a random resource from an "
        "opponent who has a building there (`steal 1` from seat 1).",
    ]


def _building(options: Options) -> list[str]:
    ships = (
        "- Once a turn after the roll, you may lift a ship (`lift 41 49`) and place it elsewhere, "
        "free. It must not have been placed this turn, and one of its ends must have no building "
        "and no other road or ship of yours."
        if options.ship_moves
        else "- Ships never move."
    )
    return [
        "Building:",
        f"- `road 41 50` costs {cost(Item.ROAD)}, and goes on the side between those two corners, "
        f"along land. `ship 41 49` costs {cost(Item.SHIP)}, and goes between two water hexes, or "
        "water and land. A side holds one piece. One end must hold your building, or hold no "
        "building and meet your road or ship.",
        ships,
        f"- `settle 58` costs {cost(Item.SETTLEMENT)}. The corner must touch land and your road or "
        "ship. No building may stand one hex side away from another.",
        f"- `city 41` costs {cost(Item.CITY)}. It replaces your settlement, which you get back.",
        f"- You have {SUPPLY[Item.SETTLEMENT]} settlements, {SUPPLY[Item.CITY]} cities, "
        f"{SUPPLY[Item.ROAD]} roads, {SUPPLY[Item.SHIP]} ships and {SUPPLY[Item.BLOCK]} blocks.",
    ]


def _cards() -> list[str]:
    return [
        "Development cards:",
        f"- `buy` costs {cost(Item.CARD)}, and draws from a deck of "
        f"{in_words(dict(zip(CARD_NAMES, DECK, strict=True)))}. You may play one card a turn, "
        "before or after the roll, but not one bought that turn. A `point` card scores unplayed.",
        f"- `play knight`: move the robber and steal. The first to play {SMALLEST_ARMY} takes the "
        "largest army, which passes only to a player with more.",
        f"- `play roads`: place {FREE_PIECES} free roads or ships. `play plenty`: take two "
        "resources from the bank (`take ore`). `monopoly ore`: take all of that resource from "
        "every opponent.",
    ]


def _trade(options: Options) -> list[str]:
    offers = [
        f"- You may make up to {options.max_offers} offers a turn to the table, each with 1 to "
        f"{options.offer_size} cards a side and no kind on both: `offer 2 wool for 1 ore`. Card by "
        "card, that is `give wool`, `give wool`, `want ore`, `offer`. A draft that you `cancel` "
        "counts.",
        "- Each opponent in turn says `accept` or `reject`. If any accepted, you choose one "
        "(`deal 1` with seat 1), or `cancel`.",
    ]
    return [
        "Trade:",
        f"- `trade wool ore` pays the bank {BANK_RATE} wool for 1 ore, and likewise for any two "
        f"kinds, gold too. With a building on an `any` harbour you pay {ANY_HARBOUR_RATE}. On a "
        f"kind's own harbour you pay {OWN_HARBOUR_RATE} of that kind.",
        "- You are linked to every building that a chain of roads and ships joins to one of yours, "
        "whoever owns the pieces.",
        "- `trade wool ore via 1` uses a linked harbour of seat 1, if its rate beats yours. "
        f"You also pay that seat {HARBOUR_TOLL} gold. They cannot refuse.",
        *(offers if options.max_offers else ["- Players do not trade with each other."]),
    ]


def _pyramid(options: Options) -> list[str]:
    start = {"settlement": "a building stands on the rim", "block": "a player has laid a block"}
    return [
        "The pyramid:",
        f"- `block` costs {cost(Item.BLOCK)}, and needs your building on a rim corner. Without "
        "one, `block via 1` needs a link to such a building of seat 1, and pays that seat "
        f"{BLOCK_TOLL} gold. A turn allows any number.",
        "- The first to lay a block takes the blessing, which passes only to a player with more "
        "blocks. From then on, all who have the fewest blocks are cursed, except the blessed.",
        f"- Once {start[options.pharaoh_starts]}, the pharaoh lays a black block on every 7, "
        "before the discards. Black blocks count for nobody.",
    ]


def _map(board: Board, options: Options) -> list[str]:
    def name(index: int) -> str:
        is_dealt = options.shuffle and board.hex_number[index]
        return f"{board.hex_names[index]} land" if is_dealt else hex_words(board, index)

    def corners(index: int) -> str:
        return " ".join("-" if at == NONE else str(at) for at in board.hex_corners[index].tolist())

    shuffled = (
        "- Each game deals the land's kinds and numbers, and the harbours' trades, anew. "
        "The position lists them."
    )
    return [
        "The map:",
        *([shuffled] if options.shuffle else []),
        "- Sea, nile and delta are water. The site is the pyramid's ground. Its rim corners are: "
        f"{listed(np.flatnonzero(board.corner_is_rim))}.",
        "- Each hex, with its corners clockwise from the top:",
        *(f"{name(index)}: {corners(index)}" for index in range(board.num_hexes)),
    ]
