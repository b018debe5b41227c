"""Finding and sorting."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.indexing import index
from matclust.mscript.library._args import (
    DOUBLE,
    along,
    at_most,
    axis_of,
    choice,
    column,
    is_empty,
    is_row,
    reshaped,
    split_flags,
    split_options,
    take_rows,
    whole_numbers,
)
from matclust.mscript.library.tables import variable_names
from matclust.mscript.values import (
    EMPTY,
    Categorical,
    Cell,
    Object,
    Strings,
    Table,
    Value,
    cell,
    elements,
    is_cellstr,
    is_numeric,
    is_text,
    normal,
    rebuilt,
    shape_of,
    strings,
    to_float,
    to_int,
    to_numeric,
    to_text,
    to_texts,
    wrong_class,
)


def find(x: Value, count: Value = None, direction: Value = "first", *, nargout: int) -> Value:
    array = x if type(x) is np.ndarray and x.dtype.kind != "U" else to_numeric(x)
    places = array.ravel(order="F").nonzero()[0]
    if count is not None:
        n = int(min(to_float(count), len(places)))
        last = direction != "first" and choice(direction, "first", "last") == "last"
        places = places[len(places) - n :] if last else places[:n]
    if not len(places) and array.shape in ((0, 0), (1, 1)):
        return EMPTY, EMPTY, EMPTY
    shape = (1, -1) if len(array) == 1 and array.ndim == 2 else (-1, 1)
    if nargout < 2:
        return float(places[0] + 1) if len(places) == 1 else (places + 1.0).reshape(shape)
    columns, rows = np.divmod(places, max(len(array), 1))
    values = array.ravel(order="F")[places]
    return tuple(part.reshape(shape) for part in (rows + 1.0, columns + 1.0, values))


def nonzeros(x: Value) -> Value:
    values = to_numeric(x).ravel(order="F")
    return values[values != 0].reshape(-1, 1)


def sort_keys(x: Value) -> np.ndarray:
    """Real numbers that are ordered as the elements of `x` are. A missing element is NaN."""
    if type(x) is Table:
        return np.hstack([sort_keys(items) for items in x.columns.values()])
    if type(x) is Categorical:
        return np.where(x.data > 0, x.data, np.nan)
    if isinstance(x, Object) and (to_number := x.method("datenum")):
        return to_numeric(normal(to_number(x)))
    if type(x) is Cell and not is_cellstr(x):
        if all(type(item) is float for item in x.data.flat):
            return x.data.astype(float)
        raise wrong_class(x, "numbers or texts", "数值或文本")
    if type(x) in (Cell, Strings):
        texts = to_texts(x) if type(x) is Cell else x.items()
        ranks = {text: rank for rank, text in enumerate(sorted(set(texts) - {None}))}
        keys = np.array([ranks.get(text, np.nan) for text in texts], float)
        return keys.reshape(x.data.shape, order="F")
    array = to_numeric(x)
    if array.dtype.kind == "c":
        polar = abs(array) + 1j * np.angle(array)
        return np.unique(polar, return_inverse=True)[1].reshape(array.shape)
    return array


def _order(keys: np.ndarray, axis: int, descend: bool, placement: str = "auto") -> np.ndarray:
    """A stable order. NaN counts as the largest value, unless it is placed 'first' or 'last'."""
    if descend:
        backward = np.flip(keys, axis).argsort(axis, kind="stable")
        order = keys.shape[axis] - 1 - np.flip(backward, axis)
    else:
        order = keys.argsort(axis, kind="stable")
    if placement == "auto":
        return order
    missing = np.isnan(np.take_along_axis(keys, order, axis))
    return np.take_along_axis(order, _order(missing, axis, placement == "first"), axis)


def _permuted(x: Value, order: np.ndarray, axis: int) -> Value:
    if isinstance(x, Object):
        linear = np.arange(1.0, order.size + 1).reshape(x.shape, order="F")
        return x.index([normal(np.take_along_axis(linear, order, axis))])
    array, _ = along(elements(x), axis + 1.0)
    return rebuilt(x, np.take_along_axis(array, order, axis))


def sort(x: Value, *args: Value, nargout: int) -> Value:
    if not args and nargout < 2 and type(x) is np.ndarray and x.dtype is DOUBLE:
        return np.sort(x, axis_of(x.shape))
    if not args and type(x) is np.ndarray and x.dtype is DOUBLE and x.size in x.shape:
        order = x.argsort(None, kind="stable").reshape(x.shape)
        return x.take(order), order + 1.0
    args_, given = split_options(args, MissingPlacement="auto")
    rest, flags = split_flags(args_, "ascend", "descend")
    if type(x) is Table:
        raise wrong_class(x, "an array (use sortrows for a table)", "数组（表请用 sortrows）")
    keys, axis = along(sort_keys(x), *at_most(rest, 1))
    placement = choice(given["MissingPlacement"], "auto", "first", "last")
    if keys is x and nargout < 2 and placement == "auto":
        return np.flip(np.sort(x, axis), axis) if "descend" in flags else np.sort(x, axis)
    order = _order(keys, axis, "descend" in flags, placement)
    return _permuted(x, order, axis), order + 1.0


def sortrows(x: Value, *args: Value) -> tuple[Value, Value]:
    placement, directions = "auto", ["ascend"]
    if len(args) > 1 and is_text(args[-2]) and to_text(args[-2]).lower() == "missingplacement":
        placement, args = choice(args[-1], "auto", "first", "last"), args[:-2]
    if args and type(args[-1]) in (str, Cell, Strings):
        words = [word.lower() for word in to_texts(args[-1])]
        if set(words) <= {"ascend", "descend"}:
            directions, args = words, args[:-1]
    (which,) = at_most(args, 1)
    if is_empty(which) or is_numeric(which):
        numbers = range(1, shape_of(x)[1] + 1) if is_empty(which) else whole_numbers(which)
        signs = [number > 0 for number in numbers]
        which = normal(np.array([abs(number) for number in numbers], float))
    else:
        signs = [True] * len(to_texts(which))
    if type(x) is not Table:
        keys = [sort_keys(index(x, [":", float(k)])) for k in whole_numbers(which)]
    elif is_text(which) and to_texts(which)[0] in {"RowNames", "Row"} - set(x.columns):
        keys = [sort_keys(strings(x.row_names, (-1, 1)))]
    else:
        keys = [sort_keys(x.columns[name]) for name in variable_names(x, which)]
    order = np.arange(shape_of(x)[0])
    ways = directions * len(keys) if len(directions) == 1 else directions
    for key, ascend, way in reversed(list(zip(keys, signs, ways, strict=True))):
        for part in key.T[::-1]:
            order = order[_order(part[order], 0, way == "descend" or not ascend, placement)]
    return take_rows(x, order), column(order + 1)


def _top(descend: bool, x: Value, count: Value, dim: Value = None) -> tuple[Value, Value]:
    keys, axis = along(sort_keys(x), dim)
    order = _order(keys, axis, descend, "last").take(
        range(min(to_int(count), keys.shape[axis])), axis
    )
    return _permuted(x, order, axis), order + 1.0


def issorted(x: Value, *args: Value) -> bool:
    rest, flags = split_flags(args, "ascend", "descend", "rows")
    if "rows" in flags:
        return bool((np.diff(sortrows(x, *flags - {"rows"})[1], axis=0) > 0).all())
    keys, axis = along(sort_keys(x), *at_most(rest, 1))
    return bool((np.diff(_order(keys, axis, "descend" in flags), axis=axis) > 0).all())


def tiedrank(x: Value) -> tuple[np.ndarray, np.ndarray]:
    """Average ranks, and half the sum of t^3 - t over the groups of t ties."""

    def ranks(values: np.ndarray) -> np.ndarray:
        ordered = np.sort(values)
        both = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
        return np.where(np.isnan(values), np.nan, (both + 1) / 2)

    keys, axis = along(sort_keys(x))
    result = np.apply_along_axis(ranks, axis, keys)
    n = (result == result).sum(axis, keepdims=True)
    return result, n * (n + 1) * (2 * n + 1.0) - 6 * np.nansum(result**2, axis, keepdims=True)


def as_column(x: Value) -> Value:
    """The items of a set, one a row. A char row among cells is one item."""
    return x if type(x) is Table else reshaped(x, (-1, 1))


def like_set(items: Value, *sources: Value) -> Value:
    """A column of items, turned into a row if every source is a row."""
    rows = type(items) is not Table and all(map(is_row, sources))
    return reshaped(items, (1, -1)) if rows else items


def text_as_cell(x: Value) -> Value:
    """A char array as a cell array of its rows."""
    return cell(to_texts(x), (-1, 1))


def topkrows(x: Value, count: Value, which: Value = EMPTY, way: Value = "descend") -> Value:
    rows = sortrows(x, which, way, "MissingPlacement", "last")[1][: to_int(count)]
    return take_rows(x, rows.ravel().astype(int) - 1), rows


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "maxk": partial(_top, True),
    "mink": partial(_top, False),
}
