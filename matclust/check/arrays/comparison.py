"""The record that a comparison gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust.check.arrays.tolerance import Reference

SAME = ("equal", "rounding", "transposed", "zero-based", "relabelled", "scipy-tree")


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. It prints as a sentence or two, and is true if `same` is."""

    cause: str
    message: str
    mapping: Any = None
    place: tuple[int, ...] | None = None
    matlab: float | None = None
    python: float | None = None
    moved: np.ndarray | None = None
    adjusted_rand: float | None = None

    @property
    def same(self) -> bool:
        """Whether the two are one result, up to convention."""
        return self.cause in SAME

    def __bool__(self) -> bool:
        return self.same

    def __repr__(self) -> str:
        return self.message


def agreement(theirs: Reference, ours: np.ndarray) -> Comparison:
    """The record for two tables that fit."""
    if np.array_equal(theirs.values, ours, equal_nan=True):
        return Comparison("equal", "The results are equal.")
    if theirs.printed:
        room = f"within {theirs.slack.max():g}"
        return Comparison("rounding", f"The results agree to the digits printed: {room}.")
    with np.errstate(invalid="ignore"):
        gap = np.fmax.reduce(np.abs(theirs.values - ours), axis=None)
    precision = " in single precision" if theirs.single else ""
    return Comparison(
        "rounding", f"The results differ only by rounding{precision}: {gap:.1e} at most."
    )


def difference(
    theirs: Reference, ours: np.ndarray, at: tuple[int, int], more: str = ""
) -> Comparison:
    """The record for two tables that first differ at a row and column, counted from 0."""
    a, b = float(theirs.values[at]), float(ours[at])
    place = tuple(index + 1 for index in at[: 1 + (ours.shape[1] > 1)])
    where = "row {}, column {}" if len(place) == 2 else "position {}"
    digits = next((d for d in range(6, 17) if f"{a:.{d}g}" != f"{b:.{d}g}"), 17)
    message = (
        f"The results differ, first at {where.format(*place)}: MATLAB has {a:.{digits}g} and "
        f"Python {b:.{digits}g}. {more}"
    )
    return Comparison("different", message.rstrip(), place=place, matlab=a, python=b)
