"""What each move is called and what it does, for people and for language models."""

from collections.abc import Sequence
from typing import NamedTuple

from cheops_env.components import Item
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.state import Phase
from cheops_env.summary import Summary, in_words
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


VERBS = {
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
    "deal": Wording(
        "Trade with {other}", "traded with {other}: {terms}", "make the trade with that seat"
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
CARDS = {
    "knight": CardWording("Knight", "move the robber, and steal"),
    "point": CardWording("Victory point", "it scores, unseen until the end"),
    "roads": CardWording("Road building", "place free roads or ships"),
    "plenty": CardWording("Year of plenty", "take free resources from the bank"),
    "monopoly": CardWording("Monopoly", "take all of that resource from every opponent"),
}


def offer_in_words(summary: Summary) -> str:
    """The offer that is being drafted or answered, such as "2 wood for 1 ore"."""
    return f"{in_words(summary.give)} for {in_words(summary.want)}"


def blanks(move: str, seat: int, summary: Summary, names: Sequence[str]) -> dict[str, object]:
    """What the move of `seat` names, in words, for the gaps of its `Wording`."""
    (verb, *words), board = move.split(), summary.board
    match verb:
        case "roll":
            return {"total": sum(map(int, words))}
        case "buy":
            return {"secret": f" ({CARDS[words[0]].title})" if words else ""}
        case "play":
            return {"card": CARDS[words[0]].title}
        case "deal" | "steal":
            secret = f" ({words[1]})" if words[1:] else ""
            return {
                "other": names[int(words[0])],
                "secret": secret,
                "terms": offer_in_words(summary),
            }
        case "offer":
            return {"terms": offer_in_words(summary)}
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


def label(move: str, seat: int, summary: Summary, names: Sequence[str]) -> str:
    """What a person calls the move of `seat`, such as "Settlement by wood 6, ore 3"."""
    verb, *words = move.split()
    return VERBS[verb].label.format(*words, **blanks(move, seat, summary, names))


def meaning(move: str, sight: Sight) -> str:
    """What `move`, which is legal, does."""
    verb, *words = move.split()
    host = int(words[-1]) if "via" in words else sight.view.seat
    match verb:
        case "play":
            return CARDS[words[0]].effect
        case "monopoly":
            return f"play the card, and {CARDS[verb].effect}"
        case "buy":
            return f"pay {in_words(sight.rules.price(Item.CARD))} for a development card"
        case "accept":
            return f"agree to pay {in_words(sight.summary.want)} for {in_words(sight.summary.give)}"
        case "trade":
            toll = f", and seat {host} {HARBOUR_TOLL} gold," * ("via" in words)
            return f"pay the bank {sight.rates(host)[words[0]]} {words[0]}{toll} for 1 of the other"
        case "block":
            toll = f", and {BLOCK_TOLL} gold to seat {host}" * ("via" in words)
            return f"lay a block for {in_words(sight.rules.price(Item.BLOCK))}{toll}"
        case "robber":
            return _robber(sight.board.hex_names.index(words[0]), sight)
        case "settle" | "city":
            return f"by {corner_words(sight.board, int(words[0]))}"
        case "road" | "ship":
            return _piece([int(word) for word in words], sight)
    return VERBS[verb].meaning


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
    if any(move.startswith(("give", "want")) for move in moves):
        return [
            f"You may make a whole offer at once, with 1 to {sight.options.offer_size} cards "
            "a side, in the form: offer 1 wool for 1 ore"
        ]
    return []
