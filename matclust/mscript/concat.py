"""Concatenation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.memory import check_size
from matclust.mscript.text import codes_in, is_missing_object, to_strings, with_categories
from matclust.mscript.values import (
    CHAR,
    DTYPES,
    EMPTY,
    PLAIN,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cast,
    cell,
    class_of,
    elements,
    normal,
    numel,
    size_text,
    wrong_class,
)

_DOUBLE = DTYPES["double"]
_SMALL = 100_000  # Elements, below which there is no need to ask whether memory will last.


def concatenate(values: Sequence[Value], axis: int) -> Value:
    """``[a, b]`` along axis 1, ``[a; b]`` along axis 0, and ``cat`` along any."""
    if len(values) <= 1:
        return values[0] if values else EMPTY
    kinds = set(map(type, values))
    if kinds == {float} and axis < 2:
        return np.array(values)[None] if axis else np.array(values)[:, None]
    if kinds == {str} and axis == 1:
        return "".join(values)
    if kinds <= PLAIN:
        arrays = list(map(elements, values))
        for array in arrays:
            if array.dtype is not _DOUBLE or not 0 < array.size < _SMALL or axis > 1:
                break
        else:
            try:
                return np.concatenate(arrays, axis)
            except ValueError:  # Their sizes differ, which the general way explains.
                pass
        dtype = common_type(arrays)
        return normal(_joined([cast(array, dtype) for array in arrays], axis))
    values = [value for value in values if not is_null(value)]
    if len(values) == 1:
        return values[0]
    return _concatenate_containers(values, kinds, axis)


def _concatenate_containers(values: list[Value], kinds: set[type], axis: int) -> Value:
    if Table in kinds:
        from matclust.mscript import table_joining

        return table_joining.concatenate(values, axis)
    if Categorical in kinds:
        first = next(value for value in values if type(value) is Categorical)
        merged = with_categories(first, values)
        return merged.like(_joined([codes_in(merged, value) for value in values], axis))
    if Strings in kinds:
        return Strings(_joined([to_strings(value).data for value in values], axis))
    if Cell in kinds:
        cells = [x if type(x) is Cell else cell([x] if numel(x) else []) for x in values]
        return Cell(_joined([part.data for part in cells], axis))
    if kinds & {dict, StructArray}:
        fields = fields_of(values[0])
        for value in values:
            check_fields(fields, value)
        return normal(StructArray(_joined([elements(value) for value in values], axis), fields))
    if any(map(is_missing_object, values)):
        return concatenate([np.nan if is_missing_object(x) else x for x in values], axis)
    for value in values:
        if isinstance(value, Object):
            return normal(value.concatenate(values, axis))
    handle = next(value for value in values if isinstance(value, Function))
    raise wrong_class(handle, "arrays (put function handles in a cell array)", "数组")


def is_null(value: Value) -> bool:
    """Whether a value is ``[]``, which may stand for an empty array of any class."""
    return type(value) is np.ndarray and value.shape == (0, 0) and value.dtype.char == "d"


def fields_of(value: Value) -> tuple[str, ...]:
    """The field names of a struct of any size."""
    if type(value) not in (dict, StructArray):
        raise wrong_class(value, "a struct", "结构体")
    return tuple(value) if type(value) is dict else value.fields


def check_fields(fields: tuple[str, ...], value: Value) -> None:
    """Raise unless a struct has these fields, in any order."""
    if different := set(fields) ^ set(fields_of(value)):
        names = ", ".join(sorted(different))
        raise ScriptError(
            "MATLAB:heterogeneousStrucAssignment",
            f"The structs of one array must have the same fields, and these differ in {names}.",
            f"同一数组中的结构体必须有相同的字段，而它们在 {names} 上不同。",
        )


def common_type(arrays: Sequence[np.ndarray]) -> np.dtype:
    """The class of arrays put together: char wins, then the first integer class, then single."""
    dtypes = dict.fromkeys(array.dtype for array in arrays)
    if len(dtypes) == 1:
        return arrays[0].dtype
    if CHAR in dtypes:
        return CHAR
    for dtype in dtypes:
        if dtype.kind in "iu":
            return dtype
    return DTYPES["single" if "single" in map(class_of, arrays) else "double"]


def _joined(arrays: list[np.ndarray], axis: int) -> np.ndarray:
    """Join arrays. Empty ones that do not fit are left out."""
    ndim = max(axis + 1, *(array.ndim for array in arrays))
    parts = [x.reshape(x.shape + (1,) * (ndim - x.ndim)) for x in arrays if x.shape != (0, 0)]
    if _misfit(parts, axis) is not None:
        parts = [part for part in parts if part.size]
    if not parts:
        return np.empty((0, 0), arrays[0].dtype)
    if (misfit := _misfit(parts, axis)) is not None:
        sizes = size_text(parts[0]), size_text(misfit)
        raise ScriptError(
            "MATLAB:catenate:dimensionMismatch",
            "Arrays of sizes {} and {} cannot be joined along dimension {}.".format(
                *sizes, axis + 1
            ),
            "大小为 {} 和 {} 的数组维度不一致，无法沿第 {} 维串联。".format(*sizes, axis + 1),
        )
    check_size([sum(part.size for part in parts)], parts[0].itemsize)
    return np.concatenate(parts, axis)


def _misfit(parts: list[np.ndarray], axis: int) -> np.ndarray | None:
    others = [part.shape[:axis] + part.shape[axis + 1 :] for part in parts]
    return next((x for x, shape in zip(parts, others, strict=True) if shape != others[0]), None)
