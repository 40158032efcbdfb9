"""Cheops: a Settlers of Catan scenario with a pyramid."""

import pharaoh_gym  # noqa: F401
