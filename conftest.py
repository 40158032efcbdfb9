"""Settings for every test."""

import os

# Numba reads this when it is imported, and checks no index without it.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
