"""Compiling a kernel only as far as its callers need it.

Numba optimises each function with all that it calls, and makes machine code of the lot. A helper
six calls deep goes through that six times. A *part* stops at LLVM's intermediate code, so only the
outermost function pays.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary

from pharaoh_gym.native.indexing import KernelCompiler

_ENVIRONMENT = "_ZN08NumbaEnv"
"""How the names of the variables begin that Numba fills in for each function that it loads."""


class _Part(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """As Numba does, but it would also build passes for each function that is only called."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """Keep the code for callers to link, and leave only those variables to be compiled."""
        self._finalize_dynamic_globals()
        code: Any = self._final_module  # type: ignore[has-type]
        for function in code.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        names = [each.name for each in code.global_variables if each.name.startswith(_ENVIRONMENT)]
        lines = [f'@"{name}" = common global ptr null' for name in names]
        empty = self._codegen._create_empty_module(self.name)
        self._shared_module = code
        self._final_module = llvm.parse_assembly("\n".join([str(empty), *lines]))


class PartCompiler(KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
