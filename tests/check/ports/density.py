import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

EPS = 0.4
MIN_SAMPLES = 3

raw = np.genfromtxt("towns.csv", delimiter=",", skip_header=1, usecols=(1, 2))
X = (raw - raw.mean(axis=0)) / raw.std(axis=0, ddof=1)
distances, _ = NearestNeighbors(n_neighbors=MIN_SAMPLES).fit(X).kneighbors(X)
k_distances = np.sort(distances[:, -1])
labels = DBSCAN(eps=EPS, min_samples=MIN_SAMPLES).fit_predict(X)
n_clusters = len(set(labels) - {-1})
noise = np.where(labels == -1)[0]
print(f"{n_clusters} clusters, {len(noise)} noise points")
print(noise)
plt.figure()
plt.plot(k_distances)
plt.axhline(EPS, linestyle="--")
plt.title("k-distance graph")
plt.figure()
for label in np.unique(labels):
    mask = labels == label
    plt.scatter(X[mask, 0], X[mask, 1], label=str(label))
plt.legend()
plt.show()
