"""Spectral clustering: two crescents. The small eigenvalues count the clusters."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
theta = np.pi * rand(200, 1)
arc = np.hstack([np.cos(theta), np.sin(theta)])
X = np.vstack([arc, [1, 0.4] - arc]) + 0.06 * randn(400, 2)

[_, _, D] = spectralcluster(X, 6, "NumNeighbors", 15)
print(f"{(D < 1e-3).sum()} eigenvalues are near 0")
plt.figure(figsize=(9, 4.2))
plt.subplot(1, 2, 1)
plt.plot(range(1, 7), D, "o")
plt.title("The smallest eigenvalues")

idx = spectralcluster(X, 2, "NumNeighbors", 15)
plt.subplot(1, 2, 2)
gscatter(X[:, 0], X[:, 1], idx)
plt.title("Two clusters")
plt.show()
