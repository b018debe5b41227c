"""MATLAB workspaces, from v4 to v7.3, and NumPy's .npz."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust._runtime.resources import fits_in_memory
from matclust.errors import InputError, InputTypeError
from matclust.io._access import first_bytes, reading
from matclust.io._matsize import check_matfile, check_npz
from matclust.io._write import whole_file

VARIABLE_NAME = r"[A-Za-z][A-Za-z0-9_]{0,62}"


@dataclass(frozen=True)
class Unreadable:
    """Stands for a variable that has no Python form, such as a function handle."""

    what: str


class Struct(dict[str, Any]):
    """A dict whose items can also be reached as MATLAB's fields are: `S.X` is `S['X']`."""

    def __getattribute__(self, name: str) -> Any:
        # A field called 'values' is commoner than a need for the method.
        if not name.startswith("_") and name in self:
            return self[name]
        if not hasattr(type(self), name):
            raise AttributeError(f"There is no field {name!r}; there are {', '.join(self)[:200]}.")
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def read_workspace(
    path: str | os.PathLike[str], names: Sequence[str] | None = None
) -> dict[str, Any]:
    """The variables of a .mat or .npz file, or those in `names`. No code in the file is run.

    Numbers are native arrays of their MATLAB class, at least 2-D from a .mat and as saved from a
    .npz. A row of characters is a str, a cell array an object array, a struct a mapping, a table a
    DataFrame, and anything else `Unreadable`.
    """
    path = os.fspath(path)
    name, start = os.path.basename(path), first_bytes(path, 20)
    if start.startswith((b"# Created by Octave", b"Octave-1")):
        raise InputError(
            "matclust:UnreadableFile",
            f"{name} is in Octave's own format. Save it again there, with save -v7.",
        )
    if start.startswith(b"PK"):
        with reading(name, "an .npz file"):
            return _read_npz(path, names)
    with reading(name, "a MAT-file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The library's, on how it converts dates.
        check_matfile(path)
        return {key: _native(value) for key, value in _read_mat(path, names).items()}


def _read_npz(path: str, names: Sequence[str] | None) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    check_npz(path)
    with np.load(path, allow_pickle=False) as archive:
        for key in (key for key in archive.files if names is None or key in names):
            try:
                variables[key] = _native_order(np.asarray(archive[key]))
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                variables[key] = Unreadable("pickled object")
    return variables


def _read_mat(path: str, names: Sequence[str] | None) -> dict[str, Any]:
    from matio import load_from_mat, whosmat

    try:
        variables = load_from_mat(path, variable_names=None if names is None else list(names))
    except (UnicodeError, NotImplementedError):
        # One variable that the library cannot convert should not cost the others.
        if names is not None and len(names) == 1:
            return {names[0]: Unreadable("text or object in an unknown form")}
        wanted = [key for key in whosmat(path) if names is None or key in names]
        return {key: _read_mat(path, [key])[key] for key in wanted}
    return {key: value for key, value in variables.items() if not key.startswith("__")}


def _native_order(array: np.ndarray) -> np.ndarray:
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _native(value: Any) -> Any:
    """One of the library's values in the form that `read_workspace` promises."""
    import pandas as pd
    from scipy.sparse import issparse

    kind = type(value).__name__
    if isinstance(value, pd.DataFrame):
        for at in np.flatnonzero(value.dtypes == np.dtype(object)).tolist():
            value.isetitem(at, _each(value.iloc[:, at].to_numpy(), _native))
        return value
    if isinstance(value, pd.Categorical):
        return np.array([*value.categories, ""], object)[value.codes]
    if issparse(value):
        fits = fits_in_memory(8 * value.shape[0] * value.shape[1])
        return value.toarray() if fits else Unreadable("sparse matrix too large to make full")
    if kind == "MatlabCanonicalEmpty":
        return np.empty((0, 0))
    if kind == "EmptyMatStruct":
        return Struct()
    if isinstance(value, str) and not value.startswith("Read error: "):
        return str(value)
    if type(value) is not np.ndarray:
        unnamed = "function handle" if kind == "MatlabFunction" else "object"
        return Unreadable(str(getattr(value, "classname", None) or unnamed))
    if fields := value.dtype.names:
        structs = _each(value, lambda item: Struct({key: _native(item[key]) for key in fields}))
        return structs.item() if structs.size == 1 else structs
    if value.dtype.kind == "U" and value.size < 2:
        return "".join(value.ravel().tolist())
    if value.dtype.kind in "UT":
        return value.astype(object) if value.size != 1 else value.item()
    return _each(value, _native) if value.dtype == object else _native_order(value)


def _each(array: np.ndarray, convert: Any) -> np.ndarray:
    return np.fromiter(map(convert, array.flat), object, array.size).reshape(array.shape)


def write_workspace(
    path: str | os.PathLike[str], variables: Mapping[str, Any], version: str = "v7"
) -> None:
    """Write a MAT-file. Vectors become columns, integers doubles, and lists of text cell arrays."""
    from matio import save_to_mat
    from matio.utils.matclass import MatWriteError

    ready = _fields(variables, "")
    with whole_file(path) as scratch, warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # The library warns of what it leaves out.
        try:
            # Measurements barely shrink, and trying takes far longer than writing them.
            save_to_mat(scratch, ready, version=version, do_compression=False)
        except (MatWriteError, UserWarning, TypeError, ValueError, NotImplementedError) as error:
            raise InputError(
                "matclust:CannotWrite", f"{os.fspath(path)} cannot be written: {error}"
            ) from None


def _fields(values: Mapping[Any, Any], within: str) -> dict[str, Any]:
    ready = {}
    for name, value in dict.items(values if isinstance(values, dict) else dict(values)):
        if not isinstance(name, str) or not re.fullmatch(VARIABLE_NAME, name):
            raise InputError(
                "matclust:BadVariableName",
                f"{within}{name} is not a name in MATLAB, which takes a letter and then up to 62 "
                "letters, digits and underscores.",
            )
        ready[name] = _matlab(value, within + name)
    return ready


def _matlab(value: Any, name: str) -> Any:
    """`value` in the form that the library writes as MATLAB would hold it."""
    import pandas as pd
    from scipy.sparse import issparse

    if isinstance(value, str) or issparse(value):
        return value
    if isinstance(value, Mapping):
        return _fields(value, name + ".")
    if isinstance(value, pd.DataFrame):
        whole = {title: np.float64 for title, kind in value.dtypes.items() if kind.kind in "iu"}
        return value.astype(whole).rename(columns=str)
    if value is None:
        return np.empty((0, 0))
    if isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(np.float64), np.nan)
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.fromiter(value, object, len(value))
    if array.dtype.kind in "UT":
        array = np.asarray(value, dtype=object)
    if array.dtype.kind not in "biufcOMm" or (array.dtype == object and array.ndim == 0):
        raise InputTypeError(
            "matclust:CannotWrite",
            f"{name} is a {type(value).__name__}, which a MAT-file cannot hold. Save numbers, "
            "text, lists, dicts or DataFrames.",
        )
    array = array.reshape(-1, 1) if array.ndim < 2 and array.size else np.atleast_2d(array)
    if array.dtype == object:
        return _each(array, lambda item: _matlab(item, f"An item of {name}"))
    return as_doubles(array) if array.dtype != np.float16 else array.astype(np.float32)


def as_doubles(array: np.ndarray) -> np.ndarray:
    """An array of integers as doubles, unless that would round them. Any other is left as it is."""
    if array.dtype.kind not in "iu":
        return array
    large = array.size and max(int(array.max()), -int(array.min())) > 1 << 53
    return array if large else array.astype(np.float64)
