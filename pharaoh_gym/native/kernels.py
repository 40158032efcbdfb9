"""The decorators that compile a function, and calls to a kernel by its address.

Kernels allocate nothing, so they run without Numba's reference counting. A parameter annotated
`int`, `float`, `bool`, `Bytes` or a `Struct` has that one type whatever it is called with, so each
kernel compiles once and not once for every constant and integer width.
"""

import functools
import gc
import inspect
import os
from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, lower_cast

from pharaoh_gym.native.cache import KernelCache
from pharaoh_gym.native.indexing import KernelCompiler
from pharaoh_gym.native.parts import PartCompiler
from pharaoh_gym.native.structs import Struct

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_addressed: list[Any] = []
"""Keeps the code alive that `kernel_address` has pointed to."""

if hasattr(os, "register_at_fork"):
    # A child that is forked while another thread loads a kernel would wait for its lock for ever.
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def _numba_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return numba.from_dtype(annotation.dtype)
    if hasattr(annotation, "__metadata__"):
        return annotation.__metadata__[0]
    return _SCALARS.get(annotation)


def _plain(actual: Any) -> Any:
    if isinstance(actual, types.NestedArray):
        return types.Array(actual.dtype, actual.ndim, actual.layout)
    return types.misc.unliteral(actual)


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _field_as_array(_context: Any, _builder: Any, _field: Any, _array: Any, value: Any) -> Any:
    """The two have one representation, but Numba has no cast between them."""
    return value


class _Entry(CPUDispatcher):  # type: ignore[misc]
    pipeline = KernelCompiler

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=self.pipeline)
        self._cache = KernelCache(cast(FunctionType, function), options | {"as": type(self)})

    @functools.cached_property
    def declared_types(self) -> list[Any]:
        parameters = inspect.signature(self.py_func, eval_str=True).parameters
        return [_numba_type(parameter.annotation) for parameter in parameters.values()]

    def compile(self, signature: Any) -> Any:
        """Collecting garbage among Numba's many objects would take a tenth of the time."""
        with global_compiler_lock:
            collects = gc.isenabled()
            gc.disable()
            try:
                return super().compile(signature)
            finally:
                if collects:
                    gc.enable()

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        _, actual = self._compiler.fold_argument_types(args, keywords)
        pairs = zip(self.declared_types, actual, strict=True)
        chosen = [_plain(given) if declared is None else declared for declared, given in pairs]
        return super().get_call_template(chosen, {})

    def __reduce__(self) -> str:
        return self.__qualname__


class _Kernel(_Entry):
    pipeline = PartCompiler

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise TypeError(f"{self.__name__} is a kernel: only compiled code can call it.")


def kernel(function: FunctionT) -> FunctionT:
    """Compile a function that other kernels call. Python cannot, which spares most of the work."""
    return cast(FunctionT, _Kernel(function, no_cpython_wrapper=True))


def inline(function: FunctionT) -> FunctionT:
    """As `kernel`, but always built into its callers: for short helpers in hot loops."""
    return cast(FunctionT, _Kernel(function, no_cpython_wrapper=True, forceinline=True))


def entry(function: FunctionT) -> FunctionT:
    """Compile a function that Python calls, with arrays and numbers. It releases the GIL."""
    return cast(FunctionT, _Entry(function, nogil=True))


def brief_entry(function: FunctionT) -> FunctionT:
    """As `entry`, for a call too short to release the GIL for. No other thread runs meanwhile."""
    return cast(FunctionT, _Entry(function))


def compiled_for(function: Any, *examples: Any) -> Callable[..., Any]:
    """An entry without the look at its arguments' types, which can outlast a short call.

    Every call must have the types of `examples`, since nothing checks them.
    """
    return function.compile(tuple(map(numba.typeof, examples)))


class Direct:
    """An entry that is `compiled_for` the arguments of its first `call`."""

    def __init__(self, function: Any) -> None:
        self._function = function
        self.call: Callable[..., Any] = self._first_call

    def _first_call(self, *arguments: Any) -> Any:
        self.call = compiled_for(self._function, *arguments)
        return self.call(*arguments)


@functools.cache
def kernel_address(function: Any) -> int:
    """Compile a fully annotated kernel, and give its address in this process, for `call_at`."""
    whole = _Entry(function.py_func, no_cpython_wrapper=True)
    signature = tuple(whole.declared_types)
    whole.compile(signature)
    result = whole.overloads[signature]
    _addressed.append(whole)
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


if TYPE_CHECKING:

    def call_at(address: int, arguments: tuple[Any, ...]) -> int:
        """Call the kernel at `address`, which returns an `int` or nothing. Its errors propagate."""

else:

    @intrinsic
    def call_at(_typing: Any, address: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            convention, kinds = context.call_conv, tuple(arguments)
            shape = convention.get_function_type(types.int64, kinds)
            callee = builder.inttoptr(args[0], shape.as_pointer())
            values = [builder.extract_value(args[1], index) for index in range(len(kinds))]
            status, result = convention.call_function(builder, callee, types.int64, kinds, values)
            with builder.if_then(status.is_error, likely=False):
                convention.return_status_propagate(builder, status)
            return result

        return types.int64(types.int64, arguments), generate
