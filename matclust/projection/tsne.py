"""tsne: t-distributed stochastic neighbour embedding."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matclust._compat.arrays import observations
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import number, switch, whole_number
from matclust._compat.statset import fields, iteration_limit
from matclust._runtime.resources import require_memory
from matclust.distance._arguments import fit
from matclust.errors import InputError, TooLargeError, counted, listed, warn
from matclust.neighbours._arguments import read_metric
from matclust.neighbours._search import nearest_others
from matclust.projection._tsne import affinities, divergence, embed

MOST_ROWS = 100_000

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
        Up to 100,000 rows. Those with NaN are left out, with a warning.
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
    Algorithm : {'barneshut', 'exact'}, default 'barneshut'
        Whether a row attracts its 3 * Perplexity nearest neighbours, or all rows. In both, every
        pair repels exactly, so time grows as n squared.
    Theta, Verbose, NumPrint : optional
        Accepted, with no effect.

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
    from matclust import pca, randn, zscore

    wanted = outputs("tsne", 2, nargout)
    given = OPTIONS.parse(args, options)
    exact = _ALGORITHMS.match(given.get("Algorithm", "barneshut")) == "exact"
    X = observations(X, "X")
    if np.isinf(X).any():
        rows = listed("row", np.flatnonzero(np.isinf(X).any(axis=1)))
        raise InputError(_BAD, f"X has Inf in {rows}.")
    kept = ~np.isnan(X).any(axis=1)
    if not kept.all():
        rows = listed("row", np.flatnonzero(~kept))
        warn("stats:tsne:MissingDataRemoved", f"X has NaN in {rows}. Such rows are left out.")
    X, n = X[kept], int(kept.sum())
    if n < 2:
        raise InputError(_BAD, "X needs 2 or more complete rows.")
    if n > MOST_ROWS:
        raise TooLargeError(
            "matclust:TooManyRows", f"tsne takes up to {MOST_ROWS:,} rows; X has {n:,}."
        )
    perplexity = number(given.get("Perplexity", min(30, (n + 1) // 2)), "Perplexity")
    if not 0 < perplexity < n:
        raise InputError(_BAD, f"Perplexity must be above 0 and below the {n} rows of X.")
    k = n - 1 if exact else min(math.ceil(3 * perplexity), n - 1)
    require_memory(80 * n * k, f"tsne of {n:,} rows", "Embed a sample of them.")
    if switch(given.get("Standardize", False), "Standardize"):
        X = zscore(X, 0, 1)
    if components := whole_number(given.get("NumPCAComponents", 0), "NumPCAComponents", least=0):
        if components > X.shape[1]:
            columns = counted(X.shape[1], "column")
            raise InputError(_BAD, f"NumPCAComponents is {components}, but X has {columns}.")
        _, X = pca(X, NumComponents=components)
    metric, _ = fit("pdist", read_metric("tsne", given), X=X)
    distances, neighbours = nearest_others(metric, X, k)
    if not np.isfinite(distances).all():
        raise InputError(_BAD, "Some distances between the rows of X are not finite.")
    shape = (n, whole_number(given.get("NumDimensions", 2), "NumDimensions"))
    start = given["InitialY"] if "InitialY" in given else 1e-4 * np.reshape(randn(*shape), shape)
    start = observations(start, "InitialY").astype(float)
    if start.shape != shape or not np.isfinite(start).all():
        raise InputError(_BAD, f"InitialY must be {n}-by-{shape[1]}, and finite.")
    P = affinities(distances, neighbours, perplexity)
    Y = embed(
        P,
        start,
        number(given.get("Exaggeration", 4), "Exaggeration"),
        number(given.get("LearnRate", 500), "LearnRate"),
        iteration_limit(fields(given.get("Options", {}), "Options").get("MaxIter", 1000)),
    )
    return wanted.give(Y.astype(X.dtype), divergence(P, Y) if wanted.count > 1 else None)
