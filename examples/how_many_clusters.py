"""Four criteria for the number of clusters, and the silhouette of one answer."""

import matplotlib.pyplot as plt

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()
X = normalize(X)

rng(1)
for criterion in ["gap", "CalinskiHarabasz", "DaviesBouldin", "silhouette"]:
    eva = evalclusters(X, "linkage", criterion, "KList", range(1, 7))
    print(f"{criterion:16} {eva.OptimalK}")
print(eva)

plt.figure(figsize=(10, 4))
plt.subplot(1, 2, 1)
eva.plot()
plt.subplot(1, 2, 2)
silhouette(X, eva.OptimalY)
plt.show()
