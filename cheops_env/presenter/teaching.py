"""What the page tells a newcomer besides the rules: what is wanted now, and why not."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS
from cheops_env.rules.robber import HAND_LIMIT
from cheops_env.rules.scoring import ARMY_POINTS, BLESSING_POINTS, CURSE_POINTS
from cheops_env.state import Phase
from cheops_env.summary import TASKS, Summary
from cheops_env.words.meanings import offer_in_words
from pharaoh_gym import View
from pharaoh_gym.presenter import counted

_PIECES = "Roads go along land, and ships along water. They lead to your next settlements."
_TIPS = {
    Phase.FOUND_SETTLEMENT: "Choose a lit corner. It collects from the hexes that it touches. The "
    "more dots under a number, the more often it is rolled.",
    Phase.FOUND_PIECE: _PIECES,
    Phase.FREE_PIECE: _PIECES,
    Phase.ROLL: "The hexes with the number rolled pay everyone. You may play a card first.",
    Phase.DISCARD: f"A 7 costs half of any hand of more than {HAND_LIMIT}. Gold is safe.",
    Phase.ROBBER: "That hex pays nothing while he stays, and you steal from a building on it.",
    Phase.STEAL: "You get one of their resources at random, and never gold.",
    Phase.MAIN: "What you can do is lit. Click anything grey to see why.",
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


def sentence(clause: str) -> str:
    """The clause with a capital and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def prompt(summary: Summary, seat: int, names: Sequence[str]) -> str:
    """What is wanted of `seat`, which is to move."""
    match summary.phase:
        case Phase.ROLL:
            return "Your turn. Roll the dice."
        case Phase.DISCARD:
            return f"Discard {counted(summary.players[seat].discards, 'card')}."
        case Phase.ANSWER:
            return f"{names[summary.active]} offers {offer_in_words(summary)}."
    return sentence(TASKS[summary.phase])


def tip(summary: Summary, seat: int) -> str:
    """What a newcomer in `seat` should know for the decision at hand, or nothing."""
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
    return sentence(plain)
