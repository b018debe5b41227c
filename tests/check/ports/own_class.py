import matplotlib.pyplot as plt
import numpy as np


class KMeans:
    def __init__(self, n_clusters, max_iter=20, tol=1e-6):
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.tol = tol
        self.history = []

    def fit(self, points):
        self.centroids = points[: self.n_clusters].copy()
        for step in range(self.max_iter):
            distances = np.linalg.norm(points[:, None, :] - self.centroids[None, :, :], axis=2)
            self.labels = distances.argmin(axis=1)
            previous = self.centroids.copy()
            for c in range(self.n_clusters):
                self.centroids[c] = points[self.labels == c].mean(axis=0)
            self.history.append(np.sum(distances.min(axis=1) ** 2))
            if np.linalg.norm(self.centroids - previous, 2) < self.tol:
                break
        self.n_iter = step + 1
        return self


xs = [1.1, 1.4, 0.8, 5.2, 5.9, 6.3, 9.1, 8.4, 9.6, 4.0]
ys = [2.0, 1.7, 2.3, 6.1, 5.4, 6.6, 1.2, 0.7, 1.9, 3.9]
points = np.column_stack([xs, ys])
model = KMeans(3).fit(points)
print(f"Converged after {model.n_iter} iterations, cost {model.history[-1]:.4f}")
print(model.labels + 1)
plt.plot(model.history, "-o")
plt.xlabel("Iteration")
plt.ylabel("Cost")
plt.show()
