import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

np.random.seed(0)
data = pd.read_csv("towns.csv").select_dtypes("number").values
mu = np.mean(data, axis=0)
sigma = np.std(data, axis=0, ddof=1)
Z = (data - mu) / sigma
SSE = []
for k in range(1, 4):
    km = KMeans(n_clusters=k, n_init=10, random_state=42)
    idx = km.fit_predict(Z)
    SSE.append(km.inertia_)
C = km.cluster_centers_
centers = C * sigma + mu
sil = silhouette_score(Z, idx, metric="sqeuclidean")
print(f"Silhouette: {sil:.4f}")
for j in range(3):
    print(f"Cluster {j + 1}: {np.sum(idx == j)} members, mean income {centers[j, 0]:.1f}")
print("centers =")
print(centers)
plt.figure()
plt.plot(range(1, 4), SSE, "b-o")
plt.xlabel("k")
plt.ylabel("SSE")
colors = ["r", "g", "b"]
plt.figure()
for j in range(3):
    plt.plot(data[idx == j, 0], data[idx == j, 1], colors[j] + ".")
plt.show()
