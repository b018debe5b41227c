import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_samples

iris = load_iris()
petals = iris.data[:, 2:4]
initial_centers = petals[[0, 50, 100]]
model = KMeans(n_clusters=3, init=initial_centers, n_init=1, tol=0).fit(petals)
labels = model.labels_
centers = model.cluster_centers_
sizes = np.bincount(labels)
scores = silhouette_samples(petals, labels)
print(f"Total within-cluster sum of squares: {model.inertia_:.3f}")
print(f"Mean silhouette: {scores.mean():.3f}")
print("Centroids:")
print(centers)
fig, ax = plt.subplots()
ax.scatter(petals[:, 0], petals[:, 1], c=labels, cmap="viridis")
ax.scatter(centers[:, 0], centers[:, 1], marker="x", color="black", s=120)
ax.set_xlabel("Petal length")
ax.set_ylabel("Petal width")
plt.show()
