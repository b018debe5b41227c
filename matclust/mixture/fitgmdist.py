"""fitgmdist: a Gaussian mixture fitted to data."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from matclust._compat.arrays import observations, place
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import number, switch, whole_number
from matclust._compat.statset import DISPLAYS, fields, iteration_limit
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, listed, warn
from matclust.mixture._em import Collapse, EMOptions, Fit, expectation_maximisation
from matclust.mixture._model import Mixture
from matclust.mixture._starts import read_start
from matclust.mixture.gmdistribution import gmdistribution
from matclust.partition._blocks import Blocks, to_blocks

_OLD_NAMES = {"CovType": "CovarianceType", "Regularize": "RegularizationValue"}
OPTIONS = Options(
    "fitgmdist",
    *("Start", "Replicates", "CovarianceType", "SharedCovariance", "RegularizationValue"),
    *("ProbabilityTolerance", "Options"),
    extra=_OLD_NAMES,
)

_ID = "stats:gmdistribution:"
_IS_DIAGONAL = Choices("CovarianceType", _ID + "UnknownCovType", {"full": False, "diagonal": True})
_LARGEST_VALUE = 1e150


def fitgmdist(X: Any, k: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Fit a mixture of k Gaussian components to the rows of X, by expectation-maximisation.

    ::

        gm = fitgmdist(X, k)
        gm = fitgmdist(X, k, Name, Value)

    Parameters
    ----------
    X : array_like
        n-by-d, with more rows than columns. Rows with NaN are left out, with a warning.
    k : int
        The number of components.
    Start : {'plus', 'randSample'}, array_like or dict, default 'plus'
        k-means++ or k random rows as the first means; a label from 1 to k for each row; or a
        structure with mu, Sigma and ComponentProportion.
    Replicates : int, default 1
        How many random starts to take the likeliest fit of.
    CovarianceType : {'full', 'diagonal'}, default 'full'
        Its old name is CovType.
    SharedCovariance : bool, default False
        Whether all components have one, pooled, covariance.
    RegularizationValue : float, default 0
        Added to the diagonal of every covariance, to keep it invertible. Its old name is
        Regularize.
    ProbabilityTolerance : float, default 1e-8
        Smaller posterior probabilities count as 0 while fitting. At most 1e-6.
    Options : structure from `statset`
        MaxIter (100), TolFun (1e-6, relative to the log-likelihood) and Display ('off', 'final'
        or 'iter').

    Returns
    -------
    gm : gmdistribution
        The model, with its mu, Sigma, ComponentProportion, AIC and BIC.

    See Also
    --------
    gmdistribution, cluster, posterior, evalclusters

    References
    ----------
    G. McLachlan and D. Peel, Finite Mixture Models, Wiley, 2000.

    Examples
    --------
    >>> gm = fitgmdist([0, 1, 2, 10, 11, 12], 2, 'Start', [1, 1, 1, 2, 2, 2])
    >>> gm.mu.ravel(), gm.cluster([3, 9])
    (array([ 1., 11.]), array([1, 2]))
    """
    wanted = outputs("fitgmdist", 1, nargout)
    return wanted.give(fit_mixture(X, k, args, options, "plus"))


def fit_mixture(
    data: Any, k: Any, args: Sequence[Any], keywords: Mapping[str, Any], default_start: str
) -> gmdistribution:
    """What `fitgmdist` and `gmdistribution.fit` both do."""
    parsed = OPTIONS.parse(args, keywords)
    given = {_OLD_NAMES.get(name, name): value for name, value in parsed.items()}
    given |= fields(given.get("Options", {}), "Options")
    options = _em_options(given)
    display = DISPLAYS.match(given.get("Display", "off"))
    k = whole_number(k, "k", _ID + "BadK")
    X, complete = _complete_rows(data)
    _check_data(X, k, options)
    start = given.get("Start", default_start)
    replicates = whole_number(given.get("Replicates", 1), "Replicates", _ID + "BadReps")
    if replicates > 1 and not isinstance(start, str):
        raise InputError(
            _ID + "ConflictReps", "Replicates above 1 need a random Start: 'plus' or 'randSample'."
        )
    blocks = to_blocks(X)
    cells = (blocks.chunks + 8) * k * X.shape[1] * (1 if options.diagonal else X.shape[1])
    require_memory(8 * cells, "Fitting these covariances", "Try CovarianceType 'diagonal'.")
    fit = _best_fit(
        X, blocks, read_start(start, X, complete, k, options), replicates, options, display
    )
    return gmdistribution.from_fit(fit, options, len(X))


def _em_options(given: Mapping[str, Any]) -> EMOptions:
    def bounded(name: str, default: float, most: float) -> float:
        value = number(given.get(name, default), name, f"{_ID}Invalid{name}")
        if not 0 <= value <= most:
            raise InputError(
                f"{_ID}Invalid{name}", f"{name} must be from 0 to {most:g}; it is {value:g}."
            )
        return value

    defaults = EMOptions()
    return EMOptions(
        diagonal=_IS_DIAGONAL.match(given.get("CovarianceType", "full")),
        shared=switch(given.get("SharedCovariance", False), "SharedCovariance"),
        regularization=bounded("RegularizationValue", 0, _LARGEST_VALUE),
        probability_tolerance=bounded("ProbabilityTolerance", defaults.probability_tolerance, 1e-6),
        max_iterations=max(iteration_limit(given.get("MaxIter", defaults.max_iterations)), 1),
        tolerance=bounded("TolFun", defaults.tolerance, math.inf),
    )


def _complete_rows(data: Any) -> tuple[np.ndarray, np.ndarray]:
    X = observations(data, "X").astype(np.float64, copy=False)
    if X.min(initial=0) > -_LARGEST_VALUE and X.max(initial=0) < _LARGEST_VALUE:
        return X, np.ones(len(X), bool)
    if (huge := np.abs(X) >= _LARGEST_VALUE).any():
        at = int(huge.argmax())
        raise InputError(
            _ID + "BadX",
            f"X holds {X.flat[at]:g} at {place(X.shape, at)}, so its variance is not finite.",
        )
    complete: Any = ~np.isnan(X).any(axis=1)
    rows = listed("row", np.flatnonzero(~complete))
    warn(_ID + "MissingData", f"X has NaN in {rows}. Such rows are left out of the fit.")
    return X[complete], complete


def _check_data(X: np.ndarray, k: int, options: EMOptions) -> None:
    n, d = X.shape
    if not 0 < d < n:
        raise InputError(
            _ID + "TooFewN", f"X must have more complete rows than columns; it is {n}-by-{d}."
        )
    if n <= k:
        raise InputError(
            _ID + "TooManyClusters", f"k must be below the number of rows, {n}; it is {k}."
        )
    alike = np.flatnonzero(np.abs(X[-1] - X[0]) < 1 / _LARGEST_VALUE)
    constant = alike[(np.abs(X[:, alike] - X[0, alike]) < 1 / _LARGEST_VALUE).all(axis=0)]
    if len(constant) and not options.regularization:
        raise InputError(
            _ID + "ZeroVariance",
            f"X is constant in {listed('column', constant)}, so every covariance is singular. "
            "Leave that out, or set RegularizationValue.",
        )


def _print_iteration(iteration: int, log_likelihood: float) -> None:
    if iteration == 1:
        print("  iter\t    log-likelihood")
    print(f"{iteration:6d}\t{log_likelihood:12g}")


def _best_fit(
    X: np.ndarray,
    blocks: Blocks,
    start: Callable[[], Mixture],
    replicates: int,
    options: EMOptions,
    display: str,
) -> Fit:
    """The first of the likeliest runs. One whose covariance collapses is skipped."""
    fits = []
    watch = _print_iteration if display == "iter" else None
    with Progress("fitgmdist", replicates * options.max_iterations) as progress:
        for replicate in range(1, replicates + 1):
            where = f" in replicate {replicate}" if replicates > 1 else ""
            try:
                fit = expectation_maximisation(X, blocks, start(), options, watch)
            except Collapse as collapse:
                fault = _describe(collapse, options, where)
                if replicates == 1:
                    raise InputError(_ID + "IllCondCovIter", fault) from None
                warn(_ID + "IllCondCov", fault)
                continue
            if not fit.converged:
                warn(
                    _ID + ("FailedToConvergeReps" if replicates > 1 else "FailedToConverge"),
                    f"fitgmdist did not converge in {fit.iterations} iterations{where}, with "
                    f"{len(fit.mixture.means)} components. Raise MaxIter with 'Options', "
                    "statset('MaxIter', 1000).",
                )
            if display != "off":
                print(f"{fit.iterations} iterations, log-likelihood = {fit.log_likelihood:g}")
            fits.append(fit)
            progress.reach(replicate * options.max_iterations)
    if not fits:
        raise InputError(_ID + "IllCondCovAllReps", f"Every replicate failed. {fault}")
    return max(fits, key=lambda fit: fit.log_likelihood)


def _describe(collapse: Collapse, options: EMOptions, where: str) -> str:
    whose = "that is shared" if options.shared else f"of component {collapse.component + 1}"
    return (
        f"The covariance {whose} is singular at iteration {collapse.iteration}{where}: columns "
        "of X are collinear, or a component has too few distinct rows. Set RegularizationValue, "
        "such as 0.01, or use fewer components."
    )
