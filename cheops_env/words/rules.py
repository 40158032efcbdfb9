"""The rules of Cheops and of Catan in words, with the figures of the game's own options.

A typed move stands only in a parenthesis that opens with a backtick, which the page leaves out.
"""

import numpy as np

from cheops_env.board import NONE, Board
from cheops_env.components import (
    ANY_HARBOUR_RATE,
    BANK_RATE,
    BLACK_BLOCKS,
    CITY_POINTS,
    FREE_PIECES,
    FREE_RESOURCES,
    KIND_NAMES,
    OWN_HARBOUR_RATE,
    PYRAMID_BLOCKS,
    RESOURCES,
    Card,
    Item,
    Kind,
)
from cheops_env.options import HexOptions
from cheops_env.positions.kernels import founder
from cheops_env.rules.cards import SMALLEST_ARMY
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.rules.roads import SHORTEST_LONGEST_ROAD
from cheops_env.summary import in_words
from cheops_env.words.places import hex_words
from pharaoh_gym.state.telling import bulleted, listed, paragraphs


def founding_order(options: HexOptions) -> list[int]:
    """The seat that founds each settlement."""
    settlements = options.founding_rounds * options.players
    return [founder(options.players, founded) for founded in range(settlements)]


def rules_text(board: Board, options: HexOptions) -> str:
    """The whole rules, and the map with its corners."""
    return paragraphs(*bulleted(rule_sections(board, options)), _map(board, options))


def rule_sections(board: Board, options: HexOptions) -> dict[str, list[str]]:
    """The rules by title, for this map and these options. What the game lacks goes unmentioned."""
    writer = _Writer(board, options)
    sections = {
        "Goal": writer.goal(),
        "Founding": writer.founding(),
        "A turn": writer.turn(),
        "Building": writer.building(),
        "The longest road": writer.longest_road(),
        "Development cards": writer.cards(),
        "Trade": [*writer.bank_trade(), *writer.player_trade()],
        "The pyramid": writer.pyramid(),
    }
    return {title: rules for title, rules in sections.items() if rules}


class _Writer:
    """Writes each section. The moves that it gives as examples exist on the board."""

    def __init__(self, board: Board, options: HexOptions) -> None:
        self.board, self.options, self.rules = board, options, options.rules
        self.has_scenario = self.rules.has_scenario
        self.piece = "road or ship" if self.has_scenario else "road"
        self.pieces = "roads or ships" if self.has_scenario else "roads"

    def goal(self) -> list[str]:
        options, rules, points = self.options, self.rules, self.rules.points
        scores = {"a city": CITY_POINTS, "a `point` card": 1, "the largest army": points.army}
        scores |= {"the longest road": points.longest_road} if points.longest_road else {}
        game = f"Catan is a game of settling and trading for {options.players} players."
        ending = f"The first player with {options.target} points wins."
        gold = ""
        if self.has_scenario:
            scores |= {"the blessing": points.blessing, "a curse": points.curse}
            game = (
                f"Cheops is a game of settling, trading and pyramid building for {options.players} "
                "players, a scenario for The Settlers of Catan."
            )
            ending += (
                f" The game also ends when the pyramid has {PYRAMID_BLOCKS} blocks, or the pharaoh "
                f"has laid {BLACK_BLOCKS}. Then the highest score wins, and a tie is a shared win."
            )
            gold = (
                f" There are also {rules.bank[Kind.GOLD]} gold, and each player starts with "
                f"{options.starting_gold}. Gold is traded, but is not a resource: it is never "
                "counted, discarded or stolen."
            )
        others = listed(f"{what} {count}" for what, count in scores.items())
        no_road = "" if points.longest_road else " There is no longest road."
        return [
            game,
            f"A settlement scores 1, {others}.{no_road}",
            f"{ending} After {options.max_turns} turns in all, it is cut off with no winner.",
            f"The resources are {listed(KIND_NAMES[:RESOURCES])}: {rules.bank[0]} of each.{gold}",
            "You do not see which resources and development cards an opponent holds, the deck, or "
            "the card in a theft between two others. All else is public.",
        ]

    def founding(self) -> list[str]:
        where = (
            "The settlement goes on a corner that touches land and a nile or delta hex. If none is "
            "left, any corner that could hold a building will do."
            if self.has_scenario
            else "The settlement goes on any corner that could hold a building."
        )
        return [
            f"The seats found in the order {listed(founding_order(self.options))}. Each places a "
            f"free settlement, and then a free {self.piece} that touches it.",
            where,
            "Your last founding settlement pays one card for each numbered hex that it touches. "
            "Then seat 0 takes the first turn.",
        ]

    def turn(self) -> list[str]:
        land = self.board.hex_names[self.board.robber_start]
        return [
            "Roll two dice (`roll`). Then trade and build in any order, and end the turn (`end`).",
            "Each hex with the rolled number and no robber pays 1 of its kind to each settlement "
            "on it, and 2 to each city. If the bank cannot pay everyone a kind, nobody gets it, "
            "unless only one player is owed it: they take what is left.",
            f"On a 7, each player with more than {self.options.discard_limit} resources discards "
            "half, rounded down (`discard wool`, or several: `discard 2 wool, 1 ore`). Then the "
            f"roller moves the robber to another land hex (`robber {land}`), and steals a random "
            "resource from an opponent who has a building there (`steal 1` from seat 1).",
        ]

    def building(self) -> list[str]:
        road = self.side(self.board.side_fits_road)
        corner = np.flatnonzero(self.board.corner_is_land)[0]
        supply = (f"{count} {name}" for name, count in self.rules.entries("supply").items())
        return [
            f"A road (`road {road}`) costs {self.cost(Item.ROAD)}, and goes on a side of a land "
            "hex, between two corners. A side holds one piece. One end must hold your building, "
            f"or hold no building and meet your {self.piece}.",
            *(self.ships() if self.has_scenario else []),
            f"A settlement (`settle {corner}`) costs {self.cost(Item.SETTLEMENT)}. Its corner must "
            f"touch land and your {self.piece}. No building may stand one side away from another.",
            f"A city (`city {corner}`) costs {self.cost(Item.CITY)}. It replaces your settlement, "
            "which you get back.",
            f"You have {listed(supply)}.",
        ]

    def ships(self) -> list[str]:
        side = self.side(self.board.side_fits_ship)
        moving = (
            f"Once a turn after the roll, you may lift a ship (`lift {side}`) and place it "
            "elsewhere, free. It must not have been placed this turn, and one of its ends must "
            "have no building and no other road or ship of yours."
        )
        return [
            f"A ship (`ship {side}`) costs {self.cost(Item.SHIP)}. It is placed like a road, but "
            "between two water hexes, or water and land.",
            moving if self.options.ship_moves else "Ships never move.",
        ]

    def longest_road(self) -> list[str]:
        if not self.rules.points.longest_road:
            return []
        return [
            f"Your road length is the most of your {self.pieces} that can be walked in a row, with "
            "none used twice. The walk may not pass an opponent's building, so a new settlement "
            "can cut a road.",
            f"The longest road needs a length of {SHORTEST_LONGEST_ROAD}. Its holder keeps it "
            "until another's road is longer. It then goes to the longest, or to nobody in a tie.",
            f"You can win with {self.options.target} points only on your own turn.",
        ]

    def cards(self) -> list[str]:
        effects = {
            Card.KNIGHT: "A `knight` card (`play knight`) lets you move the robber and steal. The "
            f"first to play {SMALLEST_ARMY} takes the largest army, which passes only to a player "
            "with more.",
            Card.POINT: "A `point` card scores unplayed and unseen.",
            Card.ROADS: f"A `roads` card (`play roads`) places {FREE_PIECES} free {self.pieces}.",
            Card.PLENTY: f"A `plenty` card (`play plenty`) lets you take {FREE_RESOURCES} "
            "resources from the bank (`take ore`).",
            Card.MONOPOLY: "A `monopoly` card (`monopoly ore`) takes all of one resource from "
            "every opponent.",
        }
        if not any(self.rules.deck):
            return ["The deck is empty, so there are none."]
        return [
            f"A card (`buy`) costs {self.cost(Item.CARD)}, and is drawn from a deck of "
            f"{in_words(self.rules.entries('deck'))}. You may play one card a turn, before or "
            "after the roll, but not one bought that turn.",
            *(effect for card, effect in effects.items() if self.rules.deck[card]),
        ]

    def bank_trade(self) -> list[str]:
        bank = (
            f"The bank takes {BANK_RATE} of a kind for 1 of any other (`trade wool ore` pays wool "
            f"for ore){', gold too' * self.has_scenario}. With a building on an `any` harbour you "
            f"pay {ANY_HARBOUR_RATE}. On a kind's own harbour you pay {OWN_HARBOUR_RATE} of it."
        )
        links = [
            "You are linked to every building that a chain of roads and ships joins to one of "
            "yours, whoever owns the pieces.",
            "You may use an opponent's linked harbour (`trade wool ore via 1` for seat 1's), if "
            f"its rate beats yours. You also pay them {HARBOUR_TOLL} gold. They cannot refuse.",
        ]
        return [bank, *links * self.has_scenario]

    def player_trade(self) -> list[str]:
        options = self.options
        if not options.max_offers:
            return ["Players do not trade with each other."]
        counter = (
            "An opponent may instead make a counter-offer (`counter 1 ore for 1 wool` gives ore "
            "and gets wool), within the same limits. Dropping its draft is a rejection. You may "
            "then deal on their terms, if you have the cards. A counter-offer cannot be countered, "
            "and is not counted among the offers."
        )
        return [
            f"You may make up to {options.max_offers} offers a turn to all opponents, each with 1 "
            f"to {options.offer_size} cards a side and no kind on both (`offer 2 wool for 1 ore`, "
            "or card by card: `give wool`, `give wool`, `want ore`, `offer`). A draft that you "
            "drop (`cancel`) counts too.",
            "Each opponent in turn accepts (`accept`) or rejects (`reject`). If any accepted, you "
            "deal with one of them (`deal 1` with seat 1), or with none (`cancel`).",
            *[counter] * options.counter_offers,
        ]

    def pyramid(self) -> list[str]:
        if not self.has_scenario:
            return []
        start = {"settlement": "a building stands on the rim", "block": "a player has laid a block"}
        return [
            f"A block (`block`) costs {self.cost(Item.BLOCK)}, and needs your building on a rim "
            "corner. Without one, it needs a link to such a building of an opponent (`block via 1` "
            f"for seat 1's), whom you pay {BLOCK_TOLL} gold. A turn allows any number.",
            "The first to lay a block takes the blessing, which passes only to a player with more "
            "blocks. From then on, all who have the fewest blocks are cursed, except the blessed.",
            f"Once {start[self.options.pharaoh_starts]}, the pharaoh lays a black block on every "
            "7, before the discards. Black blocks count for nobody.",
        ]

    def cost(self, item: Item) -> str:
        return in_words(self.rules.price(item))

    def side(self, fits: np.ndarray) -> str:
        """The corners of a side that `fits`, or of any side if none does."""
        return " ".join(map(str, self.board.side_corners[fits.argmax()].tolist()))


def _map(board: Board, options: HexOptions) -> list[str]:
    rules = options.rules

    def name(index: int) -> str:
        is_dealt = board.hex_is_land if rules.deserts_move else board.hex_number
        is_unknown = options.shuffle and is_dealt[index]
        return f"{board.hex_names[index]} land" if is_unknown else hex_words(board, index)

    shuffled = (
        "- Each game deals the land's kinds and numbers, and the harbours' trades, anew. "
        "The position lists them."
    )
    scenario = (
        "- Sea, nile and delta are water. The site is the pyramid's ground. Its rim corners are: "
        f"{listed(np.flatnonzero(board.corner_is_rim))}."
    )
    return [
        "The map:",
        *[shuffled] * options.shuffle,
        *[scenario] * rules.has_scenario,
        "- Each hex, with its corners clockwise from the top:",
        *(
            f"{name(index)}: {' '.join('-' if at == NONE else str(at) for at in corners)}"
            for index, corners in enumerate(board.hex_corners.tolist())
            if set(corners) != {NONE}
        ),
    ]
