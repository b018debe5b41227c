"""Distances under any metric: between all pairs of one table, or from one table to another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matclust._runtime import panels
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.distance import _pairwise_kernels as loops
from matclust.distance import _terms as terms

Transform = Callable[[np.ndarray], np.ndarray]

_FEW, _MANY = 16, 1000  # Rows. Against so few, copying so many would be most of the work.
_ONES = np.ones(1024)
_HARMLESS = (terms.PRODUCT, terms.ABSOLUTE)  # Terms whose sums never need mending.


class Metric(NamedTuple):
    """A term and a last step from `kernels.terms`, applied to rows that may be transformed first.

    The transforms work row by row, so a table may be measured in parts.
    """

    term: int
    step: int
    power: float = 2.0
    weights: np.ndarray | None = None  # One for each transformed column.
    transform: Transform | None = None
    transform_targets: Transform | None = None  # For a metric that is not symmetric.
    units: int = loops.AS_GIVEN  # Which unit rows `transform` makes, if it does only that.


EUCLIDEAN = Metric(terms.SQUARE, terms.ROOT)


class Targets:
    """The rows that distances are measured to, made ready once."""

    __slots__ = ("_awkward", "_panels", "_rows", "_weights", "metric")

    def __init__(self, metric: Metric, Y: np.ndarray) -> None:
        self.metric = metric
        self._rows = Y = _ready(Y, metric.transform_targets or metric.transform)
        m, p = Y.shape
        self._weights = _weights(metric, p)
        self._panels = np.empty((-(-m // LANES), p, LANES))
        parallel_for(panels.pack, len(self._panels), 2 * Y.size, Y, self._panels)
        self._awkward = self._is_awkward(Y)

    def __len__(self) -> int:
        return len(self._rows)

    def pairs(self, dtype: Any = np.float64) -> np.ndarray:
        """The distance between each two of these rows, in `pdist` order."""
        m = len(self._rows)
        return self._fill(self._rows, self._awkward, True, np.empty(m * (m - 1) // 2, dtype))

    def from_rows(self, X: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The distance from each row of X to each of these. `out` must be contiguous."""
        X = _ready(X, self.metric.transform)
        if out is None:
            out = np.empty((len(X), len(self._rows)))
        self._fill(X, self._awkward or self._is_awkward(X), False, out.reshape(-1))
        return out

    def _is_awkward(self, X: np.ndarray) -> bool:
        harmless = self.metric.term in _HARMLESS
        return not harmless and _out_of_range(self.metric, *panels.magnitudes(X))

    def _fill(self, X: np.ndarray, awkward: bool, later_only: bool, out: np.ndarray) -> np.ndarray:
        term, (step, power) = _quickest_term(self.metric, X.shape[1], awkward), self.metric[1:3]
        Y, weights = self._rows, self._weights
        steps = out.size * (X.shape[1] + 4) * (16 if term == terms.POWER else 1)
        args = (power, weights, X, self._panels, len(Y), later_only, out)
        bands = -(-len(X) // loops.BAND)
        fill = loops.filler(term, step)
        parallel_for(fill, bands, steps / LANES, *args, label="distances")
        if awkward:
            missing = np.isnan(X).any(axis=1), np.isnan(Y).any(axis=1)
            again = (step, power, weights, X, Y, *missing, later_only, out)
            parallel_for(loops.mend, len(X), out.size * (X.shape[1] + 1), *again, label="distances")
        return out


def between_tables(metric: Metric, X: np.ndarray, Y: np.ndarray, dtype: Any) -> np.ndarray:
    """The distance from each row of X to each row of Y."""
    out = np.empty((len(X), len(Y)), dtype)
    few, many = (X, Y) if len(X) < len(Y) else (Y, X)
    lopsided = 0 < len(few) <= _FEW and len(many) >= _MANY and metric.transform_targets is None
    if lopsided and _in_passing(metric, few, many, few is X, out):
        return out
    return Targets(metric, Y).from_rows(X, out)


def _in_passing(
    metric: Metric, few: np.ndarray, X: np.ndarray, few_first: bool, out: np.ndarray
) -> bool:
    """Fill `out` in one pass over X. False if a table turns out to be awkward."""
    few, blocks = _ready(few, metric.transform), -(-len(X) // loops.PASSED)
    if metric.transform and not metric.units:
        X = _ready(X, metric.transform)
    p, seen = X.shape[1], np.empty((2, blocks + 1))
    loop = loops.passer(_quickest_term(metric, p, False), metric.step)
    args = (metric.power, _weights(metric, p), few, X, metric.units, few_first, out.reshape(-1))
    steps = len(X) * (len(few) + 16) * (p + 4) * (16 if metric.term == terms.POWER else 1)
    parallel_for(loop, blocks, steps / LANES, *args, seen, label="distances")
    seen[:, -1] = panels.magnitudes(few)
    return metric.term in _HARMLESS or not _out_of_range(metric, seen[0].min(), seen[1].max())


def _out_of_range(metric: Metric, least: float, most: float) -> bool:
    """Whether such magnitudes hold a NaN, or differences whose powers may not fit in a double."""
    if metric.term > terms.POWER and metric.term != terms.LANCE:
        return most == np.inf
    reach = 10.0 ** min(250 / metric.power, 300)
    return not (most < reach / 2 and least * 1e-16 > 1 / reach)


def _quickest_term(metric: Metric, columns: int, awkward: bool) -> int:
    if metric.term == terms.PRODUCT and metric.step != terms.AS_IS and columns >= 16:
        return terms.FUSED_PRODUCT  # Long unit rows.
    return terms.PAIRED_LANCE if metric.term == terms.LANCE and not awkward else metric.term


def _weights(metric: Metric, columns: int) -> np.ndarray:
    if metric.weights is not None:
        return metric.weights
    return _ONES if columns <= len(_ONES) else np.ones(columns)


def _ready(X: np.ndarray, transform: Transform | None) -> np.ndarray:
    return np.ascontiguousarray(X if transform is None else transform(X), np.float64)
