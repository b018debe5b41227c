"""pca and princomp: principal component analysis."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import observations, place, real_array, vector
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number, switch, whole_number
from matclust._compat.statset import fields, iteration_limit
from matclust._runtime.panels import magnitudes
from matclust._runtime.resources import require_memory
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.errors import InputError, listed, warn
from matclust.projection._pca import (
    Centred,
    alternating_least_squares,
    pairwise_axes,
    principal_axes,
)
from matclust.stats._axes import column_signs
from matclust.stats._cross_products import weighted_sums
from matclust.stats._summaries import moments_skipping_nan

OPTIONS = Options(
    "pca",
    *("Algorithm", "Centered", "Economy", "NumComponents", "Rows", "Weights", "VariableWeights"),
    *("Coeff0", "Score0", "Options"),
)

_ALGORITHMS = Choices.of("Algorithm", "stats:pca:BadAlgorithm", "svd", "eig", "als")
_ROWS = Choices.of("Rows", "stats:pca:BadRows", "complete", "pairwise", "all")
_VARIANCE = Choices.of("VariableWeights, as text,", "stats:pca:BadVariableWeights", "variance")
_ECON = Choices.of("The second argument of princomp", "stats:princomp:BadEconFlag", "econ")


def pca(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Find the principal components of the columns of X.

    ::

        coeff = pca(X)
        [coeff, score, latent, tsquared, explained, mu] = pca(X, Name, Value)

    Parameters
    ----------
    X : array_like, n-by-p
        One observation a row. The columns are centred but not scaled: pass ``zscore(X)`` if
        their units differ.
    NumComponents : int, optional
        The columns to keep in `coeff` and `score`.
    Algorithm : {'svd', 'eig', 'als'}
        'als' fills in missing values by alternating least squares, from a random start.
    Centered : bool, default True
    Economy : bool, default True
        False gives p components even when n <= p.
    Rows : {'complete', 'pairwise', 'all'}
        For NaN: leave out its row; use, for each covariance, the rows that have both values; or
        raise an error.
    Weights : array_like of n positive numbers, optional
    VariableWeights : array_like of p positive numbers or 'variance', optional
        'variance' analyses the standardised columns. `coeff` is then in X's units.
    Coeff0, Score0, Options : optional
        For 'als': a p-by-k or n-by-k start, and MaxIter and TolX from `statset`.

    Returns
    -------
    coeff : ndarray, p-by-k
        One component a column, in falling variance, with its largest entry positive.
    score : ndarray, n-by-k
        The rows' coordinates, and NaN for a row that was left out.
    latent, tsquared, explained, mu : ndarray
        Each component's variance; each row's Hotelling T-squared; each component's percentage of
        the variance; and the columns' means.

    See Also
    --------
    pcacov, princomp, cmdscale

    Examples
    --------
    >>> [coeff, score, latent] = pca([[1, 2], [3, 3], [5, 7]])
    >>> coeff.round(4)
    array([[ 0.5969,  0.8023],
           [ 0.8023, -0.5969]])
    """
    wanted = outputs("pca", 6, nargout)
    return wanted.give(*_analyse(X, OPTIONS.parse(args, options), wanted.count))


def princomp(X: Any, econ: Any = None, *, nargout: int | None = None) -> Any:
    """Find principal components, under the name that older MATLAB releases use.

    ::

        [coeff, score, latent, tsquared] = princomp(X)
        [coeff, score, latent, tsquared] = princomp(X, 'econ')

    Parameters
    ----------
    X : array_like, n-by-p
    econ : 'econ' or 0, optional
        Keep only n - 1 components when n <= p.

    Returns
    -------
    coeff, score, latent, tsquared : ndarray
        As from `pca`. Old releases had no rule for signs, so a textbook's may be opposite.

    See Also
    --------
    pca

    Examples
    --------
    >>> [coeff, score, latent] = princomp([[1, 2], [3, 3], [5, 7]])
    >>> latent.round(4)
    array([10.7202,  0.2798])
    """
    wanted = outputs("princomp", 4, nargout)
    if not is_default(econ) and (isinstance(econ, str) or number(econ, "econ") != 0):
        _ECON.match(econ)
    return wanted.give(*_analyse(X, {"Economy": not is_default(econ)}, wanted.count))


def _analyse(X: Any, given: Mapping[str, Any], count: int) -> list[np.ndarray]:
    """The six outputs of pca. The scores are computed only if `count` asks for them."""
    X = observations(X, "X")
    (n, p), dtype = X.shape, X.dtype
    if not X.size:
        raise InputError("matclust:EmptyData", f"X must hold data; it is {n}-by-{p}.")
    algorithm = _ALGORITHMS.match(given.get("Algorithm", "svd"))
    rows = _ROWS.match(given.get("Rows", "complete"))
    centred = switch(given.get("Centered", True), "Centered")
    economy = switch(given.get("Economy", True), "Economy")
    wanted = whole_number(given.get("NumComponents", p), "NumComponents")
    if wanted > p:
        raise InputError(
            "stats:pca:WrongNumComponents", f"NumComponents is {wanted}, but X has {p} columns."
        )
    if not economy or algorithm == "eig" or rows == "pairwise":
        require_memory(24 * p * p, f"All {p:,} components", "Use the default options.")
    weights = _positive(given["Weights"], "Weights", n) if "Weights" in given else None
    by_variance = isinstance(given.get("VariableWeights"), str)
    exponent = _safe_exponent(X, by_variance)
    X = rescaled(X, exponent)
    mean, missing = _column_means(X, weights, allow_nan=rows != "all" or algorithm == "als")
    scale = _column_scales(X, mean, weights, given.get("VariableWeights"))
    data = Centred(X, mean if centred else np.zeros(p), scale)

    if algorithm == "als":
        data = _filled_in(data, weights, min(wanted, n - centred), centred, given)
        missing = None
    if missing is not None and rows == "pairwise":
        degrees = n - centred
        latent, axes = pairwise_axes(data, weights, centred)
    else:
        used, used_weights = _complete_rows(data, weights, missing)
        degrees = len(used.X) - centred
        needed = min(degrees, p if count > 2 else wanted)
        squares, axes = principal_axes(
            used, used_weights, needed, by_eig=algorithm == "eig", all_axes=not economy
        )
        latent = squares / max(degrees, 1)

    nonzero = min(degrees, wanted if algorithm == "als" else p)
    kept = nonzero if economy else p
    latent = np.append(latent[:nonzero], np.zeros(kept - nonzero))
    coeff = axes[:, :kept] if scale is None else axes[:, :kept] / scale[:, None]
    signs = column_signs(coeff)
    score, tsquared = np.empty((0, 0)), np.empty(0)
    if count > 1:
        axes = axes[:, :kept] * signs
        axes[:, nonzero:] = 0
        score = data.times(axes if count > 3 else axes[:, :wanted])
    if count > 3:
        noise = max(degrees, p) * np.finfo(dtype).eps * latent.max(initial=0)
        inverse = np.divide(1, latent, out=np.zeros(kept), where=latent > noise)
        tsquared = np.einsum("ij,ij,j->i", score, score, inverse)
    with np.errstate(invalid="ignore"):
        explained = 100 * latent / latent.sum()
    coeff = (coeff * signs)[:, :wanted]
    if by_variance:  # The coefficients then carry the units of X, and the scores have none.
        coeff = rescaled(coeff, -exponent)
    else:
        score = rescaled(score, -exponent)
        latent = rescaled(latent, -2 * exponent)
    mean = rescaled(data.mean, -exponent)
    results = (coeff, score[:, :wanted], latent, tsquared, explained, mean)
    return [result.astype(dtype, copy=False) for result in results]


def _safe_exponent(X: np.ndarray, by_variance: bool) -> int:
    """The power of two that keeps the squares of X within a double's range."""
    if X.dtype != np.float64:
        return 0
    largest = magnitudes(X)[1]
    if largest == np.inf:  # So a NaN counts.
        largest = np.abs(X).max(where=np.isfinite(X), initial=0)
    # If each column is to be standardised, the smaller ones need all the room there is.
    return scale_exponent(largest) if by_variance else scale_exponent(largest, top=0)


def _positive(value: Any, name: str, length: int) -> np.ndarray:
    weights = vector(value, name).astype(float)
    if len(weights) != length or not ((weights > 0) & (weights < np.inf)).all():
        raise InputError(f"stats:pca:Wrong{name}", f"{name} must be {length} positive numbers.")
    return weights


def _column_means(
    X: np.ndarray, weights: np.ndarray | None, allow_nan: bool
) -> tuple[np.ndarray, np.ndarray | None]:
    """Each column's mean over its present values, and where X is NaN, if anywhere."""
    weights = np.ones(len(X)) if weights is None else weights
    with np.errstate(invalid="ignore"):
        mean = weighted_sums(weights, X) / weights.sum()
    if np.isfinite(mean).all():
        return mean, None
    missing = np.isnan(X)
    refused = np.isinf(X) if allow_nan else ~np.isfinite(X)
    if refused.any():
        at = int(refused.argmax())
        raise InputError("stats:pca:NonFiniteData", f"X has {X.flat[at]} at {place(X.shape, at)}.")
    if (blank := missing.all(axis=0)).any():
        where = listed("column", np.flatnonzero(blank))
        raise InputError("matclust:EmptyData", f"X has only NaN in {where}.")
    return weights @ np.where(missing, 0, X) / (weights @ ~missing), missing


def _column_scales(
    X: np.ndarray, mean: np.ndarray, weights: np.ndarray | None, value: Any
) -> np.ndarray | None:
    """The square roots of VariableWeights."""
    if value is None:
        return None
    if not isinstance(value, str):
        return np.sqrt(_positive(value, "VariableWeights", X.shape[1]))
    _VARIANCE.match(value)
    deviations = moments_skipping_nan(X)[1]
    if (constant := deviations == 0).any():
        raise InputError(
            "stats:pca:WrongVariableWeights",
            f"X is constant in {listed('column', np.flatnonzero(constant))}, so VariableWeights "
            "cannot be 'variance'.",
        )
    if weights is None:
        return 1 / deviations
    shares = ~np.isnan(X) * weights[:, None]
    shares /= shares.sum(axis=0)
    variances = np.nansum(shares * (X - mean) ** 2, axis=0) / (1 - (shares**2).sum(axis=0))
    return 1 / np.sqrt(variances)


def _complete_rows(
    data: Centred, weights: np.ndarray | None, missing: np.ndarray | None
) -> tuple[Centred, np.ndarray | None]:
    if missing is None:
        return data, weights
    complete = ~missing.any(axis=1)
    if not complete.any():
        raise InputError(
            "matclust:EmptyData", "Every row of X has a NaN. Algorithm 'als' can fill them in."
        )
    return data._replace(X=data.X[complete]), None if weights is None else weights[complete]


def _filled_in(
    data: Centred, weights: np.ndarray | None, k: int, centred: bool, given: Mapping[str, Any]
) -> Centred:
    """The fit of rank k to data with missing values, in place of the data."""
    from matclust import randn

    (n, p), rows = data.X.shape, data.rows()
    for name, length in (("Coeff0", p), ("Score0", n)):
        start = real_array(given.get(name, np.zeros((length, k))), name)
        if start.shape != (length, k) or not np.isfinite(start).all():
            raise InputError(f"stats:pca:Bad{name}", f"{name} must be {length}-by-{k} and finite.")
    if "Coeff0" in given:
        coeff = real_array(given["Coeff0"], "Coeff0")
    elif "Score0" in given:
        coeff = np.nan_to_num(rows).T @ real_array(given["Score0"], "Score0")
    else:
        coeff = np.reshape(randn(p, k), (p, k))
    if "Rows" in given:
        warn("stats:pca:NoPairwiseALS", "Algorithm 'als' uses every row, so Rows is ignored.")
    settings = fields(given.get("Options", {}), "Options")
    fit = alternating_least_squares(
        rows,
        weights,
        coeff,
        centred=centred,
        max_iterations=iteration_limit(settings.get("MaxIter", 1000)),
        tolerance=number(settings.get("TolX", 1e-6), "TolX"),
    )
    X = data.mean + (fit if data.scale is None else fit / data.scale)
    mean = np.average(X, axis=0, weights=weights) if centred else data.mean
    X[np.isnan(rows).all(axis=1)] = mean
    return Centred(X, mean, data.scale)
