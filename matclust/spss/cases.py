"""The cases that a procedure works on: their names, their variables and their missing values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import is_pandas, observations
from matclust._compat.columns import column_places
from matclust._compat.groups import read_names
from matclust._compat.missing import incomplete_rows
from matclust._compat.options import Choices
from matclust.errors import InputError, listed, warn
from matclust.stats._moments import shifted_and_divided
from matclust.stats._summaries import Summaries

OPTION_NAMES = ("Names", "VariableNames", "Standardize")

# Each way to standardise, as the centre and the scale that it takes from a variable.
_STANDARDS: Choices[Any] = Choices(
    "Standardize",
    "matclust:UnknownStandard",
    {
        "z": lambda of: (of.mean, of.deviation()),
        "sd": lambda of: (0, of.deviation()),
        "range": lambda of: (0, of.extremes[1] - of.extremes[0]),
        "rescale": lambda of: (of.extremes[0], of.extremes[1] - of.extremes[0]),
        "max": lambda of: (0, of.norm(np.inf)),
        "mean": lambda of: (0, of.mean),
        "none": None,
    },
    {"zscore": lambda of: (of.mean, of.deviation())},
)


class Cases(NamedTuple):
    """The valid cases, standardised if that was asked for."""

    X: np.ndarray  # float64
    kept: np.ndarray | None  # Which of the given rows they are, unless they are all of them.
    names: list[str] | None  # Of all the given rows.
    variables: list[str]


def read_cases(data: Any, given: Mapping[str, Any], *, pairwise: bool = False) -> Cases:
    """Leave out each case that lacks a value, or with `pairwise` each that lacks them all."""
    names, variables = given.get("Names"), given.get("VariableNames")
    if is_pandas(data, "DataFrame"):
        data, names = _split_names(data, names)
        variables = list(map(str, data.columns)) if variables is None else variables
    X = observations(data, "X").astype(np.float64, copy=False)
    n, p = X.shape
    missing = incomplete_rows(X)
    if pairwise and missing.any():
        missing = np.all(np.isnan(X), axis=1)
    if missing.all():
        raise InputError("matclust:EmptyData", "Every case has a missing value.")
    if missing.any():
        warn(
            "matclust:MissingDataRemoved",
            f"X has NaN in {listed('row', np.flatnonzero(missing))}. Such cases are left out.",
        )
        X = X[~missing]
    variables = [f"V{j}" for j in range(1, p + 1)] if variables is None else variables
    return Cases(
        _standardised(X, given.get("Standardize", "none")),
        ~missing if missing.any() else None,
        None if names is None else read_names(names, "Names", n),
        read_names(variables, "VariableNames", p),
    )


def _split_names(frame: Any, names: Any) -> tuple[Any, Any]:
    """The variables of a DataFrame, and the names of its cases."""
    if isinstance(names, str):
        (place,) = column_places(names, list(frame.columns), "Names", "matclust:BadNames")
        names, frame = frame.iloc[:, place], frame.iloc[:, np.arange(frame.shape[1]) != place]
    elif names is None and frame.index.dtype.kind not in "iu":
        names = list(map(str, frame.index))
    for title, column in frame.items():
        if column.dtype.kind in "OT" and len(column) and all(isinstance(v, str) for v in column):
            raise InputError(
                "matclust:NotNumeric",
                f"Column {title!r} of X holds text. If it names the cases, pass Names={title!r}.",
            )
    return frame, names


def _standardised(X: np.ndarray, standard: Any) -> np.ndarray:
    if (statistics := _STANDARDS.match(standard)) is None:
        return X
    with np.errstate(all="ignore"):
        centres, scales = statistics(Summaries(X[None]))
    if np.isinf(scales).any():
        columns = listed("column", np.flatnonzero(np.isinf(scales)))
        raise InputError("matclust:Overflow", f"The spread of X overflows in {columns}.")
    centres = centres + np.zeros_like(scales)
    scales = np.where(scales == 0, 1.0, scales)
    return shifted_and_divided(X[None], centres, scales)[0]
