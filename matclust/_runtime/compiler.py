"""Compiles a kernel to object code that runs without numba. Imported only on a miss."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from matclust._runtime import simd_llvm  # noqa: F401  (It teaches numba the vector type.)
from matclust._runtime.allocator import define_allocator
from matclust._runtime.entry_point import entry_point
from matclust._runtime.loader import target_machine
from matclust._runtime.progress import tell_once
from matclust._runtime.signatures import ArgumentType, ArrayType, Signature, TupleType

_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}
# What numba only passes on to the C library.
_C_FUNCTIONS = {f"numba_{name}": name for name in ("nextafter", "nextafterf", "frexp", "ldexp")}
_NO_ARRAYS = {"None", "bool", "int", "float", "tuple", "Vector", "Mask", "Singles"}

_registered: set[Callable[..., Any]] = set()


def compile_kernel(
    source: Callable[..., Any],
    signature: Signature,
    allocates: bool,
    helpers: dict[Callable[..., Any], bool],
    name: str,
) -> bytes:
    """An object file whose one export, `name`, is the kernel's entry point."""
    tell_once("matclust: compiling for this job, which takes some seconds the first time.")
    with global_compiler_lock:
        for function in helpers.copy().keys() - _registered:
            _register(function, helpers[function])
        # Not `njit`, which NUMBA_DISABLE_JIT turns off.
        options = {"nopython": True, "_nrt": allocates, **_OPTIONS}
        dispatcher = CPUDispatcher(source, targetoptions=options)
        arguments = tuple(map(_numba_type, signature))
        dispatcher.compile(arguments)
        compiled: Any = dispatcher.overloads[arguments]

        glue = entry_point(compiled, name)
        define_allocator(glue)
        module = llvm.parse_assembly(compiled.library.get_llvm_str())
        module.link_in(llvm.parse_assembly(str(glue)))
        machine = target_machine()
        _optimise(module, name, machine)
        _refuse_numbas_runtime(module, source)
        return bytes(machine.emit_object(module))


def _register(function: Callable[..., Any], inline: bool) -> None:
    options: Any = {"forceinline": inline, **_OPTIONS}
    # Counting references is slow, and matters only if an array may be handed back to the caller.
    if _NO_ARRAYS.issuperset(re.findall(r"\w+", str(function.__annotations__.get("return", Any)))):
        options["_nrt"] = False
    overload(function, jit_options=options, strict=False)(lambda *args, **keywords: function)
    _registered.add(function)


def _numba_type(kind: ArgumentType) -> Any:
    if isinstance(kind, ArrayType):
        dtype, ndim, contiguous = kind
        return types.Array(numba.from_dtype(np.dtype(dtype)), ndim, "C" if contiguous else "A")
    if isinstance(kind, TupleType):
        tuple_class, items = kind
        return types.BaseTuple.from_types([*map(_numba_type, items)], tuple_class)
    return _SCALARS[kind]


def _optimise(module: Any, export: str, machine: Any) -> None:
    """Make all but `export` private, so that what is unused goes, and optimise the whole."""
    for value in (*module.functions, *module.global_variables):
        if value.name in _C_FUNCTIONS:
            value.name = _C_FUNCTIONS[value.name]
        elif not value.is_declaration and value.name != export:
            value.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)


def _refuse_numbas_runtime(module: Any, source: Callable[..., Any]) -> None:
    """A later process has no numba loaded, and LLVM aborts on a symbol that it cannot find."""
    needed = [
        value.name
        for value in (*module.functions, *module.global_variables)
        if (value.is_declaration and value.name.lower().startswith(("numba", "_numba", "nrt_")))
        or value.name.startswith("numba.dynamic.globals")  # An address in this process.
    ]
    if needed:
        raise TypeError(
            f"The kernel {source.__qualname__} needs numba's runtime ({', '.join(needed)}). "
            "docs/kernels.md says what a kernel may do."
        )
