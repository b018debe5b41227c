"""pcacov: principal components of a covariance matrix."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations, place
from matclust._compat.outputs import outputs
from matclust.errors import InputError
from matclust.stats._axes import check_symmetric, column_signs, falling_eigen

_BAD = "stats:pcacov:BadCovariance"


def pcacov(V: Any, *, nargout: int | None = None) -> Any:
    """Find the principal components of a covariance or correlation matrix.

    ::

        [coeff, latent, explained] = pcacov(V)

    Parameters
    ----------
    V : array_like, p-by-p
        Symmetric. It is used as it is, without standardising.

    Returns
    -------
    coeff : ndarray, p-by-p
        One component a column, in falling variance, with its largest entry positive.
    latent, explained : ndarray
        Each component's variance, and its percentage of the total.

    See Also
    --------
    pca, corrcoef

    Examples
    --------
    >>> [coeff, latent, explained] = pcacov([[2, 1], [1, 2]])
    >>> explained
    array([75., 25.])
    """
    wanted = outputs("pcacov", 3, nargout)
    V = observations(V, "V")
    if not V.size or V.shape[0] != V.shape[1]:
        raise InputError(
            _BAD, f"V must be square; it is {V.shape[0]}-by-{V.shape[1]}. For data, use pca."
        )
    if not np.isfinite(V).all():
        at = int(np.isfinite(V).argmin())
        raise InputError(_BAD, f"V has {V.flat[at]} at {place(V.shape, at)}.")
    # Matrices typed from a book are often a last digit away from symmetric.
    check_symmetric(V, "V", _BAD, 1e-2 * np.abs(V).max())
    if np.allclose(V, V.T, rtol=1e-12, atol=0):
        values, coeff = falling_eigen(V)
        order = np.argsort(-np.abs(values), kind="stable")
        latent, coeff = np.abs(values[order]), coeff[:, order]
    else:
        _, latent, transposed = np.linalg.svd(V)
        coeff = transposed.T
    with np.errstate(invalid="ignore"):
        explained = 100 * latent / latent.sum()
    return wanted.give(coeff * column_signs(coeff).astype(V.dtype), latent, explained)
