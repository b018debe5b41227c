"""tsne: t-distributed stochastic neighbour embedding."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import number, switch, whole_number
from matclust._compat.statset import fields, iteration_limit
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, TooLargeError, listed, warn
from matclust.projection._tsne import affinities, divergence, embed

MOST_ROWS = 20_000

OPTIONS = Options(
    "tsne",
    *("Algorithm", "Distance", "Exaggeration", "InitialY", "LearnRate", "NumDimensions"),
    *("NumPCAComponents", "NumPrint", "Options", "Perplexity", "Standardize", "Theta", "Verbose"),
)

_BAD = "stats:tsne:BadArgument"
_ALGORITHMS = Choices.of("Algorithm", _BAD, "barneshut", "exact")


def tsne(X: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Place the rows of X in a plane, so that near neighbours stay together.

    ::

        Y = tsne(X)
        [Y, loss] = tsne(X, Name, Value)

    The picture depends on `rng`. It is of the same kind as MATLAB's, but not the same picture.

    Parameters
    ----------
    X : array_like, n-by-p
        Up to 20,000 rows. Those with NaN are left out, with a warning.
    Distance : str or function, default 'euclidean'
        As for `pdist`.
    NumDimensions : int, default 2
    Perplexity : float, optional
        About how many neighbours count: by default 30, or half the rows if that is less.
    Standardize : bool, default False
    NumPCAComponents : int, default 0
        If above 0, X is first reduced to that many principal components.
    InitialY : array_like, optional
    Exaggeration, LearnRate : float, default 4 and 500
    Options : structure from `statset`, optional
        MaxIter, by default 1000.
    Algorithm, Theta, Verbose, NumPrint : optional
        Accepted, with no effect: the gradient is always exact, so time grows as n squared.

    Returns
    -------
    Y : ndarray
        One point for each row kept. Distances between far groups mean little.
    loss : float
        The Kullback-Leibler divergence that was minimised.

    See Also
    --------
    pca, mdscale

    References
    ----------
    L. van der Maaten and G. Hinton, "Visualizing data using t-SNE", JMLR 9, 2008.

    Examples
    --------
    >>> tsne([[0, 0], [0, 1], [1, 0], [9, 9], [9, 8], [8, 9]]).shape
    (6, 2)
    """
    from matclust import pca, pdist, randn, squareform, zscore

    wanted = outputs("tsne", 2, nargout)
    given = OPTIONS.parse(args, options)
    _ALGORITHMS.match(given.get("Algorithm", "exact"))
    X = observations(X, "X")
    kept = ~np.isnan(X).any(axis=1)
    if not kept.all():
        rows = listed("row", np.flatnonzero(~kept))
        warn("stats:tsne:MissingDataRemoved", f"X has NaN in {rows}. Such rows are left out.")
    X, n = X[kept], int(kept.sum())
    if n > MOST_ROWS:
        raise TooLargeError(
            "matclust:TooManyRows", f"tsne takes up to {MOST_ROWS:,} rows; X has {n:,}."
        )
    require_memory(20 * n * n, f"tsne of {n:,} rows", "Embed a sample of them.")
    perplexity = number(given.get("Perplexity", min(30, (n + 1) // 2)), "Perplexity")
    if not 0 < perplexity < n:
        raise InputError(_BAD, f"Perplexity must be above 0 and below the {n} rows of X.")
    if switch(given.get("Standardize", False), "Standardize"):
        X = zscore(X, 0, 1)
    if components := whole_number(given.get("NumPCAComponents", 0), "NumPCAComponents", least=0):
        _, X = pca(X, NumComponents=components)
    distances = pdist(X, given.get("Distance", "euclidean"))
    if not np.isfinite(distances).all():
        raise InputError(_BAD, "Some distances between the rows of X are not finite.")
    shape = (n, whole_number(given.get("NumDimensions", 2), "NumDimensions"))
    start = given["InitialY"] if "InitialY" in given else 1e-4 * np.reshape(randn(*shape), shape)
    start = observations(start, "InitialY").astype(float)
    if start.shape != shape or not np.isfinite(start).all():
        raise InputError(_BAD, f"InitialY must be {n}-by-{shape[1]}, and finite.")
    P = affinities(squareform(distances, "tomatrix"), perplexity)
    Y = embed(
        P,
        start,
        number(given.get("Exaggeration", 4), "Exaggeration"),
        number(given.get("LearnRate", 500), "LearnRate"),
        iteration_limit(fields(given.get("Options", {}), "Options").get("MaxIter", 1000)),
    )
    return wanted.give(Y.astype(X.dtype), divergence(P, Y))
