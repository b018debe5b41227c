"""pdist: the distance between each pair of rows."""

from __future__ import annotations

from typing import Any

from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust.distance._arguments import EXTRA_OPTIONS, all_pairs, fit, read_distance

OPTIONS = Options("pdist", "CacheSize", extra=("Distance", "DistParameter", *EXTRA_OPTIONS))


def pdist(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """The distance between each pair of rows of X.

    D = pdist(X)
    D = pdist(X, Distance)
    D = pdist(X, Distance, DistParameter)
    D = pdist(..., Name, Value)

    X: n-by-p, one observation a row. A 1-D array is n observations of one variable.
    Distance: 'euclidean' (default), 'squaredeuclidean', 'seuclidean', 'mahalanobis', 'cityblock',
        'minkowski', 'chebychev', 'cosine', 'correlation', 'spearman', 'hamming' or 'jaccard';
        a function f(ZI, ZJ) from a 1-by-p row and an m-by-p block to m distances; or one that
        MATLAB lacks: 'bnorm', 'lance', 'minkovdm' or 'abscorrelation'.
    DistParameter: the standard deviations for 'seuclidean', the covariance for 'mahalanobis', the
        exponent for 'minkowski' and 'minkovdm', or the matrix B for 'bnorm'.
    Weights: one for each column, for 'minkowski' and 'minkovdm'.
    Labels, Categorical: for 'minkovdm', each row's class, and the unordered columns, from 1.
    CacheSize: has no effect. 'fasteuclidean', 'fastsquaredeuclidean' and 'fastseuclidean' give
        the plain distances, without MATLAB's loss of digits.
    D: n(n-1)/2 values, for the pairs (1,2), (1,3), ..., (2,3), ... A NaN in a row makes its
        distances NaN.

    >>> pdist([[0, 0], [3, 4], [6, 8]])
    array([ 5., 10.,  5.])
    >>> pdist([[0, 0], [3, 4], [6, 8]], 'city')
    array([ 7., 14.,  7.])
    """
    wanted = outputs("pdist", 1, nargout)
    metric, (X,) = fit("pdist", read_distance("pdist", OPTIONS, args, options), X=X)
    return wanted.give(all_pairs(metric, X, X.dtype))
