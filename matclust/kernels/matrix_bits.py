"""The distance between two clusters, to the bit, as linkage by way of the matrix would have it.

Only the updates behind that one distance are redone: about one for each pair of the clusters' rows.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.kernels.jit import helper
from matclust.kernels.updates import updated_square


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


@helper
def square_between(
    history: History, rule: int, a: int, b: int, asks: np.ndarray, values: np.ndarray
) -> float:
    """The squared distance between two nodes that once lived together. NaN past the allowance.

    `asks` and `values` are room for a recursion as deep as the tree.
    """
    rows, children, copies, size, square, _, _, allowance = history
    n, depth, held = len(rows), 0, 0
    asks[0, 0], asks[0, 1], asks[0, 2] = max(a, b), min(a, b), 0
    while depth >= 0:
        newer, older, step = asks[depth, 0], asks[depth, 1], asks[depth, 2]
        asks[depth, 2] += 1
        if newer < n:
            total = 0.0
            for column in range(rows.shape[1]):
                gap = rows[newer, column] - rows[older, column]
                total += gap * gap
            distance = np.sqrt(total)
            values[held], held, depth = distance * distance, held + 1, depth - 1
            allowance[0] -= 1
            if allowance[0] < 0:
                return np.nan
            continue
        first, second = children[newer - n, 0], children[newer - n, 1]
        if step == 0:
            a, b = first, older
        elif newer < n + copies:  # Its first child is a row, and each of the others is as far.
            given = values[held - 1]
            for p in range(1, int(size[newer])):
                values[held - 1] = updated_square(
                    rule, values[held - 1], given, 0.0, float(p), 1.0, size[older]
                )
            depth -= 1
            continue
        elif step == 1:
            a, b = second, older
        elif step == 2 and np.isnan(square[newer]):
            a, b = first, second
        else:
            if step == 3:
                square[newer], held = values[held - 1], held - 1
            a_far, b_far, p, q = values[held - 2], values[held - 1], size[first], size[second]
            values[held - 2] = updated_square(rule, a_far, b_far, square[newer], p, q, size[older])
            held, depth = held - 1, depth - 1
            continue
        depth += 1
        asks[depth, 0], asks[depth, 1], asks[depth, 2] = max(a, b), min(a, b), 0
    return values[0]
