"""What each move is called and what it does, for people and for language models."""

from collections.abc import Sequence
from typing import NamedTuple

from cheops_env.components import Item
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.ruleset import Ruleset
from cheops_env.state import Phase
from cheops_env.summary import Counts, Summary, in_words
from cheops_env.words.places import corner_words, direction, hex_words, land_words, tile_words
from cheops_env.words.sight import Sight


class Wording(NamedTuple):
    """One verb in words. `{0}` is the move's next word, and `blanks` fills in the named gaps."""

    label: str
    """For a person to choose it by."""
    past: str
    """For the log, after the mover's name."""
    meaning: str = ""
    """For a language model, beside the move's text. `meaning` works out those that are empty."""


class CardWording(NamedTuple):
    """One development card in words."""

    title: str
    effect: str


_VERBS = {
    "roll": Wording("Roll the dice", "rolled {total}", "roll the dice"),
    "end": Wording("End the turn", "ended the turn", "end your turn"),
    "buy": Wording("Buy a development card", "bought a development card{secret}{price}"),
    "play": Wording("Play {card}", "played {card}"),
    "monopoly": Wording("Play Monopoly on {0}", "played Monopoly on {0}"),
    "block": Wording("Lay a block{via}", "laid a block{via}{price}"),
    "trade": Wording("Trade {0} for {1}{via}", "traded {paid} for 1 {1}{via}"),
    "give": Wording(
        "Add {0} to an offer",
        "put 1 {0} in a draft",
        "add one such card to what you give in an offer",
    ),
    "want": Wording(
        "Ask for {0} in return", "asked for 1 {0} in a draft", "add one such card to what you get"
    ),
    "offer": Wording("Offer {terms}", "offered {terms}", "put the draft to the table"),
    "cancel": Wording("Withdraw the offer", "withdrew the offer", "drop the offer"),
    "accept": Wording("Accept", "accepted"),
    "reject": Wording("Decline", "declined", "decline the offer"),
    "counter": Wording(
        "Make a counter-offer", "began a counter-offer", "answer with terms of your own"
    ),
    "deal": Wording(
        "Trade with {other}: {terms}",
        "traded with {other}: {terms}",
        "make the trade with that seat",
    ),
    "discard": Wording("Discard {0}", "discarded 1 {0}", "return one such card to the bank"),
    "steal": Wording(
        "Steal from {other}",
        "stole a card from {other}{secret}",
        "take a random resource from that seat",
    ),
    "take": Wording("Take {0}", "took 1 {0} from the bank", "take one such card from the bank"),
    "robber": Wording("Robber to {place}", "moved the robber to {place}"),
    "settle": Wording("Settlement by {place}", "built a settlement by {place}{price}"),
    "city": Wording("City by {place}", "built a city by {place}{price}"),
    "road": Wording("Road {way}", "built a road{price}"),
    "ship": Wording("Ship {way}", "launched a ship{price}"),
    "lift": Wording(
        "Move the ship by {place}", "lifted a ship", "pick up that ship, to place it elsewhere"
    ),
}
_WHILE_COUNTERING = {
    "offer": Wording(
        "Counter with {terms}", "countered with {terms}", "put the draft as your counter-offer"
    ),
    "cancel": _VERBS["reject"],
}
_CARDS = {
    "knight": CardWording("Knight", "move the robber, and steal"),
    "point": CardWording("Victory point", "it scores, unseen until the end"),
    "roads": CardWording("Free roads", "place free roads{or_ships}"),
    "plenty": CardWording("Plenty", "take free resources from the bank"),
    "monopoly": CardWording("Monopoly", "take all of that resource from every opponent"),
}


def wording(verb: str, summary: Summary) -> Wording:
    """The words for a verb, in the position from which it is played."""
    return (_VERBS | _WHILE_COUNTERING if summary.is_countering else _VERBS)[verb]


def card_wording(card: str, rules: Ruleset) -> CardWording:
    """The words for a development card, in a game with or without ships."""
    title, effect = _CARDS[card]
    return CardWording(title, effect.format(or_ships=" or ships" * rules.has_scenario))


def terms_in_words(give: Counts, get: Counts) -> str:
    """Such as "2 wood for 1 ore"."""
    return f"{in_words(give)} for {in_words(get)}"


def blanks(move: str, summary: Summary, names: Sequence[str]) -> dict[str, object]:
    """What a move of the seat to move names, in words, for the gaps of its `Wording`."""
    (verb, *words), board, seat = move.split(), summary.board, summary.to_move
    match verb:
        case "roll":
            return {"total": sum(map(int, words))}
        case "buy":
            return {"secret": f" ({_CARDS[words[0]].title})" if words else ""}
        case "play":
            return {"card": _CARDS[words[0]].title}
        case "steal":
            return {"other": names[int(words[0])], "secret": f" ({words[1]})" if words[1:] else ""}
        case "deal":
            get, give = summary.terms(int(words[0]))
            return {"other": names[int(words[0])], "terms": terms_in_words(give, get)}
        case "offer":
            return {"terms": terms_in_words(*summary.terms(seat))}
        case "robber":
            return {"place": tile_words(board, board.hex_names.index(words[0]))}
        case "settle" | "city" | "lift":
            return {"place": land_words(board, *map(int, words))}
        case "road" | "ship":
            ends = [int(word) for word in words]
            far = next(iter(_unreached(ends, seat, summary)), ends[1])
            heading = direction(board, sum(ends) - far, far)
            return {"way": f"{heading}, towards {land_words(board, far)}"}
    return {"via": f" through {names[int(words[-1])]}" if "via" in words else ""}


def label(move: str, summary: Summary, names: Sequence[str]) -> str:
    """What a person calls a move of the seat to move, such as "Settlement by wood 6, ore 3"."""
    verb, *words = move.split()
    return wording(verb, summary).label.format(*words, **blanks(move, summary, names))


def meaning(move: str, sight: Sight) -> str:
    """What `move`, which is legal, does."""
    (verb, *words), rules = move.split(), sight.summary.rules
    host = int(words[-1]) if "via" in words else sight.view.seat
    match verb:
        case "play":
            return card_wording(words[0], rules).effect
        case "monopoly":
            return f"play the card, and {_CARDS[verb].effect}"
        case "buy":
            return f"pay {in_words(rules.price(Item.CARD))} for a development card"
        case "accept":
            return f"agree to pay {in_words(sight.summary.want)} for {in_words(sight.summary.give)}"
        case "deal" if sight.options.counter_offers:
            get, give = sight.summary.terms(int(words[0]))
            return f"make the trade with that seat: pay {in_words(give)} for {in_words(get)}"
        case "trade":
            toll = f", and seat {host} {HARBOUR_TOLL} gold," * ("via" in words)
            return f"pay the bank {sight.rates(host)[words[0]]} {words[0]}{toll} for 1 of the other"
        case "block":
            toll = f", and {BLOCK_TOLL} gold to seat {host}" * ("via" in words)
            return f"lay a block for {in_words(rules.price(Item.BLOCK))}{toll}"
        case "robber":
            return _robber(sight.board.hex_names.index(words[0]), sight)
        case "settle" | "city":
            return f"by {corner_words(sight.board, int(words[0]))}"
        case "road" | "ship":
            return _piece([int(word) for word in words], sight)
    return wording(verb, sight.summary).meaning


def _robber(index: int, sight: Sight) -> str:
    corners = set(sight.board.hex_corners[index].tolist())
    blocked = []
    for name, player in zip(sight.names, sight.summary.players, strict=True):
        buildings = {"settlement": player.settlements, "city": player.cities}
        counts = {sort: len(corners.intersection(held)) for sort, held in buildings.items()}
        if any(counts.values()):
            blocked.append(f"{name} with {in_words(counts)}")
    if not blocked:
        return "no building is there"
    return f"{hex_words(sight.board, index)}, blocking {'; '.join(blocked)}"


def _unreached(ends: list[int], seat: int, summary: Summary) -> list[int]:
    player = summary.players[seat]
    reached = {*player.settlements, *player.cities}
    reached.update(summary.board.side_corners[player.roads + player.ships].ravel().tolist())
    return [corner for corner in ends if corner not in reached]


def _piece(ends: list[int], sight: Sight) -> str:
    for corner in _unreached(ends, sight.view.seat, sight.summary):
        return f"reach corner {corner} ({corner_words(sight.board, corner)})"
    return "join two corners that you have reached"


def shortcuts(sight: Sight) -> list[str]:
    """Lines on what the seat may say in one go, in place of several of its legal moves."""
    moves, summary = sight.view.legal_moves(), sight.summary
    if moves and summary.phase == Phase.DISCARD:
        owed = summary.players[sight.view.seat].discards
        return [f"You may name all {owed} at once, in the form: discard 2 wool, 1 ore"] * (owed > 1)
    size = f"with 1 to {sight.options.offer_size} cards a side"
    if "counter" in moves or (moves and summary.is_countering):
        return [
            f"You may make a whole counter-offer at once, {size}, naming first what you give, "
            "in the form: counter 1 wool for 1 ore"
        ]
    if any(move.startswith(("give", "want")) for move in moves):
        return [f"You may make a whole offer at once, {size}, in the form: offer 1 wool for 1 ore"]
    return []
