"""What has happened: a move with what came of it, and the turn's offers."""

from collections.abc import Sequence

from cheops_env.state import Answer, Phase
from cheops_env.summary import Counts, Summary, in_words
from cheops_env.words.meanings import blanks, terms_in_words, wording

_HONOURS = {
    "army": "took the largest army",
    "longest road": "took the longest road",
    "blessed": "took the blessing",
    "cursed": "got cursed",
}
_ANSWERS = {Answer.REJECT: "declined", Answer.ACCEPT: "accepted", Answer.COUNTER: "countered"}


def offers_told(summary: Summary) -> list[list[tuple[int, str]]]:
    """For each offer made this turn under `counter_offers`: each seat that spoke, and its words."""
    told = []
    for offer in summary.offers:
        if summary.active not in offer.terms:
            continue
        said = {summary.active: f"offered {terms_in_words(*offer.terms[summary.active])}"}
        for seat, answer in offer.answers.items():
            if offer is summary.offers[-1] and summary.is_countering and seat == summary.to_move:
                continue
            terms = f" with {terms_in_words(*offer.terms[seat])}" if seat in offer.terms else ""
            said[seat] = (
                f"{_ANSWERS[answer]}{terms}{', and got the deal' * (seat == offer.partner)}"
            )
        seats = len(summary.players)
        told.append(sorted(said.items(), key=lambda each: (each[0] - summary.active) % seats))
    return told


def _gains(before: Counts, after: Counts) -> Counts:
    return {kind: after[kind] - before[kind] for kind in before}


def tell(move: str, before: Summary, after: Summary, names: Sequence[str]) -> str:
    """Tell a move that was made.

    Args:
        move: The move's text, as the reader saw it.
        before: What the reader saw before it.
        after: What they saw after it.
        names: What each seat is called.

    Returns:
        The move, and then what came of it, with every payment.
    """
    verb, *words = move.split()
    fields = blanks(move, before, names)
    paid = in_words(_gains(before.bank, after.bank), "")
    fields |= {"paid": paid, "price": paid and f", and paid {paid}"}
    sentences = [f"{names[before.to_move]} {wording(verb, before).past.format(*words, **fields)}"]

    if "via" in words:
        host = int(words[-1])
        toll = in_words(_gains(before.players[host].hand, after.players[host].hand))
        sentences.append(f"{names[host]} got a toll of {toll}")
    if (verb == "reject" or before.is_countering) and after.phase == Phase.MAIN:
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
        if old.longest_road and not any(player.longest_road for player in after.players):
            sentences.append(f"{name} lost the longest road")
        if old.cursed and not new.cursed:
            sentences.append(f"{name} shook off the curse")
        if after.phase == Phase.OVER and (points := new.cards["point"]):
            sentences.append(f"{name} showed {points} victory point card{'s' * (points > 1)}")
    return ". ".join(sentences) + "."
