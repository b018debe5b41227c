"""mdscale: non-classical multidimensional scaling."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number, whole_number
from matclust._compat.statset import DISPLAYS, fields, iteration_limit
from matclust._runtime.scaling import rescaled
from matclust.errors import InputError, warn
from matclust.projection._dissimilarities import is_condensed, read_dissimilarities, square_form
from matclust.projection._scaling import (
    CRITERIA,
    Solution,
    Strain,
    Stress,
    classical,
    minimise,
    to_principal_axes,
    unit_exponent,
)

OPTIONS = Options("mdscale", "Criterion", "Weights", "Start", "Replicates", "Options")

_BAD_START = "stats:mdscale:BadStart"
_CRITERIA = Choices.of("Criterion", "stats:mdscale:UnknownCriterion", *CRITERIA)
_STARTS = Choices.of("Start, as text,", _BAD_START, "cmdscale", "random")


def mdscale(D: Any, p: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Place n points in p dimensions so that their distances follow the order of D.

    ::

        Y = mdscale(D, p)
        [Y, stress, disparities] = mdscale(D, p, Name, Value)

    Parameters
    ----------
    D : array_like
        Dissimilarities, as a `pdist` vector or a symmetric matrix; or similarities S, with 1 on
        the diagonal, which stand for sqrt(1 - S). NaN is a missing value.
    p : int
        The number of dimensions. It may be [] if Start is an array.
    Criterion : {'stress', 'sstress', 'metricstress', 'metricsstress', 'sammon', 'strain'}
        The first two keep only the order of D, and the others its values.
    Weights : array_like, optional
        Shaped as D. A pair of weight 0 counts as missing.
    Start : {'cmdscale', 'random'} or array_like
        An array is n-by-p, or n-by-p-by-Replicates. Missing values rule out 'cmdscale'.
    Replicates : int, default 1
        The number of starts, of which the best is kept. Those after 'cmdscale' are random.
    Options : structure from `statset`, optional
        Display, MaxIter (200) and TolFun (1e-4).

    Returns
    -------
    Y : ndarray, n-by-p
        Centred, and turned to its principal axes.
    stress : float
        The criterion at Y. MATLAB's search stops at a slightly different place, so expect about
        three digits of its stress, and a picture like its own.
    disparities : ndarray
        What the distances were fitted to, shaped as D.

    See Also
    --------
    cmdscale, pdist

    References
    ----------
    J. B. Kruskal, "Nonmetric multidimensional scaling: a numerical method", Psychometrika 29, 1964.

    Examples
    --------
    >>> [Y, stress] = mdscale([3, 4, 5, 5, 4, 3], 1, 'Criterion', 'metricstress')
    >>> round(stress, 2)
    0.32
    """
    from scipy.spatial.distance import squareform

    wanted = outputs("mdscale", 3, nargout)
    given = OPTIONS.parse(args, options)
    D = real_array(D, "D")
    square = read_dissimilarities(D, "mdscale", 10, allow_nan=True)
    exponent = unit_exponent(np.nanmax(square))  # A criterion may take fourth powers.
    square = rescaled(square, exponent)
    dissimilarities = squareform(square, checks=False)
    weights = _weights(given.get("Weights"), len(square)) * ~np.isnan(dissimilarities)
    name = _CRITERIA.match(given.get("Criterion", "stress"))
    _check_pairs(name, dissimilarities, weights, len(square))
    stress = (Strain if name == "strain" else Stress)(name, dissimilarities, weights)
    starts = _starts(square, p, given, exponent, complete=bool(weights.all()))
    settings = fields(given.get("Options", {}), "Options")
    best = min((_solve(stress, start, settings) for start in starts), key=lambda s: s.stress)

    Y = to_principal_axes(best.Y)
    disparities = stress.disparities(Y)
    if stress.criterion.monotone:
        # Such a criterion ignores the scale, so give Y that of D.
        factor = np.sqrt(np.sum(dissimilarities[weights > 0] ** 2) / np.nansum(disparities**2))
        Y, disparities = Y * factor, disparities * factor
    Y, disparities = rescaled(Y, -exponent), rescaled(disparities, -exponent)
    if not is_condensed(D):
        disparities = squareform(disparities, checks=False)
    return wanted.give(Y.astype(D.dtype), best.stress, disparities.astype(D.dtype))


def _weights(value: Any, n: int) -> np.ndarray:
    if value is None:
        return np.ones(n * (n - 1) // 2)
    square = square_form(real_array(value, "Weights"), "Weights", "mdscale", 1)
    if len(square) != n or not ((square >= 0) & (square < np.inf)).all():
        raise InputError(
            "stats:mdscale:BadWeights", "Weights must be the size of D, finite and not negative."
        )
    return square.T[np.triu_indices(n, 1)]


def _check_pairs(name: str, dissimilarities: np.ndarray, weights: np.ndarray, n: int) -> None:
    if not (dissimilarities[weights > 0] > 0).any():
        raise InputError("stats:mdscale:BadDistances", "D has no positive dissimilarity.")
    if name == "strain" and not (weights == weights[0]).all():
        raise InputError(
            "stats:mdscale:BadCriterion", "'strain' takes no missing values or unequal weights."
        )
    if name == "sammon" and (zero := (dissimilarities == 0) & (weights > 0)).any():
        first, second = (points[zero.argmax()] + 1 for points in np.triu_indices(n, 1))
        raise InputError(
            "stats:mdscale:ZeroDissimilarities",
            f"'sammon' divides by each dissimilarity, and that of points {first} and {second} is "
            "0. Remove the duplicate.",
        )


def _starts(
    square: np.ndarray, p: Any, given: Mapping[str, Any], exponent: int, complete: bool
) -> Iterator[np.ndarray]:
    from matclust import randn

    n, start = len(square), given.get("Start", "cmdscale")
    if not isinstance(start, str):
        pages = real_array(start, "Start")
        pages = np.atleast_3d(pages if pages.ndim > 1 else pages.reshape(-1, 1))
        width = pages.shape[1] if is_default(p) else whole_number(p, "p")
        count = whole_number(given.get("Replicates", pages.shape[2]), "Replicates")
        if pages.shape != (n, width, count) or not np.isfinite(pages).all():
            raise InputError(_BAD_START, f"Start must be {n}-by-{width}-by-{count}, and finite.")
        if not np.ptp(pages, axis=0).any(axis=0).all():
            raise InputError("stats:mdscale:ColocatedPoints", "All the points of Start coincide.")
        yield from np.moveaxis(rescaled(pages.astype(float), exponent), 2, 0)
        return
    width = whole_number(p, "p", "stats:mdscale:BadDimension")
    count = whole_number(given.get("Replicates", 1), "Replicates")
    if width > n:
        raise InputError("stats:mdscale:BadDimension", f"p is {width}, but D has only {n} points.")
    if _STARTS.match(start) == "cmdscale":
        if not complete:
            raise InputError(
                _BAD_START,
                "With missing values or zero weights, Start must be 'random' or an array.",
            )
        Y = classical(square, width)[0]
        yield np.pad(Y, [(0, 0), (0, width - Y.shape[1])])
        count -= 1
    spread = np.nanmean(square) / np.sqrt(2 * width)
    for _ in range(count):
        yield spread * np.reshape(randn(n, width), (n, width))


def _solve(stress: Stress, start: np.ndarray, settings: Mapping[str, Any]) -> Solution:
    display = DISPLAYS.match(settings.get("Display", "off"))
    limit = min(iteration_limit(settings.get("MaxIter", 200)), 10**9)

    def report(iteration: int, value: float) -> None:
        if display == "iter":
            print(f"{iteration:6d}    {value:12g}")

    if display == "iter":
        print(f"  Iter    {stress.name:>12}")
    solution = minimise(
        stress, start, limit, number(settings.get("TolFun", 1e-4), "TolFun"), report
    )
    if not solution.converged:
        warn("stats:mdscale:IterOrEvalLimit", f"mdscale stopped at MaxIter, {limit}.")
    if display != "off":
        print(f"{solution.iterations} iterations, Final stress criterion = {solution.stress:g}")
    return solution
