"""What kmeans and kmedoids share: given starts, the number of replicates, and their Display."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.scalars import shown, whole_number
from matclust.errors import InputError


def read_pages(value: Any, k: int | None, columns: int, function: str) -> np.ndarray:
    """A numeric Start, as a k-by-p page of doubles for each replicate."""
    identifier = f"stats:{function}:MisshapedStart"
    given = start = real_array(value, "Start").astype(np.float64)
    if start.ndim < 2 or (columns == 1 and start.shape[:-1] == (1,)):
        start = start.reshape((-1, 1) if columns == 1 else (1, -1))
    if start.ndim > 3 or start.shape[1] != columns or k not in (None, len(start)):
        raise InputError(
            identifier,
            f"Start must be {k or 'k'}-by-{columns}, a centre in each row; it is {shown(given)}.",
        )
    if not np.isfinite(start).all():
        raise InputError(identifier, "Start cannot hold NaN or Inf.")
    return np.ascontiguousarray(np.moveaxis(np.atleast_3d(start), 2, 0))


def read_replicates(
    given: Mapping[str, Any], start: str | np.ndarray, default: int, function: str
) -> int:
    """The option Replicates. With a numeric Start, it is the number of its pages."""
    pages = None if isinstance(start, str) else len(start)
    replicates = given.get("Replicates", pages or default)
    replicates = whole_number(replicates, "Replicates", f"stats:{function}:BadReps")
    if pages not in (None, replicates):
        raise InputError(
            f"stats:{function}:MisshapedStart",
            f"Replicates is {replicates}, but Start's third dimension holds {pages} start(s).",
        )
    return replicates


def print_replicate(number: int, iterations: int, total: float) -> None:
    """Display 'final', for the replicate of that number from 1."""
    print(f"Replicate {number}, {iterations} iterations, total sum of distances = {total:g}.")


def print_best(total: float) -> None:
    """The last line of either Display."""
    print(f"Best total sum of distances = {total:g}")
