"""The moves of Cheops in plain words: to choose from, and for the log."""

from collections.abc import Sequence

from cheops_env.board import NONE, Board
from cheops_env.hexes import TERRAINS
from cheops_env.state import Phase
from cheops_env.summary import Counts, Summary, in_words

CARD_TITLES = {
    "knight": "Knight",
    "point": "Victory point",
    "roads": "Road building",
    "plenty": "Year of plenty",
    "monopoly": "Monopoly",
}
CARD_EFFECTS = {
    "knight": "Move the robber, and steal a card.",
    "point": "It scores, unseen until the end.",
    "roads": "Place free roads or ships.",
    "plenty": "Take free resources from the bank.",
    "monopoly": "Take all of one resource from every opponent.",
}

# By verb: the label of a move to choose, and the log's words for it. The fields are in `_fields`.
_WORDS = {
    "roll": ("Roll the dice", "rolled {total}"),
    "end": ("End the turn", "ended the turn"),
    "buy": ("Buy a development card", "bought a development card{secret}{price}"),
    "play": ("Play {card}", "played {card}"),
    "monopoly": ("Play Monopoly on {0}", "played Monopoly on {0}"),
    "block": ("Lay a block{via}", "laid a block{via}{price}"),
    "trade": ("Trade {0} for {1}{via}", "traded {paid} for 1 {1}{via}"),
    "give": ("Add {0} to an offer", "put 1 {0} in a draft"),
    "want": ("Ask for {0} in return", "asked for 1 {0} in a draft"),
    "offer": ("Make the offer", "offered {offer}"),
    "cancel": ("Withdraw the offer", "withdrew the offer"),
    "accept": ("Accept", "accepted"),
    "reject": ("Decline", "declined"),
    "deal": ("Trade with {other}", "traded with {other}: {offer}"),
    "discard": ("Discard {0}", "discarded 1 {0}"),
    "steal": ("Steal from {other}", "stole a card from {other}{secret}"),
    "take": ("Take {0}", "took 1 {0} from the bank"),
    "robber": ("Robber to {hex}", "moved the robber to {hex}"),
    "settle": ("Settlement by {hexes}", "built a settlement by {hexes}{price}"),
    "city": ("City by {hexes}", "built a city by {hexes}{price}"),
    "road": ("Road {0}-{1}", "built a road{price}"),
    "ship": ("Ship {0}-{1}", "launched a ship{price}"),
    "lift": ("Move the ship on {0}-{1}", "lifted a ship"),
}
_HONOURS = {"army": "took the largest army", "blessed": "took the blessing", "cursed": "got cursed"}


def _hex(board: Board, index: int) -> str:
    return f"{TERRAINS[board.hex_terrain[index]]} {board.hex_number[index] or ''}".strip()


def _fields(verb: str, words: list[str], board: Board, names: Sequence[str]) -> dict[str, object]:
    if verb == "roll":
        return {"total": sum(map(int, words))}
    if verb == "buy":
        return {"secret": f" ({CARD_TITLES[words[0]]})" if words else ""}
    if verb == "play":
        return {"card": CARD_TITLES[words[0]]}
    if verb in ("deal", "steal"):
        return {"other": names[int(words[0])], "secret": f" ({words[1]})" if words[1:] else ""}
    if verb == "robber":
        return {"hex": _hex(board, board.hex_names.index(words[0]))}
    if verb in ("settle", "city"):
        around = board.corner_hexes[int(words[0])].tolist()
        land = [index for index in around if index != NONE and board.hex_is_land[index]]
        return {"hexes": ", ".join(_hex(board, index) for index in land)}
    return {"via": f" through {names[int(words[-1])]}" if "via" in words else ""}


def label(move: str, board: Board, names: Sequence[str]) -> str:
    """Name a move to choose.

    Args:
        move: The move's text.
        board: The game's own board.
        names: What each seat is called.

    Returns:
        Words for its button.
    """
    verb, *words = move.split()
    return _WORDS[verb][0].format(*words, **_fields(verb, words, board, names))


def offer_in_words(summary: Summary) -> str:
    """Name the offer that is being drafted or answered.

    Args:
        summary: What the reader sees.

    Returns:
        Such as "2 wood for 1 ore".
    """
    return f"{in_words(summary.give)} for {in_words(summary.want)}"


def _gains(before: Counts, after: Counts) -> Counts:
    return {kind: after[kind] - before[kind] for kind in before}


def tell(
    move: str, seat: int, before: Summary, after: Summary, board: Board, names: Sequence[str]
) -> str:
    """Tell a move that was made.

    Args:
        move: The move's text, as the reader saw it.
        seat: Who made it.
        before: What the reader saw before it.
        after: What they saw after it.
        board: The game's own board.
        names: What each seat is called.

    Returns:
        The move, and then what came of it, with every payment.
    """
    verb, *words = move.split()
    fields = _fields(verb, words, board, names)
    paid = in_words(_gains(before.bank, after.bank), "")
    fields |= {
        "offer": offer_in_words(before),
        "paid": paid,
        "price": paid and f", and paid {paid}",
    }
    sentences = [f"{names[seat]} {_WORDS[verb][1].format(*words, **fields)}"]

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
    return ". ".join(sentences) + "."
