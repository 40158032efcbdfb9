"""Faraon: an abstract race with shared stones."""

import pharaoh_gym  # noqa: F401
