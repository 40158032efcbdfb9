"""One game in progress: the whole `State`, a seat's `View` of it, and its history."""

from pharaoh_gym.state.state import POSITION_FORMAT, POSITION_VERSION, State
from pharaoh_gym.state.view import View

__all__ = ["POSITION_FORMAT", "POSITION_VERSION", "State", "View"]
