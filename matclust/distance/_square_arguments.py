"""Square matrices of distances, as people make and type them."""

from __future__ import annotations

import numpy as np

from matclust.distance._condensed import condensed_pair
from matclust.distance._squareform import condense, to_vector
from matclust.errors import InputError, warn


def _blank(values: np.ndarray) -> bool:
    return not ((values != 0) & (values == values)).any()


def lower_triangle(Y: np.ndarray, name: str) -> np.ndarray:
    """The distances in a square matrix, in `pdist` order."""
    if np.count_nonzero(diagonal := Y.diagonal()):
        wrong = diagonal != 0
        if Y.dtype.kind == "f":
            # MATLAB's corrcoef gives a diagonal of exactly 1. NumPy's can be a rounding short.
            wrong = (np.abs(diagonal) > 2 * np.finfo(Y.dtype).eps) | (
                1 - (1 - diagonal) != diagonal
            )
        if wrong.any():
            at = wrong.argmax()
            raise InputError(
                "stats:squareform:BadInputMatrix",
                f"The diagonal of {name} must be 0, but row {at + 1} has {Y[at, at]:g}. Make "
                "similarities into distances first, as with 1 - r. If these are distances, "
                f"numpy.fill_diagonal({name}, 0) clears it.",
            )
    lower, symmetric = condense(Y)
    if not symmetric:
        _warn_of_upper_triangle(lower, to_vector(Y.T), name)
    return lower


def _warn_of_upper_triangle(lower: np.ndarray, upper: np.ndarray, name: str) -> None:
    """Say so if the triangle that is not read holds other distances, beyond rounding."""
    if _blank(upper):
        return
    if _blank(lower):
        warn(
            "matclust:UpperTriangle",
            f"Only the lower triangle of {name} is read, and it is empty. For the distances above "
            f"the diagonal, pass {name}.T.",
        )
        return
    tolerance = 1e-4 if lower.dtype == np.float32 else 1e-8
    largest = float(np.abs(lower[np.isfinite(lower)]).max(initial=0))
    differs = ~np.isclose(lower, upper, rtol=0, atol=tolerance * largest, equal_nan=True)
    if differs.any():
        at = int(differs.argmax())
        column, row = condensed_pair(at, len(lower))
        warn(
            "matclust:NotSymmetric",
            f"{name} is not symmetric: ({row + 1},{column + 1}) is {lower[at]:g}, but "
            f"({column + 1},{row + 1}) is {upper[at]:g}. Only the lower triangle is read.",
        )


def looks_like_distances(X: np.ndarray) -> bool:
    """Whether the square matrix X holds distances, in both triangles or in one."""
    slack = 1e-4 * float(max(X[0].max(), X[:, 0].max()))
    if not (0 < slack < np.inf and (np.abs(X.diagonal()) <= slack).all()):
        return False
    if len(X) < 3 or not X.min() >= -slack:
        return False
    with np.errstate(invalid="ignore"):
        mirrored = (np.abs(X - X.T) <= slack).all()
    return bool(mirrored or not np.triu(X, 1).any() or not np.tril(X, -1).any())
