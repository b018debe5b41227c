"""normalize: centre and scale data, in any of MATLAB's ways."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, real_array
from matclust._compat.columns import column_places
from matclust._compat.dimensions import Pages, as_statistic, read_axes
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, shown, switch, whole_number
from matclust._runtime.panels import magnitudes
from matclust.errors import InputError, listed, warn
from matclust.stats._moments import shifted_and_divided, standardise_pages
from matclust.stats._normalize import METHOD_NAMES, ZSCORE, Method, read_method
from matclust.stats._summaries import Summaries

OPTIONS = Options("normalize", "DataVariables", "ReplaceValues")

_BAD_VARIABLES = "MATLAB:normalize:InvalidDataVariables"


def normalize(A: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Centre and scale each column, leaving NaN out of the statistics.

    ::

        N = normalize(A)
        N = normalize(A, dim)
        N = normalize(..., method, methodtype)
        N = normalize(..., 'center', centertype, 'scale', scaletype)
        [N, C, S] = normalize(..., Name, Value)

    Parameters
    ----------
    A : array_like or DataFrame
        A DataFrame gives DataFrames.
    dim : int, optional
        The dimension to work along, from 1. The default is the first whose length is not 1.
    method, methodtype : optional
        A method and one of its types. The first of each is the default:

        - 'zscore': 'std', or 'robust' for the median and the median absolute deviation
        - 'norm': 2, any number above 0, or Inf
        - 'scale': 'std', 'mad', 'first', 'iqr', or numbers
        - 'range': [0, 1], or any [a, b]
        - 'center': 'mean', 'median', or numbers
        - 'medianiqr'
    DataVariables : list or callable, optional
        A DataFrame's columns to work on: names, numbers from 1, a logical for each column, or a
        function that says of a column whether to take it.
    ReplaceValues : bool, default True
        False keeps those columns, and appends new ones whose names end in '_normalized'.

    Returns
    -------
    N : ndarray or DataFrame
        ``(A - C) / S``. With a scale of 0 that is NaN or Inf, and there is a warning; but 'range'
        puts a constant column at its lower bound.
    C, S : ndarray or DataFrame
        Pass them back as the types of 'center' and 'scale' to treat new data alike.

    See Also
    --------
    zscore, mapminmax

    Examples
    --------
    >>> normalize([1, 2, np.nan, 5], 'range')
    array([0.  , 0.25,  nan, 1.  ])
    """
    wanted = outputs("normalize", 3, nargout)
    dim = None
    if args and not isinstance(args[0], str):
        dim = None if is_default(args[0]) else whole_number(args[0], "dim")
        args = args[1:]
    count = next((at for at, arg in enumerate(args) if _is_option(arg)), len(args))
    given = OPTIONS.parse(args[count:], options)
    method = read_method(args[:count])
    if is_pandas(A, "DataFrame"):
        return wanted.give(*_of_frame(A, dim, method, given))
    if given:
        raise InputError("MATLAB:normalize:DataVariablesArray", f"{min(given)} is for DataFrames.")
    return wanted.give(*_of_array(real_array(A, "A"), dim, method))


def _is_option(word: Any) -> bool:
    return OPTIONS.is_name(word) and not METHOD_NAMES.candidates(word)


def _of_array(
    A: np.ndarray, dim: int | None, method: Method, titles: list[Any] | None = None
) -> tuple[Any, Any, Any]:
    axes = read_axes(dim, A.shape)
    pages = Pages(A, axes)
    X = pages.values
    shape = (len(X), 1, X.shape[2])
    if not X.size:
        unknown = pages.restore_statistic(np.full(shape, np.nan))
        return A.copy(), unknown, unknown.copy()
    if method is ZSCORE and magnitudes(X)[1] < np.inf:
        N, C, S, finite = standardise_pages(X)
        if finite and S.all():
            return pages.restore(N), pages.restore_statistic(C), pages.restore_statistic(S)
    summaries = Summaries(X)
    low, high = method.bounds
    with np.errstate(all="ignore"):
        C = method.centre(summaries) if callable(method.centre) else np.zeros(shape)
        S = method.scale(summaries) if callable(method.scale) else np.ones(shape)
        _warn_if_lost(pages.restore_statistic(_lost(C, S, summaries)), axes, titles)
        if all(part is None or callable(part) for part in method[:2]):
            N = shifted_and_divided(X, C, S)
            if (low, high) != (0, 1):
                N, S = low * (1 - N) + high * N, S / (high - low)
                C = C - low * S
            return pages.restore(N)[()], pages.restore_statistic(C), pages.restore_statistic(S)
        C = _numbers(method.centre, "center", A.shape, pages.restore_statistic(C))
        S = _numbers(method.scale, "scale", A.shape, pages.restore_statistic(S))
        return ((A - C) / S).astype(A.dtype, copy=False), as_statistic(C), as_statistic(S)


def _lost(C: np.ndarray, S: np.ndarray, summaries: Summaries) -> np.ndarray:
    """The slices that have values, and no centre or scale to treat them with."""
    lost = ~(np.isfinite(C) & np.isfinite(S) & (S != 0))
    return lost & ~np.isnan(summaries.extremes[0]) if lost.any() else lost


def _warn_if_lost(lost: np.ndarray, axes: tuple[int, ...], titles: list[Any] | None) -> None:
    if not lost.any():
        return
    if titles:
        where = f" in {shown([titles[at] for at in np.flatnonzero(lost)])}"
    elif lost.ndim in (1, 2):
        where = f" in {listed('column' if axes == (0,) else 'row', np.flatnonzero(lost))}"
    else:
        where = ""
    warn(
        "matclust:NoScale",
        f"The scale of A is 0, or its centre or scale is not finite{where}. The result there is "
        "NaN, Inf or 0. Look for a constant, or for Inf.",
    )


def _numbers(kind: Any, name: str, shape: tuple[int, ...], computed: Any) -> np.ndarray:
    """The numbers given for 'center' or 'scale', fit to broadcast; or else those computed."""
    if kind is None or callable(kind):
        return np.asarray(computed)
    values = given = real_array(kind, f"The type of {name!r}").copy()
    if values.ndim == 1 and np.shape(computed) == (len(values), 1):
        values = values[:, None]  # One for each row, as NumPy's A.mean(axis=1) gives them.
    elif len(shape) > 1:  # MATLAB lines sizes up from the left, and a vector is a row.
        values = np.atleast_2d(values)
        values = values.reshape(values.shape + (1,) * (len(shape) - values.ndim))
    elif values.size in values.shape:
        values = values.ravel() if shape else values.squeeze()
    sizes = zip(values.shape, shape, strict=False)
    if values.ndim > len(shape) or any(ours not in (1, theirs) for ours, theirs in sizes):
        raise InputError(
            "MATLAB:normalize:SizeMismatch",
            f"The numbers for {name!r} have the shape {given.shape}, which does not fit A's "
            f"{shape}.",
        )
    return values


def _of_frame(frame: Any, dim: int | None, method: Method, given: Mapping[str, Any]) -> list[Any]:
    import pandas as pd

    if dim not in (None, 1):
        raise InputError("MATLAB:normalize:TableDIM", "A DataFrame is normalised by columns.")
    places = _data_variables(frame, given.get("DataVariables"))
    chosen = frame.iloc[:, places]
    titles = list(chosen.columns)
    method = Method(
        _by_title(method.centre, titles), _by_title(method.scale, titles), method.bounds
    )
    N, *statistics = _of_array(real_array(chosen, "A"), 1, method, titles)
    result = frame.copy()
    replace = switch(given.get("ReplaceValues", True), "ReplaceValues")
    for place, title, column in zip(places, titles, N.T, strict=True):
        if replace:
            result.isetitem(place, column)
        else:
            result.insert(result.shape[1], f"{title}_normalized", column, allow_duplicates=True)
    rows = (np.atleast_2d(values + np.zeros(len(titles))) for values in statistics)
    return [result, *(pd.DataFrame(row, columns=chosen.columns) for row in rows)]


def _by_title(kind: Any, titles: list[Any]) -> Any:
    """Numbers that come labelled are matched to the columns by name."""
    if not (is_pandas(kind, "DataFrame") or is_pandas(kind, "Series")):
        return kind
    if absent := [title for title in titles if title not in kind]:
        raise InputError(_BAD_VARIABLES, f"The centres or scales have no {absent[0]!r}.")
    return kind[titles]


def _data_variables(frame: Any, named: Any) -> list[int]:
    titles = list(frame.columns)
    if named is None:
        if text := [title for title, kind in frame.dtypes.items() if kind.kind in "OUSTmM"]:
            raise InputError(
                _BAD_VARIABLES,
                f"Column {text[0]!r} of A does not hold numbers. Name those that do in "
                "DataVariables.",
            )
        return list(range(len(titles)))
    if callable(named):
        named = [bool(named(column)) for _, column in frame.items()]
    return column_places(named, titles, "DataVariables", _BAD_VARIABLES)
