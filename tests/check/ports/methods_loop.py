import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.cluster.hierarchy as sch
from scipy.spatial import distance
from sklearn.preprocessing import MinMaxScaler

METHODS = ("single", "complete", "average", "weighted")

frame = pd.read_csv("towns.csv")
normalized = MinMaxScaler().fit_transform(frame.drop(columns="town"))
dist = distance.pdist(normalized, "cityblock")
results = {}
fig, axes = plt.subplots(2, 2, figsize=(10, 8))
for ax, method in zip(axes.flat, METHODS):
    linked = sch.linkage(dist, method)
    results[method] = sch.cophenet(linked, dist)[0]
    print(f"{method:<10} {results[method]:.4f}")
    sch.dendrogram(linked, ax=ax)
    ax.set_title(method)
best_method = max(results, key=results.get)
print("Best:", best_method)
final = sch.linkage(dist, best_method)
jumps = np.diff(final[:, 2])
n_clusters = len(normalized) - (np.argmax(jumps) + 1)
print(f"Suggested k = {n_clusters}")
plt.show()
