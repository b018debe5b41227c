import numpy as np
import pytest

from benchmarks.data import rows
from matclust import pdist2
from matclust.neighbours._kdtree import (
    Cost,
    KDTree,
    k_nearest,
    tree_pays,
    within_radius,
)


def far_apart(n, p):
    """Tight groups whose own distances are lost in single precision."""
    return rows("uniform", n, p) + 1e6 * rows("binary", n, 1)


@pytest.mark.parametrize("cost", Cost)
@pytest.mark.parametrize(
    "X",
    [rows("uniform", n, 2) for n in (9, 32, 33, 256, 257)]
    + [rows("ratings", 600, 6), rows("mixture", 600, 8), rows("uniform", 301, 40)]
    + [far_apart(600, 7), rows("uniform", 300, 6) * 1e-90, rows("uniform", 300, 6) * 1e130],
)
def test_a_search_gives_the_cheapest_points(cost, X):
    index, n = KDTree(X), len(X)
    np.testing.assert_array_equal(index.points, X[index.order])
    tags = 0.5 / (1 + np.arange(n) * 5 // n)
    index.set_tags(tags)
    table = sum((column[:, None] - column) ** 2 for column in index.points.T)
    if cost == Cost.WEIGHTED:
        table /= tags[:, None] + tags
    if cost != Cost.ANY:
        table[tags[:, None] == tags if cost == Cost.OTHER_TAG else np.eye(n, dtype=bool)] = np.inf
    costs = np.full((n, 3), np.inf)
    ends = index.search(cost, index.points, np.arange(n), costs)
    np.testing.assert_array_equal(costs, np.sort(table)[:, :3])
    np.testing.assert_array_equal(costs, np.take_along_axis(table, ends, axis=1))
    assert (np.diff(np.sort(ends)) > 0).all()


@pytest.mark.parametrize("k", [1, 7])
@pytest.mark.parametrize(
    "table",
    [
        rows("mixture", 3100, 3),
        rows("uniform", 3100, 20).astype(np.float32),
        rows("ratings", 3100, 7),
        rows("uniform", 3100, 2).round(1),
        far_apart(3100, 6),
        np.ones((3100, 2)),
        np.vstack([rows("uniform", 2100, 6), rows("uniform", 1000, 6) * 1e60]),
        np.vstack([np.eye(2100, 300), np.full((1000, 300), 0.5)]),
    ],
)
def test_smallest_by_the_tree_is_the_top_of_the_sorted_matrix(table, k):
    X, Y = table[:2100], table[2100:]
    assert tree_pays(X, Y, k)
    [D, I] = pdist2(X, Y, Smallest=k)
    full = pdist2(X, Y[::9])
    order = full.argsort(axis=0, kind="stable")[:k]
    np.testing.assert_array_equal(I[:, ::9], order + 1)
    np.testing.assert_array_equal(D[:, ::9], np.take_along_axis(full, order, 0).astype(X.dtype))


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200, 1e-200])
def test_values_out_of_range_keep_smallest_off_the_tree(value):
    X, Y = rows("uniform", 2100, 2), rows("uniform", 1000, 2)
    Y[5, 1] = value
    assert not tree_pays(X, Y, 2) and not tree_pays(Y, Y, 2)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("shape", [(1, 1), (33, 2), (300, 3), (700, 8)])
def test_queries_agree_with_the_whole_matrix(shape, dtype):
    X = (rows("ratings", *shape) / 10).astype(dtype)
    for Y in (X, (rows("scores", 40, shape[1]) / 200).astype(dtype)):
        full = pdist2(Y, X)
        for k in {1, min(5, len(X)), len(X)}:
            D, I = k_nearest(X, Y, k)
            np.testing.assert_array_equal(I, full.argsort(axis=1, kind="stable")[:, :k])
            np.testing.assert_array_equal(D, np.sort(full)[:, :k], strict=True)
        for radius in (0, full[0, -1], np.inf, full[:, 0]):
            inside = full <= np.reshape(radius, (-1, 1))
            offsets, found, distances = within_radius(X, Y, radius)
            listed = np.full_like(full, -1)
            listed[np.repeat(np.arange(len(Y)), np.diff(offsets)), found] = distances
            np.testing.assert_array_equal(listed, np.where(inside, full, -1))
