"""K-means: two kinds of beer, their centres, and whether the names tell them apart."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()

rng(1)
[idx, C] = kmeans(X, 2, "Replicates", 5)
print(C.round(4))
tabulate(idx)
print("With Miller Lite:", *np.flatnonzero(idx == idx[8]) + 1)

called_light = ["Light" in name or "Lite" in name for name in names]
print(crosstab(idx, called_light))

gscatter(X[:, 0], X[:, 2], idx, "rb", "o+", [], "on", "calories", "alcohol")
plt.plot(C[:, 0], C[:, 2], "kx", markersize=12)
plt.show()
