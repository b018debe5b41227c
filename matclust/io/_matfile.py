"""MATLAB workspaces, from v4 to v7.3, and NumPy's .npz."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from matclust.errors import InputError, InputTypeError
from matclust.io._access import first_bytes, reading, whole_file
from matclust.io._limits import require_room
from matclust.io._mat import classes, level5
from matclust.io._mat.subsystem import Converters, SubsystemReader, SubsystemWriter
from matclust.io._mat.values import Struct, Unreadable, char_array, map_cells

__all__ = ["Struct", "Unreadable", "as_doubles", "read_workspace", "write_workspace"]

VARIABLE_NAME = r"[A-Za-z][A-Za-z0-9_]{0,62}"


def read_workspace(
    path: str | os.PathLike[str],
    names: Sequence[str] | None = None,
    converters: Converters | None = None,
) -> dict[str, Any]:
    """The variables of a .mat or .npz file, or those in `names`. No code in the file is run.

    Numbers are native arrays of their MATLAB class, at least 2-D from a .mat and as saved from a
    .npz. A row of characters is a str, a cell array an object array, a struct a mapping, a table a
    DataFrame, and anything else `Unreadable`. `converters` replace those of `classes`, by class.
    """
    path = os.fspath(path)
    name = os.path.basename(path)
    header = first_bytes(path, 128)
    if header.startswith((b"# Created by Octave", b"Octave-1")):
        raise InputError(
            "matclust:UnreadableFile",
            f"{name} is in Octave's own format. Save it again there, with save -v7.",
        )
    if header.startswith(b"PK"):
        with reading(name, "an .npz file"):
            return _read_npz(path, names)
    with reading(name, "a MAT-file"):
        if b"\0" in header[:4]:  # Version 4 has no header.
            return _read_level4(path, names)
        if header[124:] in (b"\0\2IM", b"\2\0MI"):
            from matclust.io._mat import hdf5

            variables, subsystem = hdf5.read(path, names, partial(require_room, name))
        elif header[126:] in (b"IM", b"MI"):
            require_room(name, os.path.getsize(path))
            data = np.fromfile(path, np.uint8)
            variables, subsystem = level5.read(data, names, partial(require_room, name))
        else:
            raise ValueError("it has no MAT-file header")
        objects = SubsystemReader(subsystem, {**classes.CONVERTERS, **(converters or {})})
        variables = objects.resolve(variables)
        return {key: classes.plain(variables[key]) for key in variables}


def _read_npz(path: str, names: Sequence[str] | None) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    with np.load(path, allow_pickle=False) as archive:
        require_room(os.path.basename(path), sum(item.file_size for item in archive.zip.infolist()))
        for key in (key for key in archive.files if names is None or key in names):
            try:
                variables[key] = _native_order(np.asarray(archive[key]))
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                variables[key] = Unreadable("pickled object")
    return variables


def _read_level4(path: str, names: Sequence[str] | None) -> dict[str, Any]:
    from scipy.io import loadmat

    variables = loadmat(path, variable_names=names, chars_as_strings=False)
    for name, value in variables.items():
        if not isinstance(value, np.ndarray):
            require_room(os.path.basename(path), 16 * value.shape[0] * value.shape[1])
            value = value.toarray()
        is_text = value.dtype.kind == "U"
        variables[name] = char_array(value.view(np.uint32)) if is_text else _native_order(value)
    return variables


def _native_order(array: np.ndarray) -> np.ndarray:
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def write_workspace(
    path: str | os.PathLike[str], variables: Mapping[str, Any], version: str = "v7"
) -> None:
    """Write a MAT-file. Vectors become columns, integers doubles, and lists of text cell arrays."""
    write_stored(path, _fields(variables, ""), version)


def write_stored(path: str | os.PathLike[str], variables: dict[str, Any], version: str) -> None:
    """Write values that are already as `_mat.values` describes them."""
    write = level5.write
    if version == "v7.3":
        from matclust.io._mat.hdf5 import write
    objects = SubsystemWriter()
    stored = objects.store(variables)
    with whole_file(path) as scratch, open(scratch, "wb") as file:
        write(file, stored, objects.cells())


def _fields(values: Mapping[Any, Any], within: str) -> dict[str, Any]:
    for name in values:
        if not isinstance(name, str) or not re.fullmatch(VARIABLE_NAME, name):
            raise InputError(
                "matclust:BadVariableName",
                f"{within}{name} is not a name in MATLAB, which takes a letter and then up to 62 "
                "letters, digits and underscores.",
            )
    return {name: _storable(values[name], within + name) for name in values}


def _storable(value: Any, name: str) -> Any:
    """`value` as MATLAB would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return _fields(value, name + ".")
    if hasattr(value, "tocsc"):
        dtype = {"b": bool, "c": np.complex128}.get(value.dtype.kind, np.float64)
        return value.tocoo().tocsc().astype(dtype)  # By way of COO, which sorts a copy's indices.
    if hasattr(value, "iloc") and value.ndim == 2:
        return classes.from_frame(value, lambda column: _storable(column, name))
    if value is None:
        return np.empty((0, 0))
    if isinstance(value, date):
        value = np.datetime64(value.isoformat()[:26].partition("+")[0])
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
        return map_cells(lambda item: _storable(item, f"An item of {name}"), array)
    if array.dtype.kind in "Mm":
        return classes.from_times(array)
    wider_or_narrower = {"e": np.float32, "g": np.float64, "G": np.complex128}
    if array.dtype.char in wider_or_narrower:
        return array.astype(wider_or_narrower[array.dtype.char])
    return as_doubles(_native_order(array))


def as_doubles(array: np.ndarray) -> np.ndarray:
    """An array of integers as doubles, unless that would round them. Any other is left as it is."""
    if array.dtype.kind not in "iu":
        return array
    large = array.size and max(int(array.max()), -int(array.min())) > 1 << 53
    return array if large else array.astype(np.float64)
