"""The board for a terminal, in ASCII, with every number and name that a move needs."""

from collections.abc import Iterator, Sequence

from cheops_env.board import Board
from cheops_env.components import PYRAMID_BLOCKS
from cheops_env.hexes import TERRAINS
from cheops_env.summary import Summary, caption, hidden_resources, in_words, summarise
from cheops_env.words.log import offers_told
from pharaoh_gym.drawing import seat_names
from pharaoh_gym.state import State, View

_COLUMNS_A_STEP, _LINES_A_ROW = 4, 5
_KEY = "Seat 0's: =S0 settlement, =C0 city, r0 road{ship}. C4:6 hex:number. * robber"


def draw_text(position: State | View, names: Sequence[str] | None = None) -> str:
    """Draw a position for a terminal.

    Args:
        position: A state, or a view to show only what its seat knows.
        names: What to call each seat. By default, its number.

    Returns:
        The map with its corners' numbers, and then the bank, the players and the turn.
    """
    summary = summarise(position)
    board = summary.board
    names = names or seat_names(position.game.num_players)
    harbours = [
        f"{harbour.trade} {'-'.join(map(str, board.side_corners[side]))}"
        for harbour, side in zip(board.map.harbours, board.harbour_sides, strict=True)
    ]
    rim = [str(corner) for corner, is_rim in enumerate(board.corner_is_rim) if is_rim]
    pyramid = (
        f"Pyramid: {len(summary.blocks)} of {PYRAMID_BLOCKS} blocks, {summary.black_blocks} black."
        f" Rim corners: {', '.join(rim) or 'none'}"
    )
    dice = " and ".join(map(str, summary.dice)) or "none yet"
    lines = [
        *_map_lines(board, summary),
        "",
        _KEY.format(ship=", s0 ship" * summary.rules.has_scenario),
        f"Harbours: {', '.join(harbours) or 'none'}",
        *[pyramid] * summary.rules.has_scenario,
        f"Bank: {in_words(summary.bank)}. Deck: {summary.deck}",
        "",
        *(line for seat, name in enumerate(names) for line in _player(name, seat, summary)),
        "",
        *_offers(summary, names),
        f"Turn {summary.turn}. Dice: {dice}. {caption(position, summary, names)}.",
    ]
    return "\n".join(lines).replace("….", "...")


def _offers(summary: Summary, names: Sequence[str]) -> Iterator[str]:
    for number, said in enumerate(offers_told(summary), 1):
        offer, *answers = (f"{names[seat]} {words}" for seat, words in said)
        yield f"Offer {number}: {offer}"
        yield from (f"  {answer}" for answer in answers)


def _player(name: str, seat: int, summary: Summary) -> list[str]:
    player, rules = summary.players[seat], summary.rules
    facts = [
        f"score {player.score}",
        *[f"blocks {player.blocks}"] * rules.has_scenario,
        f"knights {player.knights}",
        *[f"road length {player.road_length}"] * bool(rules.points.longest_road),
    ]
    hand = player.hand | {"unseen": hidden_resources(player)}
    cards = player.cards | {"unseen": player.card_count - sum(player.cards.values())}
    return [
        f"{name}: {', '.join(facts + player.honours)}",
        f"  hand: {in_words(hand)}; cards: {in_words(cards, 'none')}",
    ]


def _map_lines(board: Board, summary: Summary) -> list[str]:
    letters: dict[int, dict[int, str]] = {}

    def write(words: str, column: int, line: int) -> None:
        letters.setdefault(line, {}).update(enumerate(words, column - (len(words) - 1) // 2))

    def place(x: int, y: int) -> tuple[int, int]:
        """A row of hexes takes five lines: top corners, slopes, corners, and two of text."""
        row, step = divmod(y + 2, 3)
        return x * _COLUMNS_A_STEP, row * _LINES_A_ROW + (0, 2, 3)[step]

    buildings: dict[int, str] = {}
    pieces: dict[int, str] = {}
    for seat, player in enumerate(summary.players):
        buildings |= dict.fromkeys(player.settlements, f"=S{seat}")
        buildings |= dict.fromkeys(player.cities, f"=C{seat}")
        pieces |= dict.fromkeys(player.roads, f"r{seat}") | dict.fromkeys(player.ships, f"s{seat}")

    for index, centre in enumerate(board.hex_xy.tolist()):
        column, line = place(*centre)
        number = f":{board.hex_number[index]}" if board.hex_number[index] else ""
        robber = "*" if index == summary.robber else ""
        write(TERRAINS[board.hex_terrain[index]], column, line)
        if board.hex_is_land[index]:
            write(f"{board.hex_names[index]}{number}{robber}", column, line + 1)

    corners = [place(*point) for point in board.corner_xy.tolist()]
    for side, (upper, lower) in enumerate(board.side_corners.tolist()):
        (column, line), (other_column, _) = corners[upper], corners[lower]
        if column == other_column:
            write("|", column, line + 1)
            write(pieces.get(side, "|"), column, line + 2)
        else:
            slope = "/" if other_column < column else "\\"
            write(pieces.get(side, slope), (column + other_column) // 2, line + 1)
    for corner, (column, line) in enumerate(corners):
        write(f"{corner}{buildings.get(corner, '')}", column, line)

    left = min(min(row) for row in letters.values())
    rows = (letters.get(line, {}) for line in range(min(letters), max(letters) + 1))
    return [
        "".join(row.get(column, " ") for column in range(left, max(row, default=left - 1) + 1))
        for row in rows
    ]
