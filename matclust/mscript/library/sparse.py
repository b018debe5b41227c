"""Sparse matrices, which are held as full ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    flat,
    floats,
    matrix,
    positions,
    sizes,
    whole_numbers,
)
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import EMPTY, Value, normal


def sparse(*args: Value) -> Value:
    if len(args) == 1:
        return args[0]
    if len(args) == 2:
        args = (EMPTY, EMPTY, EMPTY, *args)
    i, j, values, m, n, _ = at_most(args, 6)
    shape = None if m is None else sizes([m, n])
    rows = positions(i, shape[0] if shape else None).ravel(order="F")
    columns = positions(j, shape[1] if shape else None).ravel(order="F")
    shape = shape or (rows.max(initial=-1) + 1, columns.max(initial=-1) + 1)
    check_size(shape)
    result = np.zeros(shape, floats(values).dtype)
    rows, columns, entries = np.broadcast_arrays(rows, columns, flat(values))
    np.add.at(result, (rows, columns), entries)
    return result


def spdiags(diagonals: Value, offsets: Value, m: Value, n: Value) -> Value:
    result = sparse(m, n)
    rows, columns = result.shape
    for values, offset in zip(matrix(diagonals).T, whole_numbers(offsets), strict=True):
        i = np.arange(max(0, -offset), min(rows, columns - offset))
        result[i, i + offset] = values[i + offset if rows >= columns else i]
    return result


def spfun(f: Value, x: Value, *, session: Session) -> Value:
    result = matrix(x).copy()
    result[result != 0] = flat(session.call(f, normal(result[result != 0][:, None]))[0])
    return result


def speye(*size: Value) -> Value:
    result = sparse(*map(float, sizes(size)))
    np.fill_diagonal(result, 1)
    return result


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "full": lambda x: x,
    "issparse": lambda x: False,
    "spones": lambda x: (matrix(x) != 0) * 1.0,
    "spalloc": lambda m, n, count: sparse(m, n),
}
