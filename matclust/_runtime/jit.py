"""Runs a kernel's source as it stands until compiling it would pay.

Importing numba costs more than a small job does, and a first compile costs seconds. So kernels
are interpreted until the time spent on them, with the call at hand, passes those costs. Both
ways give the same bits as long as a kernel keeps to what NumPy's scalars and numba agree on: widen
a float32 with `np.float64` before any arithmetic, and take roots with `np.sqrt`.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from functools import wraps
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from matclust._runtime.progress import tell_once

F = TypeVar("F", bound=Callable[..., Any])

# Seconds: to interpret an inner-loop step or a sweep, import numba, load a kernel, compile one.
_STEP = 2.5e-7
_SWEEP = 2.5e-5
_IMPORT = 0.3
_LOAD = 0.005
_COMPILE = 1.0
_TRIFLE = 1e-4  # A kernel that has cost less than this in all is never worth loading.

WIDE_STEP = 1 / 40  # A step of a `wide_kernel`, in plain ones.

# "always" and "never" override the choice, so that tests can hold one way to the other.
mode = os.environ.get("MATCLUST_COMPILE", "auto")

# Helpers that numba has not been told of yet: each as called, its source, and whether to inline it.
new_helpers: list[tuple[Callable[..., Any], Callable[..., Any], bool]] = []

_lock = threading.Lock()
_interpreted = 0.0
_any_compiled = False


def helper(function: F) -> F:
    """Let kernels call `function`, which stays a plain Python function."""
    new_helpers.append((function, function, False))
    return function


def inlined(function: F) -> F:
    """As `helper`, but compiled into each caller, so that constant arguments fold away."""
    new_helpers.append((function, function, True))
    return function


def interpreted_as(quick: Callable[..., Any]) -> Callable[[F], F]:
    """As `inlined`, but Python calls `quick`, which does the same in a few calls of NumPy."""

    def register(function: F) -> Any:
        new_helpers.append((wraps(function)(quick), function, True))
        return quick

    return register


class Kernel:
    """A loop that Python calls, as `loop.pick(steps)(...)`."""

    def __init__(self, source: Callable[..., Any], allocates: bool, step: float = _STEP) -> None:
        self._source = source
        self._allocates = allocates
        self._step = step
        self._spent = 0.0
        self._cached = False
        self._dispatcher: Callable[..., Any] | None = None
        self._compiled: Callable[..., Any] | None = None

    def pick(self, steps: float, sweeps: float = 0) -> Callable[..., Any]:
        """The function to call for a job of about `steps` passes through the inner loop.

        In a wide kernel they are in so many `sweeps`, each of which costs some calls of NumPy.
        """
        if mode == "never":
            return self.interpret
        if self._compiled:
            return self._compiled
        return self._choose(np.inf if mode == "always" else steps * self._step + sweeps * _SWEEP)

    def interpret(self, *args: Any) -> Any:
        """Run the source uncompiled."""
        global _interpreted
        start = perf_counter()
        with np.errstate(all="ignore"):
            result = self._source(*args)
        taken = perf_counter() - start
        self._spent += taken
        _interpreted += taken
        return result

    def _choose(self, ahead: float) -> Callable[..., Any]:
        global _any_compiled
        if self._spent + ahead < _TRIFLE:
            return self.interpret
        if _interpreted + ahead < (_LOAD if "numba" in sys.modules else _IMPORT):
            return self.interpret
        with _lock:
            if self._dispatcher is None:
                from matclust._runtime.compiler import dispatcher

                self._dispatcher, self._cached = dispatcher(self._source, self._allocates)
        expect(ahead / _STEP)
        if not self._cached:
            if _interpreted < _COMPILE:
                return self.interpret
            tell_once("matclust: compiling for this job, which takes some seconds the first time.")
        self._compiled, _any_compiled = self._dispatcher, True
        return self._compiled


def expect(steps: float) -> None:
    """Announce a job. If it is worth a compile, its small kernels are compiled along with it."""
    global _interpreted
    if steps * _STEP >= _COMPILE:
        _interpreted += _COMPILE


def is_compiling(steps: float) -> bool:
    """Whether a job would be compiled, for choosing between two routes that give the same bits."""
    if mode != "auto":
        return mode == "always"
    return _any_compiled or _interpreted + steps * _STEP >= _COMPILE


def kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that allocates nothing, and so pays for no reference counts."""
    return Kernel(source, allocates=False)


def allocating_kernel(source: Callable[..., Any]) -> Kernel:
    """Make a kernel that may create arrays, or assign one slice to another."""
    return Kernel(source, allocates=True)


def wide_kernel(source: Callable[..., Any], *, allocates: bool = False) -> Kernel:
    """Make a kernel whose long loops go by `simd.runs` or `bulk`, and so are quick to interpret."""
    return Kernel(source, allocates, _STEP * WIDE_STEP)


def _unlock() -> None:
    global _lock
    _lock = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_unlock)
