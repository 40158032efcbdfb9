"""Checks for what users pass in. Kernels check nothing, so every argument comes through here."""

import hashlib
import operator
import secrets
from collections.abc import Mapping
from typing import Any, TypeVar, get_args

import numpy as np
import pydantic
from numpy import ndarray  # A lookup in NumPy's module is slow.
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym.errors import ArgumentError, PharaohError, unknown

_INT64 = np.dtype(np.int64)


class Schema(pydantic.BaseModel):
    """The base of options and stored data: immutable, with no unknown keys and no coercion."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


SchemaT = TypeVar("SchemaT", bound=pydantic.BaseModel)


def parse(
    schema: type[SchemaT],
    data: object,
    what: str,
    error: type[PharaohError] = ArgumentError,
    *,
    strict: bool | None = None,
) -> SchemaT:
    """Validate `data`, whose keys are each a `what`, such as "cheops option".

    `strict=False` also reads numbers and booleans from text, as a command line gives them.
    """
    if not isinstance(data, Mapping):
        raise error(f"Expected a table with a value for each {what}, not {type(data).__name__}.")
    plain = {key: v.item() if isinstance(v, np.generic) else v for key, v in data.items()}
    try:
        return schema.model_validate(plain, strict=strict)
    except pydantic.ValidationError as failure:
        # A misspelt key also shows as a missing one, and the misspelling is the cause.
        fault = min(failure.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise error(_describe(fault, schema, what)) from None


def _describe(fault: Any, schema: type[pydantic.BaseModel], what: str) -> str:
    path = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        *parents, key = fault["loc"]
        where = f"In {'.'.join(map(str, parents))!r}: " if parents else ""
        return where + unknown(what, key, _keys_at(schema, parents))
    if fault["type"] == "missing":
        return f"The {what} {path!r} is missing."
    reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if not path:
        return reason
    return f"The {what} {path!r} cannot be {fault['input']!r:.80}: {reason.rstrip('.')}."


def _keys_at(annotation: Any, path: list[str | int]) -> list[str]:
    """The keys of the table that `path` leads to, through lists, dicts and unions."""
    fields = getattr(annotation, "model_fields", None)
    if fields is None:
        return [key for inner in get_args(annotation) for key in _keys_at(inner, path)]
    for depth, part in enumerate(path, 1):
        if part in fields:
            return _keys_at(fields[part].annotation, path[depth:])
    return list(fields)


def as_integer(value: Any) -> int | None:
    """`value` as an int, if `operator.index` takes it and it is no truth value; else `None`.

    So NumPy's and torch's scalars are integers, as actions, seats, seeds and sizes alike.
    """
    if type(value) is int:
        return value
    try:
        number = operator.index(value)
    except TypeError:
        return None
    is_truth = isinstance(value.item() if hasattr(value, "item") else value, bool)
    return None if is_truth else number


def whole_number(value: object, name: str, low: int = 0, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    number = as_integer(value)
    if number is not None and low <= number and (high is None or number <= high):
        return number
    if number is not None and number.bit_length() > 256:  # Python may refuse to print it.
        value = float("inf") if number > 0 else float("-inf")
    bounds = f"of {low} or more" if high is None else f"from {low} to {high}"
    raise ArgumentError(f"{name} must be a whole number {bounds}, not {value!r:.80}.")


def seed_bits(seed: object) -> int:
    """A user's seed as the 63 bits that kernels take. `None` draws fresh ones."""
    if seed is None:
        return secrets.randbits(63)
    # The remainder by a prime, unlike a mask, lets a long seed's high bits count.
    return whole_number(seed, "A seed") % (2**63 - 25)


def seed_for(purpose: str, *numbers: int) -> int:
    """63 bits from a seed, unrelated to those that the same seed gives for any other purpose."""
    digest = hashlib.blake2b(repr((purpose, numbers)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def integers(values: ArrayLike, name: str, size: int | None = None) -> NDArray[np.int64]:
    """`values` as a row of integers that a kernel can take, of `size` entries if that is given."""
    if type(values) is ndarray and values.dtype is _INT64 and values.shape == (size,):
        return values.copy()  # The usual case, in every step of a batch.
    array = as_array(values, name)
    if array.dtype.kind not in "iu" and array.size:
        raise ArgumentError(f"{name} must be integers, not {array.dtype}.")
    if array.ndim != 1 or (size is not None and len(array) != size):
        wanted = "one dimension" if size is None else f"shape ({size},), one entry a game"
        raise ArgumentError(f"{name} must have {wanted}, not shape {array.shape}.")
    if array.dtype == np.uint64:  # The cast would turn its largest values negative.
        array = np.minimum(array, np.iinfo(np.int64).max)
    return np.array(array, np.int64)  # A copy, so that what was checked stays as it is.


def indices(values: ArrayLike, name: str, limit: int, size: int | None = None) -> NDArray[np.int64]:
    """As `integers`, each from 0 to `limit` - 1. One integer stands for all `size` of them."""
    array = as_array(values, name)
    row = integers(
        np.full(1 if size is None else size, array) if array.ndim == 0 else array, name, size
    )
    if len(row) and not 0 <= row.min() <= row.max() < limit:
        wrong = row[(row < 0) | (row >= limit)][0]
        raise ArgumentError(f"{name} must be from 0 to {limit - 1}, not {wrong}.")
    return row


def flags(values: ArrayLike, name: str, size: int) -> NDArray[np.bool_]:
    """`values` as a fresh row of `size` booleans."""
    array = as_array(values, name)
    if array.dtype != np.bool_ or array.shape != (size,):
        raise ArgumentError(
            f"{name} must be booleans of shape ({size},), not {array.dtype} of shape {array.shape}."
        )
    return array.copy()


def shares(values: ArrayLike, size: int) -> NDArray[np.float64]:
    """`values` as `size` weights: finite, none negative and not all zero."""
    array = as_array(values, "weights")
    is_row = array.dtype.kind in "iuf" and array.shape == (size,)
    if not (is_row and array.min() >= 0 and 0 < array.sum(dtype=np.float64) < np.inf):
        raise ArgumentError(f"weights must be {size} numbers of 0 or more, not {values!r:.80}.")
    return array.astype(np.float64)


def as_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """`values` as an array of any type and shape."""
    try:
        array = np.asarray(values)
        if array.dtype == object:  # NumPy does not ask an element for its `__index__`.
            numbers = [as_integer(value) for value in array.flat]
            return np.array(numbers).reshape(array.shape)
        return array
    except (TypeError, ValueError, RuntimeError) as failure:
        raise ArgumentError(f"{name} cannot be read as an array: {failure}") from None
