"""Whatever holds the caller's numbers becomes a native float array here."""

from __future__ import annotations

import sys
from contextlib import suppress
from math import isqrt
from numbers import Real
from typing import Any

import numpy as np

from matclust._compat.scalars import shown
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError, warn

_DOUBLE, _SINGLE = np.dtype(np.float64), np.dtype(np.float32)
_MOST_WIDENED = 1 << 21


def is_tall(value: Any) -> bool:
    """Whether `value` is a Dask array, DataFrame or Series."""
    return hasattr(type(value), "__dask_graph__")


def is_pandas(value: Any, kind: str) -> bool:
    """Whether `value` is of the pandas class `kind`, found without importing pandas."""
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def _is_masked(value: Any) -> bool:
    return "numpy.ma" in sys.modules and isinstance(value, np.ma.MaskedArray)


def real_array(value: Any, name: str) -> np.ndarray:
    """`value` as float64, or as float32 if it is that. It may be the caller's own array.

    The shape and memory order are kept. Masked values, None and `pandas.NA` become NaN.
    """
    if type(value) is np.ndarray and (value.dtype is _DOUBLE or value.dtype is _SINGLE):
        return value if value.flags.aligned else value.copy()
    if is_tall(value):
        raise InputTypeError(
            "matclust:TallArray",
            f"{name} is a Dask collection, and this call needs all of it in memory. If it fits, "
            f"pass {name}.compute(). If not, reduce it first: [idx, C] = kmeans({name}, 2000), "
            "and then linkage(C).",
        )
    if value is None:
        raise InputTypeError("matclust:NotNumeric", f"{name} must hold numbers; it is None.")
    if isinstance(value, dict):
        raise InputTypeError(
            "matclust:NotNumeric",
            f"{name} must hold numbers; it is a dict, as load gives. Pass one of its variables: "
            f"{shown(list(dict.keys(value)))}.",
        )
    if is_pandas(value, "DataFrame"):
        return _from_frame(value, name)
    if is_pandas(value, "Series"):
        return _from_frame(value.to_frame(), name)[:, 0]
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
        needed = 8 * value.shape[0] * value.shape[-1]
        require_memory(needed, f"{name} as a full matrix", "Pass fewer rows or columns.")
        value = value.toarray()
    if _is_masked(value):
        return np.where(np.ma.getmaskarray(value), np.nan, real_array(value.filled(0), name))
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("matclust:RaggedRows", _ragged(value, name)) from None
    if array.dtype.kind in "US" and not isinstance(value, np.ndarray):
        array = np.asarray(value, dtype=object)  # Keeps the numbers beside the text as numbers.
    elif array.ndim == 2 and isinstance(value, (list, tuple)) and any(map(_is_masked, value)):
        return real_array(np.ma.stack(value), name)
    return _to_float(array, name)


def _to_float(array: np.ndarray, name: str) -> np.ndarray:
    kind = array.dtype.kind
    if kind == "f":
        return np.require(array, _SINGLE if array.itemsize <= 4 else _DOUBLE, "A")
    if kind == "c":
        raise InputTypeError("matclust:ComplexData", f"{name} must be real; it is complex.")
    if kind in "mMV":
        raise InputTypeError("matclust:NotNumeric", f"{name} must hold numbers, not {array.dtype}.")
    if kind not in "biu":
        return _from_objects(array, name)
    if array.itemsize == 8 and array.size and max(int(array.max()), -int(array.min())) > 1 << 53:
        large = np.flatnonzero(np.abs(array.astype(_DOUBLE)) >= 1 << 53)
        values = array.flat[large].tolist()
        lost = next((i for i, v in zip(large, values, strict=True) if float(v) != v), None)
        if lost is not None:
            _warn_rounded(name, array, int(lost))
    return array.astype(_DOUBLE)


def _warn_rounded(name: str, array: np.ndarray, flat_index: int) -> None:
    warn(
        "matclust:DataConversion",
        f"{name} holds whole numbers too large for a double to keep exactly, first at "
        f"{place(array.shape, flat_index)}. They were rounded; subtract a common offset first.",
    )


def _from_objects(array: np.ndarray, name: str) -> np.ndarray:
    from decimal import Decimal

    if set(map(type, array.flat)) <= {float, int}:  # As from a DataFrame with a column of names.
        with suppress(OverflowError):
            numbers = array.astype(_DOUBLE)
            if not (np.abs(numbers) >= 1 << 53).any():
                return numbers
    numbers = np.empty(array.size)
    exact = True
    for index, item in enumerate(array.ravel().tolist()):
        if item is None or type(item).__name__ in ("NAType", "MaskedConstant"):
            item = np.nan
        if not isinstance(item, (Real, Decimal, np.bool_)) or (
            isinstance(item, int) and abs(item) > sys.float_info.max
        ):
            at = f"{place(array.shape, index)} holds" if array.ndim else "it is"
            raise InputTypeError(
                "matclust:NotNumeric", f"{name} must hold real numbers, but {at} {shown(item)}."
            )
        numbers[index] = item
        if exact and isinstance(item, int) and float(item) != item:
            exact = False
            _warn_rounded(name, array, index)
    return numbers.reshape(array.shape)


def _from_frame(frame: Any, name: str) -> np.ndarray:
    if all(kind in (_DOUBLE, _SINGLE) for kind in frame.dtypes):
        return _to_float(frame.to_numpy(), name)
    table = np.empty(frame.shape)
    for number, (title, column) in enumerate(frame.items()):
        values = column.to_numpy()
        table[:, number] = _to_float(values, f"Column {number + 1} ({title!r}) of {name}")
    return table


def _ragged(rows: Any, name: str) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for number, length in enumerate(lengths):
        if length != lengths[0]:
            return f"Row {number + 1} of {name} has {length} values, and row 1 has {lengths[0]}."
    return f"{name} must be a rectangular array of numbers."


def place(shape: tuple[int, ...], flat_index: int) -> str:
    """Name the element at a row-major index, counting from 1.

    >>> place((3, 2), 3)
    'row 2, column 2'
    """
    at = [int(i) + 1 for i in np.unravel_index(flat_index, shape or (1,))]
    return f"row {at[0]}, column {at[1]}" if len(at) == 2 else f"position {', '.join(map(str, at))}"


def observations(value: Any, name: str) -> np.ndarray:
    """A C-contiguous matrix with one observation a row. 1-D input is one variable."""
    array = real_array(value, name)
    if array.ndim != 2:
        if array.ndim > 2:
            raise InputError(
                "matclust:NotAMatrix",
                f"{name} must have one observation a row, but it has {array.ndim} dimensions. "
                f"For an image, pass {name}.reshape(-1, {array.shape[-1]}).",
            )
        array = array.reshape(-1, 1)
    return np.ascontiguousarray(array)


def widened(array: np.ndarray) -> np.ndarray:
    """Singles as doubles, unless they are many. Kernels for singles are compiled on first use."""
    return array.astype(_DOUBLE, copy=False) if array.size <= _MOST_WIDENED else array


def is_vector(array: np.ndarray) -> bool:
    """Whether `array` is a number, a row or a column."""
    return array.ndim < 2 or array.size in array.shape


def vector(value: Any, name: str) -> np.ndarray:
    """A contiguous 1-D array, from a number, a row or a column."""
    array = real_array(value, name)
    if not is_vector(array):
        raise InputError("matclust:NotAVector", f"{name} must be a vector; it is {shown(array)}.")
    return array.ravel()


def n_from_condensed(distances: int) -> int | None:
    """The n for which `distances` is n(n-1)/2, or None."""
    n = (1 + isqrt(1 + 8 * distances)) // 2
    return n if n * (n - 1) // 2 == distances else None
