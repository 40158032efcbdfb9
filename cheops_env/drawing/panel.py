"""What lies beside the board: the dice, the pyramid's count, each player, and the bank."""

from collections.abc import Sequence

from cheops_env.components import BLACK_BLOCKS, PYRAMID_BLOCKS
from cheops_env.drawing import art
from cheops_env.drawing.pyramid import block_colour
from cheops_env.summary import Counts, Player, Summary, hidden_resources, in_words
from pharaoh_gym.drawing import CARD, FAINT_INK, GOLD, INK, NIGHT, RULE, Picture, seat_badge, svg
from pharaoh_gym.state import State, View

_WIDTH, _HEAD, _PLAYER, _BANK, _GAP = 300, 132, 128, 66, 10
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
    parts, y = [_head(summary, position.game.options["target"])], _HEAD + _GAP
    in_front = position.winners if position.is_over else [position.to_move]
    for seat, player in enumerate(summary.players):
        parts.append(svg.at((0, y), _player(seat, names[seat], player, seat in in_front)))
        y += _PLAYER + _GAP
    title = svg.text("Bank", (14, 8), 13, FAINT_INK, "start")
    parts.append(svg.at((0, y), title, _cards(summary.bank | {"card": summary.deck}, 32)))
    return Picture(_WIDTH, y + _BANK, "".join(parts))


def _head(summary: Summary, target: int) -> str:
    stage = f"Turn {summary.turn}" if summary.turn else "Founding"
    blocks, pitch = summary.blocks, (_WIDTH - 28) / PYRAMID_BLOCKS
    colours = [*map(block_colour, blocks), *[None] * (PYRAMID_BLOCKS - len(blocks))]
    parts = [
        svg.box(0, 0, _WIDTH, _HEAD, NIGHT, rx=10),
        svg.text("CHEOPS", (14, 27), 25, GOLD, "start", bold=True),
        svg.text(f"{stage} · first to {target}", (14, 54), 14, CARD, "start"),
        svg.text(f"Pyramid {len(blocks)}/{PYRAMID_BLOCKS}", (14, 88), 14, CARD, "start"),
        svg.text(f"Pharaoh {summary.black_blocks}/{BLACK_BLOCKS}", (286, 88), 14, CARD, "end"),
        svg.box(11, 100, _WIDTH - 22, 21, "#dfc495", rx=4),
    ]
    for index, colour in enumerate(colours):
        edge = INK if colour else None
        x, fill = 14.5 + index * pitch, colour or "#f3e3bd"
        parts.append(svg.box(x, 103.5, pitch - 1.6, 14, fill, stroke=edge, stroke_width=0.6))
    parts += [svg.at((233 + 38 * i, 32), art.die(face)) for i, face in enumerate(summary.dice)]
    return "".join(parts)


def _player(seat: int, name: str, player: Player, is_in_front: bool) -> str:
    edge = {"stroke": NIGHT, "stroke_width": 2.5} if is_in_front else {"stroke": RULE}
    unseen = player.card_count - sum(player.cards.values())
    cards = "Cards: " + in_words(player.cards | {"unseen": unseen}, "none")
    hand = player.hand if player.is_open else player.hand | {"unseen": hidden_resources(player)}
    facts = f"Blocks {player.blocks} · Knights {player.knights}"
    parts = [
        svg.box(0, 0, _WIDTH, _PLAYER, CARD, rx=10, **edge),
        seat_badge(seat, (26, 23), 12),
        svg.text(name, (46, 23), svg.size_to_fit(name, 200, 17), INK, "start", bold=True),
        svg.text(player.score, (286, 24), 26, INK, "end", bold=True),
        _cards(hand, 54),
        svg.text(facts, (14, 96), 13, INK, "start"),
        svg.text(cards, (14, 114), svg.size_to_fit(cards, 275, 13), FAINT_INK, "start"),
    ]
    for index, honour in enumerate(player.honours):
        (fill, ink), x = _HONOURS[honour], 229 - 61 * index
        parts.append(svg.box(x, 87, 58, 18, fill, rx=9))
        parts.append(svg.text(honour, (x + 29, 95.5), 12, ink))
    return "".join(parts)


def _cards(counts: Counts, y: float) -> str:
    """A row of symbols, each over its count."""
    parts = []
    for index, (name, count) in enumerate(counts.items()):
        drawn = art.symbol(name, (0, 0), 0.85) + svg.text(count, (0, 21), 14, INK, bold=True)
        parts.append(svg.at((30 + 40 * index, y), drawn, opacity=None if count else 0.25))
    return "".join(parts)
