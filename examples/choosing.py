"""Six methods on four kinds of data."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(2)
theta = 2 * np.pi * rand(200, 1)
circle = np.hstack([np.cos(theta), np.sin(theta)])
corners = np.tile([[0, 0], [7, 1], [3, 7]], (100, 1))
steps = np.tile([[0, 0], [3.5, 0], [7, 0]], (100, 1))
tables = {
    "round": (randn(300, 2) + corners, 3),
    "stretched": (mvnrnd([0, 0], [[9, 8.8], [8.8, 9]], 300) + steps, 3),
    "nested": (np.vstack([circle, 0.3 * circle[:100]]) + 0.05 * randn(300, 2), 2),
    "with noise": (np.vstack([0.5 * randn(300, 2) + corners, unifrnd(-4, 11, 50, 2)]), 3),
}
long = statset("MaxIter", 1000)
methods = {
    "kmeans": lambda X, k: kmeans(X, k, "Replicates", 5),
    "linkage, ward": lambda X, k: cluster(linkage(X, "ward"), "MaxClust", k),
    "linkage, single": lambda X, k: cluster(linkage(X, "single"), "MaxClust", k),
    "fitgmdist": lambda X, k: cluster(fitgmdist(X, k, "Replicates", 10, "Options", long), X),
    "dbscan": lambda X, k: dbscan(X, 0.36, 6),
    "spectralcluster": lambda X, k: spectralcluster(X, k, "NumNeighbors", 10),
}

colours = np.array(["", *(f"C{number}" for number in range(30)), "silver"])  # Noise, -1, is last.
figure, grid = plt.subplots(4, 6, figsize=(11, 7.2), layout="constrained")
for row, (kind, (X, k)) in zip(grid, tables.items(), strict=True):
    X = zscore(X)
    row[0].set_ylabel(kind)
    for axes, method in zip(row, methods.values(), strict=True):
        axes.scatter(X[:, 0], X[:, 1], 5, colours[method(X, k)])
        axes.set(xticks=[], yticks=[])
for axes, name in zip(grid[0], methods, strict=True):
    axes.set_title(name)
print(f"{len(methods)} methods on {len(tables)} tables")
plt.show()
