"""The other environments, each installed in a virtual environment of its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pharaoh_gym import PharaohError
from pharaoh_gym.files import cache_folder

ROOT = Path(__file__).resolve().parent.parent


class BenchmarkError(PharaohError):
    """A benchmark cannot be set up or run."""


class Peer(NamedTuple):
    package: str
    version: str
    also: tuple[str, ...] = ()
    oldest_python: tuple[int, int] = (3, 11)

    @property
    def name(self) -> str:
        return f"{self.package} {self.version}"

    @property
    def requirements(self) -> list[str]:
        return [f"{self.package}=={self.version}", *self.also]


_CHOOSER = ("numba==0.68.1", "numpy==2.4.6")
FASTCATAN_1 = Peer("fastcatan", "1.0.2", _CHOOSER, (3, 12))
FASTCATAN_2 = Peer("fastcatan", "2.0.0", _CHOOSER, (3, 12))
CATANATRON = Peer("catanatron", "3.2.1")
CATANATRON_GYM = Peer("catanatron_gym", "4.0.0", ("catanatron==3.2.1",))
PGX = Peer("pgx", "2.6.0", ("jax==0.12.1",), (3, 12))
MCTX = Peer("mctx", "0.0.71", tuple(PGX.requirements), (3, 12))
PETTINGZOO = Peer("pettingzoo", "1.28.0", ("pygame-ce", "numpy==2.4.6"))


def install(peer: Peer) -> Path:
    """The Python that has `peer`, which is installed first if it is not there yet."""
    folder = cache_folder() / "peers" / f"{peer.package}-{peer.version}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    requirements, receipt = peer.requirements, folder / "installed"
    if python.exists() and receipt.exists() and receipt.read_text().split() == requirements:
        return python
    commands = [
        [find_python(peer), "-m", "venv", "--clear", str(folder)],
        [str(python), "-E", "-m", "pip", "install", "--quiet", *requirements],
    ]
    print(f"Installing {peer.name} in {folder}...", file=sys.stderr)
    for command in commands:
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BenchmarkError(f"Could not install {peer.name}:\n{done.stdout}{done.stderr}")
    receipt.write_text("\n".join(requirements))
    return python


def find_python(peer: Peer) -> str:
    """This Python if the peer runs on it, since that is fairest, or else a newer one."""
    if sys.version_info >= peer.oldest_python:
        return sys.executable
    test = f"import sys; sys.exit(sys.version_info < {peer.oldest_python})"
    major, minor = peer.oldest_python
    for python in candidate_pythons([f"{major}.{later}" for later in range(minor, minor + 3)]):
        if subprocess.run([python, "-c", test], capture_output=True).returncode == 0:
            return python
    wanted = "{}.{}".format(*peer.oldest_python)
    raise BenchmarkError(
        f"{peer.name} needs Python {wanted} or later. Put python{wanted} on the PATH, "
        "install it with pyenv, or name only rows that do not need this peer."
    )


def candidate_pythons(versions: list[str]) -> Iterator[str]:
    """Interpreters that may be of these versions, such as "3.12". Ask each before using it."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv") / "versions"
    for version in versions:
        if on_path := shutil.which(f"python{version}"):
            yield on_path
        yield from map(str, sorted(pyenv.glob(f"{version}.*/bin/python"), reverse=True))
    yield from filter(None, map(shutil.which, ("python3", "python")))
