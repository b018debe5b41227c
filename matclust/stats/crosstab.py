"""crosstab: how often each combination of groups occurs."""

from __future__ import annotations

from functools import reduce
from math import prod
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust._compat.counting import cross_counts
from matclust._compat.groups import Groups, read_groups
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import switch
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError, size_text

OPTIONS = Options("crosstab", "IncludeMissingGroups", "OutputFormat")

_FORMATS = Choices.of("OutputFormat", "matclust:UnknownOutputFormat", "matrix", "table", "stacked")
_MOST_VARIABLES = 32  # NumPy's limit on the dimensions that it can broadcast.


def crosstab(*args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Cross-tabulate grouping variables, and test whether they are independent.

    ::

        tbl = crosstab(x1, x2, ...)
        tbl = crosstab(frame)
        [tbl, chi2, p, labels] = crosstab(..., Name, Value)

    Parameters
    ----------
    x1, x2, ... : (n,) array_like
        Numbers, logicals, texts or pandas categoricals; or one DataFrame with a variable in each
        column.
    IncludeMissingGroups : bool, default False
        Whether missing values form a last group, '<missing>'. Otherwise their rows are left out.
    OutputFormat : {'matrix', 'table', 'stacked'}, default 'matrix'
        'table' is a DataFrame with x1 down and x2 across. 'stacked' is one with a row for each
        combination, and the column 'Counts'.

    Returns
    -------
    tbl : ndarray or DataFrame
        Counts, with a dimension for each variable and a level for each value that occurs in it.
        Numbers ascend, categories keep their order, and text goes by first appearance.
    chi2, p : float
        Pearson's test, with no continuity correction.
    labels : ndarray of str
        The levels, a column for each variable, padded with ''.

    See Also
    --------
    tabulate, confusionmat

    Examples
    --------
    >>> [tbl, chi2, p, labels] = crosstab([1, 1, 2, 2], ['b', 'a', 'a', 'a'])
    >>> tbl.tolist(), labels.tolist()
    ([[1, 1], [0, 2]], [['1', 'b'], ['2', 'a']])
    """
    wanted = outputs("crosstab", 4, nargout)
    count = next((place for place, arg in enumerate(args) if isinstance(arg, str)), len(args))
    given = OPTIONS.parse(args[count:], options)
    form = _FORMATS.match(given.get("OutputFormat", "matrix"))
    titles, variables = _read_variables(args[:count])
    if switch(given.get("IncludeMissingGroups", False), "IncludeMissingGroups"):
        variables = [_with_missing(groups) for groups in variables]
    shape = [len(groups.levels) for groups in variables]
    require_memory(
        prod(shape) * (8 if wanted.count < 2 and form == "matrix" else 48),
        f"A {size_text(shape)} table",
        "Each distinct value is a group, so put measurements into bins first.",
    )
    counts = cross_counts([groups.codes for groups in variables], shape)
    table = counts if form == "matrix" else _frame(counts, titles, variables, form)
    if wanted.count < 2:
        return wanted.give(table)
    chi2, freedom = _independence(counts)
    if wanted.count < 3:
        return wanted.give(table, chi2)
    from scipy.special import chdtrc

    labels = _labels(variables) if wanted.count > 3 else None
    return wanted.give(table, chi2, float(chdtrc(freedom, chi2)), labels)


def _read_variables(values: tuple[Any, ...]) -> tuple[list[Any], list[Groups]]:
    if len(values) == 1 and is_pandas(values[0], "DataFrame"):
        values = tuple(column for _, column in values[0].items())
    if not 1 <= len(values) <= _MOST_VARIABLES:
        raise InputTypeError(
            "matclust:BadVariableCount",
            f"crosstab takes 1 to {_MOST_VARIABLES} grouping variables; it got {len(values)}.",
        )
    titles: list[Any] = []
    variables: list[Any] = []
    for number, value in enumerate(values, 1):
        title = getattr(value, "name", None)
        titles.append(f"x{number}" if title is None or title in titles else title)
        groups = read_groups(value, f"x{number}", len(variables[0].codes) if variables else None)
        variables.append(groups if groups.numeric else groups.used())
    return titles, variables


def _with_missing(groups: Groups) -> Groups:
    missing = groups.codes < 0
    if not missing.any():
        return groups
    levels = np.array([*groups.names(), "<missing>"], object)
    return Groups(np.where(missing, len(groups.levels), groups.codes), levels)


def _labels(variables: list[Groups]) -> np.ndarray:
    labels = np.full((max(len(groups.levels) for groups in variables), len(variables)), "", object)
    for column, groups in enumerate(variables):
        labels[: len(groups.levels), column] = groups.names()
    return labels


def _frame(counts: np.ndarray, titles: list[Any], variables: list[Groups], form: str) -> Any:
    import pandas as pd

    axes = [pd.Index(g.levels, name=title) for title, g in zip(titles, variables, strict=True)]
    if form == "stacked":
        stacked = pd.Series(counts.ravel(), pd.MultiIndex.from_product(axes), name="Counts")
        return stacked.reset_index(allow_duplicates=True)
    if len(axes) != 2:
        raise InputError(
            "matclust:BadVariableCount",
            f"OutputFormat 'table' needs two grouping variables, not {len(axes)}; use 'stacked'.",
        )
    return pd.DataFrame(counts, *axes)


def _independence(table: np.ndarray) -> tuple[float, int]:
    """Pearson's chi-square for full independence, and its degrees of freedom.

    Levels with no counts take no part. With no degrees of freedom there is no statistic: NaN.
    """
    axes = range(table.ndim)
    margins = [table.sum(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    sizes = [int(np.count_nonzero(margin)) for margin in margins]
    freedom = prod(sizes) - sum(sizes) + table.ndim - 1
    if freedom < 1 or not all(sizes):
        return np.nan, 0
    total = margins[0].sum()
    expected = reduce(np.multiply.outer, [margin / total for margin in margins]) * total
    possible = expected > 0
    return float(((table - expected)[possible] ** 2 / expected[possible]).sum()), freedom
