"""Means, standard deviations and standard scores that hold at any scale or offset."""

from __future__ import annotations

import math

import numpy as np

from matclust._compat.arrays import widened
from matclust._runtime.parallel import parallel_for
from matclust._runtime.simd import LANES
from matclust.stats import _moments_kernels as loops


def pooled(
    counts: np.ndarray, means: np.ndarray, squares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and sum of squares of blocks, which run along the last axis but one."""
    with np.errstate(all="ignore"):
        counts = counts[:, None]
        base = np.nan_to_num(means[..., :1, :], posinf=0, neginf=0)
        mean = base + ((means - base) * counts).sum(axis=-2, keepdims=True) / counts.sum()
        return mean, (squares + (means - mean) ** 2 * counts).sum(axis=-2, keepdims=True)


def _moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pages, n, p = X.shape
    rows = max(16_384 // p, 64)
    blocks = -(-n // rows)
    means, squares = np.empty((pages, blocks, p)), np.empty((pages, blocks, p))
    steps = 4 * pages * n * (p + LANES)
    parallel_for(loops.block_moments, pages * blocks, steps / LANES, X, rows, means, squares)
    if blocks == 1:
        return means, squares
    return pooled(np.minimum(n - rows * np.arange(blocks), rows), means, squares)


def shifted_and_divided(
    X: np.ndarray, centres: np.ndarray, scales: np.ndarray, for_zero: float = 0.0
) -> np.ndarray:
    """`(X - centres) / scales`, in the type of X. They have its shape, with 1 in the middle."""
    pages, n, p = X.shape
    values = widened(X)
    out = np.empty(X.shape, values.dtype)
    steps = 4 * pages * n * (p + LANES) / LANES
    parallel_for(loops.shift_and_divide, pages * n, steps, values, centres, scales, for_zero, out)
    return out.astype(X.dtype, copy=False)


def standardise_pages(
    X: np.ndarray, by_n: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """Scores, means and deviations down the middle axis, and whether all of them are finite.

    X is 3-D, contiguous and not empty. The divisor is n - 1, or with `by_n` n.
    """
    n, dtype = X.shape[1], X.dtype
    X = widened(X)
    divisor = float(n if by_n else max(n - 1, 1))
    exponent = None
    means, squares = _moments(X)
    finite = math.isfinite(np.maximum.reduce(squares, None))
    if not finite:  # There is a NaN, or the squares left a double's range.
        exponent = np.frexp(np.maximum(X.max(axis=1), -X.min(axis=1)))[1][:, None]
        X = np.ldexp(X, -exponent, dtype=np.float64)
        means, squares = _moments(X)
        finite = bool(np.isfinite(squares).all())
    deviations = np.sqrt(squares / divisor)
    out = shifted_and_divided(X, means, deviations, 1.0).astype(dtype, copy=False)
    if exponent is not None:
        with np.errstate(over="ignore"):
            means, deviations = np.ldexp(means, exponent), np.ldexp(deviations, exponent)
    return out, means, deviations, finite


def standardise(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scores, means and deviations of the columns of a matrix that has rows."""
    if not X.shape[1]:
        return X, np.empty(0), np.empty(0)
    scores, means, deviations, _ = standardise_pages(np.ascontiguousarray(X)[None])
    return scores[0], means.ravel(), deviations.ravel()


def middle_row(X: np.ndarray) -> np.ndarray:
    """A point among the rows, which no outlier pulls away: the median of a few of them."""
    sample = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return sample[len(sample) // 2]
