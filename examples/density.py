"""DBSCAN: a ring around a blob, in scattered noise. The sorted distances suggest epsilon."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
theta = 2 * np.pi * rand(300, 1)
ring = 4 * np.hstack([np.cos(theta), np.sin(theta)]) + 0.2 * randn(300, 2)
X = np.vstack([ring, 0.5 * randn(100, 2), unifrnd(-7, 7, 30, 2)])

minpts = 5
[_, D] = knnsearch(X, X, "K", minpts)
plt.figure(figsize=(9, 4.2))
plt.subplot(1, 2, 1)
plt.plot(np.sort(D[:, -1]))
plt.title("The curve turns up near 0.6")
plt.ylabel("distance to the 5th nearest row")

idx = dbscan(X, 0.6, minpts)
print(f"{idx.max()} clusters, and {(idx == -1).sum()} rows of noise")
plt.subplot(1, 2, 2)
gscatter(X[:, 0], X[:, 1], idx)
plt.title("Noise is -1")
plt.show()
