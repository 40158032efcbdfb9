"""The appraiser's weights as a file."""

import functools
from collections.abc import Mapping
from typing import Any

from pharaoh_agents.catan.foresight.appraisal import Appraiser
from pharaoh_agents.networks.tensor_files import fill_record, read_tensors, write_tensors
from pharaoh_agents.networks.weights import SHIPPED
from pharaoh_gym.errors import naming
from pharaoh_gym.files import PathLike
from pharaoh_gym.native.structs import Array

FORMAT, VERSION = "pharaoh-gym appraiser", 1
SHIPPED_APPRAISER = SHIPPED / "catan-appraiser.safetensors"


def save_appraiser(path: PathLike, record: Array, about: Mapping[str, Any]) -> None:
    """Write an array of one `Appraiser`, with notes on how it was made."""
    tensors = {name: record[name][0] for name in Appraiser.dtype.names or ()}
    write_tensors(path, tensors, FORMAT, VERSION, about=about)


def load_appraiser(path: PathLike) -> tuple[Array, dict[str, Any]]:
    """What `save_appraiser` wrote."""
    (tensors, labels), record = read_tensors(path, FORMAT, VERSION), Appraiser.zeros()
    with naming(path):
        fill_record(record, tensors)
    return record, labels.get("about", {})


@functools.cache
def shipped_appraiser() -> Array:
    """The one that the second encoder reads. It stays in memory, as encoders hold its address."""
    return load_appraiser(SHIPPED_APPRAISER)[0]
