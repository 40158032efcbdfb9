"""A saved MaskablePPO as an agent. Importing this package needs the `train` extra."""

from pharaoh_gym.errors import require_extra

require_extra("train", "sb3_contrib")

from pharaoh_agents.sb3_model.agent import Sb3Model  # noqa: E402

__all__ = ["Sb3Model"]
