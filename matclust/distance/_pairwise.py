"""Distances under any metric: between all pairs of one table, or from one table to another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.panels import empty_panels, magnitudes, pack
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.distance._pairwise_kernels import (
    BAND,
    STREAM_BLOCK,
    Stream,
    fix_nonfinite,
    pairwise_kernel,
    streaming_kernel,
)
from matclust.distance._terms import NAN_PROPAGATING_TERMS, POWER_TERMS, Finish, Term
from matclust.distance._unit_rows import UnitRows

Transform = Callable[[np.ndarray], np.ndarray]

# Against so few rows, copying so many into panels would be most of the work.
_FEW_ROWS, _MANY_ROWS = 16, 1000
_STREAMED_TERMS = (Term.SQUARE, Term.ABSOLUTE, Term.PRODUCT)  # Those that memory speed limits.
_UNIT_WEIGHTS = np.ones(1024)


class Metric(NamedTuple):
    """A distance as the kernels compute it, with its parameters fitted to the data.

    The transforms work row by row, so a table may be measured in parts.
    """

    term: Term
    finish: Finish
    power: float = 2.0
    weights: np.ndarray | None = None  # One for each transformed column.
    transform: Transform | None = None
    transform_targets: Transform | None = None  # If the second table's differs.


EUCLIDEAN = Metric(Term.SQUARE, Finish.SQRT)


class Targets:
    """The rows that distances are measured to, transformed and packed into panels once."""

    __slots__ = ("_needs_fixing", "_panels", "_rows", "_source", "_weights", "metric")

    def __init__(self, metric: Metric, Y: np.ndarray) -> None:
        self.metric = metric
        self._source = Y
        self._rows = Y = _transformed(Y, metric.transform_targets or metric.transform)
        m, p = Y.shape
        self._weights = _column_weights(metric, p)
        self._panels = empty_panels(m, p)
        parallel_for(pack, len(self._panels), 2 * Y.size, Y, self._panels)
        self._needs_fixing = needs_fixing(metric, Y)

    def __len__(self) -> int:
        return len(self._rows)

    def pairs(self, dtype: Any = np.float64) -> np.ndarray:
        """The condensed matrix of the distances between these rows."""
        X = self._rows
        if self.metric.transform_targets is not None:
            X = _transformed(self._source, self.metric.transform)
        out = np.empty(len(X) * (len(X) - 1) // 2, dtype)
        self._fill(X, out, condensed=True, fix=self._needs_fixing)
        return out

    def from_rows(self, X: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The distance from each row of X to each of these. `out` must be contiguous."""
        X = _transformed(X, self.metric.transform)
        if out is None:
            out = np.empty((len(X), len(self._rows)))
        fix = self._needs_fixing or needs_fixing(self.metric, X)
        self._fill(X, out.reshape(-1), condensed=False, fix=fix)
        return out

    def _fill(self, X: np.ndarray, out: np.ndarray, *, condensed: bool, fix: bool) -> None:
        metric, Y = self.metric, self._rows
        n, p = X.shape
        steps = out.size * (p + 4) * (16 if metric.term is Term.POWER else 1) / LANES
        args = (metric.power, self._weights, X, self._panels, len(Y), condensed, out)
        fill = pairwise_kernel(metric.term, metric.finish)
        parallel_for(fill, -(-n // BAND), steps, *args, label="distances")
        if fix:
            takes_root = metric.finish in (Finish.SQRT, Finish.POWER_ROOT)
            has_nan = np.isnan(X).any(axis=1), np.isnan(Y).any(axis=1)
            again = (takes_root, metric.power, self._weights, X, Y, *has_nan, condensed, out)
            parallel_for(fix_nonfinite, n, out.size * (p + 1), *again, label="distances")


def between_tables(metric: Metric, X: np.ndarray, Y: np.ndarray, dtype: Any) -> np.ndarray:
    """The distance from each row of X to each row of Y."""
    out = np.empty((len(X), len(Y)), dtype)
    if metric.term in _STREAMED_TERMS and metric.transform_targets is None:
        if 0 < len(X) <= _FEW_ROWS and len(Y) >= _MANY_ROWS and _stream(metric, X, Y, out):
            return out
        if 0 < len(Y) <= _FEW_ROWS and len(X) >= _MANY_ROWS and _stream(metric, Y, X, out.T):
            return out
    return Targets(metric, Y).from_rows(X, out)


def _stream(metric: Metric, queries: np.ndarray, X: np.ndarray, out: np.ndarray) -> bool:
    """Fill a row of `out` for each query, in one pass over X. False if the result needs fixing."""
    transform = metric.transform
    queries = _transformed(queries, transform)
    if transform is not None and not isinstance(transform, UnitRows):
        X = _transformed(X, transform)
    n, p = X.shape
    n_blocks = -(-n // STREAM_BLOCK)
    stream = Stream(
        rows=X,
        normalise=isinstance(transform, UnitRows),
        centre=isinstance(transform, UnitRows) and transform.centre,
        stride=out.strides[1] // out.itemsize,
        query_stride=out.strides[0] // out.itemsize,
        block_min=np.empty(n_blocks),
        block_max=np.empty(n_blocks),
    )
    args = (metric.power, _column_weights(metric, p), queries, stream, out.ravel("K"))
    steps = n * (len(queries) + 16) * (p + 4) / LANES
    fill = streaming_kernel(metric.term, metric.finish)
    parallel_for(fill, n_blocks, steps, *args, label="distances")
    if metric.term in NAN_PROPAGATING_TERMS:
        return True
    out_of_range = _out_of_range(metric, stream.block_min.min(), stream.block_max.max())
    return not (out_of_range or needs_fixing(metric, queries))


def needs_fixing(metric: Metric, X: np.ndarray) -> bool:
    """Whether distances from the transformed rows X must go through `fix_nonfinite`."""
    return metric.term not in NAN_PROPAGATING_TERMS and _out_of_range(metric, *magnitudes(X))


def _out_of_range(metric: Metric, least: float, most: float) -> bool:
    """Whether such magnitudes hold a NaN, or differences whose powers may not fit in a double."""
    if metric.term not in POWER_TERMS:
        return most == np.inf
    limit = 10.0 ** min(250 / metric.power, 300)
    return not (most < limit / 2 and least * 1e-16 > 1 / limit)


def _column_weights(metric: Metric, n_columns: int) -> np.ndarray:
    if metric.weights is not None:
        return metric.weights
    return _UNIT_WEIGHTS if n_columns <= len(_UNIT_WEIGHTS) else np.ones(n_columns)


def _transformed(X: np.ndarray, transform: Transform | None) -> np.ndarray:
    return np.ascontiguousarray(X if transform is None else transform(X), np.float64)
