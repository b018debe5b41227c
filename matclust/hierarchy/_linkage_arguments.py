"""From what `linkage` was given to a tree: its method, its route and its warnings."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, n_from_condensed, real_array
from matclust._compat.options import Choices, Options
from matclust._compat.scalars import is_default, switch
from matclust._runtime.panels import magnitudes
from matclust._runtime.scaling import rescaled, scale_exponent
from matclust.distance._arguments import Distance, all_pairs, fit, read_distance
from matclust.distance._pairwise import EUCLIDEAN
from matclust.distance._square_arguments import looks_like_distances
from matclust.errors import InputError, listed, warn
from matclust.hierarchy._linkage import embedding
from matclust.hierarchy._linkage.select import METHODS, Method, link_distances
from matclust.hierarchy._tree import Tree

# Up to this many rows, the merges are those of the tie rule unless SaveMemory is on.
MOST_ROWS_BY_TIE_RULE = 10_000

_FEWEST_WITHOUT_MATRIX = 1500
_SYNONYMS = {
    "nearest": "single",
    "farthest": "complete",
    "upgma": "average",
    "wpgma": "weighted",
    "upgmc": "centroid",
    "wpgmc": "median",
    "ward's": "ward",
    "incremental": "ward",
}
METHOD_NAMES = Choices(
    "The method",
    "stats:linkage:BadMethod",
    METHODS | {word: METHODS[name] for word, name in _SYNONYMS.items()},
)


def _has_titles(value: Any) -> bool:
    """Whether `value` is from pandas, and so holds observations whatever its shape."""
    return is_pandas(value, "Series") or is_pandas(value, "DataFrame")


def distance_vector(value: Any) -> tuple[np.ndarray, int] | None:
    """`value` and the number of its leaves, if it is a 1-D array or a single row."""
    if _has_titles(value):
        return None
    y = real_array(value, "X")
    if y.ndim > 2 or (y.ndim == 2 and len(y) != 1):
        return None
    if not y.size:
        raise InputError(
            "stats:linkage:TooFewDistances", "There are no distances: 2 rows are needed."
        )
    n = n_from_condensed(y.size)
    if n is None:
        raise InputError(
            "stats:linkage:BadSize",
            f"A vector is taken for distances, but {y.size} is not n(n-1)/2 for any n. If these "
            "are observations of one variable, pass X.reshape(-1, 1).",
        )
    return y.ravel(), n


def link_vector(y: np.ndarray, n: int, method: Method) -> Tree:
    """The tree of a vector of distances."""
    tree = link_distances(y, n, method)
    if method.squared and math.isfinite(tree.heights[-1]) and not _could_be_euclidean(y, n):
        warn(
            "stats:linkage:NotEuclideanMatrix",
            f"{method.name} linkage is meant for Euclidean distances, and these are not. Squared "
            "distances are not Euclidean either: pass pdist(X).",
        )
    return _checked(tree, method, y.dtype)


def _could_be_euclidean(y: np.ndarray, n: int) -> bool:
    """A full test up to 200 leaves. Beyond, each leaf is tested against 64 far-flung ones."""
    room = np.empty(((n if n <= 200 else 64) + 3, n))
    slack = 1e-9 if y.itemsize == 8 else 1e-4
    return embedding.embeds(y, room[3:], room, slack, min(n, 200))


def link_table(value: Any, method: Method, distance: Distance) -> tuple[Tree, np.dtype]:
    """The tree of the rows of a table, and the float type of its heights."""
    metric, (X,) = fit("pdist", distance, X=value)
    n, p = X.shape
    if n < 2 or not p:
        raise InputError(
            "stats:linkage:TooFewDistances",
            f"X needs at least 2 rows and 1 column; it is {n}-by-{p}.",
        )
    if n == p and looks_like_distances(X):
        warn(
            "matclust:SquareInput",
            "X looks like a square matrix of distances, and is clustered as rows of data, as in "
            "MATLAB. If it holds distances, use linkage(squareform(X)).",
        )
    euclidean = metric is EUCLIDEAN
    if method.squared and not euclidean:
        warn(
            "stats:linkage:NotEuclideanMethod",
            f"{method.name} linkage is meant for Euclidean distances; it goes on with those given.",
        )
    saving = distance.given.get("SaveMemory")
    if saving is not None:
        saving = switch(saving, "SaveMemory")
    has_route = euclidean and (method.squared or method.name == "single")
    if saving and not has_route:
        raise InputError(
            "stats:linkage:BadSaveMemory",
            "SaveMemory is only for single, centroid, median and ward with Euclidean distance.",
        )
    # Single linkage has the same bits by every route.
    early = method.name == "single" and n >= 500 + 100 * p
    tree, pays = None, early or n >= _FEWEST_WITHOUT_MATRIX
    if has_route and (saving or (saving is None and pays)):
        tree = _link_without_matrix(X, method, saving or n > MOST_ROWS_BY_TIE_RULE)
    if tree is None:
        y = all_pairs(metric, X, X.dtype, 1 + (method.name != "single"))
        tree = link_distances(y, n, method)
    return _checked(tree, method, X.dtype), X.dtype


def _link_without_matrix(X: np.ndarray, method: Method, any_order: bool) -> Tree | None:
    """None if the rows need the matrix: for a tie that may matter, or a value out of range."""
    from matclust.hierarchy._linkage.row_linkage import link_rows

    least, most = magnitudes(X)
    if most == np.inf and any_order:
        return _link_incomplete(X, method)
    # Ties are those of pdist, which rounds singles and denormal distances, and may overflow.
    if most == np.inf or (not any_order and (X.itemsize == 4 or least < 1e-280 or most > 1e300)):
        return None
    twos = scale_exponent(most, least, 450)
    if twos < 0 and math.ldexp(least, twos) < 1e-300:
        return None
    rows = rescaled(X, twos).astype(np.float64, copy=False)
    tree = link_rows(rows, method.rule, any_order)
    return tree and Tree(tree.children, rescaled(tree.heights, -twos))


def _link_incomplete(X: np.ndarray, method: Method) -> Tree | None:
    """The tree of the finite rows, with the others chained on last."""
    from matclust.hierarchy._linkage.row_linkage import with_strays

    sound = np.isfinite(X).all(axis=1)
    tree = _link_without_matrix(X[sound], method, True) if sound.sum() > 1 else None
    if tree is None:
        return None
    warn(
        "matclust:MissingDistances",
        f"X has NaN or Inf in {listed('row', np.flatnonzero(~sound))}, which counts as infinitely "
        "far. Such rows join last, at no finite height.",
    )
    return with_strays(tree, sound, np.nan if np.isnan(X).any() else np.inf)


def _checked(tree: Tree, method: Method, dtype: np.dtype) -> Tree:
    if method.name in ("centroid", "median"):
        heights = tree.heights
        falls = heights[1:] < heights[:-1] * (1 - float(np.finfo(dtype).eps) ** 0.75)
        if falls.any():
            warn(
                "stats:linkage:NonMonotonicTree",
                f"The heights fall at row {falls.argmax() + 2} of the tree, as {method.name} "
                "linkage allows. A cut at one height may mislead; ward's heights never fall.",
            )
    return tree


def read_linkage(options: Options, args: Any, keywords: Any) -> tuple[Method, Distance]:
    """Read `method, metric, Name, Value, ...`, any of which may be missing."""
    method = None
    if args and not (options.is_name(args[0]) and not METHOD_NAMES.candidates(args[0])):
        method, args = args[0], args[1:]
    distance = read_distance("pdist", options, args, keywords)
    method = distance.given.get("Method", method)
    return METHODS["single"] if is_default(method) else METHOD_NAMES.match(method), distance


def link_either(X: Any, method: Method, distance: Distance) -> tuple[Tree, np.dtype]:
    """The tree of distances or of rows, whichever X holds, and the float type of its heights."""
    found = None
    if distance.name != "minkovdm" and not _has_titles(X):
        found = distance_vector(X := real_array(X, "X"))
    if found is None:
        return link_table(X, method, distance)
    if distance.name != "euclidean":
        raise InputError(
            "matclust:UnusedParameter",
            "A vector is taken for distances, so a metric has nothing to measure. If these are "
            "observations of one variable, pass X.reshape(-1, 1).",
        )
    return link_vector(*found, method), found[0].dtype
