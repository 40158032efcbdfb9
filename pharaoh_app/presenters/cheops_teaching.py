"""What the page tells a newcomer to Cheops: the rules, what is wanted now, and why not."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cheops_env.components import BLACK_BLOCKS, FOUNDING_ROUNDS, PYRAMID_BLOCKS, STARTING_GOLD
from cheops_env.rules.cards import SMALLEST_ARMY
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.rules.robber import HAND_LIMIT
from cheops_env.rules.scoring import ARMY_POINTS, BLESSING_POINTS, CITY_POINTS, CURSE_POINTS
from cheops_env.state import Phase
from cheops_env.summary import Summary
from cheops_env.tables import ANY_HARBOUR_RATE, BANK_RATE, OWN_HARBOUR_RATE
from pharaoh_app.presenters.base import counted
from pharaoh_gym import View

PROMPTS = {
    Phase.FOUND_SETTLEMENT: "Choose a corner for a settlement.",
    Phase.FOUND_PIECE: "Choose a side for a road or a ship.",
    Phase.ROLL: "Your turn. Roll the dice.",
    Phase.DISCARD: "Discard {discards} more.",
    Phase.ROBBER: "Choose a hex for the robber.",
    Phase.STEAL: "Choose whom to steal from.",
    Phase.MAIN: "Build, trade, or end the turn.",
    Phase.FREE_PIECE: "Choose a side for a free road or ship.",
    Phase.PLENTY: "Take a resource from the bank.",
    Phase.PLACE_SHIP: "Choose a new side for the ship.",
    Phase.DRAFT: "Put your offer together.",
    Phase.ANSWER: "{active} offers {offer}.",
    Phase.DEAL: "Choose whom to trade with.",
}
_PIECES = "Roads go along land, and ships along water. They lead to your next settlements."
_TIPS = {
    Phase.FOUND_SETTLEMENT: "It will collect from the hexes that it touches. The more dots under "
    "a number, the more often it is rolled.",
    Phase.FOUND_PIECE: _PIECES,
    Phase.FREE_PIECE: _PIECES,
    Phase.ROLL: "The hexes with the number rolled pay everyone. You may play a card first.",
    Phase.DISCARD: f"A 7 costs half of any hand of more than {HAND_LIMIT}. Gold is safe.",
    Phase.ROBBER: "That hex pays nothing while he stays, and you steal from a building on it.",
    Phase.STEAL: "You get one of their resources at random, and never gold.",
    Phase.MAIN: "What you can do is lit. Click anything grey to see why.",
    Phase.DRAFT: "Everyone answers, and then you choose among those who accept.",
}

MEANINGS = {
    "army": f"The largest army: +{ARMY_POINTS} points, for the most knights played.",
    "blessed": f"The pharaoh's blessing: +{BLESSING_POINTS} points, for the most blocks laid.",
    "cursed": f"The pharaoh's curse: {CURSE_POINTS} points, for the fewest blocks laid.",
    "gold": "Gold pays tolls and can be traded. It is never discarded or stolen.",
    "pyramid": f"Everyone's blocks. The game ends when there are {PYRAMID_BLOCKS}.",
    "pharaoh": f"His black blocks, laid on a 7. The game ends when there are {BLACK_BLOCKS}.",
}
"""What the page's labels stand for."""

_TO_THE_READER = {"they": "you", "their": "your", "theirs": "yours", "drafts": "offers"}


def rules(options: Mapping[str, Any]) -> dict[str, str]:
    """Tell the rules in short.

    Args:
        options: The game's options, which the text follows.

    Returns:
        Paragraphs by their titles, the goal first.
    """
    offers = (
        f" You may also make {counted(options['max_offers'], 'offer')} a turn to the other "
        f"players, with up to {counted(options['offer_size'], 'card')} on each side."
    )
    ship_moves = " Once a turn you may move an older ship that has an open end."
    waits = options["pharaoh_starts"] == "block"
    start = "a player has laid a block" if waits else "a building stands on the rim"
    deal = "This board was shuffled: its terrain, numbers and harbours are dealt anew each game. "
    return {
        "Goal": f"Be first to {options['target']} points, or lead when the pyramid or the pharaoh "
        "is done.",
        "Points": f"A settlement scores 1, a city {CITY_POINTS}, a victory point card 1, the "
        f"largest army {ARMY_POINTS} (from {SMALLEST_ARMY} knights), the blessing "
        f"{BLESSING_POINTS}, and the curse {CURSE_POINTS}. There is no longest road.",
        "Founding": deal
        * options.get("shuffle", False)
        + f"Everyone places {FOUNDING_ROUNDS} settlements on the lit corners, each with a road "
        "or a ship. The last one collects at once.",
        "Your turn": "Roll, then trade and build in any order. Each hex with the number rolled "
        "pays 1 card to every settlement on its corners, and 2 to every city.",
        "Building": "Roads go along land and ships along water, in one chain from your buildings. "
        "A settlement needs your road or ship, and no building on the corners next to it. A city "
        "replaces a settlement. You may play one development card a turn, but not one just bought."
        + ship_moves
        * options["ship_moves"],
        "A seven": f"Whoever holds more than {HAND_LIMIT} resources discards half. The roller "
        "moves the robber, who stops a hex from paying, and steals a resource there.",
        "The pyramid": "The golden dots around it are its rim. With a building there, you can lay "
        "blocks. Without one, you need a link to an opponent's building there, and pay them a "
        f"toll of {BLOCK_TOLL} gold a block. A link is any chain of roads and ships from a "
        "building of yours, whoever owns the pieces.",
        "Blessing and curse": "The first to lay a block is blessed, until someone has laid more. "
        "From then on, the others are cursed while they have the fewest blocks.",
        "The pharaoh": f"Once {start}, he adds a black block on every 7. His {BLACK_BLOCKS}th "
        f"ends the game, as does the pyramid's {PYRAMID_BLOCKS}th block. The most points then win.",
        "Gold": f"You start with {STARTING_GOLD}, and gold hexes pay more. It pays tolls and can "
        "be traded, but is never discarded or stolen.",
        "Trade": f"The bank gives 1 card for {BANK_RATE} of a kind. A building at a harbour makes "
        f"that {ANY_HARBOUR_RATE}, or {OWN_HARBOUR_RATE} for the kind shown. With a link, you can "
        f"use an opponent's harbour for a toll of {HARBOUR_TOLL} gold a trade."
        + offers
        * bool(options["max_offers"]),
    }


def tip(summary: Summary, seat: int) -> str:
    """Say what a newcomer should know for the decision at hand.

    Args:
        summary: What the reader sees.
        seat: The seat to move.

    Returns:
        A sentence or two, or nothing.
    """
    if summary.phase == Phase.MAIN and summary.players[seat].cursed:
        return f"The curse costs you {-CURSE_POINTS} points while you have the fewest blocks."
    return _TIPS.get(summary.phase, "")


def refusals(view: View) -> dict[str, str]:
    """Say why moves are illegal, with the game's own reasons.

    Args:
        view: The view of the seat to move.

    Returns:
        For each field of the action layout, a sentence on its first illegal action.
    """
    reasons, game, mask = {}, view.game, view.mask
    for name, field in game.action_layout.items():
        for index in np.flatnonzero(~mask[field.slice])[:1].tolist():
            reason = game.definition.why_illegal(view.fields, field.start + index)
            reasons[name] = _to_the_reader(reason, game.options)
    return reasons


def _to_the_reader(reason: str, options: Mapping[str, Any]) -> str:
    """A clause about "them" that cites rules and options, as a plain sentence about "you"."""
    words = _TO_THE_READER | {
        "`offer_size`": str(options["offer_size"]),
        "`max_offers`": "this game",
    }
    plain = re.sub(r" \(C[^)]*\)", "", reason)
    plain = re.sub(r"[\w`]+", lambda found: words.get(found[0], found[0]), plain)
    plain = re.sub(r"\b1 (card|offer)s\b", r"1 \1", plain)
    return f"{plain[0].upper()}{plain[1:]}."
