"""What a benchmark job is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.data import SMOOTH


def close(ours: Any, theirs: Any) -> bool:
    """Whether two results agree to rounding."""
    return bool(np.allclose(ours, theirs, rtol=1e-6, atol=1e-6, equal_nan=True))


@dataclass(frozen=True)
class Contest:
    """One job on one data set: calls that take no arguments, and how to compare their results."""

    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    agree: Callable[[Any, Any], bool] = close
    calls: int = 1  # Calls in one timing, for jobs too quick to time singly.


@dataclass(frozen=True)
class Job:
    """A row of the speed table. Peers are imported inside `setup`, so that listing needs none."""

    name: str
    rows: int
    target: float  # The fastest peer's time over ours.
    setup: Callable[[str, int], Contest]  # From a kind of data and a number of rows.
    kinds: tuple[str, ...] = SMOOTH
    headline: bool = False  # Shown in the README's chart.
    scales: bool = True  # Whether a tenth of the rows makes sense, to measure growth.
    whole_process: bool = False  # Timed by `process.run`, and named "SERIES, SIZE".
