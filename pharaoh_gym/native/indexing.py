"""Indexing an array without the test for a negative index, which is much of a rule's machine code.

A module, or a package in its `__init__.py`, asks for it with `FORWARD_INDICES = True`. Its kernels
never count from an array's end, and under bounds checks a negative index is an `IndexError`.
"""

import sys
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from numba.core import types
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.types.containers import BaseTuple, UniTuple


def has_forward_indices(function: Callable[..., Any]) -> bool:
    names = accumulate(str(function.__module__).split("."), "{}.{}".format)
    return any(getattr(sys.modules.get(name), "FORWARD_INDICES", False) for name in names)


def _unsigned(signature: Any) -> Any:
    """Numba makes no such test of an unsigned index."""
    target, index, *value = signature.args
    if isinstance(target, types.Array):
        if isinstance(index, types.Integer):
            index = types.uintp
        elif isinstance(index, BaseTuple) and all(
            isinstance(part, types.Integer) for part in index
        ):
            index = UniTuple(types.uintp, len(index))
    return signature.replace(args=(target, index, *value))


class _ForwardLower(Lower):  # type: ignore[misc]
    def lower_getitem(self, kind: Any, expr: Any, target: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(kind, expr, target, index, _unsigned(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _unsigned(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _ForwardLowering(NativeLowering):  # type: ignore[misc]
    _name = "pharaoh_gym_forward_lowering"
    lowering_class = _ForwardLower


class KernelCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        if has_forward_indices(self.state.func_id.func):
            pipeline.passes = [
                (_ForwardLowering if step is NativeLowering else step, description)
                for step, description in pipeline.passes
            ]
            pipeline.finalize()
        return [pipeline]
