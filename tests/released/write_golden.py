"""Writes the golden files. Run it only with a release's code installed: see README.md."""

import ast
import importlib
import inspect
import json
import pickle
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np

import pharaoh_agents
from tests.released import models, names, seeded

CHECKOUT = Path(pharaoh_agents.__file__).parents[2]
RELEASE = sys.argv[1]
GOLDEN = Path(__file__).with_name("golden")
PACKAGES = ("pharaoh_", "faraon_env", "cheops_env")


def write_json(name, data):
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    (GOLDEN / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def shown_names():
    """What the manual's reference lists, and what the example game imports."""
    for page in (CHECKOUT / "docs" / "reference").glob("*.md"):
        for path in re.findall(r"(?m)^::: (\S+)", page.read_text("utf-8")):
            found = pkgutil.resolve_name(path)
            if inspect.ismodule(found):
                yield from ((path, name) for name in getattr(found, "__all__", ()))
            else:
                yield tuple(path.rsplit(".", 1))
    for file in (CHECKOUT / "examples" / "pig").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGES):
                yield from ((node.module, alias.name) for alias in node.names)


def write_names():
    described = {"commands": names.commands()}
    for path, name in sorted(set(shown_names())):
        value = getattr(importlib.import_module(path), name)
        described[f"{path}:{name}"] = names.parameters_of(value)
        for base in value.__mro__ if inspect.isclass(value) else ():
            if base.__module__.startswith(PACKAGES):
                for member in sorted(vars(base)):
                    if not member.startswith(("_", "model_")) and hasattr(value, member):
                        found = getattr(value, member)
                        parameters = names.parameters_of(found) if inspect.isfunction(found) else []
                        described[f"{path}:{name}.{member}"] = parameters
    write_json("names.json", described)


def write_sources():
    with zipfile.ZipFile(GOLDEN / RELEASE / "sources.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for pattern in ("README.md", "docs/*.md", "examples/*.py"):
            for file in sorted(CHECKOUT.glob(pattern)):
                archive.write(file, file.relative_to(CHECKOUT))


def write_games():
    write_json("games.json", {case: seeded.lines_of(case) for case in seeded.CASES})


def write_pickles():
    module = "pickled" if RELEASE == "b82ce58" else "pickled_later"
    with zipfile.ZipFile(GOLDEN / RELEASE / "pickles.zip", "w", zipfile.ZIP_LZMA) as archive:
        for case, (make, use) in importlib.import_module(f"tests.released.{module}").CASES.items():
            stored = pickle.dumps(make())
            archive.writestr(f"{case}.pickle", stored)
            archive.writestr(f"{case}.json", json.dumps(use(pickle.loads(stored))))


def write_models():
    from sb3_contrib import MaskablePPO

    best = {}
    for policy in models.POLICIES:
        with tempfile.TemporaryDirectory() as folder:
            recipe = CHECKOUT / "tests" / "samples" / "recipe-v1.toml"
            command = [sys.executable, "-m", "pharaoh_app", "train", recipe, "-ostones=4"]
            keys = [f"policy={policy}", "net_arch=8", "imitation_steps=128"]
            command += [f"--folder={folder}/run", *(f"--set={key}" for key in keys)]
            subprocess.run(command, cwd=CHECKOUT, check=True)
            shutil.copyfile(Path(folder, "run", "model.zip"), models.model_path(policy))
        network = MaskablePPO.load(models.model_path(policy)).policy
        observations, masks = models.positions()
        drawn = network.get_distribution(network.obs_to_tensor(observations)[0], masks)
        logits = drawn.distribution.logits.detach().numpy()
        best[policy] = [np.flatnonzero(row > row.max() - 1e-5).tolist() for row in logits]
    write_json("models.json", best)


if __name__ == "__main__":
    if Path(__file__).is_relative_to(CHECKOUT):
        sys.exit(f"This must import the packages of commit {RELEASE}, from its own checkout.")
    for part in sys.argv[2:]:
        globals()[f"write_{part}"]()
