"""The distance from a newly merged cluster to the others, by each linkage method.

Ties are exact equality, so the order of operations in each formula is part of the result. Those
of average and Ward are fitted to MATLAB's stored outputs: do not simplify them.

G. N. Lance and W. T. Williams, "A general theory of classificatory sorting strategies: 1.
Hierarchical systems", The Computer Journal 9 (1967).
"""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import inlined
from matclust._runtime.simd import Vector, maximum, minimum, splat
from matclust.hierarchy._methods import Update


@inlined
def pairs_among(size: Vector) -> Vector:
    """The number of pairs in a cluster."""
    return size * (size - 1.0) * 0.5


@inlined
def updated_distance(
    update: int, a: Vector, b: Vector, h: Vector, p: Vector, q: Vector, s: Vector, within: Vector
) -> Vector:
    """Clusters of sizes p and q, h apart, merge. Others, of size s, were a and b from them.

    Only WITHIN_GROUPS uses `within`: the sum of the distances inside each of the three clusters.
    """
    if update == Update.SINGLE:
        return minimum(a, b)
    if update == Update.COMPLETE:
        return maximum(a, b)
    if update == Update.AVERAGE:
        return a * (p / (p + q)) + b * (q / (p + q))
    if update == Update.WEIGHTED:
        return (a + b) * 0.5
    if update == Update.CENTROID:
        return (p * a + q * b) / (p + q) - p * q * h / ((p + q) * (p + q))
    if update == Update.MEDIAN:
        return (a + b) * 0.5 - h * 0.25
    if update == Update.WARD:
        return ((p + s) * a + (q + s) * b - s * h) / (p + q + s)
    if update == Update.WITHIN_GROUPS:
        sums = a * pairs_among(p + s) + b * pairs_among(q + s) + h * pairs_among(p + q)
        return (sums - within) / pairs_among(p + q + s)
    return splat(np.nan)
