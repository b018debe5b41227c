"""Describing clusters: their means, their match with known classes, and every pair of variables."""

import matplotlib.pyplot as plt

from matclust import *
from matclust import datasets

meas, species = datasets.fisheriris()
X = mapminmax(meas.T, 0, 1).T
R = corr(meas)
print(f"Petal length and width correlate by {R[2, 3]:.2f}")

rng(1)
idx = kmeans(X, 3, "Replicates", 5)
print(grpstats(meas, idx).round(4))
print(confusionmat(grp2idx(species), idx))

names = ["sepal length", "sepal width", "petal length", "petal width"]
plt.figure(figsize=(8, 6.5))
gplotmatrix(meas, [], idx, [], [], [], [], [], names)
plt.show()
