"""What follows from a tree Z, by recursion on its definition."""

from itertools import product

import numpy as np
from hypothesis import strategies as st


@st.composite
def trees(draw, most=14):
    """Any shape of tree, with heights that often tie, and may fall."""
    n = draw(st.integers(2, most))
    live, rows = list(range(1, n + 1)), []
    for node in range(n + 1, 2 * n):
        pair = [live.pop(draw(st.integers(0, len(live) - 1))) for _ in range(2)]
        rows.append([*sorted(pair), draw(st.integers(0, 6)) / 2])
        live.append(node)
    return np.array(rows)


def children(Z, node):
    return [] if node <= len(Z) + 1 else [int(child) for child in Z[node - len(Z) - 2, :2]]


def leaves(Z, node):
    return [leaf for child in children(Z, node) for leaf in leaves(Z, child)] or [node]


def links(Z, node, depth=np.inf):
    """The rows of Z at and under a node, to a depth."""
    if not children(Z, node) or depth < 1:
        return []
    return [node - len(Z) - 2, *(k for c in children(Z, node) for k in links(Z, c, depth - 1))]


def labelled(Z, nodes):
    labels = np.zeros(len(Z) + 1, int)
    for label, node in enumerate(nodes, 1):
        labels[np.array(leaves(Z, node)) - 1] = label
    return labels


def survivors(Z, k):
    """The nodes left when the last k - 1 rows are undone, in MaxClust's order."""
    top = [int(node) for node in Z[len(Z) + 1 - k :, :2].ravel()]
    return [node for node in top if node <= 2 * len(Z) + 2 - k] or [2 * len(Z) + 1]


def passing(Z, scores, cutoff):
    """The largest nodes with no score above the cutoff, in Cutoff's order."""
    nodes = range(1, 2 * len(Z) + 2)
    good = {node for node in nodes if all(scores[k] <= cutoff for k in links(Z, node))}
    undone = [row for row in range(len(Z)) if row + len(Z) + 2 not in good]
    return [int(node) for node in Z[undone, :2].T.ravel() if node in good] or [nodes[-1]]


def naive_inconsistent(Z, depth):
    rows = []
    for row, height in enumerate(Z[:, 2]):
        heights = Z[links(Z, row + len(Z) + 2, max(depth, 1)), 2]
        mean, spread = heights.mean(), heights.std(ddof=1) if np.ptp(heights) else 0
        rows.append([mean, spread, len(heights), (height - mean) / spread if spread else 0])
    return np.array(rows)


def naive_dendrogram(Z, shown):
    """T and outperm."""
    tips = sorted(survivors(Z, shown), key=lambda node: min(leaves(Z, node)))
    lowest = [min(leaves(Z, node)) for node in tips]
    spare = (number for number in range(1, shown + 1) if number not in lowest)
    number = {
        tip: low if low <= shown else next(spare) for tip, low in zip(tips, lowest, strict=True)
    }

    def drawn(node):
        if node in number:
            return [number[node]]
        first = len(Z) + 1 - shown
        pair = sorted(
            children(Z, node), key=lambda c: (first not in links(Z, c), min(leaves(Z, c)))
        )
        return drawn(pair[0]) + drawn(pair[1])

    return labelled(Z, sorted(tips, key=number.get)), drawn(2 * len(Z) + 1)


def flips(Z, node):
    """Every order of a node's leaves, with the leaves on each side of each of its joins."""
    if not children(Z, node):
        return [([node], [])]
    pairs = list(product(*(flips(Z, child) for child in children(Z, node))))
    pairs += [(right, left) for left, right in pairs]
    return [(a + b, [*joins_a, *joins_b, (a, b)]) for (a, joins_a), (b, joins_b) in pairs]
