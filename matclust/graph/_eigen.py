"""The smallest eigenpairs of a connected graph's Laplacian.

Large graphs take subspace iteration with a Chebyshev filter (Zhou and Saad 2007), which, unlike
Lanczos, does not miss repeated eigenvalues. It is slow on long, thin graphs; but those have small
separators, so their Laplacians are cheap to factor, and inverse iteration takes over.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust._runtime.parallel import parallel_for
from matclust._runtime.progress import Progress
from matclust._runtime.resources import require_memory
from matclust._runtime.simd import LANES, load, splat, store
from matclust.errors import warn
from matclust.graph._similarity import Edges

_MOST_DENSE = 200  # Nodes.
_TOLERANCE = 1e-9  # Of a residual. An eigenvalue's error is about its square.
_MOST_GROWTH = 1e6  # What one filter may multiply by, before the basis is made orthogonal again.
_HIGHEST_DEGREE = 200
_PRODUCTS_BEFORE_FACTORING = 2500
_MOST_ROUNDS = 80
_ALWAYS_FACTORED = 5000  # Nodes.


class Laplacian(NamedTuple):
    """A symmetric matrix with eigenvalues from 0 to 2: a diagonal, less weights in CSR form."""

    diagonal: np.ndarray
    offsets: np.ndarray
    columns: np.ndarray
    weights: np.ndarray


@kernel
def _fill_rows(edges: Edges, ends: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> None:
    for edge in range(len(edges.values)):
        tail, head = edges.tails[edge], edges.heads[edge]
        for row, column in ((tail, head), (head, tail)):
            ends[row] -= 1
            columns[ends[row]], weights[ends[row]] = column, edges.values[edge]


def _to_laplacian(diagonal: np.ndarray, edges: Edges) -> Laplacian:
    n = len(diagonal)
    entries = 2 * len(edges.values)
    offsets = (
        np.bincount(edges.tails, None, n + 1) + np.bincount(edges.heads, None, n + 1)
    ).cumsum()
    L = Laplacian(diagonal, offsets, np.empty(entries, np.int32), np.empty(entries))
    _fill_rows(edges, offsets, L.columns, L.weights)  # It moves each row's end back to its start.
    return L


@kernel
def _breadth_first(L: Laplacian, order: np.ndarray, position: np.ndarray) -> None:
    """List the nodes as a search from node 0 reaches them. `position` starts as -1."""
    position[0], reached = 0, 1
    for visited in range(len(order)):
        node = order[visited]
        for neighbour in L.columns[L.offsets[node] : L.offsets[node + 1]]:
            if position[neighbour] < 0:
                order[reached], position[neighbour] = neighbour, reached
                reached += 1


@kernel
def _recur(
    L: Laplacian, shift: float, scale: float, V: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """out = scale (L - shift) V - out, for some rows."""
    width = V.shape[1]
    for row in range(start, stop):
        for at in range(0, width, LANES):
            total = splat(0.0)
            for entry in range(np.uint64(L.offsets[row]), np.uint64(L.offsets[row + 1])):
                total = total + load(V, L.columns[entry] * width + at) * L.weights[entry]
            total = load(V, row * width + at) * (L.diagonal[row] - shift) - total
            store(out, row * width + at, total * scale - load(out, row * width + at))


def _apply(L: Laplacian, V: np.ndarray, shift: float, scale: float, out: np.ndarray) -> np.ndarray:
    parallel_for(_recur, len(V), len(L.weights) * V.shape[1] / LANES / 2, L, shift, scale, V, out)
    return out


def _chebyshev_filter(L: Laplacian, V: np.ndarray, cut: float, degree: int) -> np.ndarray:
    """V times the polynomial that stays within 1 from `cut` to 2, and grows fastest below."""
    middle, half = (2 + cut) / 2, (2 - cut) / 2
    previous = V
    current = _apply(L, V, middle, 1 / half, np.zeros_like(V))
    for _ in range(degree - 1):
        previous, current = current, _apply(L, current, middle, 2 / half, previous)
    return current


def _growth_rate(value: float, cut: float) -> float:
    """The log of what each degree of the filter multiplies an eigenvector below `cut` by."""
    return math.acosh(1 + max(2 * (cut - value) / (2 - cut), 1e-15))


def _inverse(L: Laplacian) -> Callable[[np.ndarray], np.ndarray] | None:
    """Solves with L, shifted a little, if its breadth-first order promises sparse factors."""
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import splu

    n = len(L.diagonal)
    weights = csr_array((L.weights, L.columns, L.offsets.astype(np.int32)), (n, n))
    bandwidth = (np.arange(n) - np.minimum.reduceat(L.columns, L.offsets[:-1])).mean()
    if n > _ALWAYS_FACTORED and bandwidth > 15 * math.sqrt(n):  # Far wider than a planar graph.
        return None
    shifted = (diags_array(L.diagonal + _TOLERANCE / 10) - weights).tocsc()
    return splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve


def _rayleigh_ritz(L: Laplacian, V: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, float]:
    """The best eigenpairs in the span of V, and the largest residual of the first k."""
    Q = np.ascontiguousarray(np.linalg.qr(V)[0])
    LQ = _apply(L, Q, 0.0, 1.0, np.zeros_like(Q))
    values, rotation = np.linalg.eigh(Q.T @ LQ)
    V = Q @ rotation
    residuals = LQ @ rotation[:, :k] - V[:, :k] * values[:k]
    return values, V, math.sqrt(np.einsum("ij,ij->j", residuals, residuals).max())


def _iterate(L: Laplacian, null: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    n = len(null)
    width = -(-(k + max(3, k // 4)) // LANES) * LANES
    require_memory(48 * n * width, f"Finding {k} eigenvectors", "Ask for fewer clusters.")
    V = np.random.default_rng(0).random((n, width)) - 0.5  # MATLAB's stream is left alone.
    V[:, 0] = null
    solve, tried_factoring, products = None, False, 0
    with Progress("spectralcluster", -math.log(_TOLERANCE)) as progress:
        for rounds in range(_MOST_ROUNDS):
            values, V, residual = _rayleigh_ritz(L, V, k)
            if residual <= _TOLERANCE:
                return values[:k], V[:, :k]
            progress.reach(max(-math.log(residual), 0))
            cut = min(max(values[-1], 1e-5), 1.9)
            needed = math.log(4 * residual / _TOLERANCE) / _growth_rate(values[k - 1], cut)
            if (
                rounds > 3
                and products + needed > _PRODUCTS_BEFORE_FACTORING
                and not tried_factoring
            ):
                solve = _inverse(L)
                tried_factoring = True
            if solve:
                V = solve(V)
                continue
            safe = math.log(_MOST_GROWTH) / _growth_rate(0, cut)
            degree = math.ceil(min(needed, safe, _HIGHEST_DEGREE))
            V = _chebyshev_filter(L, V, cut, degree)
            products += degree
    values, V, residual = _rayleigh_ritz(L, V, k)
    warn(
        "stats:spectralcluster:NotConverged",
        f"The eigenvectors are accurate only to {residual:.1g}, as many eigenvalues are nearly "
        "equal. Raise KernelScale or NumNeighbors.",
    )
    return values[:k], V[:, :k]


def smallest_eigenpairs(
    diagonal: np.ndarray, edges: Edges, null: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The k smallest eigenvalues of the diagonal less the edges' weights, and their vectors.

    `null` is the eigenvector for 0.
    """
    n = len(diagonal)
    if n > max(_MOST_DENSE, 8 * k):
        # In breadth-first order, neighbours lie close together in memory.
        order = np.zeros(n, np.int64)
        position = np.full(n, -1)
        _breadth_first(_to_laplacian(diagonal, edges), order, position)
        renumbered = Edges(position[edges.tails], position[edges.heads], edges.values)
        values, vectors = _iterate(_to_laplacian(diagonal[order], renumbered), null[order], k)
        return values, vectors[position]
    require_memory(40 * n * n, f"Finding {k} eigenvectors", "Ask for fewer clusters.")
    L = np.diag(diagonal)
    L[edges.tails, edges.heads] = L[edges.heads, edges.tails] = -edges.values
    values, vectors = np.linalg.eigh(L)
    return values[:k], vectors[:, :k]
