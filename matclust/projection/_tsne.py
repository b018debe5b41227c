"""Exact t-SNE (van der Maaten and Hinton, JMLR 9, 2008)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from matclust._runtime.progress import Progress

_BLOCK = 1 << 16  # Pairs handled at a time, few enough to stay in the cache.
_EXAGGERATED_STEPS = 99
_SLOW_STEPS = 250  # With less momentum.


def _blocks(n: int) -> Iterator[slice]:
    step = max(_BLOCK // n, 8)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def _own_pairs(block: slice) -> tuple[np.ndarray, np.ndarray]:
    rows = np.arange(block.start, block.stop)
    return rows - block.start, rows


def affinities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """Joint probabilities, from a Gaussian round each point that has the given perplexity."""
    n = len(distances)
    conditional = np.empty((n, n), np.float32)
    for block in _blocks(n):
        squares, own = np.square(distances[block], dtype=float), _own_pairs(block)
        squares[own] = np.inf
        squares -= squares.min(axis=1, keepdims=True)
        squares[own] = 0
        squares /= np.maximum(squares.mean(axis=1, keepdims=True), 1e-300)
        log_precision, step = np.zeros((len(squares), 1)), 32.0
        while (step := step / 2) > 1e-5:  # Bisection: entropy falls as precision rises.
            exponents = squares * np.exp(log_precision)
            weights = np.exp(-exponents)
            weights[own] = 0
            totals = weights.sum(axis=1, keepdims=True)
            entropy = np.log(totals) + (weights * exponents).sum(axis=1, keepdims=True) / totals
            log_precision += np.where(entropy > np.log(perplexity), step, -step)
        conditional[block] = np.where(weights > 1e-20, weights / totals, 0)
    return (conditional + conditional.T) / (2 * n)


def _kernels(Y: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """1 / (1 + squared distance) from some points to all, and 0 to themselves."""
    squares, ones = np.sum(Y * Y, axis=1), np.ones(len(Y))
    left = np.column_stack([-2 * Y, 1 + squares, ones]).astype(np.float32)
    right = np.vstack([Y.T, ones, squares]).astype(np.float32)
    for block in _blocks(len(Y)):
        kernel = left[block] @ right
        np.reciprocal(np.maximum(kernel, 1, out=kernel), out=kernel)
        kernel[_own_pairs(block)] = 0
        yield block, kernel


def gradient(P: np.ndarray, Y: np.ndarray, exaggeration: float = 1) -> np.ndarray:
    """The gradient of the Kullback-Leibler divergence."""
    padded = np.column_stack([Y, np.ones(len(Y))]).astype(np.float32)
    pull, push, total = np.empty(padded.shape), np.empty(padded.shape), 0.0
    for block, kernel in _kernels(Y):
        total += float((kernel @ padded[:, -1]).sum())
        pull[block] = (P[block] * kernel) @ padded
        push[block] = np.square(kernel, out=kernel) @ padded
    net = exaggeration * pull - push / total
    return 4 * (net[:, -1:] * Y - net[:, :-1])


def divergence(P: np.ndarray, Y: np.ndarray) -> float:
    """The Kullback-Leibler divergence of Y's similarities from P."""
    cross, total = 0.0, 0.0
    for block, kernel in _kernels(Y):
        used = P[block] > 0
        shares = P[block][used].astype(float)
        cross += float(shares @ np.log(shares / kernel[used]))
        total += float(kernel.sum(dtype=float))
    return cross + float(np.log(total))


def embed(
    P: np.ndarray, start: np.ndarray, exaggeration: float, rate: float, steps: int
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
