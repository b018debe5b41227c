"""Kernels: Python functions that run as machine code."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# Helpers that numba has not been told of yet, and whether to inline each.
new_helpers: list[tuple[Callable[..., Any], bool]] = []

_lock = threading.Lock()


def helper(function: F) -> F:
    """Let kernels call `function`, which stays a plain Python function."""
    new_helpers.append((function, False))
    return function


def inlined(function: F) -> F:
    """As `helper`, but compiled into each caller, so that constant arguments fold away."""
    new_helpers.append((function, True))
    return function


class Kernel:
    """A compiled function that Python calls."""

    def __init__(self, source: Callable[..., Any], allocates: bool) -> None:
        self.source = source
        self.allocates = allocates
        self._compiled: Any = None

    def __call__(self, *args: Any) -> Any:
        if self._compiled is None:
            from matclust._runtime.compiler import dispatcher

            with _lock:
                self._compiled = dispatcher(self.source, self.allocates)[0]
        return self._compiled(*args)


def kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that allocates nothing, and so pays for no reference counts."""
    return Kernel(source, allocates=False)


def allocating_kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that may create scratch arrays."""
    return Kernel(source, allocates=True)
