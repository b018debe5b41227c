"""Columns that were worked out from others: sums, means and z-scores."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from matclust.io._table import Column

MOST_ADDED = 100  # The rows and the columns in which sums are looked for.
_FEWEST_PARTS = 3  # Of births, deaths and growth, any one could be the derived column.
_TOTAL = re.compile(r"总|總|合计|合計|平均|均分|均值|total|sum|mean|average|avg|gesamt|all$", re.I)


def sampled(columns: Sequence[Column]) -> np.ndarray:
    """Rows from all along the table."""
    step = -(-len(columns[0].values) // MOST_ADDED)
    return np.column_stack([column.values[::step] for column in columns])


def totals(columns: Sequence[Column]) -> Iterator[int]:
    """The columns that are the sum of several beside them, or titled as a sum or mean and so."""
    if len(columns) < 3:
        return
    values = sampled(columns)
    rest = list(range(len(columns)))
    titled = [at for at in rest if _TOTAL.search(columns[at].title)]
    for at in dict.fromkeys([*titled, *rest[:MOST_ADDED]]):
        place = rest.index(at)
        start = max(place - MOST_ADDED, 0)
        near = values[:, rest[start : place + MOST_ADDED]]
        if at in titled:
            is_total = _is_sum_or_mean(near, place - start)
        else:
            is_total = parts(near, place - start) >= _FEWEST_PARTS
        if is_total:
            rest.remove(at)  # So that subtotals do not hide the grand total.
            yield at


def _sides(values: np.ndarray, place: int) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
    """The complete rows of a column, and of those on each side of it, the nearest first."""
    values = values[(np.abs(values) < 1e300).all(axis=1)]
    return values[:, [place]], (values[:, :place][:, ::-1], values[:, place + 1 :])


def parts(values: np.ndarray, place: int) -> int:
    """How many columns on one side of a column add up to it, or 0.

    >>> X = np.random.default_rng(0).integers(10, 99, (8, 3))
    >>> parts(np.c_[X, X.sum(axis=1)], 3), parts(X, 2)
    (3, 0)
    """
    own, sides = _sides(values, place)
    if len(set(own.ravel().tolist())) < 6:  # A few small counts may add up by chance.
        return 0
    for side in sides:
        misses = np.abs(side.cumsum(axis=1) - own).max(axis=0)
        # The miss is to be small beside every part, or small columns would pass for parts.
        least_part = np.minimum.accumulate(np.abs(side).mean(axis=0))
        fits = misses < np.minimum(0.005 * np.ptp(own), 0.1 * least_part)
        if fits[1:].any():
            return int(fits[1:].argmax()) + 2
    return 0


def _is_sum_or_mean(values: np.ndarray, place: int) -> bool:
    own, sides = _sides(values, place)
    if len(own) < 3:
        return False
    for side in sides:
        # A mean is often rounded to one decimal.
        slack = max(0.005 * np.ptp(own), min(0.051, 0.05 * np.ptp(own)))
        sums = side.cumsum(axis=1)[:, 1:]
        means = sums / np.arange(2, side.shape[1] + 1)
        if (np.abs(np.c_[sums, means] - own).max(axis=0) < slack).any():
            return True
    return False


def zscores(columns: Sequence[Column]) -> list[int]:
    """The columns that are the z-scores of others."""
    with np.errstate(all="ignore"):
        scores = [at for at, column in enumerate(columns) if _may_be_zscores(column)]
        others = sorted(set(range(len(columns))) - set(scores))[:MOST_ADDED]
        if not (scores and others):
            return []
        sources = sampled([columns[at] for at in others])
        return [at for at in scores if _is_in_line(sampled([columns[at]]), sources)]


def _may_be_zscores(column: Column) -> bool:
    if not (column.values[:1000] < 0).any() and not column.values[-1] < 0:
        return False
    values = column.values[np.isfinite(column.values)]
    # Rows may have been deleted since SPSS saved Zx beside x.
    standard = len(values) > 3 and abs(values.mean()) < 0.01 and 0.85 < values.std() < 1.01
    return standard or column.title[:1] in "Zz"


def _is_in_line(own: np.ndarray, sources: np.ndarray) -> bool:
    """Whether a column has a correlation of 1 with any of `sources`, over the rows both have."""
    both = np.isfinite(sources) & np.isfinite(own)
    x, y = (np.where(both, values, 0) for values in (sources, own))
    x, y = (both * (values - values.sum(0) / both.sum(0)) for values in (x, y))
    correlation = (x * y).sum(0) / np.sqrt((x * x).sum(0) * (y * y).sum(0))
    return bool(((correlation > 0.9999) & (both.sum(0) > 3)).any())
