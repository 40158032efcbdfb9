"""Run a task in `.venv`, which is set up first. `make TASK` does the same.

This file needs only the standard library, and runs on an old Python so that it can say so.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import time
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST, NEWEST = (3, 11), (3, 14)  # Not all of constraints.txt is built for a later Python.
BUILDING = "building"

LINT = ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]
DOCS = ["mkdocs build --strict"]
TESTS = [
    "pytest --numprocesses=auto --dist=loadfile -rfEs --nbmake --nbmake-timeout=900 tests notebooks"
]
TASKS = {
    "setup": [],
    "demo": ["python examples/demo.py"],
    "lint": LINT,
    "docs": DOCS,
    "test": LINT + DOCS + TESTS,
    "test-only": TESTS,
    "test-unchecked": ["pytest tests/released/test_games.py tests/core/test_bad_input.py"],
    "test-wheel": ["pytest -m slow tests/installs -k the_wheel_works"],
    "test-slow": ["pytest -m slow -rfEs"],
    "bench": ["python -m benchmarks"],
    "soak": ["python -m tests.soak"],
}
VARIABLES = {"test-unchecked": {"NUMBA_BOUNDSCHECK": "0"}}


def program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name


def is_usable(folder: Path) -> bool:
    """Whether the environment runs this version of Python, and has pip."""
    check = f"import sys, pip; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    try:
        done = subprocess.run([program(folder, "python"), "-I", "-c", check], capture_output=True)
    except OSError:
        return False
    return done.returncode == 0


def set_up(root: Path) -> None:
    """Bring `.venv` up to date. Its file `ready` says what it was last built from."""
    folder = root / ".venv"
    stamp = folder / "ready"
    sources = b"".join((root / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = f"{root}\n{hashlib.sha256(sources).hexdigest()}"
    found = stamp.read_text("utf-8") if stamp.exists() else ""
    # An environment's scripts name the place where it was made.
    has_moved = "\n" in found and not found.startswith(f"{root}\n")

    if found == BUILDING or has_moved or not is_usable(folder):
        if folder.exists() and not stamp.exists():  # Its maker may have put more into it.
            kept = folder.rename(root / time.strftime(".venv-%Y%m%d-%H%M%S"))
            print(f"{folder} is broken, or of another Python. It is now {kept.name}.")
        print(f"Making {folder} with Python {sys.version.split()[0]}.", flush=True)
        try:
            venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        except subprocess.CalledProcessError:
            sys.exit("This Python cannot install pip. On Debian or Ubuntu, install python3-venv.")
        stamp.write_text(BUILDING, "utf-8")
    elif found == wanted:
        return

    print("Installing the project and its tools. This takes a few minutes, once.", flush=True)
    install = "-m pip install --quiet --only-binary numba,llvmlite --constraint constraints.txt"
    command = [program(folder, "python"), *install.split(), "--editable", ".[dev]"]
    if subprocess.run(command, cwd=root).returncode:
        sys.exit(
            "The install failed. If pip found no numba or llvmlite: they need a 64-bit x86 or ARM "
            "processor, and on a Mac, ARM."
        )
    stamp.write_text(wanted, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="+", choices=TASKS, metavar="TASK", help=", ".join(TASKS))
    tasks = parser.parse_args().tasks
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            f"This checkout needs Python 3.{OLDEST[1]} to 3.{NEWEST[1]}, and this is "
            f"{sys.version.split()[0]}. Run dev.py with one of those, or name it to make, as in "
            "`make demo PYTHON=python3.12`."
        )
    set_up(ROOT)
    for task in tasks:
        for line in TASKS[task]:
            print(line, flush=True)
            name, *arguments = line.split()
            command = [program(ROOT / ".venv", name), *arguments]
            done = subprocess.run(command, cwd=ROOT, env={**os.environ, **VARIABLES.get(task, {})})
            if done.returncode:
                sys.exit(done.returncode)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
