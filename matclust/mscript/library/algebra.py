"""Linear algebra."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript import operators
from matclust.mscript.library._args import (
    DOUBLE,
    along,
    choice,
    floats,
    is_vector,
    matrix,
    mismatch,
)
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, is_text, to_float, to_int, wrong_class


def square(x: Value) -> np.ndarray:
    """A floating-point matrix that must be square."""
    array = matrix(x)
    if array.shape[0] != array.shape[1]:
        raise wrong_class(x, "a square matrix", "方阵")
    return array


def norm(x: Value, p: Value = 2.0) -> Value:
    if p == 2.0 and type(x) is np.ndarray and x.dtype is DOUBLE and x.size in x.shape:
        values = x.ravel()
        total = values.dot(values)
        if 1e-290 < total < math.inf:
            return math.sqrt(total)
    if type(x) is float:
        return abs(x)
    array = matrix(x)
    word = choice(p, "fro", "inf") if is_text(p) else None
    order = {"fro": 2.0, "inf": math.inf, None: None}[word] or to_float(p)
    largest = abs(array).max(initial=0)
    if not 0 < largest < math.inf:
        return largest
    if word != "fro" and not is_vector(x):
        return np.linalg.norm(array, order)
    if order == 0:
        return float(np.count_nonzero(array))
    scale = 2.0 ** math.frexp(largest)[1]  # So that squares neither overflow nor vanish.
    return np.linalg.norm(array.ravel() / scale, order) * scale


def inv(x: Value, *, session: Session | None = None) -> Value:
    array = square(x)
    try:
        inverse = np.linalg.inv(array)
    except np.linalg.LinAlgError:
        inverse = np.full_like(array, np.inf)
    if (array == array.T).all():  # MATLAB keeps symmetry exactly, and `eig` and `mvnrnd` need it.
        inverse = (inverse + inverse.T) / 2
    # A bound on the condition number, which is quick to find and clears most matrices.
    if array.size * abs(np.vdot(array, array) * np.vdot(inverse, inverse)) < 1e13:
        return inverse
    condition = abs(array).sum(0).max(initial=0) * abs(inverse).sum(0).max(initial=0)
    if session and not condition * np.finfo(array.dtype).eps < 1:
        session.warn(
            "MATLAB:singularMatrix" if np.isinf(inverse).all() else "MATLAB:nearlySingularMatrix",
            "The matrix is singular, or nearly so: its inverse is not to be trusted.",
            "矩阵为奇异或接近奇异，其逆矩阵不可靠。",
        )
    return inverse


def _tolerance(array: np.ndarray, values: np.ndarray, given: Value) -> float:
    """The size up to which a singular value counts as zero."""
    if given is not None:
        return to_float(given)
    return max(array.shape) * np.spacing(values.max(initial=0))


def rank(x: Value, tolerance: Value = None) -> float:
    values = np.linalg.svd(matrix(x), compute_uv=False)
    return float((values > _tolerance(matrix(x), values, tolerance)).sum())


def pinv(x: Value, tolerance: Value = None) -> Value:
    u, values, vh = np.linalg.svd(matrix(x), full_matrices=False)
    kept = values > _tolerance(matrix(x), values, tolerance)
    return (vh[kept].conj().T / values[kept]) @ u[:, kept].conj().T


def null(x: Value) -> Value:
    return np.linalg.svd(matrix(x))[2][int(rank(x)) :].conj().T


def orth(x: Value) -> Value:
    return np.linalg.svd(matrix(x), full_matrices=False)[0][:, : int(rank(x))]


def rref(x: Value) -> tuple[Value, Value]:
    array, pivots = matrix(x).copy(), list[float]()
    tolerance = max(array.shape) * np.finfo(float).eps * abs(array).sum(1).max(initial=0)
    for j in range(array.shape[1]):
        i = len(pivots)
        if abs(array[i:, j]).max(initial=0) <= tolerance:
            array[i:, j] = 0
            continue
        best = i + int(abs(array[i:, j]).argmax())
        array[[i, best]] = array[[best, i]]
        row = array[i] / array[i, j]
        array -= np.outer(array[:, j], row)
        array[i] = row
        pivots.append(j + 1.0)
    return array, np.array(pivots)


def dot(a: Value, b: Value, dim: Value = None) -> Value:
    x, y = floats(a), floats(b)
    if dim is None and is_vector(a) and is_vector(b) and x.size == y.size:
        return np.vdot(x, y)
    if x.shape != y.shape:
        raise mismatch(a, b)
    products, axis = along(x.conj() * y, dim)
    return products.sum(axis, keepdims=True)


def cross(a: Value, b: Value, dim: Value = None) -> Value:
    x, y = floats(a), floats(b)
    if x.shape != y.shape:
        x, y = x.reshape(1, -1), y.reshape(1, -1)
    if 3 not in x.shape:
        raise wrong_class(a, "vectors of length 3", "长度为 3 的向量")
    return np.cross(x, y, axis=x.shape.index(3) if dim is None else to_int(dim) - 1)


def kron(a: Value, b: Value) -> Value:
    x, y = matrix(a), matrix(b)
    check_size((x.size, y.size))
    return np.kron(x, y)


def _matrix_function(name: str) -> Callable[[Value], Value]:
    def function(x: Value) -> Value:
        from scipy import linalg

        return getattr(linalg, name)(square(x))

    return function


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _matrix_function(name) for name in ("expm", "logm", "sqrtm")},
    "det": lambda x: np.linalg.det(square(x)),
    "trace": lambda x: np.trace(square(x)),
    "cond": lambda x, p=2.0: np.linalg.cond(matrix(x), "fro" if p == "fro" else to_float(p)),
    "rcond": lambda x: 1 / np.linalg.cond(square(x), 1),
    "linsolve": lambda a, b: operators.mldivide(a, b),
    "issymmetric": lambda x: np.array_equal(matrix(x), matrix(x).T),
    "ishermitian": lambda x: np.array_equal(matrix(x), matrix(x).conj().T),
    "isdiag": lambda x: not (np.triu(matrix(x), 1).any() or np.tril(matrix(x), -1).any()),
}
