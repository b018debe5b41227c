"""Workspaces as a script leaves them, with MATLAB's shapes."""

import numpy as np

import matclust as mc
from matclust.datasets import beers


def saved(variables):
    """Doubles in two dimensions: distances and orders as rows, and other vectors as columns."""
    return {
        name: np.array(value, float).reshape((1, -1) if name in ("Y", "perm") else (-1, 1))
        if np.ndim(value) < 2
        else np.array(value, float)
        for name, value in variables.items()
    }


def script(X=None, metric="cityblock", method="average"):
    X = beers()[2] if X is None else X
    S = mc.zscore(X)
    Y = mc.pdist(S, metric)
    Z = mc.linkage(Y, method)
    T = mc.cluster(Z, 3)
    _, _, perm = mc.dendrogram(Z, 0, Draw=False)
    mc.rng(7)
    idx, C, sumd, D = mc.kmeans(S, 4)
    steps = {"X": X, "S": S, "Y": Y, "Z": Z, "perm": perm, "T": T}
    return steps | {"idx": idx, "C": C, "sumd": sumd, "D": D}


def blobs(n, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, 4)) + 3 * random.normal(size=(3, 4))[random.integers(0, 3, n)]
