"""Rows with missing values: finding them, leaving them out, and marking them in the results."""

from __future__ import annotations

import numpy as np

from matclust._compat.arrays import place
from matclust.errors import InputError, listed, warn


def incomplete_rows(X: np.ndarray) -> np.ndarray:
    """Which rows have a NaN. Inf is refused, as is a table with nothing in it."""
    if not X.size:
        raise InputError(
            "matclust:EmptyData", f"X needs rows and columns; it is {len(X)}-by-{X.shape[1]}."
        )
    if np.isfinite(X).all():
        return np.zeros(len(X), bool)
    if (infinite := np.isinf(X)).any():
        raise InputError(
            "matclust:InfiniteData",
            f"X has Inf at {place(X.shape, int(infinite.argmax()))}, and no distance from there "
            "can be averaged. Make it NaN to leave that row out.",
        )
    return np.isnan(X).any(axis=1)


def complete_rows(X: np.ndarray, name: str, function: str) -> tuple[np.ndarray, np.ndarray | None]:
    """X without its rows that hold NaN, and which rows those left are, unless they are all."""
    if np.isfinite(X).all():
        return X, None
    kept = ~np.isnan(X).any(axis=1)
    if (infinite := np.isinf(X) & kept[:, None]).any():
        raise InputError(
            f"stats:{function}:InfiniteData",
            f"{name} holds Inf at {place(X.shape, int(infinite.argmax()))}.",
        )
    warn_of_missing(function, name, listed("row", np.flatnonzero(~kept)))
    return X[kept], kept


def warn_of_missing(function: str, name: str, rows: str) -> None:
    """Say which rows a clusterer left out."""
    warn(
        f"stats:{function}:MissingDataRemoved",
        f"{name} has NaN in {rows}. Such rows are left out, and their labels are NaN.",
    )


def with_gaps(values: np.ndarray, kept: np.ndarray | None) -> np.ndarray:
    """Results for the kept rows, spread over all rows with NaN for the others."""
    if kept is None:
        return values
    dtype = values.dtype if values.dtype.kind == "f" else np.float64
    full = np.full((len(kept), *values.shape[1:]), np.nan, dtype)
    full[kept] = values
    return full
