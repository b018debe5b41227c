"""spss.quick_cluster: SPSS's k-means."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number, shown, whole_number
from matclust._runtime.panels import magnitudes
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.errors import InputError, listed, warn
from matclust.spss._anova import one_way
from matclust.spss._quick import Passes, iterate, well_separated
from matclust.spss.cases import OPTION_NAMES, read_cases
from matclust.spss.output import deliver
from matclust.spss.partition import Partition

OPTIONS = Options(
    "spss.quick_cluster", "MaxIter", "Converge", "Initial", "Method", "Missing", *OPTION_NAMES
)

_BAD_INITIAL = "matclust:BadInitialCenters"
_INITIALS = Choices.of("Initial, as text,", _BAD_INITIAL, "separated", "first")
_METHODS = Choices.of("Method", "matclust:UnknownMethod", "kmeans", "update", "classify")
_MISSING = Choices.of("Missing", "matclust:UnknownMissing", "listwise", "pairwise")


def quick_cluster(
    X: Any, k: Any = None, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """K-means cluster analysis, as SPSS's QUICK CLUSTER defines it. Nothing is random.

    ::

        spss.quick_cluster(X)                           prints the tables
        result = spss.quick_cluster(X, k, Name, Value)

    Parameters
    ----------
    X : (n, p) array_like or DataFrame
        As in SPSS, the result depends on the order of the cases.
    k : int, default 2
        The number of clusters.
    Initial : {'separated', 'first'} or (k, p) array_like, default 'separated'
        The first centres: cases that lie far apart; the first k complete cases; or a matrix, in
        standardised units if Standardize is given.
    MaxIter : int, default 10
        The most iterations.
    Converge : float, default 0
        Stop once no centre moves by more than this share of the smallest distance between the
        initial centres.
    Method : {'kmeans', 'update', 'classify'}, default 'kmeans'
        'update' uses running means. 'classify' assigns the cases to the initial centres, and
        does not iterate.
    Missing : {'listwise', 'pairwise'}, default 'listwise'
        Leave out a case that lacks a value, or use the values that it has.
    Standardize, Names, VariableNames : optional
        As for `spss.cluster`.

    Returns
    -------
    result : Partition
        It prints as SPSS's tables.

    Examples
    --------
    >>> result = quick_cluster([1, 2, 6, 9])
    >>> result.membership, result.final_centers.ravel()
    (array([1, 1, 2, 2]), array([1.5, 7.5]))
    """
    wanted = outputs("spss.quick_cluster", 1, nargout)
    if isinstance(k, str):
        k, args = None, (k, *args)
    k = None if is_default(k) else whole_number(k, "k", "matclust:BadClusterCount")
    given = OPTIONS.parse(args, options)
    method = _METHODS.match(given.get("Method", "kmeans"))
    most = whole_number(given.get("MaxIter", 10), "MaxIter")
    if method == "classify":
        most = 0
    if not 0 <= (tolerance := number(given.get("Converge", 0), "Converge")) <= 1:
        raise InputError("matclust:BadConverge", f"Converge must be 0 to 1; it is {tolerance:g}.")
    pairwise = _MISSING.match(given.get("Missing", "listwise")) == "pairwise"
    cases = read_cases(X, given, pairwise=pairwise)
    whole = ~np.isnan(cases.X).any(axis=1) if pairwise else np.ones(1, bool)
    start = _read_initial(given.get("Initial", "separated"), k, cases.X.shape[1])
    largest = magnitudes(np.nan_to_num(cases.X) if pairwise else cases.X)[1]
    exponent = scale_exponent(
        largest if isinstance(start, str) else max(largest, np.abs(start).max())
    )
    X = rescaled(cases.X, exponent)
    if isinstance(start, str):
        C = _chosen(X if whole.all() else X[whole], k or 2, start)
    else:
        C = rescaled(start, exponent)
    moves = iterate(Passes(X, C, not whole.all()), C, most, tolerance, method == "update")
    result = Partition(cases, C, moves, one_way(X, moves.labels, moves.centres), exponent)
    if most and not moves.converged:
        warn("matclust:FailedToConverge", f"The centres still moved at iteration {most}, MaxIter.")
    if not result.counts.all():
        empty = listed("cluster", np.flatnonzero(result.counts == 0))
        warn("matclust:EmptyCluster", f"No case is in {empty}.")
    return deliver(result, wanted)


def _read_initial(value: Any, k: int | None, columns: int) -> Any:
    if isinstance(value, str):
        return _INITIALS.match(value)
    C = observations(value, "Initial").astype(np.float64)
    if C.shape != (k or len(C), columns) or not np.isfinite(C).all():
        raise InputError(
            _BAD_INITIAL,
            f"Initial must be {k or 'k'}-by-{columns}, with a finite centre in each row; it is "
            f"{shown(C)}.",
        )
    return C


def _chosen(complete: np.ndarray, k: int, how: str) -> np.ndarray:
    if k > len(complete):
        raise InputError(
            "matclust:TooFewCases", f"k is {k}, and the complete cases number {len(complete)}."
        )
    return complete[np.arange(k) if how == "first" else well_separated(complete, k)]
