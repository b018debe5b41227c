"""How central each node of a graph is."""

from __future__ import annotations

import numpy as np

from matclust.mscript.library._args import choice, column, flat, invalid, options
from matclust.mscript.library.graphs import Graph, all_distances
from matclust.mscript.memory import check_size
from matclust.mscript.values import Value, to_float, to_int, wrong_class


def _links(g: Graph) -> np.ndarray:
    """The weights between nodes, with those of repeated edges added up."""
    check_size((g.count,) * 2)
    upper = np.zeros((g.count,) * 2)
    np.add.at(upper, tuple(g.ends.T), g.weights)
    return upper + np.triu(upper, 1).T


def _closeness(g: Graph) -> np.ndarray:
    distances = all_distances(g)
    reached = np.isfinite(distances)
    shares = (reached.sum(axis=1) - 1) / max(g.count - 1, 1)
    return np.where(shares > 0, shares**2 / distances.sum(axis=1, where=reached), 0)


def _betweenness(g: Graph) -> np.ndarray:
    """By Brandes' (2001) accumulation, along the edges that lie on shortest paths."""
    tails, heads = np.vstack([g.ends, g.ends[:, ::-1]]).T
    costs, total = np.tile(g.weights, 2), np.zeros(g.count)
    for source, reach in enumerate(all_distances(g)):
        used = np.flatnonzero(np.isfinite(reach[tails]) & (reach[tails] + costs == reach[heads]))
        used = used[reach[tails[used]].argsort()]
        steps = list(zip(tails[used].tolist(), heads[used].tolist(), strict=True))
        paths, shares = [0.0] * g.count, [0.0] * g.count
        paths[source] = 1.0
        for tail, head in steps:
            paths[head] += paths[tail]
        for tail, head in reversed(steps):
            shares[tail] += paths[tail] / paths[head] * (1 + shares[head])
        shares[source] = 0.0
        total += shares
    return total / 2


def _eigenvector(g: Graph) -> np.ndarray:
    """Each component's scores add up to its share of the nodes."""
    from scipy.sparse.csgraph import connected_components

    links, scores = _links(g), np.zeros(g.count)
    count, labels = connected_components(links, directed=False)
    for inside in labels == np.arange(count)[:, None]:
        leading = abs(np.linalg.eigh(links[np.ix_(inside, inside)])[1][:, -1])
        scores[inside] = leading / leading.sum() * inside.mean()
    return scores


def _pagerank(g: Graph, follow: float, tolerance: float, limit: int) -> np.ndarray:
    links = _links(g)
    degrees = links.sum(axis=0)
    moves = np.where(degrees > 0, links / degrees, 1 / g.count)
    ranks = np.full(g.count, 1 / g.count)
    for _ in range(limit):
        before, ranks = ranks, follow * (moves @ ranks) + (1 - follow) / g.count
        if abs(ranks - before).max() <= tolerance:
            break
    return ranks


def centrality(g: Value, kind: Value, *args: Value) -> Value:
    """The graph's own weights count only if they are given as 'Cost' or 'Importance'."""
    if not isinstance(g, Graph):
        raise wrong_class(g, "a graph", " graph")
    kind = choice(kind, "degree", "closeness", "betweenness", "pagerank", "eigenvector")
    weighting = "Cost" if kind in ("closeness", "betweenness") else "Importance"
    steering = {"FollowProbability": 0.85, "Tolerance": 1e-4, "MaxIterations": 100.0}
    given = options(
        args, **{weighting: g.weights * 0 + 1}, **steering if kind == "pagerank" else {}
    )
    weights = flat(given[weighting])
    if (
        len(weights) != len(g.ends)
        or not (weights > 0 if weighting == "Cost" else weights >= 0).all()
    ):
        raise invalid(
            f"'{weighting}' needs a positive number for each edge.",
            f"'{weighting}' 需要为每条边给出一个正数。",
        )
    g = Graph(g.ends, weights, g.count)
    if kind == "degree":
        return column(np.bincount(g.ends.ravel(), weights.repeat(2), g.count))
    if kind == "pagerank":
        follow, tolerance, limit = (given[name] for name in steering)
        return column(_pagerank(g, to_float(follow), to_float(tolerance), to_int(limit)))
    measures = {"closeness": _closeness, "betweenness": _betweenness, "eigenvector": _eigenvector}
    return column(measures[kind](g))
