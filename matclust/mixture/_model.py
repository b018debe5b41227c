"""The parameters of a Gaussian mixture, and the densities that follow from them."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from matclust.stats._quadratic import cholesky

_CHUNK_CELLS = 1 << 15  # Values of X worked on at once, so that they stay in the cache.


class Mixture(NamedTuple):
    """k components in d dimensions. A shared covariance is stored once."""

    proportions: np.ndarray  # (k,)
    means: np.ndarray  # (k, d)
    covariances: np.ndarray  # (k or 1, d, d), or (k or 1, 1, d) for diagonals

    @property
    def diagonal(self) -> bool:
        return self.covariances.shape[1] == 1


class Whitening(NamedTuple):
    """For each component, a W for which |W (x - mean)|^2 is the squared Mahalanobis distance."""

    matrices: np.ndarray  # Lower triangles, or rows of diagonals, laid out as the covariances.
    log_peaks: np.ndarray  # (k,): the log of the proportion times the density at the mean.


class IllConditioned(Exception):
    """The covariance of a component is singular, to rounding."""

    def __init__(self, component: int) -> None:
        self.component = component


def whiten(mixture: Mixture) -> Whitening:
    """Factor the covariances. Raises `IllConditioned`."""
    covariances = mixture.covariances
    d = mixture.means.shape[1]
    if mixture.diagonal:
        pivots = deviations = np.sqrt(np.maximum(covariances[:, 0], 0))
    else:
        upper, matrices = cholesky(covariances)
        pivots = upper.diagonal(axis1=1, axis2=2)
        deviations = np.sqrt(np.abs(covariances.diagonal(axis1=1, axis2=2)))
    # A pivot can vanish beside the other columns', or be only the rounding error of its own.
    floor = np.maximum(d * np.spacing(pivots.max(axis=1, keepdims=True)), 1e-7 * deviations)
    if not (positive := pivots > floor).all():
        raise IllConditioned(int(positive.all(axis=1).argmin()))
    if mixture.diagonal:
        matrices = 1 / pivots[:, None]
    with np.errstate(divide="ignore"):
        log_peaks = np.log(mixture.proportions) - np.log(pivots).sum(axis=1)
    return Whitening(matrices, log_peaks - d / 2 * math.log(2 * math.pi))


def squared_distances(mixture: Mixture, whitening: Whitening, X: np.ndarray) -> np.ndarray:
    """k-by-n squared Mahalanobis distances from the means to the rows of X."""
    means, matrices = mixture.means, whitening.matrices
    out = np.empty((len(means), len(X)))
    rows = max(_CHUNK_CELLS // X.shape[1], 256)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(X), rows):
            columns = np.ascontiguousarray(X[start : start + rows].T)
            for j, mean in enumerate(means):
                W = matrices[j % len(matrices)]
                centred = columns - mean[:, None]
                scores = W.T * centred if mixture.diagonal else W @ centred
                np.einsum("ij,ij->j", scores, scores, out=out[j, start : start + rows])
    return out


def posteriors(whitening: Whitening, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From k-by-n squared distances: k-by-n posterior probabilities, and n log densities."""
    with np.errstate(invalid="ignore"):
        P = distances * -0.5
        P += whitening.log_peaks[:, None]
        largest = P.max(axis=0)
        P -= largest
    np.exp(P, out=P)
    totals = P.sum(axis=0)
    P /= totals
    return P, np.where(largest == -np.inf, largest, largest + np.log(totals))
