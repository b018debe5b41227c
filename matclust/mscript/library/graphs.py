"""Undirected graphs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    invalid,
    is_empty,
    matrix,
    method_only,
    positions,
    split_flags,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.memory import check_size
from matclust.mscript.values import EMPTY, Table, Value, class_of, normal, to_int


class Graph(Record):
    """`ends` holds each edge's nodes from 0, the lower first; edges are in the order of these."""

    class_name = "graph"

    def __init__(self, ends: np.ndarray, weights: np.ndarray | None, count: int) -> None:
        ends = np.sort(ends, axis=1)
        order = np.lexsort(ends.T[::-1])
        self.ends, self.count, self.is_weighted = ends[order], count, weights is not None
        self.weights = np.ones(len(ends)) if weights is None else weights[order]

    def properties(self) -> dict[str, Value]:
        edges = {"EndNodes": self.ends + 1.0}
        if self.is_weighted:
            edges["Weight"] = normal(column(self.weights))
        return {"Edges": Table(edges, len(self.ends)), "Nodes": Table({}, self.count)}

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def sparse(self) -> Any:
        """The upper triangle of weights, for SciPy."""
        from scipy.sparse import csr_array

        # Of repeated edges the lightest is kept, since SciPy would add them up.
        order = self.weights.argsort(kind="stable")
        ends, firsts = np.unique(self.ends[order], axis=0, return_index=True)
        return csr_array(
            (self.weights[order[firsts]], tuple(ends.T.astype(np.int32))), (self.count,) * 2
        )


def graph(*args: Value) -> Graph:
    rest, flags = split_flags(args, "upper", "lower", "omitselfloops")
    first, second, weights, count = at_most(rest, 4)
    if second is None:
        a = matrix(first).T if "lower" in flags else matrix(first)
        if not flags & {"upper", "lower"} and not np.array_equal(a, a.T):
            raise invalid("The adjacency matrix must be symmetric.", "邻接矩阵必须对称。")
        ends = np.argwhere(np.triu(a))
        values, n = None if class_of(first) == "logical" else a[tuple(ends.T)], len(a)
    else:
        ends = np.column_stack(
            np.broadcast_arrays(positions(first).ravel(), positions(second).ravel())
        )
        values = None if is_empty(weights) else np.broadcast_to(flat(weights), len(ends))
        n = ends.max(initial=-1) + 1 if count is None else to_int(count)
    kept = (ends[:, 0] != ends[:, 1]) | ("omitselfloops" not in flags)
    return Graph(ends[kept], None if values is None else values[kept], int(n))


def _adjacency(g: Graph, weighted: Value = None) -> np.ndarray:
    check_size((g.count,) * 2)
    result = np.zeros((g.count,) * 2)
    i, j = g.ends.T
    result[i, j] = result[j, i] = (
        g.weights if weighted is not None and choice(weighted, "weighted") else 1
    )
    return result


def _degree(g: Graph) -> np.ndarray:
    return column(np.bincount(g.ends.ravel(), minlength=g.count))


def _components(g: Graph) -> tuple[Value, Value]:
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(g.sparse(), directed=False)[1]
    return labels + 1.0, np.bincount(labels) * 1.0


def all_distances(g: Graph) -> np.ndarray:
    from scipy.sparse.csgraph import shortest_path

    check_size((g.count,) * 2)
    return shortest_path(g.sparse(), directed=False)


def _shortest_path(g: Graph, start: Value, end: Value) -> tuple[Value, float]:
    from scipy.sparse.csgraph import dijkstra

    first, last = (positions(node, g.count).item() for node in (start, end))
    lengths, before = dijkstra(g.sparse(), False, first, return_predecessors=True)
    path = [last]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.array(path[::-1]) + 1.0 if path[-1] == first else EMPTY, lengths[last]


def _without_edges(g: Graph, first: Value, second: Value = None) -> Graph:
    """Edges are given by their numbers, or by their ends."""
    kept = np.ones(len(g.ends), bool)
    if second is None:
        kept[positions(first, len(kept))] = False
    else:
        kept = ~np.isin(g.ends @ [g.count, 1], graph(first, second).ends @ [g.count, 1])
    return Graph(g.ends[kept], g.weights[kept] if g.is_weighted else None, g.count)


def _with_edges(g: Graph, first: Value, second: Value, weights: Value = None) -> Graph:
    new = graph(first, second, weights)
    if len(g.ends) and new.is_weighted != g.is_weighted:
        raise invalid("Either every edge has a weight, or none.", "各边必须都有权重，或都没有。")
    joined = np.append(g.weights, new.weights) if new.is_weighted else None
    return Graph(np.vstack([g.ends, new.ends]), joined, max(g.count, new.count))


def _subgraph(g: Graph, nodes: Value) -> Graph:
    chosen = np.flatnonzero(nodes) if class_of(nodes) == "logical" else positions(nodes, g.count)
    numbers = np.full(g.count, -1)
    numbers[chosen.ravel()] = np.arange(chosen.size)
    kept = (numbers[g.ends] >= 0).all(axis=1)
    return Graph(numbers[g.ends[kept]], g.weights[kept] if g.is_weighted else None, chosen.size)


def _spanning_tree(g: Graph) -> Graph:
    """Of the component that holds node 1."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    # Ranks, since SciPy would take a weight of zero for no edge.
    order = g.weights.argsort(kind="stable")
    ranked = Graph(g.ends, order.argsort() + 1.0, g.count)
    kept = order[minimum_spanning_tree(ranked.sparse()).data.astype(int) - 1]
    kept = kept[_components(g)[0][g.ends[kept, 0]] == 1]
    return Graph(g.ends[kept], g.weights[kept] if g.is_weighted else None, g.count)


_METHODS: dict[str, Callable[..., Any]] = {
    "adjacency": _adjacency,
    "degree": _degree,
    "laplacian": lambda g: np.diag(_degree(g)[:, 0]) - _adjacency(g),
    "conncomp": _components,
    "distances": all_distances,
    "shortestpath": _shortest_path,
    "addedge": _with_edges,
    "subgraph": _subgraph,
    "rmedge": _without_edges,
    "minspantree": _spanning_tree,
    "neighbors": lambda g, node: column(np.flatnonzero(_adjacency(g)[to_int(node) - 1]) + 1),
    "numnodes": lambda g: g.count,
    "numedges": lambda g: len(g.ends),
}

FUNCTIONS = method_only("graph", _METHODS)
