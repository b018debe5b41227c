"""Sizes, and rearranging arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    along,
    invalid,
    is_empty,
    is_row,
    is_vector,
    positions,
    reshaped,
    sizes,
    take_rows,
    whole_numbers,
    with_axes,
)
from matclust.mscript.memory import check_size
from matclust.mscript.subscripts import folded
from matclust.mscript.values import (
    Object,
    Shape,
    Table,
    Value,
    elements,
    normal,
    numel,
    rebuilt,
    shape_of,
    to_int,
    wrong_class,
)


@lru_cache(maxsize=64)
def _as_row(shape: Shape) -> np.ndarray:
    """Values are never changed in place while something else holds them, so this can be shared."""
    return np.array([shape], float)


def size(x: Value, *dims: Value, nargout: int) -> Value:
    shape = x.shape if type(x) is np.ndarray else shape_of(x)
    if len(dims) == 1 and type(dims[0]) is float:
        if dims[0] == 1.0:
            return float(shape[0])
        if dims[0] == 2.0:
            return float(shape[1])
    if dims:
        axes = [axis for dim in dims for axis in positions(dim).flat]
        shape = tuple(shape[axis] if axis < len(shape) else 1 for axis in axes)
    if nargout <= 1:
        return _as_row(shape)
    if len(shape) != nargout:
        shape += (1,) * nargout
        shape = (*shape[: nargout - 1], math.prod(shape[nargout - 1 :]))
    return tuple(map(float, shape))


def numel_(x: Value) -> float:
    if type(x) is np.ndarray:
        return float(x.size)
    return 1.0 if type(x) is float else float(numel(x))


def length(x: Value) -> float:
    shape = x.shape if type(x) is np.ndarray else shape_of(x)
    return 0.0 if 0 in shape else float(max(shape))


def reshape(x: Value, first: Value, *others: Value) -> Value:
    if others:
        shape = tuple([-1 if is_empty(arg) else to_int(arg) for arg in (first, *others)])
    else:
        shape = tuple(whole_numbers(first))
    count = numel(x)
    if shape.count(-1) == 1 and (known := -math.prod(shape)):
        place = shape.index(-1)
        shape = (*shape[:place], count // known, *shape[place + 1 :])
    if math.prod(shape) != count or len(shape) < 2 or min(shape) < 0:
        wanted = "×".join(map(str, shape))
        raise invalid(
            f"{count} elements cannot be reshaped to {wanted}.",
            f"{count} 个元素无法重排为 {wanted}。",
        )
    return reshaped(x, shape)


def _rearranged(x: Value, move: Callable[[np.ndarray], np.ndarray]) -> Value:
    """An array of any class, or a table, with its elements moved."""
    if not isinstance(x, (Table, Object)):
        return rebuilt(x, move(elements(x)))
    places = move(np.arange(numel(x)).reshape(shape_of(x), order="F"))
    if isinstance(x, Object):
        return reshaped(x.index([normal(places.ravel(order="F") + 1.0)]), places.shape)
    names = [list(x.columns)[place // x.height] for place in places[0]]
    if len(set(names)) < len(names):
        raise wrong_class(x, "an array", "数组")
    columns = {name: x.columns[name] for name in names}
    return take_rows(Table(columns, x.height, x.row_names), places[:, 0] % x.height)


def repmat(x: Value, first: Value, *others: Value) -> Value:
    counts = sizes([first, *others])
    if type(x) is np.ndarray and len(counts) == 2 == x.ndim:
        check_size((x.size, *counts), x.itemsize)
        tiles = np.empty((counts[0], len(x), counts[1], x.shape[1]), x.dtype)
        tiles[...] = x[:, None]
        return tiles.reshape(counts[0] * len(x), counts[1] * x.shape[1])

    def tile(array: np.ndarray) -> np.ndarray:
        array = with_axes(array, len(counts))
        check_size((array.size, *counts), array.itemsize)
        return np.tile(array, counts + (1,) * (array.ndim - len(counts)))

    return _rearranged(x, tile)


def repelem(x: Value, *counts: Value) -> Value:
    if len(counts) == 1:
        counts = (1.0, *counts) if is_row(x) else (*counts, 1.0)

    def repeat(array: np.ndarray) -> np.ndarray:
        array = with_axes(array, len(counts))
        for axis, count in enumerate(map(whole_numbers, counts)):
            check_size((array.size, sum(count) // max(len(count), 1)), array.itemsize)
            array = np.repeat(array, count, axis)
        return array

    return _rearranged(x, repeat)


def permute(x: Value, order: Value) -> Value:
    axes = positions(order).ravel()
    return _rearranged(x, lambda array: with_axes(array, len(axes)).transpose(axes))


def ipermute(x: Value, order: Value) -> Value:
    return permute(x, normal(positions(order).ravel().argsort() + 1.0))


def squeeze(x: Value) -> Value:
    shape = shape_of(x)
    kept = tuple(length for length in shape if length != 1)
    return x if len(shape) == 2 else reshaped(x, kept + (1,) * (2 - len(kept)))


def shiftdim(x: Value, count: Value = None) -> Value:
    shape = shape_of(x)
    leading = next((axis for axis, length in enumerate(shape) if length != 1), 0)
    n = leading if count is None else to_int(count)
    if n < 0:
        return reshaped(x, (1,) * -n + shape)
    return permute(x, normal(np.roll(np.arange(1.0, len(shape) + 1), -n))), n


def flip(x: Value, dim: Value = None) -> Value:
    return _rearranged(x, lambda array: np.flip(*along(array, dim)))


def circshift(x: Value, shift: Value, dim: Value = None) -> Value:
    steps = whole_numbers(shift)

    def roll(array: np.ndarray) -> np.ndarray:
        if len(steps) > 1:
            return np.roll(with_axes(array, len(steps)), steps, tuple(range(len(steps))))
        array, axis = along(array, dim)
        return np.roll(array, steps[0], axis)

    return _rearranged(x, roll)


def diag(x: Value, offset: Value = 0.0) -> Value:
    array, k = elements(x), to_int(offset)
    if is_vector(x):
        check_size((array.size + abs(k),) * 2, array.itemsize)
        return np.diag(array.ravel(), k)
    return array if array.shape == (0, 0) else np.diag(array, k).reshape(-1, 1).copy()


def sub2ind(shape: Value, *subscripts: Value) -> Value:
    lengths = folded(tuple(whole_numbers(shape)), len(subscripts))
    places = [positions(s, length) for s, length in zip(subscripts, lengths, strict=True)]
    return np.ravel_multi_index(places, lengths, order="F") + 1.0


def ind2sub(shape: Value, index: Value, *, nargout: int) -> tuple[Value, ...]:
    rest, subscripts = positions(index), []
    for length in folded(tuple(whole_numbers(shape)), max(nargout, 1))[:-1]:
        rest, place = np.divmod(rest, length)
        subscripts.append(place + 1.0)
    return (*subscripts, rest + 1.0)


def rot90(x: Value, turns: Value = 1.0) -> Value:
    return _rearranged(x, lambda array: np.rot90(array, to_int(turns)))


def tril(x: Value, offset: Value = 0.0) -> Value:
    return np.tril(elements(x), to_int(offset))


def triu(x: Value, offset: Value = 0.0) -> Value:
    return np.triu(elements(x), to_int(offset))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ndims": lambda x: len(shape_of(x)),
    "height": lambda x: shape_of(x)[0],
    "width": lambda x: shape_of(x)[1],
    "isempty": lambda x: 0 in shape_of(x),
    "isscalar": lambda x: shape_of(x) == (1, 1),
    "isvector": is_vector,
    "isrow": is_row,
    "iscolumn": lambda x: shape_of(x)[1:] == (1,),
    "ismatrix": lambda x: len(shape_of(x)) == 2,
    "flipud": lambda x: flip(x, 1.0),
    "fliplr": lambda x: flip(x, 2.0),
    "flipdim": flip,
}
