"""Where a dendrogram's leaves and links go, and which of them share a colour."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust._runtime.jit import kernel
from matclust.errors import InputError
from matclust.hierarchy._cuts import cut_at, cut_into, highest_below
from matclust.hierarchy._tree import Tree, line_up


class Layout(NamedTuple):
    """The top of a tree, with the branches below it folded into leaves."""

    tree: Tree  # What is drawn, with each link's children in drawn order.
    leaf_of: np.ndarray  # For each observation, its drawn leaf.
    nodes: np.ndarray  # For each drawn node, its number in the whole tree.
    order: np.ndarray  # The drawn leaves, from the first place to the last.

    def positions(self) -> np.ndarray:
        """Each node's place along the leaf axis, on which the leaves stand at 1, 2, ..."""
        position = np.empty(len(self.nodes))
        position[self.order] = np.arange(1, len(self.order) + 1)
        _place_links(self.tree.children, position)
        return position

    def reordered(self, observations: np.ndarray) -> Layout:
        """With the observations in the given order."""
        leaves = self.leaf_of[observations]
        order = leaves[np.append(True, leaves[1:] != leaves[:-1])]
        if len(order) > len(self.order):
            raise InputError(
                "stats:dendrogram:InvalidLeafOrder",
                f"Reorder parts the observations folded into leaf {np.bincount(order).argmax() + 1}"
                ". Draw every leaf with P = 0.",
            )
        return self._replace(order=order)

    def crosses(self) -> bool:
        """Whether some link's leaves do not stand together."""
        n = self.tree.leaves
        at = np.append(np.argsort(self.order), np.full(n - 1, np.nan))[self.tree.children]
        last, first = (
            highest_below(self.tree, np.nan_to_num(way * at, nan=-n).max(axis=1)) for way in (1, -1)
        )
        return bool((last + first + 1 != line_up(self.tree.children).size[n:]).any())

    def groups_below(self, threshold: float) -> np.ndarray:
        """For each node, its largest subtree under `threshold`, from the top down; or -1."""
        n = self.tree.leaves
        highest = highest_below(self.tree, self.tree.heights)
        labels = cut_at(self.tree, highest, np.nextafter(threshold, 0))
        labels = labels[_lowest_leaves(self.tree)]
        labels[n:][~(highest < threshold)] = 0
        present, first = np.unique(labels[n:][::-1], return_index=True)
        number = np.full(n + 1, -1)
        number[present[present > 0]] = first[present > 0].argsort().argsort()
        return number[labels]


def lay_out(tree: Tree, most: int) -> Layout:
    """At most `most` leaves, numbered and ordered as MATLAB does."""
    n = tree.leaves
    lowest = _lowest_leaves(tree)
    shown = min(most, n)
    kept = tree.children[n - shown :]
    tips = kept[kept < 2 * n - shown] if shown > 1 else np.array([2 * n - 2])
    tips = tips[np.argsort(lowest[tips])]
    # A group keeps its lowest member's number if it can. The others take the numbers left over.
    own = lowest[tips][lowest[tips] < shown]
    numbers = np.concatenate([own, np.flatnonzero(np.bincount(own, minlength=shown) == 0)])
    nodes = np.arange(2 * n - 2 * shown, 2 * n - 1)
    nodes[numbers] = tips
    drawn = np.empty(2 * n - 1, np.int64)
    drawn[nodes] = np.arange(len(nodes))
    children = drawn[kept]
    labels = cut_into(tree, shown)
    _order_children(children, lowest[nodes])
    leaf_of_label = np.empty(shown + 1, np.int64)
    leaf_of_label[labels[lowest[tips]]] = numbers
    order = np.argsort(line_up(children).place[:shown])
    return Layout(Tree(children, tree.heights[n - shown :]), leaf_of_label[labels], nodes, order)


def _lowest_leaves(tree: Tree) -> np.ndarray:
    """The lowest leaf under each node."""
    negated = -np.minimum(tree.children.min(axis=1), tree.leaves)
    return np.append(np.arange(tree.leaves), -highest_below(tree, negated)).astype(np.int64)


@kernel
def _order_children(children: np.ndarray, lowest: np.ndarray) -> None:
    """Put first the child that holds the first link; or else the one with the lower `lowest`."""
    n = len(children) + 1
    holder = n
    for link in range(n - 1):
        a, b = children[link, 0], children[link, 1]
        if b == holder or (a != holder and lowest[b] < lowest[a]):
            children[link, 0], children[link, 1] = b, a
        if holder in (a, b):
            holder = n + link


@kernel
def _place_links(children: np.ndarray, position: np.ndarray) -> None:
    """Place each link midway between its children, given the leaves' positions."""
    n = len(children) + 1
    for link in range(n - 1):
        position[n + link] = (position[children[link, 0]] + position[children[link, 1]]) / 2


def pure_groups(tree: Tree, labels: np.ndarray) -> np.ndarray:
    """For each node, the label that all its leaves share, or -1."""
    _, place, joins = line_up(tree.children)
    in_line = labels[np.argsort(place[: tree.leaves])]
    mixed = np.empty(len(joins))
    mixed[joins] = in_line[1:] != in_line[:-1]
    return np.append(
        labels, np.where(highest_below(tree, mixed), -1, in_line[place[tree.leaves :]])
    )


def cut_height(tree: Tree, groups: np.ndarray) -> float | None:
    """Midway between the highest link inside a group and the lowest between groups, if any is."""
    inside = groups[tree.leaves :] >= 0
    if inside.all():
        return None
    return float(
        tree.heights[inside].max(initial=0) / 2 + np.fmin.reduce(tree.heights[~inside]) / 2
    )
