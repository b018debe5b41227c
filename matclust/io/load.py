"""load: the variables of a MAT-file, or the matrix in a text file."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from fnmatch import fnmatchcase
from types import FrameType
from typing import Any

import numpy as np

from matclust._compat.call_site import UseKind, result_use
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.datasets import fisheriris
from matclust.errors import InputError, warn
from matclust.io._arguments import file_name, reading_settings, text
from matclust.io._formats import file_format
from matclust.io._mat.values import Struct, map_cells
from matclust.io._matfile import as_doubles, read_workspace

OPTIONS = Options("load", "Delimiter", "DecimalSeparator", "Encoding", "TreatAsMissing")


def load(filename: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Read the variables of a MAT-file, from v4 to v7.3, or a text file of numbers.

    ::

        S = load(filename)
        S = load(filename, name1, name2, ...)
        X = load(textfile)
        load(...)

    With no output, at the top level of a script or in a notebook, it sets the variables there.

    Parameters
    ----------
    filename : str or path
        .mat may be left off. NumPy's .npz is read as a MAT-file is. Where there is no such file,
        'fisheriris' gives Fisher's irises, as `meas` and `species`.
    *args : str
        The variables wanted, with * for any letters. '-mat' and '-ascii' have no effect.
    Delimiter, DecimalSeparator, Encoding, TreatAsMissing
        As for `readmatrix`, by keyword.

    Returns
    -------
    S : dict
        `S.X` is `S['X']`. Matrices are 2-D, and doubles unless they are single, logical or complex.
        Text is a str, a cell array an object array, and a table a DataFrame. A row or column of
        texts is 1-D.
    X : ndarray
        2-D. Unlike in MATLAB, a header is passed over and short rows are padded with NaN.

    See Also
    --------
    save, readmatrix

    Examples
    --------
    >>> from matclust import save
    >>> save('run.mat', X=[[1, 2], [3, 4]], names=['a', 'b'])
    >>> S = load('run')
    >>> S.X.tolist(), S.names.tolist()
    ([[1.0, 2.0], [3.0, 4.0]], ['a', 'b'])
    """
    wanted = outputs("load", 1, nargout)
    settings = reading_settings(OPTIONS.parse((), options))
    path = file_name(filename, (".mat",))
    names = [name for arg in args if (name := text(arg, "A variable")) not in ("-mat", "-ascii")]
    if path in ("fisheriris", "fisheriris.mat") and not os.path.isfile(path):
        variables = result = _variables(path, names, _irises)
    elif file_format(path) == "mat":
        variables = result = _variables(path, names, read_workspace)
    elif names:
        raise InputError(
            "matclust:UnknownVariable", f"{path} is not a MAT-file, so it has no {names[0]!r}."
        )
    else:
        result = _matrix(path, settings)
        stem = re.sub(r"\W", "_", os.path.splitext(os.path.basename(path))[0])
        variables = {stem if stem[:1].isalpha() else "X" + stem: result}
    caller = sys._getframe(1)
    if wanted.count == 0 or (nargout is None and _is_timed(caller)):
        if caller.f_code.co_name == "<module>":
            caller.f_locals.update((k, v) for k, v in dict.items(variables) if k[:1].isalpha())
        else:
            warn(
                "matclust:LoadInFunction",
                "Python cannot make new variables inside a function. Write S = load(...), and S.X.",
            )
    return wanted.give(result)


def _is_timed(caller: FrameType) -> bool:
    """Whether the call is all of IPython's `%time load(...)`, which takes its result to show it."""
    timed = caller.f_code.co_filename == "<timed eval>"
    return timed and result_use(caller, load.__code__)[0] is UseKind.RETURNED


def _irises(*_: Any) -> dict[str, Any]:
    return dict(zip(("meas", "species"), fisheriris(), strict=True))


def _variables(path: str, patterns: list[str], read: Callable[..., dict[str, Any]]) -> Any:
    exact = patterns and not any("*" in pattern for pattern in patterns)
    found = read(path, patterns if exact else None)
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in found):
            raise InputError(
                "matclust:UnknownVariable",
                f"{os.path.basename(path)} has no variable {pattern!r}. It has "
                f"{', '.join(read(path))[:300] or 'none'}.",
            )
    return Struct(
        (name, _usable(value))
        for name, value in found.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns or "*")
    )


def _usable(value: Any) -> Any:
    """`value` as a script can use it.

    Integers become doubles: NumPy's would wrap round where MATLAB's do not. A vector of texts
    becomes 1-D, so that `X[names == 'a']` works. One of numbers cannot: `linkage` would take it for
    distances.
    """
    if isinstance(value, dict):
        value |= {name: _usable(item) for name, item in dict.items(value)}
    elif isinstance(value, np.ndarray):
        if value.dtype != object:
            return _as_table(as_doubles(value))
        if value.size in value.shape and all(isinstance(item, str) for item in value.flat):
            return value.ravel()
        return map_cells(_usable, value)
    return value


def _as_table(array: np.ndarray) -> np.ndarray:
    """The same memory, as the `base` of its slices, by which `linkage` knows a table's column."""
    is_view = array.dtype == float and array.ndim == 2 and array.size and array.base is not None
    return np.asarray(array.data) if is_view else array


def _matrix(path: str, settings: dict[str, Any]) -> np.ndarray:
    from matclust.io._read import read_table

    table = read_table(path, keep=("totals", "titles", "blanks"), **settings)
    for column in table.columns:
        if column.problem:
            raise column.problem
        if column.kind in ("text", "date"):
            raise InputError(
                "matclust:NotNumeric",
                f"load reads only numbers, and the column {column.title!r} of "
                f"{os.path.basename(path)} holds {column.kind}. Use readtable or readmatrix.",
            )
    return table.matrix
