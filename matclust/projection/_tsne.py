"""t-SNE (van der Maaten and Hinton, JMLR 9, 2008).

Points attract only their listed neighbours (van der Maaten, JMLR 15, 2014), and repel all others.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import inlined, kernel
from matclust._runtime.panels import empty_aligned
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, Vector, gather, load, load_before, reduce_sum, splat

_BLOCK = 1 << 16  # Pairs handled at a time, few enough to stay in the cache.
_FAR = 1e30  # Where points that only fill a vector stand.
_EXAGGERATED_STEPS = 99
_SLOW_STEPS = 250  # With less momentum.


class Affinities(NamedTuple):
    """The joint probabilities of pairs of points, in CSR form."""

    offsets: np.ndarray
    neighbours: np.ndarray
    values: np.ndarray


def _conditional(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """Probabilities from a Gaussian round each point, of the width that gives the perplexity."""
    squares = np.square(distances, dtype=float)
    squares -= squares.min(axis=1, keepdims=True)
    squares /= np.maximum(squares.mean(axis=1, keepdims=True), 1e-300)
    # One far row can dominate that mean, so the search spans many orders of magnitude.
    log_precision, step = np.zeros((len(squares), 1)), 128.0
    while (step := step / 2) > 1e-5:  # Bisection: entropy falls as precision rises.
        exponents = squares * np.exp(log_precision)
        weights = np.exp(-exponents)
        totals = weights.sum(axis=1, keepdims=True)
        entropy = np.log(totals) + (weights * exponents).sum(axis=1, keepdims=True) / totals
        log_precision += np.where(entropy > np.log(perplexity), step, -step)
    return np.where(weights > 1e-20, weights / totals, 0)


def affinities(distances: np.ndarray, neighbours: np.ndarray, perplexity: float) -> Affinities:
    """From each point's distances to its neighbours."""
    from scipy.sparse import csr_array

    n, k = distances.shape
    blocks = np.array_split(distances, n * k // _BLOCK + 1)
    shares = np.concatenate([_conditional(block, perplexity) for block in blocks])
    conditional = csr_array((shares.ravel(), neighbours.ravel(), np.arange(n + 1) * k), (n, n))
    P = conditional + conditional.T
    return Affinities(P.indptr.astype(np.int64), P.indices.astype(np.int32), P.data / (2 * n))


@inlined
def _gaps(points: np.ndarray, axis: int, i: int, at: int, others: Vector, listed: bool) -> Vector:
    """Along an axis, to point i from eight: the `others` if `listed`, or else those from `at`."""
    first = axis * points.shape[1]
    return points[axis, i] - (gather(points, first, others) if listed else load(points, first + at))


@inlined
def _force(
    points: np.ndarray, i: int, axis: int, P: Affinities, attract: bool
) -> tuple[float, float, float]:
    """Along two axes, the pull on point i or else the push; and the total of its kernels."""
    start, stop = (P.offsets[i], P.offsets[i + 1]) if attract else (0, points.shape[1])
    along_u = along_v = total = others = splat(0.0)
    for at in range(start, stop, LANES):
        if attract:
            others = load_before(P.neighbours, 0, at, stop, 0.0)
        u = _gaps(points, axis, i, at, others, attract)
        v = _gaps(points, axis + 1, i, at, others, attract)
        squares = u * u + v * v
        for further in range(2, len(points)):
            gaps = _gaps(points, (axis + further) % len(points), i, at, others, attract)
            squares = squares + gaps * gaps
        similarity = 1.0 / (1.0 + squares)
        weight = similarity * (load_before(P.values, 0, at, stop, 0.0) if attract else similarity)
        along_u, along_v, total = along_u + weight * u, along_v + weight * v, total + similarity
    return reduce_sum(along_u), reduce_sum(along_v), reduce_sum(total)


@kernel
def _fill_forces(
    points: np.ndarray,
    P: Affinities,
    pull: np.ndarray,
    push: np.ndarray,
    totals: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """`points` has a row for each of an even number of axes."""
    for i in range(start, stop):
        for axis in range(0, len(points), 2):
            pull[i, axis], pull[i, axis + 1], _ = _force(points, i, axis, P, True)
            push[i, axis], push[i, axis + 1], totals[i] = _force(points, i, axis, P, False)


def _forces(P: Affinities, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Each point's pull and push, and the total over all pairs of 1 / (1 + squared distance)."""
    n, d = Y.shape
    points = empty_aligned((d + d % 2, -(-n // LANES) * LANES))
    points[:d, :n], points[d:], points[:, n:] = Y.T, 0, _FAR
    pull, push = np.empty((2, n, len(points)))
    totals = np.empty(n)
    parallel_for(_fill_forces, n, n * points.size / 2, points, P, pull, push, totals)
    return pull[:, :d], push[:, :d], max(totals.sum() - n, 1e-300)


def gradient(P: Affinities, Y: np.ndarray, exaggeration: float = 1) -> np.ndarray:
    """The gradient of the Kullback-Leibler divergence."""
    pull, push, total = _forces(P, Y)
    return 4 * (exaggeration * pull - push / total)


def divergence(P: Affinities, Y: np.ndarray) -> float:
    """The Kullback-Leibler divergence of Y's similarities from P."""
    squares = np.square(Y.repeat(np.diff(P.offsets), axis=0) - Y[P.neighbours]).sum(axis=1)
    return float(P.values @ np.log(P.values * (1 + squares)) + np.log(_forces(P, Y)[2]))


def embed(
    P: Affinities, start: np.ndarray, exaggeration: float, rate: float, steps: int
) -> np.ndarray:
    """Gradient descent with momentum, and with a gain for each coordinate (Jacobs, 1988)."""
    Y, velocity, gains = start.copy(), np.zeros(start.shape), np.ones(start.shape)
    with Progress("tsne", steps) as progress:
        for step in range(steps):
            slope = gradient(P, Y, exaggeration if step < _EXAGGERATED_STEPS else 1)
            gains = np.maximum(np.where(slope * velocity < 0, gains + 0.2, gains * 0.8), 0.01)
            velocity = (0.5 if step < _SLOW_STEPS else 0.8) * velocity - rate * gains * slope
            Y += velocity
            Y -= Y.mean(axis=0)
            progress.reach(step + 1)
    return Y
