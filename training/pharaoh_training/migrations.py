"""The old names that saved models use. See `pharaoh_gym.migrations`."""

from pharaoh_gym.migrations import keep_stored_names

keep_stored_names(
    {
        "pharaoh_training.algorithm:Buffer": "pharaoh_training.buffer:Buffer",
    }
)
