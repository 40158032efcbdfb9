"""The released names of `pharaoh_app.sessions.live`."""

from pharaoh_app.sessions.live import AgentError
from pharaoh_app.sessions.live import LiveGame as Table

__all__ = ["AgentError", "Table"]
