"""k-means as its rules read, with every distance computed at every step."""

import numpy as np


def prepared(X, distance):
    X = np.asarray(X, float)
    if distance == "correlation":
        X = X - X.mean(axis=1, keepdims=True)
    return X / np.linalg.norm(X, axis=1)[:, None] if distance in ("cosine", "correlation") else X


def distances(X, C, distance):
    if distance in ("cosine", "correlation"):
        return np.maximum(1 - X @ (C / np.linalg.norm(C, axis=1)[:, None]).T, 0)
    gaps = np.abs(X[:, None] - C)
    sums = np.cumsum(gaps**2 if distance == "sqeuclidean" else gaps, axis=2)[:, :, -1]
    return sums / X.shape[1] if distance == "hamming" else sums


def centres(X, labels, k, distance):
    def centre(rows):
        if distance in ("cityblock", "hamming"):
            return np.median(rows, axis=0)
        return np.cumsum(rows, axis=0)[-1] / len(rows)

    return np.array([centre(X[labels == j]) if j in labels else X[0] * np.nan for j in range(k)])


def own(X, labels, k, distance):
    return distances(X, centres(X, labels, k, distance), distance)[np.arange(len(X)), labels]


def naive_plus(X, uniforms, distance):
    X = prepared(X, distance)
    seeds = [int(uniforms[0] * len(X))]
    for u in uniforms[1:]:
        weights = distances(X, X[seeds], distance).min(axis=1)
        seeds.append(np.flatnonzero(np.cumsum(weights) / weights.sum() > u)[0])
    return X[seeds]


def naive_batch(X, start, distance, most=100):
    """Labels from 1, centres and the number of iterations."""
    X, k = prepared(X, distance), len(start)
    labels = distances(X, prepared(start, distance), distance).argmin(axis=1)
    for iteration in range(1, most + 1):
        for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
            movable = np.bincount(labels, minlength=k)[labels] > 1
            labels[np.where(movable, own(X, labels, k, distance), -1).argmax()] = empty
        C = centres(X, labels, k, distance)
        D = distances(X, C, distance)
        moves = D.min(axis=1) < D[np.arange(len(X)), labels]
        if iteration == most or not moves.any():
            return labels + 1, C, iteration
        labels[moves] = D.argmin(axis=1)[moves]


def naive_online(X, labels, k, distance):
    X, labels, moved = prepared(X, distance), labels - 1, True
    while moved:
        moved = False
        for row in range(len(X)):
            home, totals = labels[row], []
            if np.sum(labels == home) > 1:
                for labels[row] in range(k):
                    totals.append(own(X, labels, k, distance).sum())
                totals = np.round(totals, 9)
                labels[row] = totals.argmin() if totals.min() < totals[home] else home
                moved |= labels[row] != home
    return labels + 1
