"""zscore on a Dask collection."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from matclust._compat.dimensions import as_statistic, read_axes
from matclust._runtime.dask_blocks import as_array
from matclust._runtime.resources import single_threaded
from matclust.errors import InputError, listed, warn
from matclust.stats._moments import standardise_pages
from matclust.stats._moments_dask import column_moments


def scores(X: np.ndarray, mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """A block's standard scores. A constant column becomes zeros."""
    with np.errstate(all="ignore"):
        out = X - mu
        out /= np.where(sigma == 0, 1, sigma)
    return out.astype(X.dtype, copy=False)


def _along_rows(X: np.ndarray, by_n: bool) -> np.ndarray:
    """Each row's scores, then its mean and its deviation."""
    if not len(X):
        return np.empty((0, X.shape[1] + 2), X.dtype)
    with single_threaded():
        return np.hstack(standardise_pages(X[:, :, None], by_n)[:3], dtype=X.dtype)[:, :, 0]


def tall_zscore(X: Any, by_n: bool, dim: Any) -> tuple[Any, Any, Any]:
    """Lazy scores. The means and deviations down the rows are found at once, in one pass."""
    table = as_array(X, "X")
    axes = read_axes(dim, table.shape[: X.ndim])
    if not axes:
        raise InputError("matclust:TallArray", f"dim is beyond the {X.ndim} that X has.")
    if axes == (1,):
        chunks = (table.chunks[0], (table.shape[1] + 2,))
        every = table.map_blocks(_along_rows, by_n, chunks=chunks, meta=table._meta)
        return every[:, :-2], every[:, -2:-1], every[:, -1:]
    columns = table
    if len(axes) == 2:
        chunks = (tuple(size * table.shape[1] for size in table.chunks[0]), (1,))
        columns = table.map_blocks(np.reshape, (-1, 1), chunks=chunks, meta=table._meta)
    counts, mu, sigma = column_moments(columns, by_n)
    if (unknown := (counts < len(columns)) | np.isnan(sigma)).any():
        mu[counts < len(columns)] = sigma[unknown] = np.nan
        where = f" in {listed('column', np.flatnonzero(unknown))}" if len(axes) == 1 else ""
        warn("matclust:MissingData", f"X has NaN or Inf{where}, so those scores are all NaN.")
    Z = table.map_blocks(partial(scores, mu=mu, sigma=sigma), meta=table._meta)
    mu, sigma = (as_statistic(values.astype(table.dtype)) for values in (mu, sigma))
    return Z[:, 0] if X.ndim == 1 else Z, mu, sigma
