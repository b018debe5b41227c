"""Fuzzy c-means: each iris belongs to every cluster, to some degree."""

import matplotlib.pyplot as plt

from matclust import *
from matclust.datasets import fisheriris

X = fisheriris()[0][:, 2:4]

rng(1)
[centers, U] = fcm(X, 3, [2, 100, 1e-5, 0])
strongest = U.max(axis=0)
print(f"{(strongest < 0.6).sum()} irises have no membership of 0.6")

plt.scatter(X[:, 0], X[:, 1], 36, strongest)
plt.colorbar()
plt.plot(centers[:, 0], centers[:, 1], "rx", markersize=12)
plt.title("The strongest membership of each iris")
plt.xlabel("petal length")
plt.ylabel("petal width")
plt.show()
