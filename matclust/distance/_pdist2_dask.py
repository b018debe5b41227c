"""pdist2 with a Dask collection on either side."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from matclust._compat.arrays import is_tall
from matclust._runtime.dask_blocks import Block, as_array, split, task
from matclust.distance._arguments import Distance, Handle
from matclust.distance._extremes import select
from matclust.errors import InputError
from matclust.stats._moments_dask import column_moments, covariance

_MERGED_AT_ONCE = 16


def _with_fitted_parameter(distance: Distance, X: Any) -> Distance:
    """With a parameter that comes from X taken from all of X, and not from each block."""
    if distance.parameter is None and distance.name in ("seuclidean", "fastseuclidean"):
        return distance._replace(parameter=column_moments(X)[2])
    if distance.parameter is None and distance.name == "mahalanobis":
        return distance._replace(parameter=covariance(X))
    return distance


def _block(measure: Callable[..., Any], X: np.ndarray, Y: np.ndarray, before: int) -> Any:
    D, *I = measure(X, Y)
    return (D, I[0] + before) if I else (D,)


def _merge(k: int, largest: bool, *parts: tuple[np.ndarray, np.ndarray]) -> Any:
    values, rows = (np.vstack(each).T for each in zip(*parts, strict=True))
    shape = (len(values), min(k, values.shape[1]))
    D, places = np.empty(shape), np.empty(shape, np.int64)
    select(np.ascontiguousarray(values, np.float64), largest, D, places)
    return D.T.astype(values.dtype), np.take_along_axis(rows, places, axis=1).T


def tall_pdist2(
    measure: Callable[..., Any], distance: Distance, X: Any, Y: Any, k: int | None, largest: bool
) -> list[Any]:
    """Lazy D, and with k lazy I. `measure` does the same in memory."""
    if distance.name == "minkovdm":
        raise InputError("matclust:TallArray", "'minkovdm' needs its tables in memory.")
    whole_x = None if is_tall(X) else X
    X, Y = as_array(X, "X"), as_array(Y, "Y")
    distance = _with_fitted_parameter(distance, X) if whole_x is None else distance
    # A trial on no rows of Y reports a bad argument now, and not when D is computed.
    with warnings.catch_warnings(action="ignore"):
        some = np.ones((0, X.shape[1]), X.dtype) if whole_x is None else whole_x
        trial = Distance() if isinstance(distance.name, Handle) else distance
        dtype = measure(trial, some, np.ones((0, Y.shape[1]), Y.dtype), None, False)[0].dtype
    height = len(X) if k is None else min(k, len(X))
    dtypes = [dtype, np.int64] if k else [dtype]
    if not len(X) or not len(Y):
        return [da.empty((height, len(Y)), dtype=each, chunks=-1) for each in dtypes]
    one, xs = partial(_block, partial(measure, distance, k=k, largest=largest)), split(X)

    def column(y: Block) -> list[Any]:
        parts = [task(one, x.rows, y.rows, x.before) for x in xs]
        if k is None:
            shapes = [(x.size, y.size) for x in xs]
            tiles = [da.from_delayed(p[0], s, dtype) for p, s in zip(parts, shapes, strict=True)]
            return [da.concatenate(tiles)]
        while len(parts) > 1:
            firsts = range(0, len(parts), _MERGED_AT_ONCE)
            parts = [task(_merge, k, largest, *parts[i : i + _MERGED_AT_ONCE]) for i in firsts]
        return [da.from_delayed(parts[0][i], (height, y.size), t) for i, t in enumerate(dtypes)]

    return [da.concatenate(each, axis=1) for each in zip(*map(column, split(Y)), strict=True)]
