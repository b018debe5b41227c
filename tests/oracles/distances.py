"""Each distance as its definition reads, one pair at a time."""

import numpy as np
from scipy.stats import rankdata


def naive_table(X, Y, name):
    S, inverse = X.std(axis=0, ddof=1), np.linalg.pinv(np.cov(X.T))
    one_pair = {
        "euclidean": lambda x, y: np.sqrt(np.sum((x - y) ** 2)),
        "squaredeuclidean": lambda x, y: np.sum((x - y) ** 2),
        "seuclidean": lambda x, y: np.sqrt(np.sum(((x - y) / S) ** 2)),
        "mahalanobis": lambda x, y: np.sqrt((x - y) @ inverse @ (x - y)),
        "cityblock": lambda x, y: np.sum(np.abs(x - y)),
        "minkowski": lambda x, y: np.linalg.norm(x - y),
        "chebychev": lambda x, y: np.max(np.abs(x - y)),
        "cosine": lambda x, y: 1 - x @ y / np.linalg.norm(x) / np.linalg.norm(y),
        "correlation": lambda x, y: 1 - np.corrcoef(x, y)[0, 1],
        "spearman": lambda x, y: 1 - np.corrcoef(rankdata(x), rankdata(y))[0, 1],
        "hamming": lambda x, y: np.mean(x != y),
        "jaccard": lambda x, y: np.sum(x != y) / np.sum((x != 0) | (y != 0)),
        "lance": lambda x, y: np.mean(np.abs(x - y) / np.where(x + y, x + y, 1)),
        "abscorrelation": lambda x, y: 1 - abs(np.corrcoef(x, y)[0, 1]),
    }[name.removeprefix("fast")]
    return np.array([[one_pair(x, y) for y in Y] for x in X])
