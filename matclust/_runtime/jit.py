"""Kernels: Python functions that run as machine code. docs/kernels.md has the rules.

The first call with each signature takes object code from the store, or has numba compile it.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from matclust._runtime import loader, store
from matclust._runtime.fingerprint import fingerprint
from matclust._runtime.resources import require_address_space
from matclust._runtime.signatures import Signature, python_types, signature_of

F = TypeVar("F", bound=Callable[..., Any])

_NUMBA_BYTES = 500 << 20
_COMPILING_BYTES = 100 << 20

# The functions that kernels may call, and whether to inline each.
helpers: dict[Callable[..., Any], bool] = {}

loaded: dict[str, int] = {}  # The address of each entry point, by its name in the store.
_lock = threading.Lock()
if sys.platform != "win32":
    # A child forked in the middle of a compile would inherit LLVM's locks, held for good.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def helper(function: F) -> F:
    """Let kernels call `function`."""
    helpers[function] = False
    return function


def inlined(function: F) -> F:
    """As `helper`, but compiled into each caller, so that constant arguments fold away."""
    helpers[function] = True
    return function


def kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that allocates nothing, and so pays for no reference counts."""
    return Kernel(source, allocates=False)


def allocating_kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that may create scratch arrays."""
    return Kernel(source, allocates=True)


class Kernel:
    """A compiled function that Python calls. It runs without the GIL."""

    def __init__(self, source: Callable[..., Any], allocates: bool) -> None:
        self.source = source
        self.allocates = allocates
        # The head of a chain. Each entry point passes arguments of other types to the next.
        self._entry_point: Callable[..., Any] = self._specialise

    def __call__(self, *args: Any) -> Any:
        return self._entry_point(*args)

    def _specialise(self, *args: Any) -> Any:
        """Add an entry point for arguments of these types to the chain, and call it."""
        signature = tuple(map(signature_of, args))
        with _lock:
            address = self._load(signature)
            entry_point = loader.bind(address, self._entry_point, python_types(args))
            self._entry_point = entry_point
        return entry_point(*args)

    def _load(self, signature: Signature) -> int:
        key = fingerprint(self.source, (signature, self.allocates), helpers)
        name = f"{self.source.__name__.strip('_<>')}_{key}"
        if name not in loaded:
            loaded[name] = loader.link(name, store.read(name) or self._compile(signature, name))
        return loaded[name]

    def _compile(self, signature: Signature, name: str) -> bytes:
        needed = _COMPILING_BYTES + _NUMBA_BYTES * ("numba" not in sys.modules)
        require_address_space(needed, "Compiling for this job")
        from matclust._runtime.compiler import compile_kernel

        code = compile_kernel(self.source, signature, self.allocates, helpers, name)
        store.write(name, code)
        return code
