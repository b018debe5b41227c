"""Walks over a tree, up its links or down them, without recursion."""

from __future__ import annotations

import numpy as np

from matclust._runtime.jit import helper, kernel
from matclust._runtime.loops import running_highest


@kernel
def lay_out(children: np.ndarray, size: np.ndarray, place: np.ndarray, joins: np.ndarray) -> None:
    """Put the leaves in a line, first children first.

    Each node covers `size` places from its `place`. `joins[i]` links places i and i + 1.
    """
    n = len(children) + 1
    size[:n] = 1
    for link in range(n - 1):
        size[n + link] = size[children[link, 0]] + size[children[link, 1]]
    place[2 * n - 2] = 0
    for link in range(n - 2, -1, -1):
        a, b = children[link, 0], children[link, 1]
        place[a], place[b] = place[n + link], place[n + link] + size[a]
        joins[place[b] - 1] = link


@helper
def links_from(place: int, joins: np.ndarray, links: np.ndarray) -> None:
    """The link that joins the leaf at `place` to that at each other place: the latest between."""
    running_highest(joins[place:], links[place + 1 :])
    running_highest(joins[:place][::-1], links[:place][::-1])


@kernel
def raise_to_highest(children: np.ndarray, scores: np.ndarray) -> None:
    """Give each link the highest score at or under it. NaN is the highest."""
    n = len(children) + 1
    for link in range(n - 1):
        for child in children[link]:
            if (
                child >= n
                and scores[link] == scores[link]
                and not scores[child - n] <= scores[link]
            ):
                scores[link] = scores[child - n]


@kernel
def lowest_leaves(children: np.ndarray, lowest: np.ndarray) -> None:
    """The lowest leaf under each node."""
    n = len(children) + 1
    for leaf in range(n):
        lowest[leaf] = leaf
    for link in range(n - 1):
        lowest[n + link] = min(lowest[children[link, 0]], lowest[children[link, 1]])


@kernel
def number_clusters(
    children: np.ndarray, undone: np.ndarray, first: int, by_column: bool, labels: np.ndarray
) -> None:
    """Label each node, from 1, by the cluster that holds it once some links are undone.

    Undone are the links from `first` on that are marked, or all of those if there are no marks.
    Their surviving children are numbered link by link, or all first children before any second.
    """
    n, count, marked = len(children) + 1, 0, len(undone) > 0
    labels[:] = 0
    for sweep in range(2 if by_column else 1):
        for link in range(first, n - 1):
            if not marked or undone[link]:
                for column in range(sweep, sweep + 1 if by_column else 2):
                    under = children[link, column] - n
                    if under < first or (marked and not undone[under]):
                        count += 1
                        labels[under + n] = count
    labels[2 * n - 2] = 0 if count > 0 else 1
    for link in range(n - 2, -1, -1):
        label = labels[n + link]
        if label > 0:
            labels[children[link, 0]] = labels[children[link, 1]] = label


@kernel
def face_first_link(children: np.ndarray, lowest: np.ndarray) -> None:
    """Put first the child that holds the first link; or else the one with the lower `lowest`."""
    n = len(children) + 1
    holder = n
    for link in range(n - 1):
        a, b = children[link]
        if b == holder or (a != holder and lowest[b] < lowest[a]):
            children[link, 0], children[link, 1] = b, a
        if holder in (a, b):
            holder = n + link


@kernel
def midpoints(children: np.ndarray, position: np.ndarray) -> None:
    """Place each link midway between its children, given the leaves' positions."""
    for link in range(len(children)):
        a, b = children[link]
        position[len(children) + 1 + link] = (position[a] + position[b]) / 2
