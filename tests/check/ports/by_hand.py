import math

import numpy as np

points = [(0.4, 0.53), (0.22, 0.38), (0.35, 0.32), (0.26, 0.19), (0.08, 0.41), (0.45, 0.3)]
dist = np.array([[math.dist(p, q) for q in points] for p in points])
np.fill_diagonal(dist, np.inf)
clusters = [[i] for i in range(len(points))]
while len(clusters) > 2:
    i, j = sorted(np.unravel_index(np.argmin(dist), dist.shape))
    left = [x + 1 for x in clusters[i]]
    right = [x + 1 for x in clusters[j]]
    print(f"merge {left} + {right} at {dist[i, j]:.4f}")
    clusters[i].extend(clusters.pop(j))
    merged = np.minimum(dist[i], dist[j])
    dist[i, :] = merged
    dist[:, i] = merged
    dist[i, i] = np.inf
    dist = np.delete(np.delete(dist, j, axis=0), j, axis=1)
