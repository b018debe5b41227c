"""One-way analysis of variance of each variable, between the clusters of its cases."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.resources import single_threaded


class Anova(NamedTuple):
    """Sums of squares. Tables have a row for each cluster, and a column for each variable."""

    by_case: np.ndarray  # Each case's squared distance from its centre.
    squares: np.ndarray  # A table of the squares about the centres,
    counts: np.ndarray  # and one of the values that are known.
    between: np.ndarray

    @property
    def within(self) -> np.ndarray:
        """The sums of squares within the clusters."""
        return self.squares.sum(axis=0)

    @property
    def freedom(self) -> np.ndarray:
        """The degrees of freedom: a row between the clusters, and a row within them."""
        clusters = np.count_nonzero(self.counts, axis=0)
        return np.array([np.maximum(clusters - 1, 0), self.counts.sum(axis=0) - clusters])

    @property
    def mean_squares(self) -> np.ndarray:
        """The same two rows. NaN where there is no degree of freedom."""
        return [self.between, self.within] / np.where(self.freedom, self.freedom, np.nan)

    @property
    def F(self) -> np.ndarray:
        """NaN where it is undefined, and Inf where no cluster has any spread."""
        with np.errstate(all="ignore"):
            return np.divide(*self.mean_squares)

    @property
    def p(self) -> np.ndarray:
        """The upper tail area of F."""
        from scipy.special import fdtrc

        return fdtrc(*self.freedom, self.F)


def one_way(X: np.ndarray, labels: np.ndarray, C: np.ndarray) -> Anova:
    """Split each variable's sum of squares. C holds the clusters' means; `labels` count from 0."""
    by_case = np.empty(len(X))
    squares, counts = np.zeros((2, *C.shape))
    with single_threaded():
        parallel_for(_add_squares, len(X), 2 * X.size, X, labels, C, by_case, squares, counts)
    origin = C[counts.argmax(axis=0), np.arange(X.shape[1])]
    mean = origin + (counts * (C - origin)).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    return Anova(by_case, squares, counts, (counts * (C - mean) ** 2).sum(axis=0))


@kernel
def _add_squares(
    X: np.ndarray,
    labels: np.ndarray,
    C: np.ndarray,
    by_case: np.ndarray,
    squares: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Total and count the squared gaps of known values from their centres."""
    for row in range(start, stop):
        x, centre = X[row], C[labels[row]]
        own_squares, known = squares[labels[row]], counts[labels[row]]
        total = np.float64(0.0)
        for column in range(len(x)):
            gap = x[column] - centre[column]
            if gap == gap:
                total += gap * gap
                own_squares[column] += gap * gap
                known[column] += 1
        by_case[row] = total
