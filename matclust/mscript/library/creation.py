"""Constants and new arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import SHORT_SIDES, at_most, choice, flat, floats, matrix, sizes
from matclust.mscript.memory import check_size
from matclust.mscript.values import (
    DTYPES,
    EMPTY,
    Shape,
    Value,
    cast,
    elements,
    is_text,
    to_float,
    to_int,
    to_text,
)

_DOUBLE = DTYPES["double"]
_INTEGERS = [name for name, dtype in DTYPES.items() if dtype.kind in "iu"]


def _layout(args: Sequence[Value], dtype: np.dtype) -> tuple[Shape, np.dtype]:
    """The size and class in ``(m, n)``, ``(m, n, 'int8')`` or ``(m, n, 'like', x)``."""
    if len(args) > 1 and type(args[-2]) is not float and is_text(args[-2]):
        choice(args[-2], "like")
        args, dtype = args[:-2], elements(args[-1]).real.dtype
    elif args and type(args[-1]) is not float and is_text(args[-1]):
        args, dtype = args[:-1], DTYPES[choice(args[-1], "double", "single", "logical", *_INTEGERS)]
    shape = sizes(args)
    check_size(shape, dtype.itemsize)
    return shape, dtype


def _filled(value: float | bool) -> Callable[..., Value]:
    dtype = np.dtype(type(value))

    def fill(*args: Value) -> Value:
        if not args:
            return value
        shape, kind = _layout(args, dtype)
        return np.full(shape, cast(np.array([value]), kind)[0] if kind != dtype else value, kind)

    return fill


def zeros(*args: Value) -> Value:
    if 0 < len(args) < 3 and type(args[0]) is type(args[-1]) is float:
        rows, columns = SHORT_SIDES.get(args[0]), SHORT_SIDES.get(args[-1])
        if rows and columns:  # These need no check of the free memory.
            return np.zeros((rows, columns))
    return np.zeros(*_layout(args, _DOUBLE))


def ones(*args: Value) -> Value:
    array = zeros(*args)
    array.fill(1)
    return array


def eye(*args: Value) -> Value:
    array = zeros(*args)
    _, columns = at_most(array.shape, 2)
    array.ravel()[: columns**2 : columns + 1] = 1
    return array


def eps(x: Value = 1.0) -> Value:
    if is_text(x):
        return np.finfo(DTYPES[choice(x, "double", "single")]).eps
    return math.ulp(x) if type(x) is float and math.isfinite(x) else np.spacing(abs(floats(x)))


def _float_limit(name: str, kind: Value = "double") -> Value:
    return getattr(np.finfo(DTYPES[choice(kind, "double", "single")]), name)


def _integer_limit(name: str, kind: Value = "int32") -> Value:
    dtype = DTYPES[choice(to_text(kind), *_INTEGERS)]
    return np.array(getattr(np.iinfo(dtype), name), dtype)


def linspace(first: Value, last: Value, count: Value = 100.0) -> Value:
    n = max(math.floor(to_float(count)), 0)
    check_size((1, n))
    a, b = flat(first).item(), flat(last).item()
    points = a + np.arange(n) * (b - a) / max(n - 1, 1)
    points[-1:] = b
    return points


def logspace(first: Value, last: Value, count: Value = 50.0) -> Value:
    return 10.0 ** linspace(first, math.log10(math.pi) if last == math.pi else last, count)


def _grid(indexing: Any, *axes: Value, nargout: int) -> tuple[Value, ...]:
    vectors = [flat(axis) for axis in axes]
    if len(vectors) == 1:
        vectors *= max(nargout, 2 if indexing == "xy" else 1)
    check_size(tuple(map(len, vectors)), 8 * len(vectors))
    grids = np.meshgrid(*vectors, indexing=indexing)
    return tuple(grid.reshape(-1, 1) if grid.ndim == 1 else grid for grid in grids)


def magic(order: Value) -> Value:
    """A magic square, by the Siamese method, by complements, or by Strachey's method."""
    n = max(to_int(order), 0)
    check_size((n, n))
    i, j = np.indices((n, n)) + 1.0
    if n % 2:
        return n * ((i + j - (n + 3) // 2) % n) + (i + 2 * j - 2) % n + 1
    if n % 4 == 0:
        square = (i - 1) * n + j
        return np.where(i % 4 // 2 == j % 4 // 2, n * n + 1 - square, square)
    half, k = n // 2, (n - 2) // 4
    quarter = magic(float(half))
    square = np.block([[quarter + step * half**2 for step in row] for row in ((0, 2), (3, 1))])
    swapped = np.zeros((half, n), bool)
    swapped[:, :k] = swapped[:, n - k + 1 :] = True
    swapped[k, [0, k]] = False, True
    top, bottom = square[:half], square[half:]
    return np.vstack([np.where(swapped, bottom, top), np.where(swapped, top, bottom)])


def hilb(order: Value) -> Value:
    n = to_int(order)
    check_size((n, n))
    return 1 / (np.indices((n, n)).sum(axis=0) + 1)


def pascal(order: Value) -> Value:
    n = to_int(order)
    return np.array([[float(math.comb(i + j, i)) for j in range(n)] for i in range(n)])


def toeplitz(first: Value, top: Value = None) -> Value:
    down, across = flat(first), flat(first if top is None else top)
    offsets = np.subtract.outer(np.arange(len(down)), np.arange(len(across)))
    return np.concatenate([across[:0:-1], down])[offsets + len(across) - 1]


def hankel(first: Value, bottom: Value = None) -> Value:
    down = flat(first)
    across = np.zeros_like(down) if bottom is None else flat(bottom)
    offsets = np.add.outer(np.arange(len(down)), np.arange(len(across)))
    return np.concatenate([down, across[1:]])[offsets]


def blkdiag(*blocks: Value) -> Value:
    result = EMPTY
    for block in map(matrix, blocks):
        right = np.zeros((len(result), block.shape[1]))
        left = np.zeros((len(block), result.shape[1]))
        result = np.block([[result, right], [left, block]])
    return result


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "true": _filled(True),
    "false": _filled(False),
    **dict.fromkeys(["NaN", "nan"], _filled(math.nan)),
    **dict.fromkeys(["Inf", "inf"], _filled(math.inf)),
    **dict.fromkeys(["i", "j"], lambda: 1j),
    "pi": lambda: math.pi,
    "flintmax": lambda: 2.0**53,
    "realmax": partial(_float_limit, "max"),
    "realmin": partial(_float_limit, "tiny"),
    "intmax": partial(_integer_limit, "max"),
    "intmin": partial(_integer_limit, "min"),
    "meshgrid": partial(_grid, "xy"),
    "ndgrid": partial(_grid, "ij"),
    "vander": lambda x: np.vander(flat(x)),
}
