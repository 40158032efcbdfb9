"""Many games at once: the `Batch`, its threads, and the loop that seats agents at it."""

from pharaoh_gym.batch.batch import Batch

__all__ = ["Batch"]
