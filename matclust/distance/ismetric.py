"""ismetric: whether distances keep the four axioms of a metric."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_vector, n_from_condensed, real_array
from matclust._compat.outputs import outputs
from matclust._compat.scalars import shown
from matclust._runtime.resources import require_memory
from matclust.distance._ismetric import broken_axiom
from matclust.distance._squareform import to_matrix
from matclust.errors import InputError


def ismetric(D: Any, *, nargout: int | None = None) -> Any:
    """Test distances for non-negativity, identity, symmetry and the triangle inequality.

    MATLAB has no such function. The time grows as the cube of the rows. ::

        [ok, why] = ismetric(D)

    Parameters
    ----------
    D : array_like
        A vector from `pdist`, or a square matrix. Each row counts as a different object, so a
        zero between two rows breaks identity. NaN breaks non-negativity.

    Returns
    -------
    ok : bool
        Whether all four axioms hold. Rounding in the last bits is forgiven.
    why : str
        The first axiom broken, with its rows; or '' if none is.

    Examples
    --------
    >>> [ok, why] = ismetric([1, 4, 1])
    >>> ok, why
    (False, 'The triangle inequality fails for rows 1, 2 and 3: D(1,3) = 4 is more than ...')
    """
    wanted = outputs("ismetric", 2, nargout)
    D = real_array(D, "D")
    square = D.ndim == 2 and D.shape[0] == D.shape[1] != 1
    n = len(D) if square else n_from_condensed(D.size) if is_vector(D) else None
    if n is None:
        raise InputError(
            "matclust:BadDistances",
            f"D must be a square matrix or a vector of n(n-1)/2 distances; it is {shown(D)}.",
        )
    if D.shape == (1, 1) and D[0, 0] == 0:
        return wanted.give(True, "")
    require_memory(28 * n * n, f"Testing {n:,} rows", "Test a sample of them.")
    matrix = np.ascontiguousarray(D if square else to_matrix(D.ravel(), n), np.float64)
    why = broken_axiom(matrix, 1e-12 if D.itemsize == 8 else 1e-6)
    return wanted.give(not why, why)
