"""Fits a Gaussian mixture by expectation-maximisation (Dempster, Laird and Rubin 1977).

One pass over the rows does an E-step and gathers the moments for the M-step, so no posterior is
stored. The moments are about the current means, which keeps their digits.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import allocating_kernel, inlined
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.simd import LANES, load, maximum, splat, store, where
from matclust._runtime.simd_math import exp
from matclust.mixture._model import IllConditioned, Mixture, Whitening, whiten
from matclust.partition._blocks import BLOCK, STRIDE, Blocks, blocks_of_chunk, dot, is_row

_ROUNDING = 1e-14  # A log-likelihood that falls by less than this share has not fallen.


class EMOptions(NamedTuple):
    """The form of the covariances, and when to stop."""

    diagonal: bool = False
    shared: bool = False
    regularization: float = 0.0
    probability_tolerance: float = 1e-8
    max_iterations: int = 100
    tolerance: float = 1e-6


class Fit(NamedTuple):
    """The end of one run."""

    mixture: Mixture
    log_likelihood: float
    iterations: int
    converged: bool


class Moments(NamedTuple):
    """Sums over the rows, weighted by each component's posteriors, with a row for each chunk."""

    log_likelihood: np.ndarray  # (chunks,)
    weights: np.ndarray  # (chunks, k)
    first: np.ndarray  # (chunks, k, d)
    second: np.ndarray  # (chunks, k, d, d); or (chunks, k, 1, d) for diagonals


class Collapse(Exception):
    """A run ended because a component's covariance became singular."""

    def __init__(self, component: int, iteration: int) -> None:
        self.component = component
        self.iteration = iteration


@inlined
def _centre(rows: np.ndarray, mean: np.ndarray, centred: np.ndarray) -> None:
    for column in range(len(mean)):
        for at in range(column * BLOCK, (column + 1) * BLOCK, LANES):
            store(centred, at, load(rows, at) - mean[column])


@inlined
def _log_joint(centred: np.ndarray, W: np.ndarray, log_peak: float, out: np.ndarray) -> None:
    """The log of a component's proportion times its density, at each row of a block."""
    diagonal = len(W) == 1
    for at in range(0, BLOCK, STRIDE):
        sum_a = sum_b = sum_c = sum_d = splat(0.0)
        for axis in range(len(centred)):
            a = b = c = d = splat(0.0)
            for column in range(axis if diagonal else 0, axis + 1):
                w, i = W[np.uint64(0 if diagonal else axis), np.uint64(column)], column * BLOCK + at
                a, b = a + load(centred, i) * w, b + load(centred, i + LANES) * w
                c, d = c + load(centred, i + 2 * LANES) * w, d + load(centred, i + 3 * LANES) * w
            sum_a, sum_b, sum_c, sum_d = sum_a + a * a, sum_b + b * b, sum_c + c * c, sum_d + d * d
        store(out, at, log_peak - 0.5 * sum_a)
        store(out, at + LANES, log_peak - 0.5 * sum_b)
        store(out, at + 2 * LANES, log_peak - 0.5 * sum_c)
        store(out, at + 3 * LANES, log_peak - 0.5 * sum_d)


@inlined
def _softmax(blocks: Blocks, block: int, P: np.ndarray, cutoff: float, work: np.ndarray) -> float:
    """Turn a block's log joint densities into posteriors. Returns its log-likelihood."""
    for at in range(0, BLOCK, LANES):
        largest, total, kept = splat(-np.inf), splat(0.0), splat(0.0)
        for i in range(at, P.size, BLOCK):
            largest = maximum(load(P, i), largest)
        for i in range(at, P.size, BLOCK):
            # The floor keeps out subnormal numbers, which are slow.
            ratio = exp(maximum(load(P, i) - largest, -600.0))
            store(P, i, ratio)
            total = total + ratio
        for i in range(at, P.size, BLOCK):
            ratio = where(load(P, i) < cutoff * total, 0.0, load(P, i))
            store(P, i, ratio)
            kept = kept + ratio
        real = is_row(blocks, block, at)
        scale = where(real, 1.0 / kept, 0.0)
        for i in range(at, P.size, BLOCK):
            store(P, i, load(P, i) * scale)
        store(work, at, where(real, largest, 0.0))
        store(work, BLOCK + at, where(real, total, 1.0))
    log_likelihood = 0.0
    for first in range(0, BLOCK, LANES):
        product = 1.0  # One logarithm serves several rows.
        for row in range(first, first + LANES):
            log_likelihood += work[0, row]
            product *= work[1, row]
        log_likelihood += math.log(product)
    return log_likelihood


@inlined
def _add_moments(
    centred: np.ndarray, P: np.ndarray, j: int, sums: Moments, chunk: int, work: np.ndarray
) -> None:
    """Add a block's share to the first moments of component j, and the second's lower triangle."""
    second = sums.second[chunk, j]
    for axis in range(len(centred)):
        sums.first[chunk, j, axis] += dot(P, j, centred, axis)
        for at in range(0, BLOCK, LANES):
            store(work, at, load(P, j * BLOCK + at) * load(centred, axis * BLOCK + at))
        if len(second) == 1:
            second[0, axis] += dot(work, 0, centred, axis)
        else:
            for column in range(axis + 1):
                second[axis, column] += dot(work, 0, centred, column)


@allocating_kernel
def _expectation(
    blocks: Blocks,
    means: np.ndarray,
    whitening: Whitening,
    cutoff: float,
    sums: Moments,
    start: int,
    stop: int,
) -> None:
    (k, d), matrices = means.shape, whitening.matrices
    centred, P, work = np.empty((d, BLOCK)), np.empty((k, BLOCK)), np.ones((3, BLOCK))
    for chunk in range(start, stop):
        first, last = blocks_of_chunk(blocks, chunk)
        for block in range(first, last):
            for j in range(k):
                _centre(blocks.values[block], means[j], centred)
                _log_joint(centred, matrices[j % len(matrices)], whitening.log_peaks[j], P[j])
            sums.log_likelihood[chunk] += _softmax(blocks, block, P, cutoff, work)
            for j in range(k):
                weight = dot(P, j, work, 2)  # That row of `work` stays all ones.
                if weight > 0:
                    sums.weights[chunk, j] += weight
                    _centre(blocks.values[block], means[j], centred)
                    _add_moments(centred, P, j, sums, chunk, work)


def _gather_moments(blocks: Blocks, mixture: Mixture, cutoff: float) -> Moments:
    k, d = mixture.means.shape
    height = mixture.covariances.shape[1]
    shapes = (), (k,), (k, d), (k, height, d)
    sums = Moments(*(np.zeros((blocks.chunks, *shape)) for shape in shapes))
    steps = blocks.n * k * (d * height + 4 * d + 20) / LANES
    arguments = blocks, mixture.means, whiten(mixture), cutoff, sums
    parallel_for(_expectation, blocks.chunks, steps, *arguments)
    return Moments(*(part.sum(axis=0) if blocks.chunks > 1 else part[0] for part in sums))


def _maximise(mixture: Mixture, sums: Moments, options: EMOptions) -> Mixture:
    alive = sums.weights > 0
    weights = np.where(alive, sums.weights, 1)[:, None]
    shifts = sums.first / weights
    if mixture.diagonal:
        scatter = sums.second - (shifts * sums.first)[:, None]
    else:
        lower = sums.second - shifts[:, :, None] * sums.first[:, None]
        scatter = np.where(np.tri(shifts.shape[1], dtype=bool), lower, lower.transpose(0, 2, 1))
    covariances = covariances_from_scatter(scatter, weights[:, 0], sums.weights.sum(), options)
    if not options.shared and not alive.all():
        covariances[~alive] = mixture.covariances[~alive]
    return Mixture(sums.weights / sums.weights.sum(), mixture.means + shifts, covariances)


def covariances_from_scatter(
    scatter: np.ndarray, weights: np.ndarray, total_weight: float, options: EMOptions
) -> np.ndarray:
    """Each component's covariance, or the pooled one, with the regularisation added."""
    if options.shared:
        covariances = scatter.sum(axis=0, keepdims=True) / total_weight
    else:
        covariances = scatter / weights[:, None, None]
    if options.regularization:
        identity = 1 if options.diagonal else np.eye(scatter.shape[2])
        covariances += options.regularization * identity
    return covariances


def expectation_maximisation(
    blocks: Blocks, mixture: Mixture, options: EMOptions, watch: Callable[[int, float], None] | None
) -> Fit:
    """Run from `mixture`. `watch` hears of each iteration. Raises `Collapse`."""
    before, iteration = -math.inf, 0
    with Progress("fitgmdist", options.max_iterations) as progress:
        while iteration < options.max_iterations:
            iteration += 1
            try:
                sums = _gather_moments(blocks, mixture, options.probability_tolerance)
            except IllConditioned as fault:
                raise Collapse(fault.component, iteration) from None
            log_likelihood = float(sums.log_likelihood)
            if watch:
                watch(iteration, log_likelihood)
            size = abs(log_likelihood)
            if -_ROUNDING * size <= log_likelihood - before < options.tolerance * size:
                return Fit(mixture, log_likelihood, iteration, True)
            before = log_likelihood
            mixture = _maximise(mixture, sums, options)
            progress.reach(iteration)
    try:
        whiten(mixture)
    except IllConditioned as fault:
        raise Collapse(fault.component, iteration) from None
    return Fit(mixture, before, iteration, False)
