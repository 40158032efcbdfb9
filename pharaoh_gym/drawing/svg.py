"""Writing SVG. Every value and all text is escaped here, so a user's text stays text."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]

FONTS = "Aileron, Helvetica, Arial, sans-serif"


def printable(text: str, most: int = 40) -> str:
    """`text` on one line, cut to `most` characters, with none that steer a terminal."""
    plain = "".join(letter if letter.isprintable() else "?" for letter in text[: most + 1])
    return plain if len(plain) <= most else f"{plain[: most - 1]}…"


def _value(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element. `stroke_width` becomes `stroke-width`, and `None` leaves an attribute out."""
    written = "".join(
        f' {key.replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def at(place: Point, /, *children: str, scale: float = 1, turn: float = 0, **style: object) -> str:
    """A group whose origin is at `place`, turned clockwise by `turn` degrees."""
    transform = f"translate({points([place])})"
    transform += f" scale({scale:.4g})" if scale != 1 else ""
    transform += f" rotate({turn:.4g})" if turn else ""
    return tag("g", *children, transform=transform, **style)


def points(places: Iterable[Point]) -> str:
    return " ".join(f"{_value(x)},{_value(y)}" for x, y in places)


def use(symbol: str, place: Point, scale: float = 1) -> str:
    return at(place, tag("use", href=f"#{symbol}"), scale=scale)


def path(data: str, fill: str = "none", stroke: str | None = None, width: float = 1) -> str:
    return tag("path", d=data, fill=fill, stroke=stroke, stroke_width=stroke and width)


def line(places: Iterable[Point], stroke: str, width: float, **style: object) -> str:
    drawn = points(places)
    return tag("polyline", points=drawn, fill="none", stroke=stroke, stroke_width=width, **style)


def circle(centre: Point, radius: float, fill: str, **style: object) -> str:
    return tag("circle", cx=centre[0], cy=centre[1], r=radius, fill=fill, **style)


def box(x: float, y: float, width: float, height: float, fill: str, **style: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def text(
    words: object, place: Point, size: float, fill: str, anchor: str = "middle", bold: bool = False
) -> str:
    """One line, with its middle at the height of `place`."""
    # The font that we rasterise with has one weight, so an outline stands in for bold.
    weight = {"stroke": fill, "stroke_width": size / 24} if bold else {}
    x, y = place[0], place[1] + size * 0.35
    content = escape(str(words))
    return tag("text", content, x=x, y=y, font_size=size, fill=fill, text_anchor=anchor, **weight)


def size_to_fit(words: str, room: float, largest: float) -> float:
    """A font size at which `words` are about as wide as `room`, at most."""
    ems = sum(0.52 if letter.isascii() and letter not in "MWmw" else 1 for letter in words)
    return min(largest, room / max(ems, 1))


def document(width: int, height: int, *children: str, title: str) -> str:
    return tag(
        "svg",
        tag("title", escape(title)),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONTS,
        stroke_linejoin="round",
        stroke_linecap="round",
        role="img",
    )
