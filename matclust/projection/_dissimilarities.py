"""The matrix or vector D that cmdscale and mdscale take."""

from __future__ import annotations

import numpy as np

from matclust._compat.arrays import n_from_condensed, place
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, size_text
from matclust.stats._axes import check_symmetric


def is_condensed(D: np.ndarray) -> bool:
    """Whether D is a vector of distances, as from pdist."""
    return D.ndim < 2 or (D.ndim == 2 and 1 in D.shape)


def square_form(D: np.ndarray, name: str, function: str, copies: int) -> np.ndarray:
    """D as a square matrix of doubles, if there is room for that many `copies` of it."""
    n = n_from_condensed(D.size) if is_condensed(D) else len(D)
    if not D.size or n is None or not (is_condensed(D) or D.shape == (n, n)):
        size = size_text(np.atleast_2d(D).shape)
        raise InputError(
            f"stats:{function}:BadDistances",
            f"{name} must be a square matrix, or a vector as from pdist; it is {size}. For rows "
            "of data, pass pdist(X).",
        )
    require_memory(8 * copies * n * n, f"{function} of {n:,} points", "Use pca, or fewer points.")
    if not is_condensed(D):
        return D.astype(float, copy=False)
    from matclust.distance.squareform import squareform

    return squareform(D.astype(float, copy=False).ravel(), "tomatrix", nargout=1)


def read_dissimilarities(D: np.ndarray, function: str, copies: int, allow_nan: bool) -> np.ndarray:
    """A checked square matrix of dissimilarities. Similarities S become sqrt(1 - S)."""
    identifier = f"stats:{function}:BadDistances"
    square = square_form(D, "D", function, copies)
    low, high = square.min(), square.max()
    if np.isnan(high) and allow_nan:
        low, high = np.fmin.reduce(square, axis=None), np.fmax.reduce(square, axis=None)
    if not 0 <= low <= high < np.inf:
        valid = ((square >= 0) & (square < np.inf)) | (np.isnan(square) & allow_nan)
        at = int(valid.argmin())
        raise InputError(
            identifier,
            f"D must be finite and not negative, but has {square.flat[at]:g} at "
            f"{place(square.shape, at)}.",
        )
    tolerance = 10 * np.finfo(D.dtype).eps * high
    if not is_condensed(D):
        check_symmetric(square, "D", identifier, tolerance)
    diagonal = square.diagonal()
    if not (diagonal > tolerance).any():
        return square
    if (np.abs(diagonal - 1) <= tolerance).all() and high <= 1 + tolerance:
        return np.sqrt(np.maximum(1 - square, 0)) * (1 - np.eye(len(square)))
    raise InputError(
        identifier,
        "D must hold dissimilarities, with 0 on the diagonal, or similarities, with 1 on it and "
        f"nothing larger. Its diagonal has {diagonal.max():g} in row {diagonal.argmax() + 1}.",
    )
