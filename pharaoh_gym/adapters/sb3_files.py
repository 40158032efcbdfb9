"""Loading SB3's zip files, which may hold the byte code of the Python that saved them."""

import base64
import json
import pickletools
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from pharaoh_gym.errors import FormatError, require_extra
from pharaoh_gym.files import PathLike

require_extra("train", "sb3_contrib")

from sb3_contrib import MaskablePPO  # noqa: E402
from stable_baselines3.common.save_util import json_to_data  # noqa: E402

_SCHEDULES = {"learning_rate": 3e-4, "lr_schedule": None, "clip_range": 0.2, "clip_range_vf": None}
"""What only training calls, each with SB3's default."""


def load_model(path: PathLike, env: Any = None, **settings: Any) -> MaskablePPO:
    """Load a MaskablePPO, whichever version of Python saved it.

    SB3 stores a function, such as a schedule for the learning rate, as byte code. Under another
    version of Python, `MaskablePPO.load` runs that and may crash the interpreter. This puts SB3's
    default in the place of such a schedule, so the model plays as it did. Like `MaskablePPO.load`,
    this runs the file's pickles, so it is for models that you trust. To play any other, name it as
    an agent.

    Args:
        path: The file, such as a training run's `model.zip`.
        env: An environment to train on. Its observations may be floats where the model's were
            bytes. With one, a schedule that was lost gives a warning.
        **settings: For `MaskablePPO.load`, such as `device` or `learning_rate`. Its
            `custom_objects` replace what the file stores.

    Returns:
        The model.

    Raises:
        FormatError: The file is missing, damaged or no MaskablePPO, it does not fit `env`, or the
            policy itself is another Python's byte code.
    """
    given = settings.pop("custom_objects", None) or {}
    try:
        foreign = _foreign_code(path) - given.keys()
        if needed := sorted(foreign - _SCHEDULES.keys()):
            raise FormatError(
                f"{path} stores its {needed[0]} as the byte code of another version of Python. "
                "Load it under that version, or give the object in custom_objects. A class that "
                "is imported from a module, and not defined in the script, is stored by name."
            )
        replaced = {key: _SCHEDULES[key] for key in foreign} | given
        if env is not None and "observation_space" not in given and _saw_as_bytes(path, env):
            replaced["observation_space"] = env.observation_space
        model = MaskablePPO.load(Path(path), env, custom_objects=replaced, **settings)
    except FormatError:
        raise
    except zipfile.BadZipFile:
        raise FormatError(f"{path} is cut short, or is not a zip file.") from None
    except Exception as failure:  # A pickle may raise anything.
        raise FormatError(
            f"{path} cannot be loaded as a MaskablePPO: {type(failure).__name__}: {failure}"
        ) from failure
    # SB3 builds `lr_schedule` anew from `learning_rate`.
    if env is not None and (lost := sorted(foreign - settings.keys() - {"lr_schedule"})):
        warnings.warn(
            f"Another version of Python saved {path}, so SB3's default replaces its "
            f"{' and '.join(lost)}. To choose, pass a value of that name.",
            stacklevel=2,
        )
    return model


def _saw_as_bytes(path: PathLike, env: Any) -> bool:
    """Whether the model's observations were the environment's, but as bytes."""
    with zipfile.ZipFile(path) as archive:
        entry = json.loads(archive.read("data"))["observation_space"]
    stored = json_to_data(json.dumps({"space": entry}))["space"]
    if not isinstance(stored, Box) or stored.dtype != "uint8":
        return False
    return env.observation_space == Box(stored.low, stored.high, dtype=np.float32)


def _foreign_code(path: PathLike) -> set[str]:
    """The entries that hold byte code, unless the file says that this Python saved it."""
    with zipfile.ZipFile(path) as archive:
        about = archive.read("system_info.txt") if "system_info.txt" in archive.namelist() else b""
        if b"Python: %d.%d." % sys.version_info[:2] in about:
            return set()
        entries = json.loads(archive.read("data"))
    return {
        key
        for key, entry in entries.items()
        if isinstance(entry, dict) and ":serialized:" in entry and _has_code(entry[":serialized:"])
    }


def _has_code(stored: str) -> bool:
    """This reads the pickle without running it. cloudpickle names the type of each code object."""
    operations = pickletools.genops(base64.b64decode(stored))
    return any(argument == "CodeType" for _, argument, _ in operations)
