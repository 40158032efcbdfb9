"""Many games at once: the `Batch`, its threads, and the one loop that seats agents at it."""

from pharaoh_gym.batch.batch import MAX_GAMES, MAX_THREADS, Batch
from pharaoh_gym.batch.loop import OPEN
from pharaoh_gym.batch.seated import SeatedBatch

__all__ = ["MAX_GAMES", "MAX_THREADS", "OPEN", "Batch", "SeatedBatch"]
