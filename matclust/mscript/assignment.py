"""Assignment through parentheses: ``x(...) = new``. `nesting` has longer targets.

Each function returns the value that the variable is to hold. Where `owned` is true, nothing else
refers to the target, which may then be changed in place. The functions that translated code calls
take the target last, so that it is not fetched until its references have been counted.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import floor
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import ndarray

from matclust.mscript import registry
from matclust.mscript.concat import check_fields, concatenate, fields_of, is_null
from matclust.mscript.errors import ScriptError
from matclust.mscript.indexing import index
from matclust.mscript.ranges import unspanned
from matclust.mscript.storing import HOLDER, SOLE, delete, grown, owns_memory, put, put_one
from matclust.mscript.subscripts import COLON, element_key
from matclust.mscript.text import codes_in, is_missing_object, to_strings, with_categories
from matclust.mscript.values import (
    EMPTY,
    PLAIN,
    Boxed,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cast,
    class_of,
    elements,
    is_char,
    normal,
    numel,
    objects,
    rebuilt,
    to_text,
    to_texts,
)


def assign1(new: Value, i: Value, owned: bool, target: Value) -> Value:
    """``target(i) = new``."""
    if type(i) is not float:
        return assign(target, (i,), new, owned)
    if owned and type(target) is ndarray and target.dtype is HOLDER(type(new)):
        if (changed := put_one(target, i, new)) is not None:
            return changed
    elif (
        type(target) is type(new) is str and len(new) == 1 and 1 <= i <= len(target) and i % 1 == 0
    ):
        return target[: int(i) - 1] + new + target[int(i) :]
    return assign(target, (i,), new, owned)


def assign2(new: Value, i: Value, j: Value, owned: bool, target: Value) -> Value:
    """``target(i, j) = new``, with a short way for an element, a row or a column."""
    if not (owned and type(target) is ndarray and target.ndim == 2 and owns_memory(target)):
        return assign(target, (i, j), new, owned)
    rows, columns = target.shape
    row = floor(i) if type(i) is float and i >= 1.0 and i.is_integer() else 0
    column = floor(j) if type(j) is float and j >= 1.0 and j.is_integer() else 0
    is_array = type(new) is ndarray and new.dtype is target.dtype
    if row and column and target.dtype is HOLDER(type(new)):
        key: Any = row - 1, column - 1
    elif is_array and row and j is COLON and new.shape == (1, columns):
        key = row - 1
    elif is_array and column and i is COLON and new.shape == (rows, 1):
        key = ..., column - 1, None
    else:
        return assign(target, (i, j), new, owned)
    if row > rows or column > columns:
        if not target.size:  # The result might be a scalar.
            return assign(target, (i, j), new, owned)
        target = grown(target, max(row, rows), max(column, columns), None)
    target[key] = new
    return target


def append(new: Value, axis: int, owned: bool, target: Value) -> Value:
    """``[target, new]`` or ``[target; new]``, in place where that gives the same result."""
    if owned and type(target) is ndarray and type(new) in (float, ndarray):
        if (longer := _appended(target, elements(new), axis, None)) is not None:
            return longer
    elif type(target) is type(new) in (Cell, Strings) and _data_owned(target, owned):
        blank = EMPTY if type(new) is Cell else None
        if (longer := _appended(target.data, new.data, axis, blank)) is not None:
            return target.like(longer)
    return concatenate((target, new), axis)


def _appended(data: ndarray, new: ndarray, axis: int, blank: Value) -> ndarray | None:
    if not (data.dtype is new.dtype and data.ndim == new.ndim == 2 and data.size and new.size):
        return None
    (rows, columns), (more_rows, more_columns) = data.shape, new.shape
    if (rows != more_rows if axis else columns != more_columns) or not owns_memory(data):
        return None
    if axis:
        data = grown(data, rows, columns + more_columns, blank)
        data[:, columns:] = new
    else:
        data = grown(data, rows + more_rows, columns, blank)
        data[rows:] = new
    return data


def with_fields(structs: Value, fields: tuple[str, ...]) -> StructArray:
    """A struct array with these fields, of which any that are new are empty."""
    data, blank = elements(structs), dict.fromkeys(fields, EMPTY)
    return StructArray(objects((blank | x for x in data.ravel(order="F")), data.shape), fields)


def _data_owned(target: Value, owned: bool) -> bool:
    return owned and isinstance(target, Boxed) and getrefcount(target.data) == SOLE


def assign(target: Value, subscripts: Sequence[Value], new: Value, owned: bool = False) -> Value:
    """``target(subscripts) = new``."""
    if subscripts and type(target) in PLAIN and type(new) in PLAIN:
        return _assign_plain(target, subscripts, new, owned)
    _check_any(subscripts)
    if type(target) is Table or (type(new) is Table and (target is None or is_null(target))):
        from matclust.mscript import table_assignment

        table = target if type(target) is Table else Table({}, 0)
        return table_assignment.assign(table, subscripts, new, owned)
    if isinstance(target, Object):
        return normal(target.assign(list(map(unspanned, subscripts)), new))
    if is_missing_object(new) and type(target) in PLAIN:
        new = np.nan
    if target is None or (is_null(target) and type(new) not in (*PLAIN, Strings)):
        target = EMPTY if isinstance(new, (Object, Function)) else _empty_like(new)
    if type(target) in PLAIN and type(new) in PLAIN:
        return _assign_plain(target, subscripts, new, owned)
    if isinstance(new, Object) and type(target) in PLAIN:
        return normal(new.assign_into(target, list(map(unspanned, subscripts))))
    if isinstance(new, Function) and is_null(target) and numel(index(1.0, subscripts)) == 1:
        return new
    if type(target) in PLAIN and type(new) is Strings:
        return _assign_plain(target, subscripts, _from_strings(target, new), owned)
    owned = _data_owned(target, owned)
    kind, items, blank = _converted_for(target, new)
    return rebuilt(kind, put(elements(target), subscripts, items, owned, blank))


def _check_any(subscripts: Sequence[Value]) -> None:
    if not subscripts:
        raise ScriptError("MATLAB:badsubscript", "An index is missing in ().", "() 中缺少索引。")


def _empty_like(value: Value) -> Value:
    return rebuilt(value, np.empty((0, 0), elements(value).dtype))


def _assign_plain(target: Value, subscripts: Sequence[Value], new: Value, owned: bool) -> Value:
    if type(target) is type(new) is ndarray and new.size > 1 and target.dtype is new.dtype:
        return normal(put(target, subscripts, new, owned, None))
    if owned and type(target) is ndarray and (key := element_key(target.shape, subscripts)):
        is_integer = type(new) is ndarray and new.size == 1 and new.dtype.kind in "iu"
        if target.dtype is (new.dtype if is_integer else HOLDER(type(new))) and owns_memory(target):
            target[key] = new.item() if is_integer else new
            return target
    data, items = elements(target), elements(new)
    if data.dtype != items.dtype:
        # The target keeps its class, but may become complex.
        items = cast(items, data.dtype)
        data = data.astype(items.dtype, copy=False)
    return normal(put(data, subscripts, items, owned, None))


def _from_strings(target: Value, new: Strings) -> Value:
    """Strings put in a char array are text, and in a numeric one are read as numbers."""
    if is_char(target):
        return to_text(new)
    return normal(registry.implementation("str2double")(new))


def _converted_for(target: Value, new: Value) -> tuple[Value, ndarray, Value]:
    """A value of the result's kind, `new` as its elements, and what fills any gap."""
    kind = type(target)
    if kind is Cell and type(new) is Cell:
        return target, new.data, EMPTY
    if kind is Cell and type(new) is Strings:
        return target, objects(to_texts(new), new.data.shape), EMPTY
    if kind is Strings:
        return target, to_strings(new).data, None
    if kind is Categorical:
        merged = with_categories(target, [new])
        return merged, codes_in(merged, new), None
    if kind in (dict, StructArray) and type(new) in (dict, StructArray):
        fields = fields_of(target)
        if fields or numel(target):
            check_fields(fields, new)
        else:
            fields = fields_of(new)
        blank = dict.fromkeys(fields, EMPTY)
        return blank, with_fields(new, fields).data, blank
    hint, chinese = (
        (" Use {} to fill a cell.", "请用 {} 为元胞赋值。") if kind is Cell else ("", "")
    )
    raise ScriptError(
        "MATLAB:invalidConversion",
        f"A {class_of(new)} cannot be put in a {class_of(target)} array.{hint}",
        f"无法从 {class_of(new)} 转换为 {class_of(target)}。{chinese}",
    )


def remove(target: Value, subscripts: Sequence[Value]) -> Value:
    """``target(subscripts) = []``."""
    _check_any(subscripts)
    if isinstance(target, Object):
        return normal(target.assign(list(map(unspanned, subscripts)), None))
    if type(target) is Table:
        from matclust.mscript import table_assignment

        return table_assignment.remove(target, subscripts)
    target = EMPTY if target is None else target
    return rebuilt(target, delete(elements(target), subscripts))
