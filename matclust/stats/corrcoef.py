"""corrcoef: the matrix of Pearson's correlations, with confidence bounds."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations, real_array
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import number
from matclust.errors import InputError
from matclust.stats.corr import ROWS, as_output, correlate

OPTIONS = Options("corrcoef", "Alpha", "Rows")


def corrcoef(A: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Give Pearson's correlations between the columns of A. NumPy's correlates the rows.

    ::

        R = corrcoef(A)
        R = corrcoef(A, B)
        [R, P, RL, RU] = corrcoef(..., Name, Value)

    Parameters
    ----------
    A, B : array_like
        One observation a row. With B, each is flattened into one variable, and R is 2-by-2.
    Alpha : float, default 0.05
        The bounds have confidence 1 - Alpha.
    Rows : {'all', 'complete', 'pairwise'}
        What to do about NaN, as for `corr`.

    Returns
    -------
    R : ndarray
        The correlations, with a diagonal of exactly 1, or NaN for a constant column.
    P, RL, RU : ndarray
        Their two-sided p-values, and their lower and upper bounds.

    See Also
    --------
    corr, pcacov

    Examples
    --------
    >>> corrcoef([1, 2, 3, 4], [1, 3, 2, 4]).round(4)
    array([[1. , 0.8],
           [0.8, 1. ]])
    """
    wanted = outputs("corrcoef", 4, nargout)
    A = real_array(A, "A")
    if args and not isinstance(args[0], str):
        B = real_array(args[0], "B")
        args = args[1:]
        if A.size != B.size:
            raise InputError(
                "MATLAB:corrcoef:XYmismatch",
                f"A and B need the same number of values; A has {A.size} and B has {B.size}.",
            )
        A = np.column_stack([A.ravel("F"), B.ravel("F")])
    elif A.ndim == 2 and len(A) == 1:
        A = A.T
    given = OPTIONS.parse(args, options)
    alpha = read_alpha(given.get("Alpha", 0.05))
    rows = ROWS.match(given.get("Rows", "all"))
    tail = "both" if wanted.count > 1 else None
    results = correlate(observations(A, "A"), None, "Pearson", rows, tail)
    if wanted.count > 2:
        from statistics import NormalDist

        R = results[0]
        counts = results.pop()
        with np.errstate(all="ignore"):
            margin = NormalDist().inv_cdf(1 - alpha / 2) / np.sqrt(
                np.where(counts > 3, counts - 3, np.nan)
            )
            results += [np.tanh(np.arctanh(R) - margin), np.tanh(np.arctanh(R) + margin)]
        for bound in results[2:]:
            np.fill_diagonal(bound, R.diagonal())
    return wanted.give(*(as_output(result, A.dtype) for result in results))


def read_alpha(value: Any) -> float:
    """A significance level."""
    alpha = number(value, "Alpha")
    if not 0 < alpha < 1:
        raise InputError("matclust:BadAlpha", f"Alpha must lie between 0 and 1; it is {alpha:g}.")
    return alpha
