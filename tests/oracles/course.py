"""The definitions behind silhouette, evalclusters and SPSS's procedures, written out plainly."""

from itertools import combinations

import numpy as np


def silhouette(D, labels):
    """From a square matrix of distances."""
    labels = np.asarray(labels)
    values = []
    for row, label in enumerate(labels):
        mates = (labels == label) & (np.arange(len(labels)) != row)
        a = D[row, mates].mean() if mates.any() else 0.0
        b = min(D[row, labels == other].mean() for other in set(labels.tolist()) - {label})
        values.append((b - a) / max(a, b))
    return np.array(values)


def _parts(X, labels):
    return [X[labels == label] for label in np.unique(labels)]


def sum_of_squares(rows):
    return ((rows - rows.mean(axis=0)) ** 2).sum()


def calinski_harabasz(X, labels):
    parts = _parts(X, labels)
    within = sum(map(sum_of_squares, parts))
    return (sum_of_squares(X) - within) / (len(parts) - 1) / (within / (len(X) - len(parts)))


def davies_bouldin(X, labels):
    centres = [part.mean(axis=0) for part in _parts(X, labels)]
    radii = [np.linalg.norm(part - part.mean(axis=0), axis=1).mean() for part in _parts(X, labels)]
    places = range(len(centres))

    def ratio(i, j):
        return (radii[i] + radii[j]) / np.linalg.norm(centres[i] - centres[j])

    return np.mean([max(ratio(i, j) for j in places if j != i) for i in places])


def log_w(D, labels):
    inside = (labels == label for label in np.unique(labels))
    return np.log(sum(D[rows][:, rows].sum() / (2 * rows.sum()) for rows in inside))


def schedule(X, method):
    """SPSS's agglomeration schedule on squared Euclidean distances, with no updating formula."""
    D = ((X[:, None] - X) ** 2).sum(axis=2)
    clusters = {case: [case] for case in range(len(X))}
    midpoints, built, rows = dict(enumerate(X)), {}, []

    def cost(pair):
        a, b = (clusters[case] for case in pair)
        cross = D[np.ix_(a, b)]
        return {
            "baverage": cross.mean(),
            "waverage": np.mean([D[two] for two in combinations(a + b, 2)]),
            "single": cross.min(),
            "complete": cross.max(),
            "centroid": ((X[a].mean(axis=0) - X[b].mean(axis=0)) ** 2).sum(),
            "median": ((midpoints[pair[0]] - midpoints[pair[1]]) ** 2).sum(),
            "ward": sum_of_squares(X[a + b]) - sum_of_squares(X[a]) - sum_of_squares(X[b]),
        }[method]

    for stage in range(1, len(X)):
        a, b = min(combinations(sorted(clusters), 2), key=cost)
        coefficient = cost((a, b))
        clusters[a] += clusters.pop(b)
        midpoints[a] = (midpoints[a] + midpoints[b]) / 2
        if method == "ward":
            coefficient = sum(sum_of_squares(X[cases]) for cases in clusters.values())
        for case in {a, b} & set(built):
            rows[built[case] - 1][6] = stage
        rows.append([stage, a + 1, b + 1, coefficient, built.get(a, 0), built.get(b, 0), 0])
        built[a] = stage
    return np.array(rows)


def initial_centres(X, k):
    C = X[:k].copy()
    for x in X[k:]:
        reach = ((C - x) ** 2).sum(axis=1)
        apart = ((C[:, None] - C) ** 2).sum(axis=2) + np.diag(np.full(k, np.inf))
        nearest, second = reach.argsort(kind="stable")[:2]
        a, b = np.unravel_index(apart.argmin(), apart.shape)
        if reach[nearest] > apart[a, b]:
            C[a if reach[a] < reach[b] else b] = x
        elif reach[second] > apart[nearest].min():
            C[nearest] = x
    return C


def one_pass(X, C, running=False):
    """The labels from 1, and the new centres. NaN is skipped."""
    C, seen, labels = C.copy(), [[centre] for centre in C], []
    for x in X:
        labels.append(nearest := np.nansum((C - x) ** 2, axis=1).argmin())
        seen[nearest].append(x)
        if running:
            C[nearest] = np.nanmean(seen[nearest], axis=0)
    if not running:
        C = np.array([np.nanmean(rows[1:] or rows, axis=0) for rows in seen])
    return np.array(labels) + 1, C
