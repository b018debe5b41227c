"""Distances under any metric: between all pairs of one table, or from one table to another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matclust.kernels import distances as loops
from matclust.kernels import terms
from matclust.kernels.parallel import run
from matclust.kernels.simd import LANES

Transform = Callable[[np.ndarray], np.ndarray]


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


EUCLIDEAN = Metric(terms.SQUARE, terms.ROOT)


class Targets:
    """The rows that distances are measured to, made ready once."""

    __slots__ = ("_awkward", "_panels", "_rows", "_weights", "metric")

    def __init__(self, metric: Metric, Y: np.ndarray) -> None:
        self.metric = metric
        self._rows = Y = _ready(Y, metric.transform_targets or metric.transform)
        m, p = Y.shape
        self._weights = metric.weights if metric.weights is not None else _ones(p)
        self._panels = np.empty((-(-m // LANES), p, LANES))
        run(loops.pack, len(self._panels), Y.size, Y, self._panels)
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
        """Whether X has a NaN, or values whose differences' powers may leave a double's range."""
        term, _, power = self.metric[:3]
        if term in (terms.PRODUCT, terms.ABSOLUTE):
            return False
        least, most = loops.magnitudes.pick(X.size)(X)
        if term > terms.POWER and term != terms.LANCE:
            return most == np.inf
        reach = 10.0 ** min(250 / power, 300)
        return not (2 * most < reach and least * 1e-16 > 1 / reach)

    def _fill(self, X: np.ndarray, awkward: bool, later_only: bool, out: np.ndarray) -> np.ndarray:
        term, step, power = self.metric[:3]
        if term == terms.PRODUCT and step != terms.AS_IS and X.shape[1] >= 16:  # Long unit rows.
            term = terms.FUSED_PRODUCT
        elif term == terms.LANCE and not awkward:
            term = terms.PAIRED_LANCE
        Y, weights = self._rows, self._weights
        steps = out.size * (X.shape[1] + 4) * (16 if term == terms.POWER else 1)
        args = (power, weights, X, self._panels, len(Y), later_only, out)
        bands = -(-len(X) // loops.BAND)
        run(loops.filler(term, step), bands, steps, *args, label="distances", at_once=LANES)
        if awkward:
            missing = np.isnan(X).any(axis=1), np.isnan(Y).any(axis=1)
            again = (step, power, weights, X, Y, *missing, later_only, out)
            run(loops.mend, len(X), out.size * (X.shape[1] + 1), *again, label="distances")
        return out


_ONES = np.ones(1024)


def _ones(count: int) -> np.ndarray:
    return _ONES if count <= len(_ONES) else np.ones(count)


def _ready(X: np.ndarray, transform: Transform | None) -> np.ndarray:
    return np.ascontiguousarray(X if transform is None else transform(X), np.float64)
