"""What the page tells a newcomer besides the rules: what is wanted now, and why not."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS
from cheops_env.options import HexOptions
from cheops_env.ruleset import Ruleset
from cheops_env.state import Phase
from cheops_env.summary import Summary
from cheops_env.words.meanings import terms_in_words
from pharaoh_gym import View
from pharaoh_gym.presenter import counted

_TO_THE_READER = {"they": "you", "their": "your", "theirs": "yours", "drafts": "offers"}


def sentence(clause: str) -> str:
    """The clause with a capital and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def key(rules: Ruleset) -> list[str]:
    """How to read the board."""
    return [
        "The more dots under a number, the more often it is rolled. A round sign on the water is "
        "a harbour, which serves the two corners at its piers.",
        *["The golden dots around the pyramid are its rim."] * rules.has_scenario,
    ]


def meanings(rules: Ruleset) -> dict[str, str]:
    """What the page's labels stand for."""
    army, road, blessing, curse = (
        f"{each:+} point{'s' * (abs(each) != 1)}" for each in rules.points
    )
    return {
        "army": f"The largest army: {army}, for the most knights played.",
        "longest road": f"The longest road: {road}, for the most roads in a row.",
        "blessed": f"The pharaoh's blessing: {blessing}, for the most blocks laid.",
        "cursed": f"The pharaoh's curse: {curse}, for the fewest blocks laid.",
        "pyramid": f"Everyone's blocks. The game ends when there are {PYRAMID_BLOCKS}.",
        "pharaoh": f"His black blocks, laid on a 7. The game ends when there are {BLACK_BLOCKS}.",
    }


def prompt(summary: Summary, names: Sequence[str]) -> str:
    """What is wanted of the seat to move."""
    match summary.phase:
        case Phase.ROLL:
            return "Your turn. Roll the dice."
        case Phase.DISCARD:
            return f"Discard {counted(summary.players[summary.to_move].discards, 'card')}."
        case Phase.ANSWER:
            return f"{names[summary.active]} offers {terms_in_words(summary.give, summary.want)}."
    return sentence(summary.task)


def tip(summary: Summary, options: HexOptions) -> str:
    """What a newcomer should know for the decision at hand, or nothing."""
    has_scenario, curse = summary.rules.has_scenario, -summary.rules.points.curse
    match summary.phase:
        case Phase.FOUND_SETTLEMENT:
            return "It collects from the hexes that it touches, whenever their numbers are rolled."
        case Phase.FOUND_PIECE | Phase.FREE_PIECE:
            roads = "Roads go along land, and ships along water. They" if has_scenario else "Roads"
            return f"{roads} lead to your next settlements."
        case Phase.ROLL:
            return "The hexes with the number rolled pay everyone. You may play a card first."
        case Phase.DISCARD:
            safe = " Gold is safe." * has_scenario
            return f"A 7 costs half of any hand of more than {options.discard_limit}.{safe}"
        case Phase.ROBBER:
            return "That hex pays nothing while he stays, and you steal from a building on it."
        case Phase.STEAL:
            return f"You get one of their resources at random{', and never gold' * has_scenario}."
        case Phase.MAIN if summary.players[summary.to_move].cursed and curse:
            return (
                f"The curse costs you {counted(curse, 'point')} while you have the fewest blocks."
            )
        case Phase.MAIN:
            return "What you can do is lit. Click anything grey to see why."
    return ""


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
