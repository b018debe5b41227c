"""The slips that change every value alike: a square, a sign, or n for n - 1."""

from __future__ import annotations

import numpy as np

from matclust._compat.arrays import n_from_condensed
from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.tolerance import Reference, is_whole
from matclust.errors import listed


def ratio(theirs: Reference, ours: np.ndarray) -> float:
    """Python's value over MATLAB's, where MATLAB's is largest; NaN if there is no such number."""
    at = np.nan_to_num(np.abs(theirs.values), posinf=0, copy=False).argmax()
    with np.errstate(all="ignore"):
        found = float(ours.flat[at] / theirs.values.flat[at])
    return found if 0 < abs(found) < np.inf else np.nan


def scale_slip(
    theirs: Reference, ours: np.ndarray, what: str = "values", n: int | None = None
) -> Comparison | None:
    """The slip that explains a table which does not fit. `n` is the number of observations."""
    with np.errstate(all="ignore"):
        for undone, squares, roots in (
            (np.sqrt, "Python", "MATLAB"),
            (np.square, "MATLAB", "Python"),
        ):
            if not ours.min() < 0 and theirs.fits(undone(ours)):
                message = f"{squares}'s {what} are the squares of {roots}'s."
                return Comparison("squared", f"{message} One side uses a squared distance.")
        return _divisor(theirs, ours, what, n)


def flipped_signs(theirs: Reference, ours: np.ndarray) -> Comparison | None:
    """The record for a table that would fit if some of its columns were negated."""
    if ours.shape != theirs.values.shape or len(ours) < 2 or is_whole(ours):
        return None
    head = slice(1000)  # A column's sign shows early.
    flipped = theirs.wrong(ours[head], head).any(axis=0)
    if not flipped.any() or not theirs.fits(np.where(flipped, -ours, ours)):
        return None
    where = f" in {listed('column', np.flatnonzero(flipped))}" if ours.shape[1] > 1 else ""
    return Comparison(
        "flipped",
        f"Only the signs differ{where}. The sign of a component or an eigenvector is arbitrary; "
        "MATLAB's pca makes the largest coefficient of each positive.",
    )


def _divisor(theirs: Reference, ours: np.ndarray, what: str, n: int | None) -> Comparison | None:
    found = ratio(theirs, ours)
    if not found > 0 or found == 1:
        return None
    sign = 1 if found > 1 else -1

    def fits(count: float, power: float) -> bool:
        return theirs.fits(ours * ((count - 1) / count) ** (sign * power))

    counts = [n] if n else [*ours.shape, n_from_condensed(ours.size) or 0]
    guesses = [(count, power) for count in counts for power in (0.5, 1) if count > 2 * power]
    # Centroids do not show their n. The ratio does, if it is precise enough to single one out.
    implied = round(1 / (1 - min(found, 1 / found) ** 2))
    if 2 < implied < 10_000 and not (fits(implied - 0.01, 0.5) or fits(implied + 0.01, 0.5)):
        guesses.append((implied, 0.5))
    for count, power in guesses:
        if fits(count, power):
            factor = f"{count}/{count - 1}" if sign > 0 else f"{count - 1}/{count}"
            return Comparison(
                "divisor",
                f"Python's {what} are MATLAB's times {f'sqrt({factor})' if power < 1 else factor}: "
                "one side divides a variance by n, and the other by n - 1. NumPy, SciPy and "
                "scikit-learn use n by default, and MATLAB n - 1.",
            )
    return None
