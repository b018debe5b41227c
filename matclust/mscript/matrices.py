"""The matrix operators that need linear algebra."""

from __future__ import annotations

import numpy as np

from matclust.errors import warn
from matclust.mscript.errors import ScriptError
from matclust.mscript.values import size_text


def solve(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    r"""``a \ b``: the solution if `a` is square, and otherwise a least-squares one."""
    if a.ndim > 2 or b.ndim > 2 or len(a) != len(b):
        raise ScriptError(
            "MATLAB:dimagree",
            "The matrices' sizes do not agree for a matrix division. To divide element by "
            "element, use './'.",
            "矩阵维度不一致，无法做矩阵除法。要按元素相除，请使用 './'。",
        )
    shape = a.shape[1], b.shape[1]
    if a.size == 0:
        return np.zeros(shape)
    if not np.isfinite(a).all():
        return np.full(shape, np.nan)
    if len(a) != a.shape[1]:
        return _least_squares(a, b)
    try:
        return np.linalg.solve(a, b)
    except np.linalg.LinAlgError:
        warn("MATLAB:singularMatrix", "The matrix is singular to working precision.")
        return np.full(shape, np.inf)


def _least_squares(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Where there are many solutions, MATLAB's has at most rank(a) non-zero rows."""
    solution, _, rank, _ = np.linalg.lstsq(a, b)
    if rank == a.shape[1]:
        return solution
    from scipy.linalg import qr

    if rank < min(a.shape):
        warn("MATLAB:rankDeficientMatrix", f"The matrix is rank deficient: its rank is {rank}.")
    used = qr(a, mode="r", pivoting=True)[1][:rank]
    solution[:] = 0
    solution[used] = np.linalg.lstsq(a[:, used], b)[0]
    return solution


def matrix_power(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """``a ^ b``, where one is a square matrix and the other a scalar."""
    matrix, scalar = (a, b) if b.size == 1 else (b, a)
    if scalar.size != 1 or matrix.shape != (len(matrix),) * 2:
        sizes = size_text(a), size_text(b)
        raise ScriptError(
            "MATLAB:mpower:notScalarAndSquareMatrix",
            "'^' needs a square matrix and a scalar, not {} and {}. To raise each element, "
            "use '.^'.".format(*sizes),
            "'^' 需要方阵和标量，而不是 {} 和 {}。要按元素求幂，请使用 '.^'。".format(*sizes),
        )
    number = scalar.item()
    if matrix is a and np.isreal(number) and float(number).is_integer():
        base = solve(a, np.eye(len(a), dtype=a.dtype)) if number < 0 else a
        return np.linalg.matrix_power(base, abs(int(number)))
    if not np.isfinite(matrix).all():
        return np.full(matrix.shape, np.nan)
    is_hermitian = np.array_equal(matrix, matrix.conj().T)
    values, vectors = np.linalg.eigh(matrix) if is_hermitian else np.linalg.eig(matrix)
    raised = np.emath.power(values, number) if matrix is a else np.emath.power(number, values)
    return np.real_if_close(vectors * raised @ np.linalg.inv(vectors))
