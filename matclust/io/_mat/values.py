"""What a MAT-file holds, whichever its version.

A numeric or logical array is an ndarray of two or more dimensions, a row of characters a str, a
cell array an object array, a struct a dict, and a struct array an object array of dicts. The
writers also take a 'U1' array as a char matrix, and a structured array as a struct array.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from matclust._runtime.resources import fits_in_memory


@dataclass(frozen=True)
class Unreadable:
    """Stands for a variable that has no Python form, such as a function handle."""

    what: str


@dataclass(frozen=True)
class Opaque:
    """An object as a container stores it: usually a reference into the file's subsystem."""

    classname: str
    data: Any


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


# To write: a 1-by-0 struct with no fields. None writes the format's own placeholder.
NO_STRUCT = np.empty((1, 0), dtype=[])


# Tells a struct array from a cell array of structs.
_STRUCTS = np.dtype(object, metadata={"struct": True})


def cell_array(items: Iterable[Any], shape: Sequence[int], dtype: Any = object) -> np.ndarray:
    """An object array of `items`, which come in MATLAB's column-major order."""
    return np.fromiter(items, dtype).reshape(shape, order="F")


def map_cells(convert: Callable[[Any], Any], cells: np.ndarray) -> np.ndarray:
    """An object array of each item of `cells`, converted."""
    return cell_array(map(convert, cells.ravel("F")), cells.shape, cells.dtype)


def struct_array(names: Sequence[str], fields: Sequence[Any], shape: Sequence[int]) -> Any:
    """A struct, or an array of them. `fields` holds all of one element, then all of the next."""
    if not names:
        return Struct()
    rows = (fields[start : start + len(names)] for start in range(0, len(fields), len(names)))
    structs = cell_array((Struct(zip(names, row, strict=True)) for row in rows), shape, _STRUCTS)
    return structs.item() if prod(shape) == 1 else structs


def char_array(codes: np.ndarray) -> Any:
    """Character codes as a str, or as an object array with a str for each row."""
    if codes.size == 0:
        return ""

    def decode(row: np.ndarray) -> str:
        # The round trip joins UTF-16's surrogate pairs.
        text = row.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")

    # MATLAB's text runs along the second dimension; SciPy writes it along the last.
    axis = -1 if codes.shape[1] == 1 else 1
    rows = np.moveaxis(codes, axis, -1)
    texts = np.fromiter(map(decode, rows.reshape(-1, rows.shape[-1])), object)
    return texts.item() if texts.size == 1 else texts.reshape(rows.shape[:-1])


def char_codes(text: str | np.ndarray) -> np.ndarray:
    """`text` as a row of UTF-16 code units, or 0-by-0 if it is empty; or a char matrix's codes."""
    if isinstance(text, np.ndarray):
        return np.minimum(np.array(text, "U1", order="C").view(np.uint32), 0xFFFD).astype("<u2")
    codes = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    return codes.reshape(min(len(codes), 1), len(codes))


def full_matrix(height: int, rows: np.ndarray, starts: np.ndarray, values: np.ndarray) -> Any:
    """A sparse matrix in compressed-column form, as a full array."""
    width = len(starts) - 1
    count = int(starts[-1])
    if not fits_in_memory(values.itemsize * height * width):
        return Unreadable("sparse matrix too large to make full")
    lengths: np.ndarray = np.diff(starts.astype(np.int64))
    if starts[0] or count > len(values) or (lengths < 0).any():
        raise ValueError("a sparse matrix has wrong column starts")
    matrix = np.zeros((height, width), values.dtype, order="F")
    matrix[rows[:count], np.repeat(np.arange(width), lengths)] = values[:count]
    return matrix
