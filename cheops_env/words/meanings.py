"""What each legal move would do, in a few words."""

from cheops_env.components import Item
from cheops_env.rules.harbours import HARBOUR_TOLL
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.state import Phase
from cheops_env.summary import in_words
from cheops_env.words.places import corner_words, hex_words
from cheops_env.words.rules import cost
from cheops_env.words.sight import Sight

_BY_VERB = {
    "roll": "roll the dice",
    "end": "end your turn",
    "buy": f"pay {cost(Item.CARD)} for a development card",
    "monopoly": "play the card, and take all of that resource from every opponent",
    "give": "add one such card to what you give in an offer",
    "want": "add one such card to what you get",
    "offer": "put the draft to the table",
    "cancel": "drop the offer",
    "reject": "decline the offer",
    "deal": "make the trade with that seat",
    "discard": "return one such card to the bank",
    "steal": "take a random resource from that seat",
    "take": "take one such card from the bank",
    "lift": "pick up that ship, to place it elsewhere",
}
_BY_CARD = {
    "knight": "move the robber, and steal",
    "roads": "place free roads or ships",
    "plenty": "take free resources from the bank",
}


def meaning(move: str, sight: Sight) -> str:
    """What `move`, which is legal, does."""
    verb, *words = move.split()
    host = int(words[-1]) if "via" in words else sight.view.seat
    match verb:
        case "play":
            return _BY_CARD[words[0]]
        case "accept":
            return f"agree to pay {in_words(sight.summary.want)} for {in_words(sight.summary.give)}"
        case "trade":
            toll = f", and seat {host} {HARBOUR_TOLL} gold," * ("via" in words)
            return f"pay the bank {sight.rates(host)[words[0]]} {words[0]}{toll} for 1 of the other"
        case "block":
            toll = f", and {BLOCK_TOLL} gold to seat {host}" * ("via" in words)
            return f"lay a block for {cost(Item.BLOCK)}{toll}"
        case "robber":
            return _robber(sight.board.hex_names.index(words[0]), sight)
        case "settle" | "city":
            return f"by {corner_words(sight.board, int(words[0]))}"
        case "road" | "ship":
            return _piece([int(word) for word in words], sight)
    return _BY_VERB[verb]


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


def _piece(ends: list[int], sight: Sight) -> str:
    player = sight.summary.players[sight.view.seat]
    reached = {*player.settlements, *player.cities}
    reached.update(sight.board.side_corners[player.roads + player.ships].ravel().tolist())
    for corner in ends:
        if corner not in reached:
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
