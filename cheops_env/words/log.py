"""A move that was made, and what came of it, for a person to read."""

from collections.abc import Sequence

from cheops_env.state import Phase
from cheops_env.summary import Counts, Summary, in_words
from cheops_env.words.meanings import VERBS, blanks

_HONOURS = {"army": "took the largest army", "blessed": "took the blessing", "cursed": "got cursed"}


def _gains(before: Counts, after: Counts) -> Counts:
    return {kind: after[kind] - before[kind] for kind in before}


def tell(move: str, seat: int, before: Summary, after: Summary, names: Sequence[str]) -> str:
    """Tell a move that was made.

    Args:
        move: The move's text, as the reader saw it.
        seat: Who made it.
        before: What the reader saw before it.
        after: What they saw after it.
        names: What each seat is called.

    Returns:
        The move, and then what came of it, with every payment.
    """
    verb, *words = move.split()
    fields = blanks(move, seat, before, names)
    paid = in_words(_gains(before.bank, after.bank), "")
    fields |= {"paid": paid, "price": paid and f", and paid {paid}"}
    sentences = [f"{names[seat]} {VERBS[verb].past.format(*words, **fields)}"]

    if "via" in words:
        host = int(words[-1])
        toll = in_words(_gains(before.players[host].hand, after.players[host].hand))
        sentences.append(f"{names[host]} got a toll of {toll}")
    if verb == "reject" and after.phase == Phase.MAIN:
        sentences.append("Nobody accepted")
    if after.black_blocks > before.black_blocks:
        sentences.append("The pharaoh laid a black block")
    for name, old, new in zip(names, before.players, after.players, strict=True):
        if verb in ("roll", "settle") and (got := in_words(_gains(old.hand, new.hand), "")):
            sentences.append(f"{name} got {got}")
        if verb == "monopoly" and new.resources < old.resources:
            sentences.append(f"{name} lost {old.resources - new.resources} {words[0]}")
        if verb == "roll" and new.discards:
            sentences.append(f"{name} must discard {new.discards}")
        sentences += [f"{name} {_HONOURS[it]}" for it in new.honours if it not in old.honours]
        if old.cursed and not new.cursed:
            sentences.append(f"{name} shook off the curse")
        if after.phase == Phase.OVER and (points := new.cards["point"]):
            sentences.append(f"{name} showed {points} victory point card{'s' * (points > 1)}")
    return ". ".join(sentences) + "."
