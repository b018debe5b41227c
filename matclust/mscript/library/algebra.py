"""Linear algebra. Sparse matrices are held as full ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript import operators
from matclust.mscript.library._args import (
    DOUBLE,
    along,
    at_most,
    choice,
    flat,
    floats,
    invalid,
    is_empty,
    is_vector,
    matrix,
    mismatch,
    positions,
    sizes,
    split_flags,
    whole_numbers,
)
from matclust.mscript.memory import check_size
from matclust.mscript.values import EMPTY, Value, is_text, to_float, to_int, wrong_class

if TYPE_CHECKING:
    from matclust.mscript.session import Session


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
    array = matrix(x)
    word = choice(p, "fro", "inf") if is_text(p) else None
    order = {"fro": 2.0, "inf": math.inf, None: None}[word] or to_float(p)
    largest = abs(array).max(initial=0)
    if not 0 < largest < math.inf:
        return largest
    if word != "fro" and not is_vector(x):
        return np.linalg.norm(array, order)
    scale = 2.0 ** math.frexp(largest)[1]  # So that squares neither overflow nor vanish.
    return np.linalg.norm(array.ravel() / scale, order) * scale


def inv(x: Value, *, session: Session | None = None) -> Value:
    array = square(x)
    try:
        inverse = np.linalg.inv(array)
    except np.linalg.LinAlgError:
        inverse = np.full_like(array, np.inf)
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


def chol(x: Value, triangle: Value = "upper", *, nargout: int) -> tuple[Value, Value]:
    array, lower = square(x), choice(triangle, "upper", "lower") == "lower"
    for order in range(len(array), -1, -1):
        try:
            factor = np.linalg.cholesky(array[:order, :order], upper=not lower)
            break
        except np.linalg.LinAlgError:
            if nargout < 2:
                raise invalid("The matrix must be positive definite.", "矩阵必须正定。") from None
    return factor, 0 if order == len(array) else order + 1


def lu(x: Value, *, nargout: int) -> Value:
    from scipy.linalg import lu

    permutation, lower, upper = lu(matrix(x))
    if nargout < 2:
        packed = np.zeros_like(matrix(x))
        packed[:, : lower.shape[1]] = np.tril(lower, -1)
        packed[: len(upper)] += upper
        return packed
    return (permutation @ lower, upper) if nargout == 2 else (lower, upper, permutation.T)


def qr(x: Value, economy: Value = None, *, nargout: int) -> Value:
    if is_text(economy):
        choice(economy, "econ")
    if nargout < 3:
        q, r = np.linalg.qr(matrix(x), "complete" if economy is None else "reduced")
        return (q, r) if nargout == 2 else r
    from scipy.linalg import qr

    q, r, order = qr(matrix(x), mode="full" if economy is None else "economic", pivoting=True)
    return q, r, order + 1.0 if economy == 0.0 else np.eye(len(order))[:, order]


def svd(x: Value, *args: Value, nargout: int) -> Value:
    rest, flags = split_flags(args, "econ", "vector", "matrix")
    array = _finite(matrix(x))
    if nargout < 2:
        values = np.linalg.svd(array, compute_uv=False)
        return np.diag(values) if "matrix" in flags else values.reshape(-1, 1)
    economy = "econ" in flags or (bool(rest) and len(array) > array.shape[1])
    if not economy:
        check_size((max(array.shape),) * 2)
    u, values, vh = np.linalg.svd(array, full_matrices=not economy)
    middle = np.zeros((u.shape[1], len(vh)), values.dtype)
    np.fill_diagonal(middle, values)
    return u, values.reshape(-1, 1) if "vector" in flags else middle, vh.conj().T


def svds(x: Value, count: Value = 6.0, *, nargout: int) -> Value:
    k = to_int(count)
    u, values, v = svd(x, "econ", "vector", nargout=3)
    return values[:k] if nargout < 2 else (u[:, :k], np.diag(values[:k, 0]), v[:, :k])


def _finite(array: np.ndarray) -> np.ndarray:
    if not np.isfinite(array).all():
        raise invalid("The matrix must not hold NaN or Inf.", "矩阵不能包含 NaN 或 Inf。")
    return array


def _eigenpairs(a: Value, b: Value) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and vectors. Those of an exactly symmetric problem are real, and ascend."""
    matrices = [_finite(square(x)) for x in ((a,) if is_empty(b) else (a, b))]
    symmetric = all((m == m.conj().T).all() for m in matrices)
    if len(matrices) == 1:
        return np.linalg.eigh(matrices[0], "U") if symmetric else np.linalg.eig(matrices[0])
    from scipy import linalg

    if symmetric and np.linalg.eigvalsh(matrices[1])[0] > 0:
        return linalg.eigh(*matrices, lower=False)
    values, vectors = linalg.eig(*matrices)
    return values, vectors / (abs(vectors.real) + abs(vectors.imag)).max(axis=0)


def eig(x: Value, *args: Value, nargout: int) -> Value:
    rest, flags = split_flags(args, "vector", "matrix", "balance")
    values, vectors = _eigenpairs(x, *at_most(rest, 1))
    diagonal = "matrix" in flags or (nargout > 1 and "vector" not in flags)
    result = np.diag(values) if diagonal else values.reshape(-1, 1)
    return result if nargout < 2 else (vectors, result)


_EIGS_ORDER: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    **dict.fromkeys(["largestabs", "lm"], lambda values: -abs(values)),
    **dict.fromkeys(["smallestabs", "sm"], abs),
    **dict.fromkeys(["largestreal", "la", "lr"], lambda values: -values.real),
    **dict.fromkeys(["smallestreal", "sa", "sr"], lambda values: values.real),
}
# These steer an iteration, and all the eigenvalues are found directly.
_EIGS_OPTIONS = ("Tolerance", "MaxIterations", "SubspaceDimension", "StartVector", "Display")


def eigs(x: Value, *args: Value, nargout: int) -> Value:
    b = None
    if args and type(args[0]) is np.ndarray and args[0].size != 1:
        b, args = args[0], args[1:]
    for name in args[2::2]:
        if type(name) is not dict:
            choice(name, *_EIGS_OPTIONS)
    count, sigma = (*args, *(6.0, "lm")[len(args) :])[:2]
    values, vectors = _eigenpairs(x, b)
    keys = (
        _EIGS_ORDER[choice(sigma, *_EIGS_ORDER)](values) if is_text(sigma) else abs(values - sigma)
    )
    kept = keys.argsort(kind="stable")[: to_int(count)]
    if nargout < 2:
        return values[kept].reshape(-1, 1)
    return vectors[:, kept], np.diag(values[kept]), 0.0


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


def speye(*size: Value) -> Value:
    result = sparse(*map(float, sizes(size)))
    np.fill_diagonal(result, 1)
    return result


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
    "full": lambda x: x,
    "issparse": lambda x: False,
    "spones": lambda x: (matrix(x) != 0) * 1.0,
    "spalloc": lambda m, n, count: sparse(m, n),
}
