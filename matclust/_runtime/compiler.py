"""Hands a kernel's source to numba. Imported only once a compile would pay."""

from __future__ import annotations

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload

from matclust._runtime import jit, simd_llvm


@cache
def _fingerprint(module_name: str) -> str:
    """A digest of a module and of every kernel module that it draws on.

    numba's cache watches only the file that a kernel is defined in. With this in the kernel's
    name, an edit to a helper elsewhere, or switching bounds checks on, starts a new entry.
    """
    names = [module_name, simd_llvm.__name__]
    for name in names:
        homes = (inspect.getmodule(value) for value in vars(sys.modules[name]).values())
        used = {home.__name__ for home in homes if home is not None}
        names += sorted(n for n in used if n.startswith("matclust.") and n not in names)
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())  # type: ignore[attr-defined]
    for name in names:
        digest.update(Path(inspect.getfile(sys.modules[name])).read_bytes())
    return digest.hexdigest()[:10]


def _register(source: Callable[..., Any], inline: bool) -> None:
    options: Any = {"forceinline": inline, "error_model": "numpy", "_nrt": False}
    overload(source, jit_options=options, strict=False)(lambda *_: source)


def dispatcher(source: Any, allocates: bool) -> tuple[Callable[..., Any], bool]:
    """numba's version of `source`, and whether a compiled copy is already on disk."""
    while jit.new_helpers:
        _register(*jit.new_helpers.pop())

    # A closure's numbers are constants to numba, and each set of them gets an entry of its own.
    constants = [str(cell.cell_contents) for cell in source.__closure__ or ()]
    name = "_".join([source.__name__, *constants, _fingerprint(source.__module__)])
    twin = FunctionType(source.__code__, source.__globals__, name, None, source.__closure__)
    twin.__qualname__ = name
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": allocates}
    try:
        compiled = numba.njit(cache=True, **options)(twin)
    except RuntimeError:  # Neither the install folder nor the user's cache folder is writable.
        return numba.njit(**options)(twin), False
    version = "py{}{}".format(*sys.version_info)
    return compiled, any(Path(compiled.stats.cache_path).glob(f"*.{name}-*.{version}*.nbi"))
