"""Fuzzy c-means (Bezdek 1981), with the distances of Gustafson-Kessel and Gath-Geva.

An iteration moves the centres to the weighted means, totals the objective with the old memberships
and the new centres, and then updates the memberships.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined, kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, load, minimum, splat, store, where
from matclust._runtime.simd_math import power
from matclust.errors import InputError
from matclust.partition._blocks import (
    BLOCK,
    Blocks,
    blocks_of_chunk,
    dot,
    is_row,
    squared_distances,
    to_blocks,
)
from matclust.stats._quadratic import cholesky


class Step(NamedTuple):
    """The state after one iteration."""

    objective: float
    centres: np.ndarray
    memberships: Callable[[], np.ndarray]  # Gives U, k-by-n.
    covariances: np.ndarray | None = None  # (k, p, p)


@inlined
def _memberships(
    blocks: Blocks, block: int, D: np.ndarray, exponent: float, U: np.ndarray, W: np.ndarray
) -> None:
    """From a block's squared distances D: its memberships U, and their powers W."""
    for at in range(0, BLOCK, LANES):
        nearest, total = splat(np.inf), splat(0.0)
        for i in range(at, D.size, BLOCK):
            nearest = minimum(load(D, i), nearest)
        for i in range(at, D.size, BLOCK):
            # Ratios to the nearest centre cannot overflow, and a row on a centre belongs to it.
            ratio = where(load(D, i) == nearest, 1.0, nearest / load(D, i))
            share = ratio if exponent == 2 else power(ratio, 1 / (exponent - 1))
            store(U, i, share)
            store(W, i, share * ratio)
            total = total + share
        scale = 1.0 / total
        weight_scale = where(is_row(blocks, block, at), power(scale, exponent), 0.0)
        for i in range(at, D.size, BLOCK):
            store(U, i, load(U, i) * scale)
            store(W, i, load(W, i) * weight_scale)


@allocating_kernel
def _weighted_sums(
    blocks: Blocks,
    centres: np.ndarray,
    exponent: float,
    sums: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Add up, for each centre: the weighted columns, the weights and the weighted distances.

    The memberships are written to `out`, unless it is empty.
    """
    k, p = centres.shape
    D, U, W, ones = np.empty((k, BLOCK)), np.empty((k, BLOCK)), np.empty((k, BLOCK)), np.ones(BLOCK)
    for chunk in range(start, stop):
        first, last = blocks_of_chunk(blocks, chunk)
        for block in range(first, last):
            rows = blocks.values[block]
            squared_distances(rows, centres, D)
            _memberships(blocks, block, D, exponent, U, W)
            for column in range(p):
                for j in range(k):
                    sums[chunk, j, column] += dot(W, j, rows, column)
            for j in range(k):
                sums[chunk, j, p] += dot(W, j, ones, 0)
                sums[chunk, j, p + 1] += dot(W, j, D, j)
            for j in range(len(out)):
                for row in range(min(BLOCK, blocks.n - block * BLOCK)):
                    out[j, block * BLOCK + row] = U[j, row]


@kernel
def _move_centres(sums: np.ndarray, centres: np.ndarray) -> float:
    """Move the centres to their weighted means. Returns the objective with the same weights."""
    (k, p), objective = centres.shape, 0.0
    for j in range(k):
        weight, squares = sums[j, p], sums[j, p + 1]
        for column in range(p if weight > 0 else 0):
            mean = sums[j, column] / weight
            # A sum of squares falls by the weight times the squared move to the mean.
            squares -= weight * (mean - centres[j, column]) ** 2
            centres[j, column] = mean
        objective += max(squares, 0.0)
    return objective


def _sweep(blocks: Blocks, centres: np.ndarray, exponent: float, out: np.ndarray) -> np.ndarray:
    k, p = centres.shape
    sums = np.zeros((blocks.chunks, k, p + 2))
    steps = blocks.n * k * (2 * p + 10) / LANES
    parallel_for(_weighted_sums, blocks.chunks, steps, blocks, centres, exponent, sums, out)
    return sums.sum(axis=0) if blocks.chunks > 1 else sums[0]


def memberships(blocks: Blocks, centres: np.ndarray, exponent: float) -> np.ndarray:
    """The k-by-n memberships for given centres."""
    U = np.empty((len(centres), blocks.n))
    _sweep(blocks, centres, exponent, U)
    return U


def euclidean_steps(X: np.ndarray, U: np.ndarray, exponent: float) -> Iterator[Step]:
    """Iterations from the memberships U, for centred X. No later U is stored unless asked for."""
    blocks = to_blocks(X)
    centres = np.zeros((len(U), X.shape[1]))
    W = U**exponent
    # Not by BLAS, whose threads would spin beside the first sweeps.
    columns = np.einsum("ji,ic->jc", W, X)
    squares = np.einsum("ji,i->j", W, np.einsum("ij,ij->i", X, X))
    sums = np.column_stack([columns, W.sum(axis=1), squares])
    unstored = np.empty((0, 0))
    del U, W
    while True:
        centres = centres.copy()
        objective = _move_centres(sums, centres)
        yield Step(objective, centres, partial(memberships, blocks, centres, exponent))
        sums = _sweep(blocks, centres, exponent, unstored)


def elliptical_steps(
    X: np.ndarray, U: np.ndarray, exponent: float, likelihood: bool
) -> Iterator[Step]:
    """Iterations in which each cluster has a covariance of its own.

    Gustafson and Kessel's (1979) squared distance is Mahalanobis's at unit volume. With
    `likelihood` it is Gath and Geva's (1989), the reciprocal of a weighted Gaussian density.
    """
    n, p = X.shape
    k = len(U)
    while True:
        W = U**exponent
        centres = W @ X / W.sum(axis=1)[:, None]
        covariances, log_D = np.empty((k, p, p)), np.empty((k, n))
        for j, weights in enumerate(U if likelihood else W):
            centred = X - centres[j]
            covariances[j] = (centred.T * weights) @ centred / weights.sum()
            pivots, inverse = _factors(covariances[j], j)
            scores = centred @ inverse.T
            squares = np.einsum("ij,ij->i", scores, scores)
            log_volume = np.log(pivots).sum()
            if likelihood:
                log_D[j] = log_volume - np.log(weights.mean()) + squares / 2
            else:
                log_D[j] = 2 * log_volume / p + np.log(np.maximum(squares, 1e-300))
        with np.errstate(divide="ignore", over="ignore"):
            objective = np.exp(np.log(W) + log_D).sum()
        U = np.exp((log_D.min(axis=0) - log_D) / (exponent - 1))
        U /= U.sum(axis=0)
        yield Step(objective, centres, U.view, covariances)


def _factors(covariance: np.ndarray, cluster: int) -> tuple[np.ndarray, np.ndarray]:
    """The diagonal of the Cholesky factor, and that factor's inverse."""
    (upper,), (inverse,) = cholesky(covariance[None])
    if (upper.diagonal() ** 2 > 1e-14 * covariance.diagonal()).all():
        return upper.diagonal(), inverse
    raise InputError(
        "matclust:fcm:SingularCovariance",
        f"The covariance of cluster {cluster + 1} is singular: a column is constant, columns are "
        "collinear, or the cluster has too few rows. Use fewer clusters, or 'euclidean'.",
    )


def converge(
    steps: Iterator[Step], max_iterations: int, min_improvement: float, verbose: bool
) -> tuple[Step, np.ndarray]:
    """The last step, and the objective after each."""
    history: list[float] = []
    with Progress("fcm", max_iterations) as progress:
        for step in steps:
            history.append(float(step.objective))
            if verbose:
                print(f"Iteration count = {len(history)}, obj. fcn = {history[-1]:g}")
            settled = len(history) > 1 and abs(history[-1] - history[-2]) < min_improvement
            if settled or len(history) == max_iterations:
                break
            progress.reach(len(history))
    if verbose and settled:
        print("Minimum improvement reached.")
    return step, np.array(history)


def xie_beni(objective: float, centres: np.ndarray, n: int) -> float:
    """Xie and Beni's (1991) ratio of compactness to separation. Lower is better."""
    squares = np.square(centres[:, None] - centres).sum(axis=2)
    separation = float(squares[np.triu_indices(len(centres), 1)].min())
    return objective / (n * separation) if separation else np.inf
