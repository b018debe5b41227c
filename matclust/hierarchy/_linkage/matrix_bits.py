"""The distance between two clusters, to the bit, as linkage by way of the matrix would have it.

Only the updates behind that one distance are redone: about one for each pair of the clusters' rows.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust._runtime.jit import helper, inlined
from matclust.hierarchy._linkage.lance_williams import updated_square


class History(NamedTuple):
    """The merges so far, and the tie rule's list. Nodes are numbered as in a `Tree`."""

    rows: np.ndarray
    children: np.ndarray
    copies: int  # The first links, which join equal rows.
    size: np.ndarray  # By node,
    square: np.ndarray  # and its squared height, or NaN until that is needed.
    at: np.ndarray
    position: np.ndarray
    allowance: np.ndarray  # One number: the pairs of rows that may still be measured.


@inlined
def _square(rows: np.ndarray, a: Any, b: Any) -> float:
    total = 0.0
    for column in range(np.uint64(rows.shape[1])):
        gap = rows[a, column] - rows[b, column]
        total += gap * gap
    return np.sqrt(total) * np.sqrt(total)


@helper
def square_between(
    history: History, rule: int, a: int, b: int, asks: np.ndarray, values: np.ndarray
) -> float:
    """The squared distance between two nodes that once lived together. NaN past the allowance.

    It is the update of those from the newer one's two children, so the newer is split again and
    again. For each split under way, `asks` holds the two nodes and how many of the distances that
    it needs are known, and `values` holds those.
    """
    rows, children, copies, size, square, _, _, allowance = history
    # Unsigned indices spare numba's test for negatives.
    n, depth, one = np.uint64(len(rows)), np.uint64(0), np.uint64(1)
    i, j = np.uint64(a), np.uint64(b)
    for measured in range(allowance[0]):
        while i >= n or j >= n:
            depth += one
            asks[depth, 0], asks[depth, 1], asks[depth, 2] = max(i, j), min(i, j), 0
            i, j = np.uint64(children[max(i, j) - n, 0]), min(i, j)
        value = _square(rows, i, j)
        while depth > 0:
            newer, older, known = asks[depth, 0], asks[depth, 1], asks[depth, 2]
            first, second = np.uint64(children[newer - n, 0]), np.uint64(children[newer - n, 1])
            if newer - n < np.uint64(copies):  # Its first child is a row, and the others equal it.
                given = value
                for p in range(1, int(size[newer])):
                    value = updated_square(rule, value, given, 0.0, float(p), 1.0, size[older])
            elif known == 0:
                values[depth, 0], asks[depth, 2], i, j = value, 1, second, older
                break
            elif known == 1 and np.isnan(square[newer]):
                values[depth, 1], asks[depth, 2], i, j = value, 2, first, second
                break
            else:
                if known == 2:
                    square[newer], value = value, values[depth, 1]
                h, s = square[newer], size[older]
                value = updated_square(
                    rule, values[depth, 0], value, h, size[first], size[second], s
                )
            depth -= one
        if depth == 0:
            allowance[0] -= measured
            return value
    return np.nan
