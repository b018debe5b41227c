"""The definitions behind silhouette, evalclusters and SPSS's procedures, written out plainly."""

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
