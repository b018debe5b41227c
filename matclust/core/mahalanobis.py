"""Squared Mahalanobis distances from one point."""

from __future__ import annotations

import numpy as np

from matclust.core.quadratic import Form
from matclust.kernels.mahalanobis import BLOCK, square_scores
from matclust.kernels.parallel import run
from matclust.kernels.simd import LANES


def squared_distances(Y: np.ndarray, mean: np.ndarray, covariance: Form, out: np.ndarray) -> None:
    """Write the squared distance of each row of Y from `mean` to `out`."""
    m, p = Y.shape
    args = (Y, mean, np.ascontiguousarray(covariance.inverse_axes()), out)
    run(square_scores, -(-m // BLOCK), m * p * (p + 16) / 2, *args, label="mahal", at_once=LANES)
