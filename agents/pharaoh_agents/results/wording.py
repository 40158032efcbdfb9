"""Estimates and names as text, the same in every result."""

from pharaoh_agents.results.estimates import Estimate


def escaped(text: str) -> str:
    """`text` with its control characters spelt out, as in `\\x1b`."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def shortened(name: str, longest: int) -> str:
    """`name` without its middle if it is long: paths and parameters differ at their ends."""
    name = escaped(name)
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def percent_text(share: Estimate | None) -> str:
    return f"{share.value:.1%} ({100 * share.low:.1f} to {100 * share.high:.1f})" if share else ""


def estimate_text(estimate: Estimate | None, style: str) -> str:
    """`style` is the format of each of the three numbers, such as ".2f"."""
    return "{} ({} to {})".format(*(format(x, style) for x in estimate)) if estimate else ""


def duration_text(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e6:.1f} us" if seconds < 1e-3 else f"{seconds * 1e3:,.1f} ms"


def fallback_note(name: str, fallbacks: int, decisions: int | None) -> str:
    among = f" of the {decisions:,}" if decisions else ""
    return f"{fallbacks:,}{among} decisions of {name} were random moves, and not its own."
