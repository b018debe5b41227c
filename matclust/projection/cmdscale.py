"""cmdscale: classical multidimensional scaling."""

from __future__ import annotations

from typing import Any

from matclust._compat.arrays import real_array
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, whole_number
from matclust.errors import InputError
from matclust.projection._dissimilarities import read_dissimilarities
from matclust.projection._scaling import classical


def cmdscale(D: Any, p: Any = None, *, nargout: int | None = None) -> Any:
    """Place n points so that their Euclidean distances are close to D.

    ::

        Y = cmdscale(D)
        [Y, e] = cmdscale(D, p)

    Parameters
    ----------
    D : array_like
        Distances, as a `pdist` vector or a symmetric matrix; or similarities S, with 1 on the
        diagonal, which stand for the distances sqrt(1 - S).
    p : int, optional
        The most dimensions to give. With many points, giving it is much faster.

    Returns
    -------
    Y : ndarray
        One point a row, with a column for each positive eigenvalue.
    e : ndarray
        All n eigenvalues, or the first p, falling. Large negative ones mean that no set of
        points has the distances D.

    See Also
    --------
    mdscale, pca, pdist

    References
    ----------
    W. S. Torgerson, "Multidimensional scaling: I. Theory and method", Psychometrika 17, 1952.

    Examples
    --------
    >>> cmdscale([1, 5, 4]).round(4)
    array([[-2.],
           [-1.],
           [ 3.]])
    """
    wanted = outputs("cmdscale", 2, nargout)
    D = real_array(D, "D")
    dimensions = None if is_default(p) else whole_number(p, "p", "stats:cmdscale:BadP")
    square = read_dissimilarities(D, "cmdscale", 2 if dimensions else 5, allow_nan=False)
    if dimensions and dimensions > len(square):
        raise InputError(
            "stats:cmdscale:BadP", f"p is {dimensions}, but D has only {len(square)} points."
        )
    Y, e = classical(square, dimensions)
    return wanted.give(Y.astype(D.dtype), e.astype(D.dtype))
