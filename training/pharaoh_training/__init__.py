"""Training agents with Stable-Baselines3. This package needs the `train` extra."""

from pharaoh_gym.errors import require_extra

require_extra("train", "sb3_contrib", "tensorboard", "matplotlib", "tqdm")

from pharaoh_training import migrations  # noqa: E402, F401
from pharaoh_training.challengers import train_challenger  # noqa: E402
from pharaoh_training.policies import BoardPolicy, MlpPolicy  # noqa: E402
from pharaoh_training.recipe import Recipe, load_recipe  # noqa: E402
from pharaoh_training.run_folder import stored_recipe  # noqa: E402
from pharaoh_training.training import train  # noqa: E402

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.

__all__ = [
    "BoardPolicy",
    "MlpPolicy",
    "Recipe",
    "load_recipe",
    "stored_recipe",
    "train",
    "train_challenger",
]
