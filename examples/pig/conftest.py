"""Numba reads this when it is imported, and checks no index without it."""

import os

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
