from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from matclust import kmeans, randn, rng


@dataclass
class Group:
    size: int
    spread: float


rng(3)
N = 30
X = np.vstack([randn(N, 3) + 4, randn(N, 3) * 0.8, randn(N, 3) + np.array([0, 5, -3])])
idx, centers = kmeans(X, 3, Replicates=4)
idx = idx - 1
order = np.argsort(centers[:, 0])
centers = centers[order]
S = []
for g, label in enumerate(order):
    members = X[idx == label]
    S.append(Group(len(members), members.std(axis=0, ddof=1).mean()))
    print(f"Group {g + 1}: n = {S[g].size}, spread = {S[g].spread:.2f}")
new_point = np.array([3.5, 4.2, 3.9])
dist = np.linalg.norm(centers - new_point, axis=1)
nearest = dist.argmin()
print("The new point is", "typical" if dist[nearest] < 2 else "unusual")
pd.DataFrame(centers, columns=["x", "y", "z"]).plot.bar()
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(X[:, 0], X[:, 1], X[:, 2], c=idx)
plt.show()
