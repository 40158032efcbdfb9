"""A whole offer or discard as one line, where the rules take it card by card."""

import itertools
import re
from collections import Counter
from typing import Any

from cheops_env.components import KIND_NAMES
from cheops_env.state import GIVE, WANT, Phase
from cheops_env.summary import in_words

_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_CARD = rf"(?:(\d\d?|{'|'.join(_NUMBERS)}) (?:x )?)?({'|'.join(KIND_NAMES)})s?"


def _cards(verb: str) -> str:
    """A pattern for a list of cards, in which `verb` may be said again."""
    return rf"{_CARD}(?: (?:and )?(?:{verb} )?{_CARD})*"


_OFFER = re.compile(
    rf"(?:offer|give) (?P<give>{_cards('give')}) (?:for|(?:and )?want) (?P<want>{_cards('want')})"
    r"(?: offer)?"
)
_DISCARD = re.compile(rf"discard (?P<discard>{_cards('discard')})")


def spell_out(fields: Any, words: list[str]) -> list[str] | None:
    """The moves of "offer 2 wool for 1 ore" or "discard 2 wool 1 ore"; otherwise `None`."""
    line = " ".join(words)
    found = _OFFER.fullmatch(line) or _DISCARD.fullmatch(line)
    if found is None:
        return None
    moves = [
        f"{verb} {kind}"
        for verb, cards in found.groupdict().items()
        for count, kind in re.findall(_CARD, cards)
        for _ in range(_NUMBERS.get(count) or int(count or 1))
    ]
    if found.re is _DISCARD:
        return moves or None
    return [*(_after_draft(fields, moves) if fields["phase"] == Phase.DRAFT else moves), "offer"]


def _after_draft(fields: Any, moves: list[str]) -> list[str]:
    """A whole offer means just what it says, so it completes the draft or replaces it."""
    drafted = Counter(
        {
            f"{verb} {kind}": count
            for verb, side in (("give", GIVE), ("want", WANT))
            for kind, count in zip(KIND_NAMES, fields["offer"][side].tolist(), strict=True)
        }
    )
    if drafted <= Counter(moves):
        return list((Counter(moves) - drafted).elements())
    return ["cancel", *moves]


def shorten(moves: list[str]) -> list[str]:
    """One seat's moves in a row, with each offer and discard as one, and each roll's total."""
    told: list[str] = []
    for part, group in itertools.groupby(moves, key=_part_of):
        run = list(group)
        if part == "discard":
            told.append(f"discard {_counted(run, 'discard')}")
        elif part == "draft":
            told.append(f"draft {_counted(run, 'give')} for {_counted(run, 'want')}")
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
