"""The centres of given clusters."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import kernel


@kernel
def centre_clusters(
    X: np.ndarray, codes: np.ndarray, heads: np.ndarray, sizes: np.ndarray, centres: np.ndarray
) -> None:
    """Fill `sizes` and `centres`, which start at 0.

    Rows are summed as offsets from their cluster's first, so equal rows give exactly themselves.
    """
    n, p = X.shape
    for row in range(n):
        code = codes[row]
        if sizes[code] == 0:
            heads[code] = row
        sizes[code] += 1
        x, head, sums = X[row], X[heads[code]], centres[code]
        for column in range(p):
            sums[column] += x[column] - head[column]
    for code in range(len(sizes)):
        for column in range(p):
            centres[code, column] = X[heads[code], column] + centres[code, column] / sizes[code]
