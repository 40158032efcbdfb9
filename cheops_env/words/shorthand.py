"""A whole offer, counter-offer or discard as one line, where the rules take it card by card."""

import itertools
import re
from collections import Counter
from typing import Any

from cheops_env.components import KIND_NAMES
from cheops_env.state import GIVE, WANT, Phase
from cheops_env.summary import in_words
from pharaoh_gym.errors import IllegalMoveError

_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_CARD = rf"(?:([1-9]\d?|{'|'.join(_NUMBERS)}) (?:x )?)?({'|'.join(KIND_NAMES)})s?"


def _cards(verb: str) -> str:
    """A pattern for a list of cards, in which `verb` may be said again."""
    return rf"{_CARD}(?: (?:and )?(?:{verb} )?{_CARD})*"


_GIVE, _WANT = rf"(?P<give>{_cards('give')})", rf"(?P<want>{_cards('want')})"
_OFFER = re.compile(rf"(?:offer|give) {_GIVE} for {_WANT}")
_OFFER_BY_CARD = re.compile(rf"give {_GIVE} (?:and )?want {_WANT} offer")
_COUNTER = re.compile(rf"counter(?: - offer| ?offer| with)? {_GIVE} for {_WANT}")
_DISCARD = re.compile(rf"discard (?P<discard>{_cards('discard')})")


def spell_out(fields: Any, words: list[str]) -> list[str] | None:
    """Read "offer 2 wool for 1 ore", "counter 1 ore for 1 wool" or "discard 2 wool 1 ore".

    Args:
        fields: The position in which it was said.
        words: The words, in lower case and without commas.

    Returns:
        The moves that they stand for, or `None` if they are not wholly such a line.

    Raises:
        IllegalMoveError: They contradict a counter-offer that is in draft.
    """
    line, forms = " ".join(words), (_OFFER, _OFFER_BY_CARD, _COUNTER, _DISCARD)
    found = next(filter(None, (form.fullmatch(line) for form in forms)), None)
    if found is None:
        return None
    moves = [
        f"{verb} {kind}"
        for verb, cards in found.groupdict().items()
        for count, kind in re.findall(_CARD, cards)
        for _ in range(_NUMBERS.get(count) or int(count or 1))
    ]
    if found.re is _DISCARD:
        return moves
    is_drafting = fields["phase"] == Phase.DRAFT
    is_countering = is_drafting and fields["to_move"] != fields["active"]
    if found.re is _COUNTER and not is_countering:
        return ["counter", *moves, "offer"]

    # A whole offer means just what it says, so it completes a draft or replaces it.
    drafted = _drafted(fields) if is_drafting else Counter()
    if drafted <= Counter(moves):
        return [*(Counter(moves) - drafted).elements(), "offer"]
    if is_countering:  # To drop this draft would be to reject.
        so_far = ", ".join(drafted.elements())
        raise IllegalMoveError(f"The counter-offer must keep what its draft has: {so_far}.")
    return ["cancel", *moves, "offer"]


def _drafted(fields: Any) -> Counter[str]:
    """The moves that made the draft of the seat to move."""
    if fields["to_move"] == fields["active"]:
        gains = fields["offer"][WANT] - fields["offer"][GIVE]
    else:
        gains = fields["offers"][fields["offers_made"] - 1]["gains"][fields["to_move"]]
    kinds = zip(KIND_NAMES, gains.tolist(), strict=True)
    return Counter({f"{'want' if n > 0 else 'give'} {kind}": abs(n) for kind, n in kinds if n})


def shorten(moves: list[str]) -> list[str]:
    """One seat's moves in a row, with each offer and discard as one, and each roll's total."""
    told: list[str] = []
    for part, group in itertools.groupby(moves, key=_part_of):
        run = list(group)
        if part == "discard":
            told.append(f"discard {_counted(run, 'discard')}")
        elif part == "draft":
            told.append(f"draft {_counted(run, 'give')} for {_counted(run, 'want')}")
        elif part == "offer" and told[-2:-1] == ["counter"]:
            told[-2:] = [told[-1].replace("draft", "counter")]
        elif part == "offer" and told:  # Only its draft can come before it.
            told[-1] = told[-1].replace("draft", "offer")
        elif part == "roll":
            told += [f"{move} ({sum(map(int, move.split()[1:]))})" for move in run]
        else:
            told += run
    return told


def _part_of(move: str) -> str:
    verb = move.partition(" ")[0]
    return "draft" if verb in ("give", "want") else verb


def _counted(moves: list[str], verb: str) -> str:
    return in_words({kind: moves.count(f"{verb} {kind}") for kind in KIND_NAMES})
