"""pdist: the distance between each pair of rows."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.distance._arguments import EXTRA_OPTIONS, all_pairs, fit, read_distance

OPTIONS = Options("pdist", "CacheSize", extra=("Distance", "DistParameter", *EXTRA_OPTIONS))


def pdist(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Distances between all pairs of rows.

    ::

        D = pdist(X)
        D = pdist(X, Distance)
        D = pdist(X, Distance, DistParameter)
        D = pdist(..., Name, Value)

    Parameters
    ----------
    X : (n, p) array_like
        One observation a row. A 1-D array is n observations of one variable.
    Distance : str or callable, default 'euclidean'
        'euclidean', 'squaredeuclidean', 'seuclidean', 'mahalanobis', 'cityblock', 'minkowski',
        'chebychev', 'cosine', 'correlation', 'spearman', 'hamming' or 'jaccard'; or a function
        ``f(ZI, ZJ)`` from a 1-by-p row and an m-by-p block to m distances. On wide data,
        'fasteuclidean', 'fastsquaredeuclidean' and 'fastseuclidean' are quicker, and may lose
        digits. The manual's page on distances lists those that MATLAB lacks, such as 'bnorm'.
    DistParameter : float or array_like, optional
        The standard deviations for 'seuclidean', the covariance for 'mahalanobis', the exponent
        for 'minkowski' and 'minkovdm', or the matrix B for 'bnorm'.
    Weights : (p,) array_like, optional
        For 'minkowski' and 'minkovdm'.
    Labels, Categorical : array_like, optional
        For 'minkovdm': each row's class, and the unordered columns, counted from 1.
    CacheSize : float or 'maximal', optional
        Has no effect.

    Returns
    -------
    D : (n (n - 1) / 2,) ndarray
        The condensed distance matrix: the pairs (1,2), (1,3), ..., (2,3), ... A NaN in a row
        makes its distances NaN.

    See Also
    --------
    pdist2, squareform, linkage

    Examples
    --------
    >>> pdist([[0, 0], [3, 4], [6, 8]])
    array([ 5., 10.,  5.])
    >>> pdist([[0, 0], [3, 4], [6, 8]], 'city')
    array([ 7., 14.,  7.])
    """
    wanted = outputs("pdist", 1, nargout)
    metric, (X,) = fit("pdist", read_distance("pdist", OPTIONS, args, options), X=X)
    return wanted.give(all_pairs(metric, X, X.dtype))
