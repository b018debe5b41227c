"""save: variables to a MAT-file."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust.errors import InputError
from matclust.io._arguments import file_name, text
from matclust.io._vectors import is_distances

_VERSIONS = {"-mat": "v7", "-v6": "v7", "-v7": "v7", "-v7.3": "v7.3"}


def save(filename: Any, /, *args: Any, **variables: Any) -> None:
    """Write variables to a MAT-file, which replaces any file of that name.

    ::

        save(filename, X=X, T=T)
        save(filename, 'X', 'T')
        save(filename, S)
        save(..., '-v7.3')

    Integers become doubles, a list of text a cell array, a dict a struct and a DataFrame a table.
    A vector becomes a column, unless it is one of distances, which becomes a row.

    Parameters
    ----------
    filename : str or path
        .mat is added if it has no extension.
    *args : str or dict
        The names of the caller's variables, or a dict of variables; and '-v7' (default) or
        '-v7.3', which a variable over 2 GB needs.
    **variables
        Numbers, text, lists, dicts and DataFrames, by name.

    See Also
    --------
    load, writematrix

    Examples
    --------
    >>> from matclust import load
    >>> save('result', T=[1, 1, 2])
    >>> load('result.mat').T.tolist()
    [[1.0], [1.0], [2.0]]
    """
    from matclust.io._matfile import write_workspace

    path = file_name(filename)
    version = "v7"
    caller = sys._getframe(1)
    named: dict[str, Any] = {}
    for arg in args:
        if isinstance(arg, Mapping):
            named |= {name: arg[name] for name in arg}
        elif text(arg, "A variable given without a keyword, as in X=X,").lower() in _VERSIONS:
            version = _VERSIONS[arg.lower()]
        elif arg.startswith("-"):
            raise InputError(
                "matclust:UnknownFlag",
                f"save takes '-v7' or '-v7.3', not {arg!r}. For text, use writematrix; to add to a "
                "file, write save(filename, load(filename), X=X).",
            )
        elif arg in caller.f_locals or arg in caller.f_globals:
            named[arg] = caller.f_locals.get(arg, caller.f_globals.get(arg))
        else:
            raise InputError("matclust:UnknownVariable", f"There is no variable {arg!r} to save.")
    if not named and not variables:
        raise InputError(
            "matclust:NothingToSave", "Name the variables to save, as in save(filename, X=X, T=T)."
        )
    suffix = os.path.splitext(path)[1].lower()
    if suffix in (".txt", ".csv", ".xls", ".xlsx", ".npz", ".sav"):
        raise InputError(
            "matclust:UnknownFileType",
            f"save writes MAT-files, so the name cannot end in {suffix}. Use .mat, or writematrix.",
        )
    write_workspace(path if suffix else path + ".mat", _with_rows(named | variables), version)


def _with_rows(value: Any) -> Any:
    """`value`, with each vector of distances as a row."""
    if isinstance(value, Mapping):
        return {name: _with_rows(value[name]) for name in value}
    return np.atleast_2d(value) if is_distances(value) else value
