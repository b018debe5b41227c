"""The spectral embedding of a graph (von Luxburg 2007), found one connected component at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.graph._components import component_numbers, join_edges
from matclust.graph._eigen import smallest_eigenpairs
from matclust.graph._similarity import Edges

_WEAK_DEGREE = 1e-8  # As a share of the highest.
_NOISE_LEVEL = 1e-6  # Of an entry in a unit eigenvector.


class Embedding(NamedTuple):
    """The k smallest eigenvalues of the Laplacian, and eigenvectors of unit length."""

    values: np.ndarray
    vectors: np.ndarray  # n-by-k
    components: int


def _degrees(edges: Edges, n: int) -> np.ndarray:
    return np.bincount(edges.tails, edges.values, n) + np.bincount(edges.heads, edges.values, n)


def embed(edges: Edges, n: int, k: int, normalization: str) -> Embedding:
    """The embedding by the 'randomwalk' or 'symmetric' Laplacian, or by the plain one, 'none'."""
    parent = np.arange(n)
    join_edges(parent, edges.tails, edges.heads)
    component = component_numbers(parent)
    count = int(component.max()) + 1
    # Each component has one eigenvalue 0. If that makes too many, the largest components are taken.
    largest = np.sort(np.argsort(-np.bincount(component), kind="stable")[:k])
    values, columns = [], []
    for number in largest:
        nodes = np.flatnonzero(component == number)
        values.append(0.0)
        columns.append((nodes, np.ones(len(nodes))))
        if count < k and len(nodes) > 1:
            own = edges if count == 1 else _subgraph(edges, component == number)
            wanted = min(k - count + 1, len(nodes))
            more_values, vectors = _eigenpairs(own, len(nodes), wanted, normalization)
            values += np.maximum(more_values[1:], 5e-324).tolist()
            columns += [(nodes, vector) for vector in vectors.T[1:]]
    chosen = np.argsort(values, kind="stable")[:k]
    V = np.zeros((n, k))
    for place, index in enumerate(chosen):
        nodes, vector = columns[index]
        V[nodes, place] = vector
    if normalization == "symmetric":
        degrees = _degrees(edges, n)
        V *= np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    V /= V[np.abs(V).argmax(axis=0), np.arange(k)]  # It also makes the largest entries positive.
    V /= np.linalg.norm(V, axis=0)
    return Embedding(np.array(values)[chosen], V, count)


def _subgraph(edges: Edges, member: np.ndarray) -> Edges:
    position = member.cumsum() - 1
    own = edges.where(member[edges.tails])
    return Edges(position[own.tails], position[own.heads], own.values)


def _eigenpairs(edges: Edges, n: int, k: int, normalization: str) -> tuple[np.ndarray, np.ndarray]:
    """For a connected graph, the k smallest of L v = x v, or else of L v = x Degrees v."""
    degrees = _degrees(edges, n)
    if normalization == "none":
        scale = degrees.max()
        null = np.full(n, n**-0.5)
        scaled = edges._replace(values=edges.values / scale)
        values, U = smallest_eigenpairs(degrees / scale, scaled, null, k)
        return values * scale, _null_first(U, null)
    roots = np.sqrt(degrees)
    null = roots / roots.max()
    null /= np.linalg.norm(null)
    scaled = edges._replace(values=edges.values / roots[edges.tails] / roots[edges.heads])
    values, U = smallest_eigenpairs(np.ones(n), scaled, null, k)
    U = _null_first(U, null)
    V = U / roots[:, None]
    if (weak := degrees < _WEAK_DEGREE * degrees.max()).any():
        for value, u, v in zip(values[1:], U.T[1:], V.T[1:], strict=True):
            if value < 0.9:
                _recompute(v, value, weak & (np.abs(u) < _NOISE_LEVEL), edges, degrees)
    return values, V


def _null_first(U: np.ndarray, null: np.ndarray) -> np.ndarray:
    """Reflect the basis so that `null` comes first, as it need not if others' values are near 0."""
    normal = U.T @ null
    normal[0] += np.copysign(np.linalg.norm(normal) or 1, normal[0])
    return U - np.outer(U @ normal, normal * (2 / (normal @ normal)))


def _recompute(
    v: np.ndarray, value: float, lost: np.ndarray, edges: Edges, degrees: np.ndarray
) -> None:
    """Find the entries of outliers, which rounding swamps, from their neighbours' entries."""
    tails, heads, weights = edges.where(lost[edges.tails] | lost[edges.heads])
    v[lost] = 0
    for _ in range(20):
        sums = np.bincount(tails, weights * v[heads], len(v))
        sums += np.bincount(heads, weights * v[tails], len(v))
        v[lost] = sums[lost] / degrees[lost] / (1 - value)
