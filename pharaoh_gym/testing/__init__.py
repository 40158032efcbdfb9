"""The tests that every game passes, for a game's author to import. They need pytest."""

from pharaoh_gym.errors import require_extra

require_extra("dev", "pytest")

import pytest  # noqa: E402

pytest.register_assert_rewrite(f"{__name__}.suite")

from pharaoh_gym.testing.playing import Sampler  # noqa: E402
from pharaoh_gym.testing.suite import GameSuite  # noqa: E402

__all__ = ["GameSuite", "Sampler"]
