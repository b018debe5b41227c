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
from matclust._runtime.simd import LANES, Vector, load, maximum, reduce_sum, splat, store, where
from matclust._runtime.simd_math import exp
from matclust.mixture._model import IllConditioned, Mixture, Whitening, whiten
from matclust.partition._blocks import BLOCK, Blocks, blocks_of_chunk, dot, is_row
from matclust.stats._cross_products import add_products, empty_strips, padded_width, put_row
from matclust.stats._mahal import PANEL_ROWS, squared_scores

_ROUNDING = 1e-14  # A log-likelihood that falls by less than this share has not fallen.
_WIDE = 10  # From this many columns, few rows have a share in more than one component.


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
    """Sums over the rows, weighted by each component's posteriors."""

    log_likelihood: float
    weights: np.ndarray  # (k,)
    first: np.ndarray  # (k, d)
    second: np.ndarray  # (k, d, d), in the lower triangle; or (k, 1, d) for diagonals


class Collapse(Exception):
    """A run ended because a component's covariance became singular."""

    def __init__(self, component: int, iteration: int) -> None:
        self.component = component
        self.iteration = iteration


@inlined
def _centre(rows: np.ndarray, first: int, mean: np.ndarray, centred: np.ndarray) -> None:
    """Fill `centred` with the rows of a block from `first` on, less the mean."""
    width = centred.shape[1]
    for column in range(len(mean)):
        for at in range(0, width, LANES):
            values = load(rows, column * BLOCK + first + at)
            store(centred, column * width + at, values - mean[column])


@inlined
def _scaled_squares(
    rows: np.ndarray, first: int, mean: np.ndarray, scales: np.ndarray
) -> tuple[Vector, Vector, Vector, Vector]:
    """As `squared_scores` under a diagonal covariance, for the rows of a block from `first` on."""
    a = b = c = d = splat(0.0)
    for column in range(len(mean)):
        x, scale, i = mean[column], scales[column], column * BLOCK + first
        e, f = (load(rows, i) - x) * scale, (load(rows, i + LANES) - x) * scale
        g, h = (load(rows, i + 2 * LANES) - x) * scale, (load(rows, i + 3 * LANES) - x) * scale
        a, b, c, d = a + e * e, b + f * f, c + g * g, d + h * h
    return a, b, c, d


@inlined
def _log_joint(
    rows: np.ndarray,
    mean: np.ndarray,
    W: np.ndarray,
    peak: float,
    panel: np.ndarray,
    out: np.ndarray,
) -> None:
    """The log of a component's proportion times its density, at each row of a block."""
    for at in range(0, BLOCK, PANEL_ROWS):
        if len(W) == 1:
            a, b, c, d = _scaled_squares(rows, at, mean, W[0])
        else:
            _centre(rows, at, mean, panel)
            a, b, c, d = squared_scores(panel, W)
        store(out, at, peak - 0.5 * a)
        store(out, at + LANES, peak - 0.5 * b)
        store(out, at + 2 * LANES, peak - 0.5 * c)
        store(out, at + 3 * LANES, peak - 0.5 * d)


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
def _add_diagonal(
    rows: np.ndarray, posteriors: np.ndarray, mean: np.ndarray, sums: np.ndarray
) -> None:
    """Add a block's share to a component's second moments, in row 0, and its first, in row 1."""
    for column in range(len(mean)):
        first = second = splat(0.0)
        for at in range(0, BLOCK, LANES):
            centred = load(rows, column * BLOCK + at) - mean[column]
            weighted = centred * load(posteriors, at)
            first, second = first + weighted, second + weighted * centred
        sums[0, column] += reduce_sum(second)
        sums[1, column] += reduce_sum(first)


@inlined
def _add_by_columns(
    centred: np.ndarray, posteriors: np.ndarray, work: np.ndarray, sums: np.ndarray
) -> None:
    """The same for a full covariance, whose second moments fill a lower triangle."""
    for axis in range(len(centred)):
        sums[len(centred), axis] += dot(posteriors, 0, centred, axis)
        for at in range(0, BLOCK, LANES):
            store(work, at, load(posteriors, at) * load(centred, axis * BLOCK + at))
        for column in range(axis + 1):
            sums[axis, column] += dot(work, 0, centred, column)


@inlined
def _add_by_rows(
    X: np.ndarray, posteriors: np.ndarray, mean: np.ndarray, strips: np.ndarray, sums: np.ndarray
) -> None:
    """The same, and the weight, from only those rows of X that have a share in the component."""
    count = 0
    for row in range(min(len(X), BLOCK)):
        if posteriors[row] > 0:
            put_row(strips, count, X, row, mean, np.sqrt(posteriors[row]))
            count += 1
    add_products(strips, count, len(mean) + 1, sums)


@allocating_kernel
def _expectation(
    X: np.ndarray,
    blocks: Blocks,
    means: np.ndarray,
    whitening: Whitening,
    cutoff: float,
    log_likelihoods: np.ndarray,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Add to the sums of some chunks: each component's weighted products of [x - mean, 1]."""
    (k, d), matrices = means.shape, whitening.matrices
    diagonal = matrices.shape[1] == 1
    centred, P, work = np.empty((d, BLOCK)), np.empty((k, BLOCK)), np.ones((3, BLOCK))
    panel, strips = np.empty((d, PANEL_ROWS)), empty_strips(sums.shape[3], BLOCK)
    for chunk in range(start, stop):
        first, last = blocks_of_chunk(blocks, chunk)
        for block in range(first, last):
            rows = blocks.values[block]
            for j in range(k):
                W = matrices[j % len(matrices)]
                _log_joint(rows, means[j], W, whitening.log_peaks[j], panel, P[j])
            log_likelihoods[chunk] += _softmax(blocks, block, P, cutoff, work)
            for j in range(k):
                own = sums[chunk, j]
                weight = dot(P, j, work, 2)  # That row of `work` stays all ones.
                if not weight > 0:
                    continue
                if diagonal:
                    own[1, d] += weight
                    _add_diagonal(rows, P[j], means[j], own)
                elif d < _WIDE:
                    own[d, d] += weight
                    _centre(rows, 0, means[j], centred)
                    _add_by_columns(centred, P[j], work, own)
                else:
                    _add_by_rows(X[block * BLOCK :], P[j], means[j], strips, own)


def _gather_moments(X: np.ndarray, blocks: Blocks, mixture: Mixture, cutoff: float) -> Moments:
    k, d = mixture.means.shape
    height, width = mixture.covariances.shape[1], padded_width(d)
    log_likelihoods = np.zeros(blocks.chunks)
    parts = np.zeros((blocks.chunks, k, 2 if mixture.diagonal else width, width))
    steps = blocks.n * k * (d * height + 4 * d + 20) / LANES
    arguments = X, blocks, mixture.means, whiten(mixture), cutoff, log_likelihoods, parts
    parallel_for(_expectation, blocks.chunks, steps, *arguments)
    sums = parts.sum(axis=0) if blocks.chunks > 1 else parts[0]
    return Moments(
        math.fsum(log_likelihoods), sums[:, height, d], sums[:, height, :d], sums[:, :height, :d]
    )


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
    X: np.ndarray,
    blocks: Blocks,
    mixture: Mixture,
    options: EMOptions,
    watch: Callable[[int, float], None] | None,
) -> Fit:
    """Run from `mixture`, on X and its blocks. `watch` hears of each step. Raises `Collapse`."""
    before, iteration = -math.inf, 0
    with Progress("fitgmdist", options.max_iterations) as progress:
        while iteration < options.max_iterations:
            iteration += 1
            try:
                sums = _gather_moments(X, blocks, mixture, options.probability_tolerance)
            except IllConditioned as fault:
                raise Collapse(fault.component, iteration) from None
            log_likelihood = sums.log_likelihood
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
