"""The distance from a newly merged cluster to another, by each linkage method."""

from __future__ import annotations

from matclust._runtime.jit import inlined
from matclust._runtime.simd import Vector, maximum, minimum

SINGLE, COMPLETE, AVERAGE, WEIGHTED, CENTROID, MEDIAN, WARD, WITHIN_GROUPS = range(8)


@inlined
def pairs_among(size: Vector) -> Vector:
    """The number of pairs in a cluster."""
    return size * (size - 1.0) * 0.5


@inlined
def updated_square(
    rule: int, a: Vector, b: Vector, h: float, p: float, q: float, s: Vector
) -> Vector:
    """As `updated`, for the methods that work on squares. Numbers may stand for the vectors."""
    if rule == CENTROID:
        return (p * a + q * b) / (p + q) - p * q * h / ((p + q) * (p + q))
    if rule == MEDIAN:
        return (a + b) * 0.5 - h * 0.25
    return ((p + s) * a + (q + s) * b - s * h) / (p + q + s)


@inlined
def updated(
    rule: int, a: Vector, b: Vector, h: float, p: float, q: float, s: Vector, inside: Vector
) -> Vector:
    """Clusters of sizes p and q, h apart, merge. Others, of size s, were a and b from them.

    Only WITHIN_GROUPS uses `inside`: the sum of the distances inside each of the three clusters.
    """
    if rule == SINGLE:
        return minimum(a, b)
    if rule == COMPLETE:
        return maximum(a, b)
    if rule == AVERAGE:
        return (p * a + q * b) / (p + q)
    if rule == WEIGHTED:
        return (a + b) * 0.5
    if rule != WITHIN_GROUPS:
        return updated_square(rule, a, b, h, p, q, s)
    sums = a * pairs_among(p + s) + b * pairs_among(q + s) + h * pairs_among(p + q)
    return (sums - inside) / pairs_among(p + q + s)
