import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from matclust.datasets import fisheriris

meas, species = fisheriris()
data = meas[::3] + np.sin(np.outer(np.arange(1, 51), np.arange(1, 5))) / 50
n_rows = data.shape[0]
scaled = (data - data.mean(axis=0)) / data.std(axis=0, ddof=1)
distances = pdist(scaled)
tree = hierarchy.linkage(distances, "ward")
c = hierarchy.cophenet(tree, distances)[0]
print(f"Cophenetic correlation = {c:.4f}")
k = 3
labels = hierarchy.fcluster(tree, k, "maxclust") - 1
centres = np.array([data[labels == j].mean(axis=0) for j in range(k)])
for j in range(k):
    print(f"cluster {j + 1} has {np.sum(labels == j)} rows")
print(centres)
hierarchy.dendrogram(tree)
plt.show()
