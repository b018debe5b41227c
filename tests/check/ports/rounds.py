import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_iris
from sklearn.metrics.cluster import contingency_matrix

import matclust as mc


def assign(points, centres):
    squared = ((points[:, np.newaxis] - centres) ** 2).sum(axis=2)
    return squared.argmin(axis=1), squared.min(axis=1)


def lloyd(points, centres):
    labels = None
    rounds = 0
    while rounds < 100:
        rounds += 1
        new_labels, errors = assign(points, centres)
        if labels is not None and (new_labels == labels).all():
            break
        labels = new_labels
        centres = np.stack([points[labels == c].mean(axis=0) for c in range(len(centres))])
    return labels, centres, errors.sum(), rounds


iris = load_iris()
mc.rng(2)
seeds = mc.randperm(150, 3) - 1
labels, centres, inertia, rounds = lloyd(iris.data, iris.data[seeds])
print("Iterations:", rounds)
print("SSE:", round(inertia, 4))
print(contingency_matrix(iris.target, labels))
axes = plt.figure().add_subplot(projection="3d")
axes.plot(centres[:, 0], centres[:, 1], centres[:, 2], "p")
plt.show()
