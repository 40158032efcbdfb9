"""An estimate as a coloured cell of an SVG picture."""

from pharaoh_gym.drawing import svg

INK, GREY = "#1b1b1b", "#555555"
# Orange and blue stay apart for colour-blind readers, and all are light enough for dark text.
_LOSS, _LEVEL, _WIN = (240, 150, 70), (240, 240, 240), (100, 165, 225)


def cell(
    frame: tuple[int, int, int, int], level: float, value: str, interval: str, framed: bool = False
) -> list[str]:
    """`frame` is x, y, width and height. A `level` of 0 is orange, 0.5 grey and 1 blue."""
    x, y, width, height = frame
    far, distance = _WIN if level > 0.5 else _LOSS, min(1, abs(2 * level - 1))
    colour = bytes(round(a + (b - a) * distance) for a, b in zip(_LEVEL, far, strict=True))
    inside, stroke = (x + 1, y + 1, width - 2, height - 2), INK if framed else None
    return [
        svg.box(*inside, f"#{colour.hex()}", stroke=stroke, stroke_width=2),
        svg.text(value, (x + width / 2, y + 0.35 * height), 14, INK, bold=framed),
        svg.text(interval, (x + width / 2, y + 0.72 * height), height // 4.4, INK),
    ]
