"""squareform: between a vector of distances and a square matrix."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import n_from_condensed, real_array
from matclust._compat.options import Choices
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, shown
from matclust.distance._square_arguments import lower_triangle
from matclust.distance._squareform import to_matrix
from matclust.errors import InputError

_DIRECTIONS = Choices.of("The direction", "stats:squareform:BadDirection", "tomatrix", "tovector")


def squareform(Y: Any, direction: Any = None, *, nargout: int | None = None) -> Any:
    """Convert between a condensed and a square distance matrix.

    ::

        Z = squareform(y)
        y = squareform(Z)
        ... = squareform(Y, direction)

    Parameters
    ----------
    Y : array_like
        A vector in `pdist` order, or a square matrix with a zero diagonal. Only the lower
        triangle is read, with a warning if the upper one holds other distances. Unlike in MATLAB,
        the diagonal may hold the rounding that ``1 - numpy.corrcoef(...)`` leaves there.
    direction : {'tomatrix', 'tovector'}, optional
        Matters only for a single number, which by default becomes a matrix.

    Returns
    -------
    ndarray
        The other form. An integer or logical array keeps its type.

    See Also
    --------
    pdist

    Examples
    --------
    >>> squareform([1, 2, 3])
    array([[0., 1., 2.],
           [1., 0., 3.],
           [2., 3., 0.]])
    """
    wanted = outputs("squareform", 1, nargout)
    if not (type(Y) is np.ndarray and Y.dtype.kind in "biu" and Y.dtype.isnative):
        Y = real_array(Y, "Y")
    is_vector = Y.ndim < 2 or (Y.ndim == 2 and 1 in Y.shape)
    if is_vector if is_default(direction) else _DIRECTIONS.match(direction) == "tomatrix":
        n = n_from_condensed(Y.size) if is_vector else None
        if n is None:
            raise InputError(
                "stats:squareform:BadVectorSize",
                f"Y must be a vector of n(n-1)/2 distances; it is {shown(Y)}.",
            )
        return wanted.give(to_matrix(Y.ravel(), n))
    Y = np.atleast_2d(Y)
    if Y.shape != (len(Y), len(Y)):
        raise InputError(
            "stats:squareform:BadInputMatrix", f"Y must be a square matrix; it is {shown(Y)}."
        )
    return wanted.give(lower_triangle(Y, "Y"))
