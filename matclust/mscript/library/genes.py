"""The filters that thin out expression profiles before they are clustered."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.indexing import index
from matclust.mscript.library._args import column, matrix, split_options
from matclust.mscript.library.statistics import prctile
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float


def _entropies(x: np.ndarray) -> np.ndarray:
    """Of each row's histogram, which has half as many bins as the row has values."""
    count = math.ceil(x.shape[1] / 2)
    shares = np.array([np.histogram(row, count)[0] for row in x]) / x.shape[1]
    # Sorted, so that equal histograms in any order give equal sums.
    return -np.nansum(np.sort(shares * np.log2(shares)), axis=1)


def geneentropyfilter(*args: Value, session: Session) -> tuple[Value, ...]:
    session.notice(
        "geneentropyfilter may keep other rows than MATLAB's, among those near the limit.",
        "在阈值附近，geneentropyfilter 保留的行可能与 MATLAB 不同。",
    )
    return _filtered(_entropies, *args)


def _filtered(measure: Callable[..., np.ndarray], x: Value, *args: Value) -> tuple[Value, ...]:
    """Which rows measure more than a percentile or a value; those rows; and their names."""
    names, given = split_options(args, Percentile=10.0, Prctile=None, AbsValue=None)
    levels, least = measure(matrix(x)), given["AbsValue"]
    if least is None:
        least = prctile(column(levels), given["Prctile"] or given["Percentile"])
    kept = levels > to_float(least)
    return kept[:, None], matrix(x)[kept], *(index(each, [kept[:, None]]) for each in names)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "genevarfilter": partial(_filtered, lambda x: np.nanvar(x, axis=1, ddof=1)),
    "generangefilter": partial(_filtered, lambda x: np.nanmax(x, axis=1) - np.nanmin(x, axis=1)),
    "genelowvalfilter": partial(_filtered, lambda x: np.nanmax(abs(x), axis=1)),
}
