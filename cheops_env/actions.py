"""The action space. An action is a `Verb` and an index within that verb's field."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from cheops_env.board import Board
from cheops_env.components import CARD_NAMES, KIND_NAMES, RESOURCES
from cheops_env.options import HexOptions
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.layout import Layout, Part

DIE_FACES = 6


class Verb(IntEnum):
    """The fields of the action layout, in order. A game has only those that its rules need."""

    ROLL = 0
    END = 1
    BUY = 2
    KNIGHT = 3
    ROADS = 4
    PLENTY = 5
    MONOPOLY = 6
    BLOCK = 7
    TRADE = 8
    GIVE = 9
    WANT = 10
    OFFER = 11
    CANCEL = 12
    ACCEPT = 13
    REJECT = 14
    DEAL = 15
    DISCARD = 16
    STEAL = 17
    TAKE = 18
    ROBBER = 19
    SETTLE = 20
    CITY = 21
    ROAD = 22
    SHIP = 23
    LIFT = 24
    COUNTER = 25  # Last, so that the option leaves the other actions their numbers.


VERBS = len(Verb)

OUTCOME_TEXTS: dict[int, Sequence[str]] = {
    Verb.ROLL: [f"{a + 1} {b + 1}" for a in range(DIE_FACES) for b in range(DIE_FACES)],
    Verb.BUY: CARD_NAMES,
    Verb.STEAL: KIND_NAMES[:RESOURCES],
}


def _verbs(options: HexOptions) -> list[Verb]:
    lacking = [] if options.standard.has_scenario else [Verb.BLOCK, Verb.SHIP, Verb.LIFT]
    lacking += [] if options.counter_offers else [Verb.COUNTER]
    return [verb for verb in Verb if verb not in lacking]


def action_layout(board: Board, options: HexOptions) -> Layout:
    """Number the actions on a map.

    Args:
        board: The map. Only its counts of hexes, corners and sides matter.
        options: The game's options.

    Returns:
        One field for each `Verb` that the game has, under its name in lower case.
    """
    corners, sides, opponents = (board.num_corners,), (board.num_sides,), (MAX_SEATS - 1,)
    kinds = options.standard.kinds
    fields: dict[Verb, tuple[tuple[int, ...], str]] = {
        Verb.MONOPOLY: ((RESOURCES,), "`monopoly ore`, by resource"),
        Verb.KNIGHT: ((1,), "`play knight`"),
        Verb.ROADS: ((1,), "`play roads`"),
        Verb.PLENTY: ((1,), "`play plenty`"),
        Verb.BLOCK: ((MAX_SEATS,), "`block`, and then `block via 2` by opponent"),
        Verb.TRADE: (
            (MAX_SEATS, kinds, kinds),
            "`trade wool ore`, and then `trade wool ore via 2` by opponent; by kind given and got",
        ),
        Verb.GIVE: ((kinds,), "`give wool`, by kind"),
        Verb.WANT: ((kinds,), "`want ore`, by kind"),
        Verb.DEAL: (opponents, "`deal 2`, by opponent"),
        Verb.DISCARD: ((RESOURCES,), "`discard wool`, by resource"),
        Verb.STEAL: (opponents, "`steal 2`, by opponent"),
        Verb.TAKE: ((RESOURCES,), "`take ore`, by resource"),
        Verb.ROBBER: ((board.num_hexes,), "`robber C4`, by hex"),
        Verb.SETTLE: (corners, "`settle 58`, by corner"),
        Verb.CITY: (corners, "`city 41`, by corner"),
        Verb.ROAD: (sides, "`road 41 50`, by side"),
        Verb.SHIP: (sides, "`ship 41 49`, by side"),
        Verb.LIFT: (sides, "`lift 41 49`, by side"),
    }
    if not options.standard.has_scenario:
        fields[Verb.TRADE] = (kinds, kinds), "`trade wool ore`, by kind given and got"
        fields[Verb.SETTLE] = corners, "`settle 18`, by corner"
        fields[Verb.ROAD] = sides, "`road 18 23`, by side"
    names = {verb: verb.name.lower() for verb in _verbs(options)}
    return Layout(
        Part(name, *fields.get(verb, ((1,), f"`{name}`"))) for verb, name in names.items()
    )


def move_texts(board: Board, options: HexOptions, opponents: list[int]) -> list[str]:
    """Put every action into words.

    Args:
        board: The map.
        options: The game's options.
        opponents: The three seats after the mover, in turn order, with any empty ones last.

    Returns:
        The short text of each action, by its number.
    """
    kinds = options.standard.kind_names
    vias = ["", *(f" via {seat}" for seat in opponents if options.standard.has_scenario)]
    sides = [f"{low} {high}" for low, high in board.side_corners.tolist()]
    trades = [f"{give} {get}{via}" for via in vias for give in kinds for get in kinds]
    objects: dict[tuple[Verb, ...], Iterable[object]] = {
        (Verb.MONOPOLY, Verb.DISCARD, Verb.TAKE): KIND_NAMES[:RESOURCES],
        (Verb.GIVE, Verb.WANT): kinds,
        (Verb.BLOCK,): [via.strip() for via in vias],
        (Verb.TRADE,): trades,
        (Verb.DEAL, Verb.STEAL): opponents,
        (Verb.ROBBER,): board.hex_names,
        (Verb.SETTLE, Verb.CITY): range(board.num_corners),
        (Verb.ROAD, Verb.SHIP, Verb.LIFT): sides,
    }
    by_verb = {verb: words for verbs, words in objects.items() for verb in verbs}
    texts = []
    for verb in _verbs(options):
        is_card = verb in (Verb.KNIGHT, Verb.ROADS, Verb.PLENTY)
        name = f"play {verb.name.lower()}" if is_card else verb.name.lower()
        texts += [f"{name} {word}".strip() for word in by_verb.get(verb, [""])]
    return texts


def usual_wording(words: list[str]) -> list[str]:
    """Put the corners of a typed side in rising order.

    Args:
        words: The words of a typed move.

    Returns:
        The words as `move_texts` has them.
    """
    if len(words) == 3 and words[0] in ("road", "ship", "lift"):
        return [words[0], *sorted(words[1:], key=lambda corner: (len(corner), corner))]
    return words
