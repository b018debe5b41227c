"""Reading parts of values: ``x(...)``, ``x{...}`` and ``x.name``.

A part is always a copy. A view would keep the whole array shared, and so make the next assignment
to one of its elements copy all of it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.memory import check_size
from matclust.mscript.ranges import unspanned
from matclust.mscript.subscripts import (
    check_bounds,
    element_key,
    folded,
    is_colon,
    linear_key,
    numpy_key,
    plain_key,
    resolve,
    vector_key,
)
from matclust.mscript.values import (
    Boxed,
    Cell,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    class_of,
    elements,
    normal,
    numel,
    rebuilt,
    shape_of,
    size_text,
)


def index(value: Value, subscripts: Sequence[Value]) -> Value:
    """``value(subscripts)``."""
    if not subscripts:
        return value
    if type(value) is np.ndarray:
        return normal(take(value, subscripts))
    if isinstance(value, Boxed) and (key := element_key(value.data.shape, subscripts)):
        if type(value) is StructArray:
            return value.data[key]
        return value.like(value.data[*key, None, None].copy())
    if type(value) is Table:
        from matclust.mscript import tables

        return tables.index(value, subscripts)
    if isinstance(value, Object):
        return normal(value.index([unspanned(subscript) for subscript in subscripts]))
    return rebuilt(value, take(elements(value), subscripts))


def take(data: np.ndarray, subscripts: Sequence[Value]) -> np.ndarray:
    """The elements that subscripts pick, in the shape that MATLAB gives them."""
    if len(subscripts) == 1:
        return _take_linear(data, subscripts[0])
    if key := plain_key(data.shape, subscripts):
        part = data[key]
    else:
        shape = folded(data.shape, len(subscripts))
        resolved = list(map(resolve, subscripts, shape))
        check_bounds([subscript.largest for subscript in resolved], shape)
        check_size([subscript.size for subscript in resolved], data.itemsize)
        part = data.reshape(shape, order="F")[numpy_key(resolved)]
    return part if part.base is None else part.copy(order="K")


def _take_linear(data: np.ndarray, given: Value) -> np.ndarray:
    if (key := vector_key(data.shape, given)) is not None:
        part = data[0][key][None] if len(data) == 1 else data[:, 0][key][:, None]
        return part.copy() if type(key) is slice else part
    if is_colon(given):
        return data.flatten(order="F").reshape(-1, 1)
    subscript = resolve(given, data.size)
    if subscript.largest > data.size:
        check_bounds([subscript.largest], (data.size,))
    part = data[linear_key(data.shape, subscript)]
    if part.base is not None:
        part = part.copy()
    shape = subscript.shape
    # A vector indexed by a vector keeps its own orientation.
    if len(shape) == 2 and 1 in shape and data.ndim - data.shape.count(1) == 1:
        shape = tuple([1 if extent == 1 else part.size for extent in data.shape])
    return part.reshape(shape, order="F")


def contents(value: Value, subscripts: Sequence[Value]) -> list[Value]:
    """``value{subscripts}``, as a comma-separated list."""
    kind = type(value)
    if kind is Table:
        from matclust.mscript import tables

        return [tables.contents(tables.index(value, subscripts))]
    if (kind is not Cell and kind is not Strings) or not subscripts:
        raise not_indexable(value, "{}")
    if kind is Cell and (key := element_key(value.data.shape, subscripts)):
        return [value.data[key]]
    items = take(value.data, subscripts).ravel(order="F").tolist()
    return items if kind is Cell else [item or "" for item in items]


def field(value: Value, name: str) -> list[Value]:
    """``value.name``, as a comma-separated list."""
    kind = type(value)
    if kind is dict or kind is StructArray:
        if name not in (value if kind is dict else value.fields):
            raise ScriptError(
                "MATLAB:nonExistentField",
                f"The struct has no field '{name}'.",
                f"无法识别的字段名称 '{name}'。",
            )
        return [value[name]] if kind is dict else [item[name] for item in value.items()]
    if kind is Table:
        from matclust.mscript import tables

        return [tables.get(value, name)]
    if not isinstance(value, Object):
        raise not_indexable(value, f".{name}")
    result = value.get(name)
    return list(map(normal, result)) if type(result) is tuple else [normal(result)]


def end_of(value: Value, place: int, count: int) -> float:
    """What ``end`` means as subscript `place`, counted from 0, of `count`."""
    if count == 1 and type(value) is np.ndarray:
        return float(value.size)
    if value is None:
        return 0.0
    if count == 1:
        return float(value.data.size if type(value) is Cell else numel(value))
    shape = shape_of(value)
    if place >= len(shape):
        return 1.0
    return float(shape[place] if place < count - 1 else math.prod(shape[place:]))


def not_indexable(value: Value, form: str) -> ScriptError:
    """The error for braces or a dot on a value that takes none."""
    got = f"{size_text(value)} {class_of(value)}"
    return ScriptError(
        "MATLAB:cellRefFromNonCell" if form == "{}" else "MATLAB:structRefFromNonStruct",
        f"A {got} cannot be indexed with {form}.",
        f"{got} 类型的变量不支持使用 {form} 进行索引。",
    )
