"""Statistics of each column within each group, skipping NaN."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from matclust.errors import InputError


class GroupSummaries:
    """Each statistic has a row for each group, and a column for each of X's."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, groups: int, alpha: float) -> None:
        kept = slice(None) if codes.min(initial=0) >= 0 else codes >= 0
        self._X = X[kept]
        self._codes = codes[kept]
        self._groups = groups
        self._alpha = alpha
        self._missing = np.isnan(self._X)
        self._complete = not self._missing.any()
        self.sizes = np.bincount(self._codes, minlength=groups)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        n, p = values.shape
        if n * p > 1_000_000:  # One pass along the rows, which repays importing SciPy.
            from scipy.sparse import csc_array

            members = csc_array((np.ones(n), self._codes, np.arange(n + 1)), (self._groups, n))
            return members @ values
        sums = [np.bincount(self._codes, column, self._groups) for column in values.T]
        return np.reshape(sums, (p, self._groups)).T

    def _present_sums(self, values: np.ndarray) -> np.ndarray:
        return self._sums(values if self._complete else np.where(self._missing, 0, values))

    def _extreme(self, function: np.ufunc) -> np.ndarray:
        starts = np.cumsum(self.sizes) - self.sizes
        return function.reduceat(self._sorted, starts, axis=0)

    @cached_property
    def _sorted(self) -> np.ndarray:
        keys = self._codes.astype(np.min_scalar_type(self._groups))  # These sort in linear time.
        return self._X.take(keys.argsort(kind="stable"), axis=0)

    def median(self) -> np.ndarray:
        """The median."""
        ordered, starts = self._sorted.copy(), np.cumsum(self.sizes) - self.sizes
        for block in np.split(ordered, starts[1:]):
            block.sort(axis=0)
        # NaN sorts last, so a group with no value gives its first, which is NaN.
        places = (np.maximum(self.numel - 1, 0) // 2, self.numel // 2)
        low, high = (np.take_along_axis(ordered, starts[:, None] + at, axis=0) for at in places)
        return (low + high) / 2

    @cached_property
    def numel(self) -> np.ndarray:
        """The number of values that are not NaN."""
        if self._complete:
            return np.repeat(self.sizes[:, None], self._X.shape[1], axis=1)
        return self._sums(~self._missing).astype(np.int64)

    @cached_property
    def mean(self) -> np.ndarray:
        """The mean."""
        return self._present_sums(self._X) / self.numel

    @cached_property
    def var(self) -> np.ndarray:
        """The variance, with divisor n - 1; 0 for one value."""
        deviations = self._X - self.mean.take(self._codes, axis=0)
        squares = self._present_sums(np.square(deviations, out=deviations))
        return squares / (self.numel - (self.numel > 1))

    def _interval(self, spread: np.ndarray) -> np.ndarray:
        from scipy.special import stdtrit

        margin = stdtrit(self.numel - 1, 1 - self._alpha / 2) * spread
        return np.stack([self.mean - margin, self.mean + margin], axis=-1)

    def named(self, name: str) -> np.ndarray:
        """One of `STATISTICS`."""
        with np.errstate(all="ignore"):
            return STATISTICS[name](self)

    def applied(self, function: Callable[[np.ndarray], Any]) -> np.ndarray:
        """`function` of each column of each group, given without its NaNs."""
        blocks = np.split(self._sorted, np.cumsum(self.sizes)[:-1])
        results = [[np.ravel(function(x[~np.isnan(x)])) for x in block.T] for block in blocks]
        if len({len(result) for row in results for result in row}) > 1:
            raise InputError(
                "stats:grpstats:BadFunctionResult",
                "The function given to grpstats must return as many values for every group.",
            )
        table: np.ndarray = np.array(results)
        return table[:, :, 0] if table.shape[2] == 1 else table


STATISTICS: dict[str, Callable[[GroupSummaries], np.ndarray]] = {
    "mean": lambda s: s.mean,
    "sem": lambda s: np.sqrt(s.var / s.numel),
    "numel": lambda s: s.numel,
    "std": lambda s: np.sqrt(s.var),
    "var": lambda s: s.var,
    "min": lambda s: s._extreme(np.fmin),
    "max": lambda s: s._extreme(np.fmax),
    "range": lambda s: s._extreme(np.fmax) - s._extreme(np.fmin),
    "meanci": lambda s: s._interval(np.sqrt(s.var / s.numel)),
    "predci": lambda s: s._interval(np.sqrt(s.var * (1 + 1 / s.numel))),
    "median": lambda s: s.median(),
    "sum": lambda s: s._present_sums(s._X),
}
