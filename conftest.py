"""Settings for the tests and the notebooks, which the processes that they start inherit."""

import os
import random
import secrets
import signal

import pytest

# Numba reads this when it is imported, and checks no index without it.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("PHARAOH_GYM_QUICK", "1")  # The notebooks then run at a small size.
os.environ.setdefault("OMP_NUM_THREADS", "1")  # Test workers already fill the cores.

# A background job begins with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def repeatable_fresh_seeds(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    """What a test leaves unseeded is the same in every run, so that a failure repeats."""
    stream = random.Random(request.node.nodeid + os.environ.get("PHARAOH_GYM_TEST_SEED", ""))
    monkeypatch.setattr(secrets, "randbits", stream.getrandbits)
    monkeypatch.setattr("numpy.random.bit_generator.randbits", stream.getrandbits)
