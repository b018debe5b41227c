"""A digest of all that a kernel's machine code depends on, which names it in the store.

It covers the bytecode of the kernel and of the helpers that it reaches, and the value of every
constant that they read. File names, line numbers, comments and docstrings are left out. So is
numba's version: the code that it made runs without it.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from enum import EnumMeta
from functools import cache
from importlib.util import source_hash
from opcode import opmap
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from matclust._runtime.cpu import target_name

# The modules that decide what machine code a function becomes.
_CODE_GENERATORS = ("compiler.py", "entry_point.py", "allocator.py", "simd_llvm.py")
_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_LITERALS = (int, float, complex, str, bytes, slice, type(None), np.generic, np.dtype)

_digests: dict[Callable[..., Any], str] = {}


def fingerprint(source: Callable[..., Any], options: Any, helpers: Mapping[Any, bool]) -> str:
    """16 hex digits for a kernel that is compiled with `options`, for this machine."""
    return _digest(_toolchain(), _function_digest(source, helpers), _describe(options, (), helpers))


def _digest(*parts: str) -> str:
    # Python's own hash for stale bytecode: it differs by version, and needs no import of OpenSSL.
    return source_hash("\0".join(parts).encode()).hex()


@cache
def _toolchain() -> str:
    parts = [target_name(), str(object.__basicsize__), os.environ.get("NUMBA_BOUNDSCHECK", "")]
    for name in _CODE_GENERATORS:
        with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
            parts.append(source_hash(file.read()).hex())
    return _digest(sys.platform, *parts)


def _function_digest(function: Any, helpers: Mapping[Any, bool]) -> str:
    if function not in _digests:
        code, scope = function.__code__, function.__globals__
        names = _names(code)
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        global_names = _global_names(code)
        found = [scope.get(name) if name in global_names else None for name in names]
        used = (*enclosed, *found, function.__defaults__)
        _digests[function] = _digest(
            _bytecode(code, function.__doc__), _describe(used, names, helpers)
        )
    return _digests[function]


def _names(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that code refers to, also in the functions nested in it."""
    nested = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return sum(nested, code.co_names)


def _global_names(code: CodeType) -> set[str]:
    """Those of `_names` that are globals. `dis` would find them a hundred times more slowly."""
    # LOAD_GLOBAL's one-byte argument holds a flag, and the low seven bits of the name's index.
    instructions = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    indices = {argument >> 1 for opcode, argument in instructions if opcode == _LOAD_GLOBAL}
    own = {name for index, name in enumerate(code.co_names) if index % 128 in indices}
    return own.union(*(_global_names(c) for c in code.co_consts if isinstance(c, CodeType)))


def _bytecode(code: CodeType, docstring: str | None = None) -> str:
    constants = [
        _bytecode(constant) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
        if docstring is None or constant is not docstring
    ]
    return repr((code.co_code.hex(), constants, code.co_names, code.co_varnames, code.co_argcount))


def _describe(value: Any, names: tuple[str, ...], helpers: Mapping[Any, bool]) -> str:
    """A value that compiled code may read, as text. Of a module, only `names` can be read."""
    if isinstance(value, _LITERALS):
        return repr(value)
    if isinstance(value, FunctionType) and value in helpers:
        return f"{_function_digest(value, helpers)} {helpers[value]}"
    if isinstance(value, tuple):
        items = [_describe(item, names, helpers) for item in value]
        return f"{getattr(value, '_fields', '')}({', '.join(items)})"
    if isinstance(value, np.ndarray):
        return f"{value.dtype.str} {value.shape} {source_hash(value.tobytes()).hex()}"
    if isinstance(value, ModuleType) and value.__name__ != "numpy":
        members = [vars(value).get(name) for name in names]
        members = [member for member in members if not isinstance(member, ModuleType)]
        return _describe(tuple(members), names, helpers)
    if isinstance(value, EnumMeta):
        return repr(list(value.__members__.items()))
    if isinstance(value, type) and issubclass(value, tuple):
        return repr((getattr(value, "_fields", ""), getattr(value, "_field_defaults", "")))
    return getattr(value, "__name__", type(value).__name__)
