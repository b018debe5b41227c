"""From what `linkage` was given to a tree: its checks and its warnings."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, n_from_condensed, real_array
from matclust._compat.options import Options
from matclust._compat.scalars import is_default, switch
from matclust._compat.vectors import is_table_column, may_be_table_column
from matclust.distance._arguments import Distance, all_pairs, fit, read_distance
from matclust.distance._pairwise import EUCLIDEAN
from matclust.errors import InputError, warn
from matclust.hierarchy._linkage.select import link_distances, link_points
from matclust.hierarchy._methods import METHOD_NAMES, METHODS, Method
from matclust.hierarchy._tree import Tree

_IF_OBSERVATIONS = "If these are observations of one variable, pass X.reshape(-1, 1)."


def read_linkage(
    options: Options, args: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[Method, Distance]:
    """Read `Method, Distance, Name, Value, ...`, any of which may be missing."""
    name = None
    if args and not _is_option_name(options, args[0]):
        name, args = args[0], args[1:]
    distance = read_distance("pdist", options, args, keywords)
    name = distance.given.get("Method", name)
    return METHODS["single"] if is_default(name) else METHOD_NAMES.match(name), distance


def _is_option_name(options: Options, word: Any) -> bool:
    if not isinstance(word, str) or word in METHODS:
        return False
    return options.is_name(word) and not METHOD_NAMES.candidates(word)


def link_either(X: Any, method: Method, distance: Distance) -> tuple[Tree, np.dtype]:
    """The tree of distances or of rows, whichever X holds, and the float type of its heights."""
    if not _is_always_a_table(X, distance):
        X = real_array(X, "X")
    if found := distance_vector(X, distance):
        y, n = found
        return link_vector(y, n, method), y.dtype
    return link_table(X, method, distance)


def _is_always_a_table(value: Any, distance: Distance) -> bool:
    if distance.name == "minkovdm":  # Its table may hold text.
        return True
    return is_pandas(value, "Series") or is_pandas(value, "DataFrame")


def distance_vector(value: Any, distance: Distance) -> tuple[np.ndarray, int] | None:
    """`value` and the number of its leaves, if it is a 1-D array or a single row."""
    if _is_always_a_table(value, distance):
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
            f"A vector is taken for distances, but {y.size} is not n(n-1)/2 for any n. "
            + _IF_OBSERVATIONS,
        )
    if distance.name != "euclidean":
        raise InputError(
            "matclust:UnusedParameter",
            "A vector is taken for distances, so a metric has nothing to measure. "
            + _IF_OBSERVATIONS,
        )
    _check_not_a_column(value)
    return y.ravel(), n


def _check_not_a_column(value: Any) -> None:
    if not may_be_table_column(value):
        return
    advice = f"{_IF_OBSERVATIONS} If they are distances, pass X.reshape(1, -1)."
    if is_table_column(value):
        raise InputError(
            "stats:linkage:BadSize",
            f"A vector is taken for distances, but this one is a column of a table. {advice}",
        )
    warn(
        "matclust:PartOfTable",
        f"X is a vector cut from a larger array, and is taken for distances. {advice}",
    )


def link_vector(y: np.ndarray, n: int, method: Method) -> Tree:
    """The tree of condensed distances."""
    tree = link_distances(y, n, method)
    if method.squared and math.isfinite(tree.heights[-1]):
        from matclust.hierarchy._embedding import could_be_euclidean

        if not could_be_euclidean(y, n):
            warn(
                "stats:linkage:NotEuclideanMatrix",
                f"{method.name} linkage is meant for Euclidean distances, and these are not. "
                "Squared distances are not Euclidean either: pass pdist(X).",
            )
    _warn_of_inversion(tree, method, y.dtype)
    return tree


def link_table(value: Any, method: Method, distance: Distance) -> tuple[Tree, np.dtype]:
    """The tree of the rows of a table, and the float type of its heights."""
    metric, (X,) = fit("pdist", distance, X=value)
    _check_table(X)
    if method.squared and metric is not EUCLIDEAN:
        warn(
            "stats:linkage:NotEuclideanMethod",
            f"{method.name} linkage is meant for Euclidean distances; it goes on with those given.",
        )
    save_memory = distance.given.get("SaveMemory")
    if save_memory is not None:
        save_memory = switch(save_memory, "SaveMemory")
    if save_memory and not (metric is EUCLIDEAN and method.matrix_free):
        raise InputError(
            "stats:linkage:BadSaveMemory",
            "SaveMemory is only for single, centroid, median and ward with Euclidean distance.",
        )
    if metric is EUCLIDEAN:
        tree = link_points(X, method, save_memory)
    else:
        tree = link_distances(all_pairs(metric, X, X.dtype), len(X), method, overwrite=True)
    _warn_of_inversion(tree, method, X.dtype)
    return tree, X.dtype


def _check_table(X: np.ndarray) -> None:
    n, p = X.shape
    if n < 2 or not p:
        raise InputError(
            "stats:linkage:TooFewDistances",
            f"X needs at least 2 rows and 1 column; it is {n}-by-{p}.",
        )
    if n == p:
        from matclust.distance._square_arguments import looks_like_distances

        if looks_like_distances(X):
            warn(
                "matclust:SquareInput",
                "X looks like a square matrix of distances, and is clustered as rows of data, as "
                "in MATLAB. If it holds distances, use linkage(squareform(X)).",
            )


def _warn_of_inversion(tree: Tree, method: Method, dtype: np.dtype) -> None:
    if method.reducible:
        return
    rounding = float(np.finfo(dtype).eps) ** 0.75
    falls = tree.heights[1:] < tree.heights[:-1] * (1 - rounding)
    if falls.any():
        warn(
            "stats:linkage:NonMonotonicTree",
            f"The heights fall at row {falls.argmax() + 2} of the tree, as {method.name} "
            "linkage allows. A cut at one height may mislead; ward's heights never fall.",
        )
