"""Each metric in terms of the distance kernel, and the row transforms that they need."""

from __future__ import annotations

from functools import partial

import numpy as np

from matclust._runtime import panels
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.distance import _pairwise_kernels as loops
from matclust.distance import _terms as terms
from matclust.distance._pairwise import EUCLIDEAN, Metric, Targets


def unit_rows(X: np.ndarray, centre: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows of X at unit length, centred first if asked, and the lengths that they had."""
    X, units, norms = np.ascontiguousarray(X), np.empty(X.shape), np.empty(len(X))
    parallel_for(
        panels.unit_rows, -(-len(X) // LANES), 4 * X.size, X, centre, units.reshape(-1), norms
    )
    return units, norms


def flat_rows(X: np.ndarray, centre: bool) -> np.ndarray:
    """The numbers of the rows that have no length, once centred if asked."""
    flat = np.empty(len(X), bool)
    count = X.size and panels.count_flat(X, centre, flat)
    return flat.nonzero()[0] if count else np.empty(0, np.int64)


def row_ranks(X: np.ndarray) -> np.ndarray:
    """Ranks within each row, with ties sharing their mean. A NaN stays NaN.

    >>> row_ranks(np.array([[5.0, 1.0, 5.0]]))
    array([[2.5, 1. , 2.5]])
    """
    order = X.argsort(axis=1)
    ordered = np.take_along_axis(X, order, axis=1)
    starts = np.ones(X.shape, bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    first = np.flatnonzero(starts)
    lengths = np.diff(first, append=X.size)
    means = np.repeat(first % max(X.shape[1], 1) + (lengths + 1) / 2, lengths)
    ranks = np.empty(X.shape)
    np.put_along_axis(ranks, order, means.reshape(X.shape), axis=1)
    ranks[np.isnan(X)] = np.nan
    return ranks


def _directions(X: np.ndarray, centre: bool, ranked: bool = False) -> np.ndarray:
    return unit_rows(row_ranks(X) if ranked else X, centre)[0]


def shares(X: np.ndarray) -> np.ndarray:
    """Each row scaled to sum to 1."""
    with np.errstate(all="ignore"):
        scaled = np.ldexp(X.astype(np.float64), -np.frexp(X.max(axis=1, keepdims=True))[1])
        return scaled / scaled.sum(axis=1, keepdims=True)


def _with_entropy(X: np.ndarray) -> np.ndarray:
    """The shares, then sum(p ln p), summed in the kernel's order so that equal rows give 0."""
    P = shares(X)
    return np.hstack([P, np.cumsum(P * np.log(np.where(P > 0, P, 1)), axis=1)[:, -1:]])


def _surprises(Y: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.hstack([-np.log(shares(Y)), np.ones((len(Y), 1))])


SQUARED_EUCLIDEAN = Metric(terms.SQUARE, terms.AS_IS)
CITYBLOCK = Metric(terms.ABSOLUTE, terms.AS_IS)
CHEBYCHEV = Metric(terms.LARGEST, terms.AS_IS)
HAMMING = Metric(terms.UNEQUAL, terms.MEAN)
JACCARD = Metric(terms.JACCARD, terms.SHARE)
LANCE = Metric(terms.LANCE, terms.MEAN)
COSINE = Metric(
    terms.PRODUCT, terms.ONE_MINUS, transform=partial(_directions, centre=False), units=loops.UNITS
)
CORRELATION = COSINE._replace(
    transform=partial(_directions, centre=True), units=loops.CENTRED_UNITS
)
SPEARMAN = COSINE._replace(
    transform=partial(_directions, centre=True, ranked=True), units=loops.AS_GIVEN
)
ABSOLUTE_CORRELATION = CORRELATION._replace(step=terms.ONE_MINUS_ABSOLUTE)
KULLBACK_LEIBLER = Metric(terms.SURPRISE, terms.FLOOR, 2.0, None, _with_entropy, _surprises)

# Jaccard's two counts share one double, which holds them exactly up to here.
MOST_JACCARD_COLUMNS = int(terms.TALLY) // 2 - 1


def minkowski(power: float, weights: np.ndarray | None = None) -> Metric:
    """The `power`-th root of the weighted sum of the differences to that power."""
    if power == np.inf:
        return CHEBYCHEV._replace(weights=None if weights is None else np.sign(weights))
    if power == 1:
        return CITYBLOCK._replace(weights=weights)
    if power != 2:
        return Metric(terms.POWER, terms.POWER_ROOT, power, weights)
    return EUCLIDEAN if weights is None else Metric(terms.WEIGHTED_SQUARE, terms.ROOT, 2.0, weights)


def power_sum(power: float) -> Metric:
    """The sum of the differences to a finite power, with no root taken."""
    return minkowski(power)._replace(step=terms.AS_IS)


def standardised(scales: np.ndarray) -> Metric:
    """Euclidean distance with each difference divided by its column's scale.

    The differences are weighted, and the columns only shifted by powers of two, so equal
    differences give exactly equal distances.
    """
    fractions, twos = np.frexp(scales)
    with np.errstate(divide="ignore"):
        weights = 1 / (fractions * fractions)
    return minkowski(2, weights)._replace(transform=partial(_shifted, twos=-twos))


def _shifted(X: np.ndarray, twos: np.ndarray) -> np.ndarray:
    return np.ldexp(X, twos, dtype=np.float64)


def projected(origin: np.ndarray, axes: np.ndarray) -> Metric:
    """Euclidean distance between the rows' scores on the rows of `axes`."""
    return EUCLIDEAN._replace(transform=partial(_scores, origin=origin, axes=axes))


def _scores(X: np.ndarray, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    # BLAS may round a row by its place in the matrix, and so part rows that are equal.
    return Targets(Metric(terms.PRODUCT, terms.AS_IS), axes).from_rows(X - origin)


def class_shares(values: np.ndarray, classes: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """For each value of an unordered attribute, the share of its samples in each class.

    Both are given as codes from 0, with -1 where missing. A value with no labelled sample has NaN.
    """
    known = (values >= 0) & (classes >= 0)
    cells = values[known] * shape[1] + classes[known]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    with np.errstate(invalid="ignore"):
        return counts / counts.sum(axis=1, keepdims=True)
