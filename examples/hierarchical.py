"""Hierarchical clustering, step by step and in one call."""

import matplotlib.pyplot as plt

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()

X2 = zscore(X)
Y2 = pdist(X2)
Z2 = linkage(Y2)
C = inconsistent(Z2)
print(C[-1].round(4))
print(f"Cophenetic correlation {cophenet(Z2, Y2):.4f}")

T = cluster(Z2, 6)
members(T, names)
print("clusterdata agrees:", int((clusterdata(X2, 6) == T).all()))

# A cutoff is an inconsistency, unless the criterion says that it is a distance.
print("At inconsistency 1.2:", cluster(Z2, "Cutoff", 1.2).max(), "clusters")
print("At distance 1.2:", cluster(Z2, "Cutoff", 1.2, "Criterion", "distance").max(), "clusters")

H = dendrogram(Z2, 0, "Labels", names, "Orientation", "right")
plt.show()
