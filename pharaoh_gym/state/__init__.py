"""One game in progress: the whole `State`, a seat's `View` of it, and its history."""

from pharaoh_gym.state.state import POSITION_FORMAT, POSITION_VERSION, State
from pharaoh_gym.state.view import View
from pharaoh_gym.state.view import _unpickle_view as _unpickle_view  # Stored pickles name it here.

__all__ = ["POSITION_FORMAT", "POSITION_VERSION", "State", "View"]
