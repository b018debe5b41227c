"""Test matrices, and tests of a whole array."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, flat, floats, invalid, matrix, sizes
from matclust.mscript.library.sets import unique
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, numel, shape_of, to_float, to_int


def _side(n: Value) -> int:
    check_size((to_int(n),) * 2)
    return to_int(n)


def _uniform_data(*args: Value) -> Value:
    """What ``rand('state', j)`` starts with. The script's own stream is left as it was."""
    if len(args) < 2:
        raise invalid("'uniformdata' needs a size and a seed.", "'uniformdata' 需要大小和种子。")
    shape, before = sizes(args[:-1]), matclust.rng(nargout=1)
    try:
        matclust.rand("state", to_int(args[-1]), nargout=0)
        return np.reshape(matclust.rand(*shape, nargout=1), shape)
    finally:
        matclust.rng(before, nargout=0)


def gallery(name: Value, *args: Value) -> Value:
    name = choice(name, "uniformdata", "circul", "lehmer", "minij", "orthog")
    if name == "uniformdata":
        return _uniform_data(*args)
    if len(args) != 1:
        raise unsupported(f"'{name}' with other than one argument", f"'{name}' 的这种参数个数")
    if name == "circul":
        row = np.arange(1.0, _side(*args) + 1) if numel(*args) == 1 else flat(*args)
        return np.array([np.roll(row, shift) for shift in range(_side(float(len(row))))])
    n = _side(*args)
    places = np.indices((n, n)) + 1.0
    if name == "orthog":
        return np.sqrt(2 / (n + 1)) * np.sin(places.prod(axis=0) * (np.pi / (n + 1)))
    return places.min(axis=0) / (places.max(axis=0) if name == "lehmer" else 1)


def numunique(x: Value, *args: Value) -> int:
    for flag in args:
        choice(flag, "rows")
    found = unique(x, *args)[0]
    return shape_of(found)[0] if args else numel(found)


def pagemtimes(a: Value, b: Value) -> Value:
    x, y = floats(a), floats(b)
    return x * y if 1 in (x.size, y.size) else np.einsum("ij...,jk...->ik...", x, y)


def unwrap(x: Value, jump: Value = np.pi) -> Value:
    return np.unwrap(floats(x), to_float(jump), axis=int(len(floats(x)) == 1))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "allfinite": lambda x: np.isfinite(floats(x)).all(),
    "anynan": lambda x: np.isnan(floats(x)).any(),
    "allunique": lambda x: numunique(x) == numel(x),
    "istril": lambda x: not np.triu(matrix(x), 1).any(),
    "istriu": lambda x: not np.tril(matrix(x), -1).any(),
}
