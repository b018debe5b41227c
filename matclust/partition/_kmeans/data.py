"""The rows that k-means works on: complete, in range, and fit for the distance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._compat.arrays import widened
from matclust._runtime.panels import magnitudes
from matclust.errors import InputError
from matclust.partition._kmeans.metrics import Centre, KMeansMetric


class CompleteRows(NamedTuple):
    """A table, ready for a metric."""

    rows: np.ndarray
    kept: np.ndarray | None  # Which rows were complete, unless all were.
    largest: float  # The greatest magnitude in `rows`.


def screen(X: np.ndarray, metric: KMeansMetric, name: str = "X", before: int = 0) -> CompleteRows:
    """Leave out rows with NaN, and refuse what the metric cannot take.

    `before` counts the rows that come before X, for messages.
    """

    def refuse(identifier: str, marks: np.ndarray, fault: str) -> None:
        if kept is not None:
            marks = (marks.T & kept).T
        if marks.any():
            row, *column = np.unravel_index(marks.argmax(), marks.shape)
            at = f"row {before + row + 1}" + "".join(f", column {c + 1}" for c in column)
            raise InputError(f"stats:kmeans:{identifier}", f"{name} {fault} at {at}.")

    X, kept = widened(X), None
    largest = magnitudes(X)[1]
    if largest == np.inf:
        kept = ~np.isnan(X).any(axis=1)
        refuse("InfiniteData", np.isinf(X), "has no finite centre, because of Inf")
    if metric.binary:
        refuse(
            "NonbinaryDataForHamm", (X != 0) & (X != 1), "must be 0 or 1 for hamming, and is not"
        )
    elif metric.centre is Centre.DIRECTION:
        units = metric.prepared(X)
        flat = np.isnan(units[:, 0])
        if not metric.centres_rows:
            refuse("ZeroDataForCos", flat, "has no direction for cosine: it is all zeros")
        refuse("ConstantDataForCorr", flat, "has no correlation: it is constant")
        X, largest = units, 1.0
    if kept is not None:
        X = X[kept]
        largest = magnitudes(X)[1]
    return CompleteRows(X, kept, largest)
