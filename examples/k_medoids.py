"""K-medoids: three outliers drag a mean away, but not a medoid."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
X = np.vstack([randn(30, 2), randn(30, 2) + 6, [16, 2], [17, 4], [18, 3]])

[_, means] = kmeans(X, 2, "Replicates", 5)
[idx, C, _, _, midx] = kmedoids(X, 2, "Distance", "euclidean")
print(f"The medoids are rows {midx.min()} and {midx.max()}")

gscatter(X[:, 0], X[:, 1], idx)
plt.plot(C[:, 0], C[:, 1], "ko", markersize=12, fillstyle="none")
plt.plot(means[:, 0], means[:, 1], "kx", markersize=12)
plt.title("Medoids (rings) and the centres of k-means (crosses)")
plt.show()
