"""Classical scaling (Torgerson, 1952) and stress minimisation (Kruskal, 1964; Sammon, 1969)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust._runtime.progress import Progress
from matclust._runtime.scaling import rescaled
from matclust.stats._axes import column_signs, falling_eigen

_LANCZOS_FROM = 600  # Points. Below this, all the eigenvectors cost less than importing SciPy.


def unit_exponent(largest: float) -> int:
    """The power of two that brings extreme dissimilarities near 1, or 0 for moderate ones."""
    return 0 if 1e-30 < largest < 1e30 else -math.frexp(largest)[1]


def double_centred(square: np.ndarray) -> np.ndarray:
    """The inner products -J D^2 J / 2 of points at these distances from one another."""
    products = np.square(square)
    means = products.mean(axis=1)
    means -= means.mean() / 2
    products -= means
    products -= means[:, None]
    products *= -0.5
    return products


def classical(square: np.ndarray, dimensions: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates along the axes of positive eigenvalue, and the largest eigenvalues."""
    exponent = unit_exponent(square.max())
    n, products = len(square), double_centred(rescaled(square, exponent))
    if dimensions and n >= max(_LANCZOS_FROM, 20 * dimensions) and products.diagonal().any():
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).standard_normal(n)
        values, vectors = eigsh(products, dimensions, which="LA", v0=start)
        values, vectors = values[::-1], vectors[:, ::-1]
    else:
        values, vectors = falling_eigen(products)
    positive = values[:dimensions] > np.abs(values).max() * np.finfo(float).eps ** 0.75
    kept = np.count_nonzero(positive)
    Y = vectors[:, :kept] * np.sqrt(values[:kept])
    return rescaled(Y * column_signs(Y), -exponent), rescaled(values[:dimensions], -2 * exponent)


class Criterion(NamedTuple):
    """How a kind of stress compares distances d with their targets."""

    monotone: bool  # The targets are a monotone fit to d, and not the dissimilarities.
    power: int  # Distances are compared as they are (1), or squared (2).


CRITERIA = {
    "stress": Criterion(True, 1),
    "sstress": Criterion(True, 2),
    "metricstress": Criterion(False, 1),
    "metricsstress": Criterion(False, 2),
    "sammon": Criterion(False, 1),
    "strain": Criterion(False, 2),
}


class Stress:
    """A criterion as a function of the points. Pairs of weight 0 take no part."""

    def __init__(self, name: str, dissimilarities: np.ndarray, weights: np.ndarray) -> None:
        self.name, self.criterion = name, CRITERIA[name]
        self._count = len(dissimilarities)
        pairs = np.flatnonzero(weights > 0)
        self._pairs = pairs[np.argsort(dissimilarities[pairs], kind="stable")]
        self._given, self._weights = dissimilarities[self._pairs], weights[self._pairs]
        self._tie_groups = np.cumsum(np.diff(self._given, prepend=self._given[0]) > 0)
        self._tied = np.flatnonzero(np.bincount(self._tie_groups)[self._tie_groups] > 1)

    def _targets(self, distances: np.ndarray) -> np.ndarray:
        """What the distances, raised to the criterion's power, should be."""
        from scipy.optimize import isotonic_regression

        if not self.criterion.monotone:
            return self._given**self.criterion.power
        if not len(self._tied):
            return isotonic_regression(distances, weights=self._weights).x
        # Kruskal's primary approach: equal dissimilarities may take any order.
        tied, order = self._tied, np.arange(len(distances))
        keys = self._tie_groups[tied] + distances[tied] / (2 * distances.max())
        order[tied] = tied[keys.argsort()]
        targets = np.empty_like(distances)
        targets[order] = isotonic_regression(distances[order], weights=self._weights[order]).x
        return targets

    def disparities(self, Y: np.ndarray) -> np.ndarray:
        """The targets for Y's distances, in pdist's order, and NaN for unused pairs."""
        from scipy.spatial.distance import pdist

        power, result = self.criterion.power, np.full(self._count, np.nan)
        result[self._pairs] = self._targets(pdist(Y)[self._pairs] ** power) ** (1 / power)
        return result

    def __call__(self, Y: np.ndarray) -> tuple[float, np.ndarray]:
        """The criterion, squared if it is a root, and its gradient."""
        from scipy.spatial.distance import pdist, squareform

        squared = self.criterion.power == 2
        fitted = pdist(Y, "sqeuclidean" if squared else "euclidean")[self._pairs]
        targets = self._targets(fitted)
        errors = fitted - targets
        weighted = self._weights * errors
        if self.name == "sammon":
            weighted /= targets
            norm = self._weights @ targets
        else:
            reference = fitted if self.criterion.monotone else targets
            norm = (self._weights * reference) @ reference
        value = weighted @ errors / norm
        if self.criterion.monotone:
            weighted -= value * self._weights * fitted
        slopes = np.zeros(self._count)
        slopes[self._pairs] = 2 * weighted if squared else weighted / np.maximum(fitted, 1e-150)
        pulls = squareform(slopes, checks=False)
        return value, (pulls.sum(axis=1)[:, None] * Y - pulls @ Y) * (2 / norm)

    def reported(self, value: float) -> float:
        """The criterion, from the value that is minimised."""
        return value if self.name == "sammon" else float(np.sqrt(value))


class Strain(Stress):
    """The criterion of classical scaling: the misfit of the inner products."""

    def __init__(self, name: str, dissimilarities: np.ndarray, weights: np.ndarray) -> None:
        from scipy.spatial.distance import squareform

        super().__init__(name, dissimilarities, weights)
        self._products = double_centred(squareform(dissimilarities))

    def __call__(self, Y: np.ndarray) -> tuple[float, np.ndarray]:
        errors = Y @ Y.T - self._products
        norm = np.vdot(self._products, self._products)
        return np.vdot(errors, errors) / norm, 4 * errors @ Y / norm


class Solution(NamedTuple):
    """Where a minimisation ended."""

    Y: np.ndarray
    stress: float
    iterations: int
    converged: bool


def minimise(
    stress: Stress,
    start: np.ndarray,
    max_iterations: int,
    tolerance: float,
    report: Callable[[int, float], None],
) -> Solution:
    """Descend by conjugate gradients, until three steps gain less than a fraction `tolerance`."""
    from scipy.optimize import OptimizeResult, minimize

    # The optimiser's first step has length 1, which must not depend on the units of D.
    unit = float(np.linalg.norm(start))
    history = [stress(start)[0]]

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = stress(flat.reshape(start.shape) * unit)
        return value, gradient.ravel() * unit

    def after_step(intermediate_result: OptimizeResult) -> None:
        history.append(intermediate_result.fun)
        report(len(history) - 1, stress.reported(history[-1]))
        progress.reach(len(history))
        if len(history) > 3 and history[-4] - history[-1] <= tolerance * history[-1]:
            raise StopIteration

    if history[0] < 1e-24 or not max_iterations:
        return Solution(start, stress.reported(history[0]), 0, True)
    with Progress("mdscale", max_iterations) as progress:
        options = {"maxiter": max_iterations, "gtol": 1e-12}
        found = minimize(
            objective,
            start.ravel() / unit,
            jac=True,
            method="CG",
            callback=after_step,
            options=options,
        )
    Y, steps = found.x.reshape(start.shape) * unit, len(history) - 1
    return Solution(Y, stress.reported(found.fun), steps, steps < max_iterations)


def to_principal_axes(Y: np.ndarray) -> np.ndarray:
    """The same points, centred, turned to their principal axes, and with pca's signs."""
    Y = Y - Y.mean(axis=0)
    Y = Y @ falling_eigen(Y.T @ Y)[1]
    return Y * column_signs(Y)
