"""The Kullback-Leibler divergence between two densities, by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from matclust.errors import InputError

LogDensity = Callable[[float], float]

# The shares of a distribution at which its range is cut into pieces.
SHARES = np.array([1e-14, 1e-9, 1e-5, 1e-3, 0.03, 0.2, 0.5])
SHARES = np.concatenate([SHARES, 1 - SHARES[-2::-1]])


def find_mass(log_f: LogDensity, low: float, high: float) -> np.ndarray:
    """Points that divide up the mass of a density, which quadrature alone may step over."""
    sizes = np.geomspace(1e-9, 1e9, 1500)
    grid = [-sizes, sizes, *(end + way * sizes[::10] for end, way in ((low, 1), (high, -1)))]
    if high - low < np.inf:
        grid.append(np.linspace(low, high, 1000))
    points = np.unique(np.concatenate(grid))
    points = points[(points > low) & (points < high)]
    for _ in range(3):
        logs = np.array([log_f(x) for x in points.tolist()])
        if not np.isfinite(logs).any():
            raise InputError(
                "matclust:NotADistribution",
                "The first density is 0 wherever it was tried. Give a narrower Support.",
            )
        weights = np.exp(np.minimum(logs - logs[np.isfinite(logs)].max(), 0)) * np.gradient(points)
        places = np.searchsorted(np.cumsum(weights) / weights.sum(), SHARES)
        first, last = max(places[0] - 1, 0), min(places[-1] + 1, len(points) - 1)
        marks = points[[first, *np.minimum(places, last), last]]
        if last - first > 50:
            break
        points = np.linspace(marks[0], marks[-1], 500)
    return marks


def divergence(log_f: LogDensity, log_g: LogDensity, cuts: np.ndarray) -> float:
    """The integral of f ln(f/g) from the first of `cuts` to the last, a piece at a time."""
    from scipy.integrate import quad

    covered: list[float] = []
    bare: list[tuple[float, float]] = []  # Where g is 0, with f there.

    def term(x: float) -> float:
        a = log_f(x)
        if not -np.inf < a < np.inf:
            return 0.0
        if (b := log_g(x)) == -np.inf:
            bare.append((math.exp(a), x))
            return 0.0
        covered.append(x)
        return math.exp(a) * (a - b) if b < np.inf else 0.0

    options = {"epsabs": 1e-12, "epsrel": 1e-10, "limit": 200, "full_output": True}
    pieces = [quad(term, *ends, **options)[:2] for ends in pairwise(cuts.tolist())]
    total, error = map(math.fsum, zip(*pieces, strict=True))
    if bare:
        density, x = max(bare)
        if not covered or not _underflows(log_g, min(covered, key=lambda c: abs(c - x)), x):
            return np.inf
        if density * max(abs(x), 1) > 1e-12:
            raise InputError(
                "matclust:Underflow",
                f"The second density underflows to 0 at {x:g}, where the first still counts. "
                "Pass a SciPy distribution, whose logarithm is known there.",
            )
    if not error <= 1e-6 * max(abs(total), 1):
        raise InputError(
            "matclust:NoConvergence",
            f"The integral does not settle (near {total:g}); it may be infinite.",
        )
    return total


def _underflows(log_g: LogDensity, inside: float, outside: float) -> bool:
    """Whether g fades past the least double on its way to 0, and does not simply end."""
    for _ in range(40):
        middle = inside / 2 + outside / 2
        inside, outside = (middle, outside) if log_g(middle) > -np.inf else (inside, middle)
    return log_g(inside) < -650
