"""Timing, and questions about the machine."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import invalid
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Value, cell, to_int, to_text

RELEASE = "R2024b"  # The release whose behaviour is followed.


class _Stopwatch:
    def __init__(self, session: Session) -> None:
        self.start: int | None = None


def tic(*, nargout: int, session: Session) -> Value:
    if nargout:
        return np.uint64(time.perf_counter_ns())
    session.state(_Stopwatch).start = time.perf_counter_ns()
    return None


def toc(timer: Value = None, *, nargout: int, session: Session) -> Value:
    start = session.state(_Stopwatch).start if timer is None else to_int(timer)
    if start is None:
        raise invalid("Call tic before toc.", "必须先调用 tic，再调用 toc。")
    elapsed = (time.perf_counter_ns() - start) / 1e9
    if nargout:
        return elapsed
    session.write(f"Elapsed time is {elapsed:.6f} seconds.\n")
    return None


def pause(seconds: Value = None) -> None:
    """Return at once: figures are shown when the script ends, so there is nothing to wait for."""


def timeit(f: Value, *, session: Session) -> float:
    start = time.perf_counter()
    session.call(f, nargout=0)
    return time.perf_counter() - start


def version(part: Value = None) -> str:
    return (
        RELEASE[1:] if part is not None and to_text(part) == "-release" else f"24.2.0 ({RELEASE})"
    )


def verLessThan(product: Value, number: Value) -> bool:
    return tuple(map(int, to_text(number).split("."))) > (24, 2, 0)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "cputime": lambda: time.process_time(),
    "ispc": lambda: sys.platform == "win32",
    "ismac": lambda: sys.platform == "darwin",
    "isunix": lambda: sys.platform != "win32",
    "isdeployed": lambda: False,
    "workspace": lambda: None,  # These two only bring a window forward.
    "commandwindow": lambda: None,
    "beep": lambda state=None: None,
    "properties": lambda x: cell(x.properties() if isinstance(x, Object) else (), (-1, 1)),
}
