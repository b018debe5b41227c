"""Factorizations, eigenvalues and singular values."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust.mscript.library._args import at_most, choice, invalid, is_empty, matrix, split_flags
from matclust.mscript.library.algebra import square
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, is_text, to_int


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
    rest, flags = split_flags(args, "vector", "matrix", "balance", "nobalance")
    if nargout < 2 and not args:
        array = _finite(square(x))
        is_symmetric = (array == array.conj().T).all()
        values = np.linalg.eigvalsh(array, "U") if is_symmetric else np.linalg.eigvals(array)
        return values[:, None]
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
