"""Writes the golden files. Run it only with the released code installed: see README.md."""

import ast
import importlib
import inspect
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np

import pharaoh_agents
import pharaoh_gym
from tests.released import models, names, pickled, seeded

RELEASE = "b82ce58"
CHECKOUT = Path(pharaoh_agents.__file__).parents[2]
GOLDEN = Path(__file__).with_name("golden")
PACKAGES = "pharaoh_gym faraon_env cheops_env pharaoh_agents pharaoh_training pharaoh_app".split()  # noqa: SIM905
WHOLLY_PUBLIC = [
    f"pharaoh_gym.{module}"
    for module in (
        *("agent", "batch", "definition", "errors", "game", "layout", "record", "registry"),
        *("state", "adapters.aec", "adapters.single", "adapters.vector"),
    )
]
ALSO_PUBLIC = [
    ("pharaoh_gym.adapters.common", "ResetNeededError"),
    ("pharaoh_agents.learned.weights", "TrainedWeights"),
    ("pharaoh_agents.sb3_model", "Sb3Model"),
    ("pharaoh_app.cli", "main"),
]


def write_json(name, data):
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    (GOLDEN / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def modules():
    for package in PACKAGES:
        folder = Path(importlib.import_module(package).__file__).parent
        for file in sorted(folder.rglob("*.py")):
            if file.stem != "__main__":
                parts = file.relative_to(folder.parent).with_suffix("").parts
                yield ".".join(parts).removesuffix(".__init__")


def public_names():
    """What `__all__` and the entry points list, and all that a game takes from the core."""
    yield from ALSO_PUBLIC
    for path in modules():
        module = importlib.import_module(path)
        yield from ((path, name) for name in getattr(module, "__all__", ()))
        if path in WHOLLY_PUBLIC:
            for name, value in vars(module).items():
                if getattr(value, "__module__", None) == path and not name.startswith("_"):
                    yield path, name
        if path.startswith(("faraon_env", "cheops_env")):
            for node in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("pharaoh_gym"):
                    yield from ((node.module, alias.name) for alias in node.names)
    for group in ("games", "agents"):
        yield from ((each.module, each.attr) for each in entry_points(group=f"pharaoh_gym.{group}"))


def write_names():
    described = {"modules": list(modules()), "commands": names.commands()}
    for path, name in sorted(set(public_names())):
        value = getattr(importlib.import_module(path), name)
        described[f"{path}:{name}"] = names.parameters_of(value)
        for base in value.__mro__ if inspect.isclass(value) else ():
            if base.__module__.startswith(tuple(PACKAGES)):
                for member in sorted(vars(base)):
                    if not member.startswith(("_", "model_")) and hasattr(value, member):
                        found = getattr(value, member)
                        parameters = names.parameters_of(found) if inspect.isfunction(found) else []
                        described[f"{path}:{name}.{member}"] = parameters
    write_json("names.json", described)


def write_sources():
    paths = ["README.md", "docs/*.md", "examples", "faraon_env"]
    paths += [f"agents/pharaoh_agents/faraon/{name}.py" for name in ("weighted", "judgement")]
    archive = ["git", "archive", "-9", "--output", GOLDEN / "sources.zip", RELEASE, *paths]
    subprocess.run(archive, cwd=CHECKOUT, check=True)


def write_games():
    write_json("games.json", {case: seeded.lines_of(case) for case in seeded.CASES})


def write_pickles():
    with zipfile.ZipFile(GOLDEN / "pickles.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for case, (make, use) in pickled.CASES.items():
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
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=CHECKOUT, text=True)
    if not head.startswith(RELEASE) or not Path(pharaoh_gym.__file__).is_relative_to(CHECKOUT):
        sys.exit(f"This must import the packages of commit {RELEASE}, from its own checkout.")
    for part in sys.argv[1:]:
        globals()[f"write_{part}"]()
