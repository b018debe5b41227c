"""grpstats: summary statistics by group."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, observations, real_array
from matclust._compat.columns import column_places
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default
from matclust.errors import InputError, InputTypeError
from matclust.stats._group_summaries import STATISTICS, GroupSummaries
from matclust.stats._grouping import Combinations, read_combinations
from matclust.stats.corrcoef import read_alpha

OPTIONS = Options("grpstats", "Alpha", "DataVars", "VarNames")

_BAD = "stats:grpstats:BadArgument"
_NAMES = Choices.of("A statistic", "stats:grpstats:BadStatistic", *STATISTICS, "gname")


def grpstats(
    X: Any, group: Any = None, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """Summarise each column within each group, such as a cluster.

    ::

        [means, sem, counts, names] = grpstats(X, group)
        [stat1, ..., statN] = grpstats(X, group, whichstats, 'Alpha', alpha)
        summary = grpstats(tbl, groupvars, whichstats, Name, Value)

    Parameters
    ----------
    X : array_like, n-by-p, or DataFrame
        NaN is skipped, column by column.
    group : array_like
        n labels; a list of such vectors, whose combinations are the groups; or [] for one group.
        For a DataFrame, the names or 1-based numbers of its grouping columns. A row with a
        missing label is left out.
    whichstats : str, function or list of them, optional
        'mean', 'sem', 'numel', 'gname', 'std', 'var', 'min', 'max', 'range', 'meanci', 'predci',
        'median' or 'sum'; or a function of one column's values in one group.
    Alpha : float, default 0.05
        The intervals have confidence 1 - Alpha.
    DataVars, VarNames : list, optional
        For a DataFrame: the columns to summarise, and names for all those of the result.

    Returns
    -------
    ndarray for each statistic
        A row for each group, and 1-D if X is a vector. An interval adds a last dimension of 2.
    summary : DataFrame
        The grouping columns, GroupCount, and columns such as mean_Price.

    See Also
    --------
    grp2idx, tabulate, members

    Examples
    --------
    >>> [means, largest] = grpstats([1, 2, 3, 8], ['a', 'b', 'a', 'b'], ['mean', 'max'])
    >>> means, largest
    (array([2., 5.]), array([3., 8.]))
    """
    which: list[Any] = []
    if len(args) % 2:
        which = list(args[0]) if isinstance(args[0], (list, tuple, np.ndarray)) else [args[0]]
        args = args[1:]
    if len(args) == 2 and not OPTIONS.is_name(args[0]):  # The older form, (whichstats, alpha).
        which = list(np.ravel(args[0]))
        args = ("Alpha", *args[1:])
    which = [each if callable(each) else _NAMES.match(each) for each in which if each is not None]
    given = OPTIONS.parse(args, options)
    alpha = read_alpha(given.get("Alpha", 0.05))
    if is_pandas(X, "DataFrame") and _names_columns(X, group):
        wanted = outputs("grpstats", 1, nargout)
        return wanted.give(_table(X, group, which or ["mean"], alpha, given))
    which = which or ["mean", "sem", "numel", "gname"]
    wanted = outputs("grpstats", len(which), nargout)
    X = real_array(X, "X")
    is_vector = X.ndim < 2 or (X.ndim == 2 and len(X) == 1 and np.size(group) != 1)
    X = observations(X.ravel() if is_vector else X, "X")
    groups = _groups(group, len(X))
    summaries = GroupSummaries(X, groups.codes, len(groups.names), alpha)

    def statistic(each: Any) -> Any:
        if each == "gname":
            return (
                groups.joined_names()
                if len(groups.names[0]) == 1
                else list(map(list, groups.names))
            )
        values = summaries.applied(each) if callable(each) else summaries.named(each)
        values = values.astype(X.dtype, copy=False) if values.dtype.kind == "f" else values
        return values[:, 0] if is_vector or (values.ndim == 3 and X.shape[1] == 1) else values

    return wanted.give(*map(statistic, which[: max(wanted.count, 1)]))


def _groups(group: Any, n: int) -> Combinations:
    groups = read_combinations(group, "group", n)
    if not groups.names:
        raise InputError("matclust:EmptyData", "No row belongs to a group.")
    return groups


def _names_columns(table: Any, group: Any) -> bool:
    """Whether `group` picks columns of the table, and is not a label for each row."""
    if is_default(group) or np.isscalar(group) or len(group) != len(table):
        return not any(np.ndim(each) for each in group) if isinstance(group, list) else True
    return all(isinstance(each, str) and each in table.columns for each in group)


def _columns(table: Any, chosen: Any, name: str) -> list[Any]:
    titles = list(table.columns)
    places = [] if is_default(chosen) else column_places(chosen, titles, name, _BAD)
    return [titles[place] for place in places]


def _table(table: Any, group: Any, which: list[Any], alpha: float, given: Mapping[str, Any]) -> Any:
    import pandas as pd

    keys = _columns(table, group, "groupvars")
    names = _columns(table, given.get("DataVars"), "DataVars")
    names = names or [name for name in table.columns if name not in keys]
    if "gname" in which:
        raise InputTypeError(_BAD, "'gname' is not for tables, whose rows are named already.")
    groups = _groups(table[keys] if keys else None, len(table))
    X = observations(table[names], "the table (DataVars picks its numeric columns)")
    summaries = GroupSummaries(X, groups.codes, len(groups.names), alpha)
    first_rows = np.unique(groups.codes, return_index=True)[1][-len(groups.names) :]
    columns = {key: table[key].array[first_rows] for key in keys}
    columns["GroupCount"] = summaries.sizes
    results = {}
    for number, each in enumerate(which, 1):
        if callable(each):
            title = getattr(each, "__name__", "")
            results[title if title.isidentifier() else f"Fun{number}"] = summaries.applied(each)
        else:
            results[each] = summaries.named(each)
    for number, name in enumerate(names):
        for title, values in results.items():
            if values.ndim == 2:
                columns[f"{title}_{name}"] = values[:, number]
            else:
                parts = enumerate(values[:, number].T, 1)
                columns |= {f"{title}_{name}_{place}": part for place, part in parts}
    summary = pd.DataFrame(columns, index=groups.joined_names("_") if keys else ["All"])
    if "VarNames" in given:
        if len(given["VarNames"]) != summary.shape[1]:
            raise InputError(_BAD, f"VarNames must hold {summary.shape[1]} names.")
        summary.columns = list(given["VarNames"])
    return summary
