"""Versioned safetensors files. Reading one runs no code, and a checksum shows any edit."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from pharaoh_gym import FormatError
from pharaoh_gym.files import PathLike, as_path, check_format, write_atomically
from pharaoh_gym.native.structs import Array


def _checksum(tensors: Mapping[str, Array]) -> str:
    return hashlib.sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors))).hexdigest()


def write_tensors(
    path: PathLike, tensors: Mapping[str, Array], name: str, version: int, **labels: Any
) -> None:
    """Save `tensors` as the format `name`, with `labels` that are any JSON values."""
    plain = {key: np.asarray(tensor, order="C") for key, tensor in tensors.items()}
    header = {"format": name, "version": version, "sha256": _checksum(plain), **labels}
    write_atomically(
        path, safetensors.numpy.save(plain, {"pharaoh-gym": json.dumps(header)}), durable=True
    )


def fill_record(record: Array, tensors: Mapping[str, Array]) -> None:
    """Copy into each field of an array of one record the tensor of that name."""
    for name in record.dtype.names or ():
        shape = record[name].shape[1:]
        if name not in tensors or tensors[name].shape != shape:
            raise FormatError(f"The weights need a tensor {name!r} of shape {shape}.")
        record[name] = tensors[name]
        if not np.isfinite(record[name]).all():
            raise FormatError(f"The tensor {name!r} holds values that are not finite.")


def read_tensors(path: PathLike, name: str, newest: int) -> tuple[dict[str, Array], dict[str, Any]]:
    """The tensors and the labels that `write_tensors` saved."""
    path = as_path(path)
    if not path.is_file():
        raise FormatError(f"Cannot read {path}: there is no such file.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            labels = json.loads((file.metadata() or {}).get("pharaoh-gym", "{}"))
            check_format(labels, name, newest)
            tensors = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 - No dict.
    except FormatError as failure:
        raise FormatError(f"{path}: {failure}") from None
    except (safetensors.SafetensorError, OSError, TypeError, ValueError) as failure:
        raise FormatError(
            f"{path} is cut short, or is not a safetensors file: {failure}."
        ) from None
    if labels.get("sha256") != _checksum(tensors):
        raise FormatError(f"{path} is damaged or edited: its tensors do not match its checksum.")
    return tensors, labels
