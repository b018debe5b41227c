"""Reads a mixture's parameters, which come in MATLAB's shapes."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import real_array, vector
from matclust._compat.scalars import is_default
from matclust.errors import InputError
from matclust.mixture._model import Mixture
from matclust.sampling._gaussian import covariance_factor


def read_mixture(mu: Any, sigma: Any, p: Any) -> Mixture:
    """Checked copies of k-by-d means, their covariances, and proportions that may be missing."""
    means = np.array(real_array(mu, "mu"), np.float64, order="C", ndmin=2)
    pages = np.atleast_3d(np.atleast_2d(real_array(sigma, "Sigma")))
    if np.ndim(mu) == 1 and pages.shape[1] == 1:
        means = means.reshape(-1, 1)  # The means of one variable.
    if means.ndim > 2 or not means.size or not np.isfinite(means).all():
        raise InputError(
            "stats:gmdistribution:BadMu", "mu must be a k-by-d matrix, without NaN or Inf."
        )
    k, d = means.shape
    if pages.shape not in ((d, d, k), (1, d, k), (d, d, 1), (1, d, 1)):
        raise InputError(
            "stats:gmdistribution:MisshapedCov",
            f"For a {k}-by-{d} mu, Sigma must be {d}-by-{d}-by-{k}, 1-by-{d}-by-{k}, {d}-by-{d} or "
            f"1-by-{d}; its size is {np.shape(sigma)}. The component comes last, as "
            "numpy.dstack puts it.",
        )
    pages = np.moveaxis(pages, 2, 0)
    for number, page in enumerate(pages, 1):
        name = f"Page {number} of Sigma, counted along its last dimension,"
        covariance_factor(page, name if len(pages) > 1 else "Sigma")
    return Mixture(_proportions(p, k), means, np.array(pages, np.float64, order="C"))


def _proportions(p: Any, k: int) -> np.ndarray:
    weights = np.ones(k) if is_default(p) else vector(p, "p").astype(np.float64)
    if len(weights) != k or not (np.isfinite(weights).all() and weights.min() >= 0 < weights.max()):
        raise InputError(
            "stats:gmdistribution:InvalidP",
            f"The proportions must be {k} finite numbers, none negative and not all 0.",
        )
    return weights / weights.sum()
