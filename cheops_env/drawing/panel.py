"""What lies beside the board: the dice, the pyramid's count, the players, the bank, the offers."""

from collections.abc import Sequence

from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS
from cheops_env.drawing import art
from cheops_env.drawing.pyramid import block_colour
from cheops_env.summary import Counts, Player, Summary, hidden_resources, in_words
from cheops_env.words.log import offers_told
from pharaoh_gym.drawing import CARD, FAINT_INK, GOLD, INK, NIGHT, RULE, Picture, seat_badge, svg
from pharaoh_gym.game import Game
from pharaoh_gym.state import State, View

_WIDTH, _HEAD, _PLAYER, _BANK, _GAP = 300, 132, 128, 66, 10
_HEAD_WITHOUT_PYRAMID, _LINE, _SHOWN_OFFERS = 70, 22, 2
_HONOURS = {"army": (NIGHT, CARD), "blessed": (GOLD, INK), "cursed": ("#5a2a6e", CARD)}


def draw_panel(position: State | View, summary: Summary, names: Sequence[str]) -> Picture:
    """Draw the turn, the players and the bank.

    Args:
        position: A state or a view.
        summary: Its summary.
        names: What to call each seat.

    Returns:
        SVG elements with their size.
    """
    head = _HEAD if summary.rules.has_scenario else _HEAD_WITHOUT_PYRAMID
    parts, y = [_head(position.game, summary, head)], head + _GAP
    in_front = position.winners if position.is_over else [position.to_move]
    for seat in range(len(summary.players)):
        parts.append(svg.at((0, y), _player(seat, names[seat], summary, seat in in_front)))
        y += _PLAYER + _GAP
    title = svg.text("Bank", (14, 8), 13, FAINT_INK, "start")
    parts.append(svg.at((0, y), title, _cards(summary.bank | {"card": summary.deck}, 32)))
    return Picture(_WIDTH, y + _BANK, "".join(parts))


def offers_height(game: Game) -> float:
    """The room that `draw_offers` takes under the board: none without counter-offers."""
    options = game.definition.options
    has_offers = options.counter_offers and options.max_offers
    return 2 * _GAP + (1 + game.num_players) * _LINE if has_offers else 0


def draw_offers(summary: Summary, width: float, height: float) -> str:
    """SVG for the turn's latest offers, side by side, with what each seat said to them."""
    offers = list(enumerate(offers_told(summary), 1))[-_SHOWN_OFFERS:]
    room = width / max(len(offers), 1)
    parts = [svg.box(0, _GAP, width, height - _GAP, CARD, rx=10, stroke=RULE)]
    if not offers:
        parts.append(svg.text("No offer this turn", (14, _GAP + 16), 14, FAINT_INK, "start"))
    for column, (number, said) in enumerate(offers):
        lines = [svg.text(f"Offer {number}", (14, 0), 14, FAINT_INK, "start")]
        for row, (seat, words) in enumerate(said, 1):
            size = svg.size_to_fit(words, room - 46, 15)
            lines.append(seat_badge(seat, (22, row * _LINE), 8))
            lines.append(svg.text(words, (38, row * _LINE), size, INK, "start"))
        parts.append(svg.at((column * room, _GAP + 16), *lines))
    return "".join(parts)


def _head(game: Game, summary: Summary, height: float) -> str:
    stage = f"Turn {summary.turn}" if summary.turn else "Founding"
    parts = [
        svg.box(0, 0, _WIDTH, height, NIGHT, rx=10),
        svg.text(game.name.upper(), (14, 27), 25, GOLD, "start", bold=True),
        svg.text(f"{stage} · first to {game.options['target']}", (14, 54), 14, CARD, "start"),
        _pyramid(summary) * summary.rules.has_scenario,
    ]
    parts += [svg.at((233 + 38 * i, 32), art.die(face)) for i, face in enumerate(summary.dice)]
    return "".join(parts)


def _pyramid(summary: Summary) -> str:
    blocks, pitch = summary.blocks, (_WIDTH - 28) / PYRAMID_BLOCKS
    colours = [*map(block_colour, blocks), *[None] * (PYRAMID_BLOCKS - len(blocks))]
    parts = [
        svg.text(f"Pyramid {len(blocks)}/{PYRAMID_BLOCKS}", (14, 88), 14, CARD, "start"),
        svg.text(f"Pharaoh {summary.black_blocks}/{BLACK_BLOCKS}", (286, 88), 14, CARD, "end"),
        svg.box(11, 100, _WIDTH - 22, 21, "#dfc495", rx=4),
    ]
    for index, colour in enumerate(colours):
        edge = INK if colour else None
        x, fill = 14.5 + index * pitch, colour or "#f3e3bd"
        parts.append(svg.box(x, 103.5, pitch - 1.6, 14, fill, stroke=edge, stroke_width=0.6))
    return "".join(parts)


def _player(seat: int, name: str, summary: Summary, is_in_front: bool) -> str:
    player, has_roads = summary.players[seat], summary.rules.points.longest_road > 0
    edge = {"stroke": NIGHT, "stroke_width": 2.5} if is_in_front else {"stroke": RULE}
    unseen = player.card_count - sum(player.cards.values())
    cards = "Cards: " + in_words(player.cards | {"unseen": unseen}, "none")
    hand = player.hand if player.is_open else player.hand | {"unseen": hidden_resources(player)}
    facts = f"Blocks {player.blocks} · " * summary.rules.has_scenario + f"Knights {player.knights}"
    name_size = svg.size_to_fit(name, 120 if has_roads else 200, 17)
    parts = [
        svg.box(0, 0, _WIDTH, _PLAYER, CARD, rx=10, **edge),
        seat_badge(seat, (26, 23), 12),
        svg.text(name, (46, 23), name_size, INK, "start", bold=True),
        svg.text(player.score, (286, 24), 26, INK, "end", bold=True),
        _cards(hand, 54),
        svg.text(facts, (14, 96), 13, INK, "start"),
        svg.text(cards, (14, 114), svg.size_to_fit(cards, 275, 13), FAINT_INK, "start"),
    ]
    for index, honour in enumerate(each for each in player.honours if each in _HONOURS):
        (fill, ink), x = _HONOURS[honour], 229 - 61 * index
        parts.append(svg.box(x, 87, 58, 18, fill, rx=9))
        parts.append(svg.text(honour, (x + 29, 95.5), 12, ink))
    return "".join(parts) + _road_length(player) * has_roads


def _road_length(player: Player) -> str:
    word, fill, ink = ("longest", NIGHT, CARD) if player.longest_road else ("road", CARD, FAINT_INK)
    pill = svg.box(174, 14, 72, 18, fill, rx=9, stroke=RULE)
    return pill + svg.text(f"{word} {player.road_length}", (210, 22.5), 12, ink)


def _cards(counts: Counts, y: float) -> str:
    """A row of symbols, each over its count."""
    parts = []
    for index, (name, count) in enumerate(counts.items()):
        drawn = art.symbol(name, (0, 0), 0.85) + svg.text(count, (0, 21), 14, INK, bold=True)
        parts.append(svg.at((30 + 40 * index, y), drawn, opacity=None if count else 0.25))
    return "".join(parts)
