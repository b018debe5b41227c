"""One form for the values of both languages, so that they can be compared.

A plain value is an array of numbers, text, a list or a dict of plain values, or None for what
cannot be compared, such as a function or a graphics handle. Later writes leave it as it is.
"""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust.mscript import values as v

Plain: TypeAlias = Any

_DEEPEST = 8


class Columns(dict[str, Plain]):
    """A table."""


class Properties(dict[str, Plain]):
    """An object, such as a fitted mixture."""


def from_script(value: v.Value, depth: int = _DEEPEST) -> Plain:
    """A script's value in plain form."""
    if not depth:
        return None
    if value is None:  # A missing string or category.
        return ""
    if v.is_char(value):
        rows = v.char_rows(value) if v.numel(value) else [""]
        return rows[0] if len(rows) == 1 else [row.rstrip() for row in rows]
    if isinstance(value, (float, bool, np.ndarray)):
        return np.asarray(value)  # A script copies an array that is kept before it changes it.
    if isinstance(value, v.Boxed):
        data = value.labels() if isinstance(value, v.Categorical) else value.data
        return packed([from_script(item, depth - 1) for item in data.flat], data.shape)
    if isinstance(value, dict):
        return {name: from_script(item, depth - 1) for name, item in value.items()}
    if isinstance(value, v.Table):
        return Columns({name: from_script(x, depth - 1) for name, x in value.columns.items()})
    if v.class_of(value) == "containers.Map":
        return {_key(key): from_script(item, depth - 1) for key, item in value.items.items()}
    return from_python(getattr(value, "wrapped", None), depth)


def from_python(value: Any, depth: int = _DEEPEST) -> Plain:
    """A Python value in plain form."""
    if not depth or value is None:
        return None
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (v.Object, v.Boxed, v.Table)):  # From `matclust.matlab`.
        return from_script(value, depth - 1)
    if type(value) is int and 1 << 63 <= abs(value) < 1 << 1023:
        return np.array(float(value))
    if isinstance(value, (numbers.Number, np.generic, np.ndarray, range)):
        array = np.array(value)
        if array.dtype.kind in "biufc":
            return array
        if array.dtype.kind in "OUT" and isinstance(value, np.ndarray):
            return packed([from_python(item, depth - 1) for item in array.flat], array.shape)
        return None
    if is_pandas(value, "DataFrame"):
        return Columns({str(name): from_python(x, depth - 1) for name, x in value.items()})
    if hasattr(value, "to_numpy") and not isinstance(value, type):
        if value.dtype.kind in "biuf":
            return value.to_numpy(float, copy=True, na_value=np.nan)
        return from_python(value.to_numpy(object, na_value=""), depth)
    if hasattr(value, "_asdict") and not isinstance(value, type):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {_key(key): from_python(item, depth - 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return packed([from_python(item, depth - 1) for item in value])
    return _attributes(value, depth)


def _attributes(value: Any, depth: int) -> Plain:
    """The fields of a record, or of one of matclust's result objects."""
    module = type(value).__module__
    if module.startswith("matclust") and not module.startswith(
        ("matclust.mscript", "matclust.plot")
    ):
        names = [name for name in dir(value) if not name.startswith("_")]
        names = [name for name in names if not callable(getattr(type(value), name, None))]
        return Properties({n: from_python(getattr(value, n, None), depth - 1) for n in names})
    if isinstance(value, SimpleNamespace) or module == "__main__":
        return from_python(getattr(value, "__dict__", None), depth - 1)
    if module.startswith("sklearn"):  # What it has fitted.
        fields = getattr(value, "__dict__", {}).items()
        return from_python({name: x for name, x in fields if name.endswith("_")}, depth - 1)
    return from_python(value.toarray()) if module.startswith("scipy.sparse") else None


def _key(key: Any) -> str:
    return f"{float(key):.17g}" if isinstance(key, numbers.Real) else str(key)


def packed(items: list[Plain], shape: tuple[int, ...] = (-1,)) -> Plain:
    """Single numbers become one array, and a list of one item is that item."""
    if all(is_numbers(item) and item.size == 1 for item in items):
        return np.array([item.item() for item in items]).reshape(shape)
    if all(item is None for item in items):
        return None
    if len(items) == 1:
        return items[0]
    if len(shape) == 2 and 1 not in shape:
        width = shape[1]
        return [packed(items[i : i + width]) for i in range(0, len(items), width)]
    return items


def is_numbers(value: Plain) -> bool:
    """Whether a plain value is an array of numbers."""
    return isinstance(value, np.ndarray)


def leaves(value: Plain) -> Iterator[np.ndarray | str]:
    """The arrays and texts in a plain value."""
    if isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield value


def size_of(value: Plain) -> int:
    """The cost of copying a plain value, counted in numbers."""
    if is_numbers(value):
        return value.size
    return sum(200 + getattr(leaf, "size", 0) for leaf in leaves(value))


def as_matrix(value: Plain) -> np.ndarray | None:
    """The numbers of an array, of a table's numeric columns, or of a list of like arrays."""
    if is_numbers(value):
        return value
    if isinstance(value, Columns):
        columns = [np.atleast_1d(column) for column in value.values() if is_numbers(column)]
        return np.column_stack(columns) if len({len(column) for column in columns}) == 1 else None
    if isinstance(value, list) and all(map(is_numbers, value)):
        rows = [item.squeeze() for item in value]
        return np.array(rows) if len({row.shape for row in rows}) == 1 else None
    return None
