"""The linkage methods: one record each, which the rest of the package reads."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from matclust._compat.options import Choices


class Update(IntEnum):
    """A formula of `_linkage.lance_williams`."""

    SINGLE = 0
    COMPLETE = 1
    AVERAGE = 2
    WEIGHTED = 3
    CENTROID = 4
    MEDIAN = 5
    WARD = 6
    WITHIN_GROUPS = 7


class Method(NamedTuple):
    """A way to measure the distance between two clusters."""

    name: str
    update: Update
    synonyms: tuple[str, ...] = ()
    squared: bool = False  # It updates squared distances, and is meant for Euclidean ones.
    reducible: bool = True  # No merge brings a cluster nearer, so heights never fall.
    matrix_free: bool = False  # Euclidean rows can be linked without a distance matrix.


METHODS = {
    method.name: method
    for method in (
        Method("single", Update.SINGLE, ("nearest",), matrix_free=True),
        Method("complete", Update.COMPLETE, ("farthest",)),
        Method("average", Update.AVERAGE, ("upgma",)),
        Method("weighted", Update.WEIGHTED, ("wpgma",)),
        Method(
            "centroid", Update.CENTROID, ("upgmc",), squared=True, reducible=False, matrix_free=True
        ),
        Method(
            "median", Update.MEDIAN, ("wpgmc",), squared=True, reducible=False, matrix_free=True
        ),
        Method("ward", Update.WARD, ("ward's", "incremental"), squared=True, matrix_free=True),
    )
}

# SPSS has this method, and MATLAB does not.
WITHIN_GROUPS = Method("within groups", Update.WITHIN_GROUPS, reducible=False)

METHOD_NAMES = Choices(
    "The method",
    "stats:linkage:BadMethod",
    METHODS | {word: method for method in METHODS.values() for word in method.synonyms},
)
