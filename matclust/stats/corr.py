"""corr: correlations between columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust._compat.arrays import observations, vector
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._runtime.resources import require_memory
from matclust.errors import InputError
from matclust.stats import _correlation
from matclust.stats._kendall import kendall

OPTIONS = Options("corr", "Type", "Rows", "Tail", "Weights")

ROWS = Choices.of("Rows", "stats:corr:UnknownRows", "all", "complete", "pairwise")
_TYPES = Choices.of("Type", "stats:corr:UnknownType", "Pearson", "Kendall", "Spearman")
_TAILS = Choices(
    "Tail",
    "stats:corr:UnknownTail",
    {"both": "both", "right": "right", "left": "left"},
    {"ne": "both", "gt": "right", "lt": "left"},
)
_MEASURES: dict[str, Callable[[np.ndarray, np.ndarray | None], np.ndarray]] = {
    "Pearson": _correlation.pearson,
    "Spearman": _correlation.spearman,
    "Kendall": kendall,
}


def corr(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Correlate each column of X with each column of Y.

    ::

        rho = corr(X)
        [rho, pval] = corr(X, Y, Name, Value)

    Parameters
    ----------
    X, Y : array_like
        One observation a row. A 1-D array is one variable. Y is X unless it is given.
    Type : {'Pearson', 'Kendall', 'Spearman'}
    Rows : {'all', 'complete', 'pairwise'}
        For NaN: let it spoil its column; leave out its row; or leave out its row only for the
        pairs that use its column.
    Tail : {'both', 'right', 'left'}
        The alternative for `pval`: a correlation that is not 0, above 0, or below 0.
    Weights : array_like, optional
        A weight for each row, for Pearson's correlation. `pval` is then NaN.

    Returns
    -------
    rho : ndarray or float
        Row i, column j pairs column i of X with column j of Y. It is NaN for a constant column,
        and one number for two vectors.
    pval : ndarray or float
        The p-values. Those of the rank correlations are exact for small samples.

    See Also
    --------
    corrcoef, pdist

    Examples
    --------
    >>> [rho, pval] = corr([1, 2, 3, 4, 5], [2, 1, 4, 3, 6], 'Type', 'Spearman')
    >>> round(rho, 4), round(pval, 4)
    (0.8, 0.1333)
    """
    wanted = outputs("corr", 2, nargout)
    X = observations(X, "X")
    Y = None
    if args and not isinstance(args[0], str):
        Y = observations(args[0], "Y")
        args = args[1:]
        if len(Y) != len(X):
            raise InputError(
                "stats:corr:InputSizeMismatch",
                f"X and Y need the same number of rows; X has {len(X)} and Y has {len(Y)}.",
            )
    given = OPTIONS.parse(args, options)
    kind = _TYPES.match(given.get("Type", "Pearson"))
    rows, tail = ROWS.match(given.get("Rows", "all")), _TAILS.match(given.get("Tail", "both"))
    dtype = X.dtype if Y is None else min(X.dtype, Y.dtype)
    if "Weights" in given:
        rho = _weighted(X, Y, vector(given["Weights"], "Weights").astype(float), kind, rows)
        results = [rho, np.full(rho.shape, np.nan)]
    else:
        results = correlate(X, Y, kind, rows, tail if wanted.count > 1 else None)
    return wanted.give(*(as_output(result, dtype) for result in results))


def as_output(matrix: np.ndarray, dtype: np.dtype) -> Any:
    """A result in the caller's precision, and as one number if it is 1-by-1."""
    return matrix.item() if matrix.size == 1 else matrix.astype(dtype, copy=False)


def _complete(X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
    missing = np.isnan(X).any(axis=1)
    return ~(missing if Y is None else missing | np.isnan(Y).any(axis=1))


def correlate(
    X: np.ndarray, Y: np.ndarray | None, kind: str, rows: str, tail: str | None
) -> list[np.ndarray]:
    """The correlations; and if there is a `tail`, their p-values and the rows that each used."""
    size = X.shape[1] * (X if Y is None else Y).shape[1]
    require_memory(24 * size, f"{size:,} correlations", "The variables must be the columns.")
    pairwise = False
    if rows != "all" and not (complete := _complete(X, Y)).all():
        pairwise = rows == "pairwise"
        if not pairwise:
            X = X[complete]
            Y = None if Y is None else Y[complete]
    rank_tail = None if kind == "Pearson" else tail

    def measure(A: np.ndarray, B: np.ndarray | None) -> list[np.ndarray]:
        """The correlations, and the p-values of those of ranks."""
        rho = _MEASURES[kind](A, B)
        if rank_tail is None:
            return [rho]
        from matclust.stats._correlation_tests import rank_p_values

        return [rho, rank_p_values(kind, rho, A, B, rank_tail)]

    with np.errstate(all="ignore"):
        by_products = pairwise and kind == "Pearson"
        results = [_correlation.pearson_of_known(X, Y)] if by_products else measure(X, Y)
        if pairwise:
            _correlation.mend_pairs(results, X, Y, measure)
        if tail is None:
            return results
        rho = results[0]
        counts = _correlation.pair_counts(X, Y) if pairwise else np.broadcast_to(len(X), rho.shape)
        if kind == "Pearson":
            from matclust.stats._correlation_tests import pearson_p_values

            results.append(pearson_p_values(rho, counts, tail))
    if Y is None:
        np.fill_diagonal(results[1], rho.diagonal())  # 1, or NaN where the correlation is.
    return [*results, counts]


def _weighted(
    X: np.ndarray, Y: np.ndarray | None, weights: np.ndarray, kind: str, rows: str
) -> np.ndarray:
    identifier = "stats:corr:BadWeights"
    if len(weights) != len(X) or not ((weights >= 0) & (weights < np.inf)).all():
        raise InputError(identifier, f"Weights must be {len(X)} finite numbers, none negative.")
    if kind != "Pearson" or rows == "pairwise":
        raise InputError(identifier, "Weights needs Type 'Pearson', and Rows 'all' or 'complete'.")
    kept = _complete(X, Y) if rows == "complete" else slice(None)
    with np.errstate(all="ignore"):
        return _correlation.pearson(X[kept], None if Y is None else Y[kept], weights[kept])
