"""The soak: `python -m tests.soak --help`."""

import os

# Numba reads this when it is imported, and checks no index without it.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

import typer

from tests.soak.command import soak

typer.run(soak)
