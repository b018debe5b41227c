"""Undirected graphs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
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
    options,
    oriented,
    positions,
    split_flags,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.library.applying import group_rows
from matclust.mscript.library.sets import ismember
from matclust.mscript.memory import check_size
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Strings,
    Table,
    Value,
    cell,
    class_of,
    is_numeric,
    normal,
    to_int,
    to_texts,
)


class Graph(Record):
    """`ends` holds each edge's nodes from 0, the lower first; edges are in the order of these."""

    class_name = "graph"

    def __init__(
        self, ends: np.ndarray, weights: np.ndarray | None, count: int, names: Sequence[str] = ()
    ) -> None:
        ends = np.sort(ends, axis=1)
        order = np.lexsort(ends.T[::-1])
        self.ends, self.count, self.is_weighted = ends[order], count, weights is not None
        self.weights = np.ones(len(ends)) if weights is None else weights[order]
        self.names = list(names)

    def properties(self) -> dict[str, Value]:
        edges = {"EndNodes": self.labels(self.ends)}
        if self.is_weighted:
            edges["Weight"] = normal(column(self.weights))
        nodes = {"Name": cell(self.names, (-1, 1))} if self.names else {}
        return {"Edges": Table(edges, len(self.ends)), "Nodes": Table(nodes, self.count)}

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def places(self, nodes: Value) -> np.ndarray:
        """The nodes, from 0, that names, numbers or a mask mean. None means all."""
        if nodes is None or class_of(nodes) == "logical":
            return np.arange(self.count) if nodes is None else np.flatnonzero(nodes)
        numbers = nodes if is_numeric(nodes) else ismember(nodes, cell(self.names), nargout=2)[1]
        return positions(numbers, self.count).ravel()

    def labels(self, places: np.ndarray, like: Value = None) -> Value:
        """Nodes by name, if they have names and `like` is no number; and else by number."""
        if self.names and not is_numeric(like):
            return normal(np.array(self.names, object)[places])
        return normal(places + 1.0)

    def with_edges(self, kept: np.ndarray) -> Graph:
        """The same nodes, with some of the edges."""
        weights = self.weights[kept] if self.is_weighted else None
        return Graph(self.ends[kept], weights, self.count, self.names)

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
    has_names = len(rest) in (2, 4) and is_numeric(rest[0]) and type(rest[-1]) in (Cell, Strings)
    names = to_texts(rest.pop()) if has_names else []
    first, second, weights, count = at_most(rest or [EMPTY], 4)
    if second is None:
        a = matrix(first).T if "lower" in flags else matrix(first)
        if not flags & {"upper", "lower"} and not np.array_equal(a, a.T):
            raise invalid("The adjacency matrix must be symmetric.", "邻接矩阵必须对称。")
        ends = np.argwhere(np.triu(a))
        values, n = None if class_of(first) == "logical" else a[tuple(ends.T)], len(a)
    else:
        if not is_numeric(first):
            pairs = zip(to_texts(first), to_texts(second), strict=True)
            names = list(dict.fromkeys(itertools.chain(*pairs)))
            first, second = (ismember(x, cell(names), nargout=2)[1] for x in (first, second))
        ends = np.column_stack(
            np.broadcast_arrays(positions(first).ravel(), positions(second).ravel())
        )
        values = None if is_empty(weights) else np.broadcast_to(flat(weights), len(ends))
        n = max(ends.max(initial=-1) + 1, len(names)) if count is None else to_int(count)
    g = Graph(ends, values, int(n), names)
    return g.with_edges(g.ends[:, 0] != g.ends[:, 1]) if "omitselfloops" in flags else g


def _adjacency(g: Graph, weighted: Value = None) -> np.ndarray:
    check_size((g.count,) * 2)
    result = np.zeros((g.count,) * 2)
    i, j = g.ends.T
    result[i, j] = result[j, i] = (
        g.weights if weighted is not None and choice(weighted, "weighted") else 1
    )
    return result


def _degree(g: Graph, nodes: Value = None) -> np.ndarray:
    degrees = column(np.bincount(g.ends.ravel(), minlength=g.count)[g.places(nodes)])
    return degrees if nodes is None else oriented(degrees, nodes)


def _components(g: Graph, *args: Value) -> tuple[Value, Value]:
    from scipy.sparse.csgraph import connected_components

    count, labels = connected_components(g.sparse(), directed=False)
    form = choice(options(args, OutputForm="vector")["OutputForm"], "vector", "cell")
    found = labels + 1.0 if form == "vector" else cell(map(g.labels, group_rows(labels, count)))
    return found, np.bincount(labels) * 1.0


def _distances(g: Graph, sources: Value = None, targets: Value = None) -> np.ndarray:
    from scipy.sparse.csgraph import shortest_path

    check_size((len(g.places(sources)), g.count))
    return shortest_path(g.sparse(), directed=False, indices=g.places(sources))[
        :, g.places(targets)
    ]


def _shortest_path(g: Graph, start: Value, end: Value) -> tuple[Value, float]:
    from scipy.sparse.csgraph import dijkstra

    first, last = (g.places(node).item() for node in (start, end))
    lengths, before = dijkstra(g.sparse(), False, first, return_predecessors=True)
    path = [last]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return g.labels(np.array(path[::-1]), start) if path[-1] == first else EMPTY, lengths[last]


def _without_edges(g: Graph, first: Value, second: Value = None) -> Graph:
    """Edges are given by their numbers, or by their ends."""
    kept = np.ones(len(g.ends), bool)
    if second is None:
        kept[positions(first, len(kept))] = False
    else:
        gone = graph(g.places(first) + 1.0, g.places(second) + 1.0).ends
        kept = ~np.isin(g.ends @ [g.count, 1], gone @ [g.count, 1])
    return g.with_edges(kept)


def _with_edges(g: Graph, first: Value, second: Value, weights: Value = None) -> Graph:
    if g.names or not is_numeric(first):
        first, second = g.places(first) + 1.0, g.places(second) + 1.0
    new = graph(first, second, weights)
    if len(g.ends) and new.is_weighted != g.is_weighted:
        raise invalid("Either every edge has a weight, or none.", "各边必须都有权重，或都没有。")
    joined = np.append(g.weights, new.weights) if new.is_weighted else None
    return Graph(np.vstack([g.ends, new.ends]), joined, max(g.count, new.count), g.names)


def _subgraph(g: Graph, nodes: Value) -> Graph:
    chosen, numbers = g.places(nodes), np.full(g.count, -1)
    numbers[chosen] = np.arange(len(chosen))
    part = g.with_edges((numbers[g.ends] >= 0).all(axis=1))
    names = [g.names[place] for place in chosen] if g.names else []
    return Graph(numbers[part.ends], part.weights if g.is_weighted else None, len(chosen), names)


def _spanning_tree(g: Graph, *args: Value) -> Graph:
    """Either method gives a tree of the least weight."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    given = options(args, Method="dense", Type="tree", Root=1.0)
    choice(given["Method"], "dense", "sparse")
    # Ranks, since SciPy would take a weight of zero for no edge.
    order = g.weights.argsort(kind="stable")
    ranked = Graph(g.ends, order.argsort() + 1.0, g.count)
    kept = order[minimum_spanning_tree(ranked.sparse()).data.astype(int) - 1]
    if choice(given["Type"], "tree", "forest") == "tree":
        labels = _components(g)[0]
        kept = kept[labels[g.ends[kept, 0]] == labels[g.places(given["Root"])]]
    return g.with_edges(kept)


def _neighbours(g: Graph, node: Value) -> Value:
    return g.labels(np.unique(g.ends[:, ::-1][g.ends == g.places(node)])[:, None], node)


_METHODS: dict[str, Callable[..., Any]] = {
    "adjacency": _adjacency,
    "degree": _degree,
    "laplacian": lambda g: np.diag(_degree(g)[:, 0]) - _adjacency(g),
    "conncomp": _components,
    "distances": _distances,
    "shortestpath": _shortest_path,
    "addedge": _with_edges,
    "subgraph": _subgraph,
    "rmedge": _without_edges,
    "minspantree": _spanning_tree,
    "neighbors": _neighbours,
    "numnodes": lambda g: g.count,
    "numedges": lambda g: len(g.ends),
}

FUNCTIONS = method_only("graph", _METHODS)
