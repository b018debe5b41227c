"""spectralcluster: clusters that are the weakly joined parts of a similarity graph."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import n_from_condensed, observations, place, real_array
from matclust._compat.missing import complete_rows, with_gaps
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import positive_number, shown, whole_number
from matclust.distance._arguments import fit
from matclust.distance._squareform import to_matrix
from matclust.errors import InputError, warn
from matclust.graph._embedding import embed
from matclust.graph._similarity import (
    Edges,
    gaussian_weights,
    knn_edges,
    matrix_edges,
    radius_edges,
)
from matclust.neighbours._arguments import METRIC_OPTIONS, is_precomputed, read_metric
from matclust.partition._data import check_cluster_count
from matclust.partition.kmeans import kmeans
from matclust.partition.kmedoids import kmedoids
from matclust.stats._axes import check_symmetric

_GRAPH_OPTIONS = ("SimilarityGraph", "NumNeighbors", "KNNGraphType", "Radius", "KernelScale")
OPTIONS = Options(
    "spectralcluster", *METRIC_OPTIONS, *_GRAPH_OPTIONS, "LaplacianNormalization", "ClusterMethod"
)

_ID = "stats:spectralcluster:"
_WORDS = {  # The default comes first.
    "SimilarityGraph": ("knn", "epsilon"),
    "KNNGraphType": ("complete", "mutual"),
    "LaplacianNormalization": ("randomwalk", "symmetric", "none"),
    "ClusterMethod": ("kmeans", "kmedoids"),
}
_CHOICES = {name: Choices.of(name, f"{_ID}Invalid{name}", *each) for name, each in _WORDS.items()}
_AUTO = Choices("KernelScale, as text,", _ID + "InvalidKernelScale", {"auto": None})
_REPLICATES = 5


def spectralcluster(X: Any, k: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Split the rows of X into k clusters, by the eigenvectors of a graph of their neighbours.

    ::

        idx = spectralcluster(X, k)
        [idx, V, D] = spectralcluster(X, k, Name, Value)
        [idx, V, D] = spectralcluster(S, k, 'Distance', 'precomputed')

    Parameters
    ----------
    X : array_like
        n-by-p. Rows with NaN are left out, with a warning, and get NaN. With 'precomputed': a
        symmetric matrix of similarities, not of distances, whose diagonal is ignored.
    k : int
        The number of clusters.
    Distance : str or callable, default 'euclidean'
        A distance of `pdist2`, or 'precomputed'.
    P, Cov, Scale : float or array_like, optional
        The parameter of 'minkowski', 'mahalanobis' or 'seuclidean'.
    SimilarityGraph : {'knn', 'epsilon'}, default 'knn'
        Join each row to its nearest neighbours, or to all within Radius.
    NumNeighbors : int, default ceil(log(n))
    KNNGraphType : {'complete', 'mutual'}, default 'complete'
        Join two rows if either is among the other's neighbours, or only if both are.
    Radius : float
        Needed for 'epsilon'.
    KernelScale : float or 'auto', default 1
        An edge of length d has the weight ``exp(-(d / KernelScale)**2)``. 'auto' is the median
        length, where MATLAB estimates a scale from a random sample.
    LaplacianNormalization : {'randomwalk', 'symmetric', 'none'}, default 'randomwalk'
        Shi and Malik's Laplacian; Ng, Jordan and Weiss's; or the plain one.
    ClusterMethod : {'kmeans', 'kmedoids'}, default 'kmeans'
        What clusters the rows of V, with 5 replicates.

    Returns
    -------
    idx : ndarray
        Each row's cluster, from 1.
    V : ndarray
        n-by-k eigenvectors of unit length. Their signs, and their rotation where eigenvalues
        repeat, are arbitrary.
    D : ndarray
        The k smallest eigenvalues. The number near 0 suggests the number of clusters.

    See Also
    --------
    dbscan, kmeans, knnsearch

    References
    ----------
    U. von Luxburg, "A tutorial on spectral clustering", Statistics and Computing 17(4), 2007.

    Examples
    --------
    >>> [idx, V, D] = spectralcluster([1, 2, 3, 4, 5, 6, 7, 8], 2)
    >>> (idx == idx[0]).tolist().count(True), D.round(4)
    (4, array([0.    , 0.1135]))
    """
    wanted = outputs("spectralcluster", 3, nargout)
    given = OPTIONS.parse(args, options)
    given |= {name: _CHOICES[name].match(given.get(name, _WORDS[name][0])) for name in _WORDS}
    k = whole_number(k, "k", _ID + "InvalidK")
    if is_precomputed(given):
        table, kept = complete_rows(_read_similarities(X), "S", "spectralcluster")
        check_cluster_count(k, len(table), "spectralcluster")
        edges = matrix_edges(table if kept is None else table[:, kept])
    else:
        table, kept = complete_rows(observations(X, "X"), "X", "spectralcluster")
        check_cluster_count(k, len(table), "spectralcluster")
        edges = _similarity_graph(table, given)
    values, V, components = embed(edges, len(table), k, given["LaplacianNormalization"])
    if components > k > 1:
        warn(
            "matclust:spectralcluster:TooManyComponents",
            f"The similarity graph falls into {components:,} separate parts, so it does not say "
            f"which of them to put together in {k} clusters. Raise NumNeighbors, Radius or "
            "KernelScale, or standardise X.",
        )
    points = _unit_rows(V) if given["LaplacianNormalization"] == "symmetric" else V
    method: Any = kmeans if given["ClusterMethod"] == "kmeans" else kmedoids
    labels = method(points, k, Replicates=_REPLICATES)
    V, values = V.astype(table.dtype, copy=False), values.astype(table.dtype, copy=False)
    return wanted.give(with_gaps(labels, kept), with_gaps(V, kept), values)


def _unit_rows(V: np.ndarray) -> np.ndarray:
    lengths = np.hypot.reduce(V, axis=1, keepdims=True)
    return V / np.where(lengths != 0, lengths, 1)


def _read_similarities(value: Any) -> np.ndarray:
    S = real_array(value, "S")
    identifier = _ID + "InvalidSimilarityMatrix"
    if S.ndim == 1 and (n := n_from_condensed(S.size)):
        S = to_matrix(np.ascontiguousarray(S), n)
    if S.ndim != 2 or S.shape[0] != S.shape[1]:
        raise InputError(identifier, f"S must be square; it is {shown(S)}.")
    if (negative := S < 0).any():
        at = place(S.shape, int(negative.argmax()))
        raise InputError(identifier, f"S must hold similarities, but is negative at {at}.")
    check_symmetric(S, "S", identifier, 1e-6 * S.max(where=np.inf > S, initial=0))
    if np.isnan(S.diagonal()).any():  # A missing row is missing as a column too, in every row.
        present = ~np.isnan(S.diagonal())
        S = np.where(present[:, None] & ~present, 0, S)
    return S


def _positive(given: Mapping[str, Any], name: str, default: float | None = None) -> float:
    return positive_number(given.get(name, default), name, f"{_ID}Invalid{name}")


def _similarity_graph(X: np.ndarray, given: Mapping[str, Any]) -> Edges:
    metric, _ = fit("pdist2", read_metric("spectralcluster", given), X=X)
    automatic = isinstance(given.get("KernelScale"), str)
    scale = _AUTO.match(given["KernelScale"]) if automatic else _positive(given, "KernelScale", 1)
    if (given["SimilarityGraph"] == "epsilon") != ("Radius" in given):
        raise InputError(
            _ID + "InvalidRadius",
            "Radius and the SimilarityGraph 'epsilon' go together: give both.",
        )
    if "Radius" in given:
        return gaussian_weights(radius_edges(metric, X, _positive(given, "Radius")), scale)
    neighbours = given.get("NumNeighbors", max(math.ceil(math.log(len(X))), 1))
    neighbours = min(
        whole_number(neighbours, "NumNeighbors", _ID + "InvalidNumNeighbors"), len(X) - 1
    )
    mutual = given["KNNGraphType"] == "mutual"
    return gaussian_weights(knn_edges(metric, X, neighbours, mutual), scale)
