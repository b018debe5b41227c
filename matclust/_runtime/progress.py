"""A progress bar for long work: on a terminal or in a notebook, and only after two seconds."""

from __future__ import annotations

import sys
import threading
from functools import cache
from time import monotonic
from typing import Any

DELAY = 2.0

_local = threading.local()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@cache
def tell_once(message: str) -> None:
    """Explain a wait that no bar can measure, on a terminal or in a notebook."""
    if _is_watched():
        print(message, file=sys.stderr, flush=True)


class Progress:
    """Counts work done towards `total`. Inside another `Progress` it stays silent."""

    __slots__ = ("_bar", "_due", "_label", "_outermost", "_total")

    def __init__(self, label: str, total: float) -> None:
        self._label = label
        self._total = total
        self._bar: Any = None

    def __enter__(self) -> Progress:
        self._outermost = not getattr(_local, "busy", False)
        self._due = monotonic() + DELAY if self._outermost else float("inf")
        _local.busy = True
        return self

    def __exit__(self, *_: object) -> None:
        _local.busy = not self._outermost
        if self._bar is not None:
            self._bar.close()

    def reach(self, done: float) -> None:
        """Say that `done` of the total is finished."""
        done = min(done, self._total)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif monotonic() >= self._due:
            self._due = float("inf")
            if _is_watched():
                from tqdm import tqdm

                self._bar = tqdm(
                    desc=self._label,
                    total=self._total,
                    initial=done,
                    leave=False,
                    bar_format="{l_bar}{bar}| {remaining} left",
                )
