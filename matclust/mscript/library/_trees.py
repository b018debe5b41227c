"""Classification trees (Breiman, Friedman, Olshen and Stone, 1984)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from matclust.mscript.library._args import choice, column
from matclust.mscript.library._learners import Fit, Sample
from matclust.mscript.values import Value, to_float, to_int


@dataclass(eq=False)
class Node:
    """`shares` holds the weight of each class among `rows`. Rows below the cut go left."""

    rows: np.ndarray
    shares: np.ndarray
    variable: int = 0
    cut: float = np.nan
    gain: float = 0.0
    children: tuple[Node, ...] = ()

    def risk(self) -> float:
        """The weight that would be classed wrongly here."""
        return self.shares.sum() - self.shares.max()


def _impurity(shares: np.ndarray, criterion: str) -> np.ndarray:
    """Of class weights along the last axis, times their total."""
    totals = shares.sum(axis=-1)
    if criterion == "gdi":
        return totals - (shares**2).sum(axis=-1) / totals
    return -np.nansum(shares * np.log2(shares / totals[..., None]), axis=-1) / 2


def _find_cut(node: Node, x: np.ndarray, weights: np.ndarray, least: int, criterion: str) -> None:
    """Give a node its best cut: of equally good ones, the lowest of the first variable."""
    whole = _impurity(node.shares, criterion)
    for variable, values in enumerate(x[node.rows].T):
        order = values.argsort()
        left, ordered = weights[node.rows[order]].cumsum(axis=0)[:-1], values[order]
        gains = whole - _impurity(left, criterion) - _impurity(node.shares - left, criterion)
        counts = np.arange(1, len(values))
        gains[(np.diff(ordered) == 0) | (np.minimum(counts, counts[::-1]) < least)] = 0
        if np.nanmax(gains) > node.gain + 1e-13:
            at = (gains >= np.nanmax(gains) - 1e-13).argmax()
            node.variable, node.cut, node.gain = variable, ordered[at : at + 2].mean(), gains[at]


def _grown(sample: Sample, given: dict[str, Value]) -> list[Node]:
    """The nodes, a layer at a time. The last layer takes its best cuts, up to MaxNumSplits."""
    criterion, least = (
        choice(given["SplitCriterion"], "gdi", "deviance"),
        to_int(given["MinLeafSize"]),
    )
    x, weights, cuts_left = sample.x, sample.class_weights(), to_float(given["MaxNumSplits"])
    nodes: list[Node] = []
    layer = [Node(np.arange(len(x)), weights.sum(axis=0))]
    while layer:
        for node in layer:
            if node.risk() > 0 and len(node.rows) >= max(to_int(given["MinParentSize"]), 2 * least):
                _find_cut(node, x, weights, least, criterion)
        for node in sorted(layer, key=lambda node: -node.gain):
            if node.gain and cuts_left > 0:
                below = x[node.rows, node.variable] < node.cut
                parts = node.rows[below], node.rows[~below]
                node.children = tuple(Node(rows, weights[rows].sum(axis=0)) for rows in parts)
                cuts_left -= 1
        nodes += layer
        layer = [child for node in layer for child in node.children]
    return nodes


def tree(sample: Sample, given: dict[str, Value]) -> Fit:
    grown = _grown(sample, given)
    if choice(given["MergeLeaves"], "on", "off") == "on":
        for node in grown[::-1]:
            has_leaves = not any(child.children for child in node.children)
            if has_leaves and sum(child.risk() for child in node.children) >= node.risk() - 1e-13:
                node.children = ()
    nodes = grown[:1]
    for node in nodes:
        nodes += node.children

    def scores(x: np.ndarray) -> np.ndarray:
        """A row with NaN stays at the node that asks for that value."""
        result, reached = np.empty((len(x), len(sample.priors))), {nodes[0]: np.arange(len(x))}
        for node in nodes:
            rows = reached.pop(node)
            result[rows], values = node.shares / node.shares.sum(), x[rows, node.variable]
            parts = rows[values < node.cut], rows[values >= node.cut]
            reached.update(zip(node.children, parts, strict=False))
        return result

    properties = {
        "NumNodes": len(nodes),
        "NodeSize": column([len(node.rows) for node in nodes]),
        "CutPoint": column([node.cut if node.children else np.nan for node in nodes]),
        "nodes": nodes,
    }
    return Fit(scores, properties)


def rules(nodes: list[Node], variables: list[str], classes: list[str]) -> str:
    """A line for each node."""
    numbers, lines = {node: k for k, node in enumerate(nodes, 1)}, []
    for node, number in numbers.items():
        name, variable = classes[node.shares.argmax()], variables[node.variable]
        rule = f"class = {name}"
        if node.children:
            left, right = (numbers[child] for child in node.children)
            rule = (
                f"if {variable}<{node.cut:g} then node {left} "
                f"elseif {variable}>={node.cut:g} then node {right} else {name}"
            )
        lines.append(f"{number:{len(str(len(nodes)))}}  {rule}\n")
    return "".join(lines)
