"""Neighbours: the ten irises most like a new one, and all those within 0.5 cm of another."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *
from matclust.datasets import fisheriris

meas, species = fisheriris()
X = meas[:, 2:4]
new = np.array([[5, 1.45], [1.6, 0.4]])

nearest = knnsearch(X, new[0], "K", 10)[0]
tabulate(np.take(species, nearest - 1))
near = rangesearch(X, new[1], 0.5)[0]
print(len(near), "irises are within 0.5")

gscatter(X[:, 0], X[:, 1], species)
plt.plot(X[nearest - 1, 0], X[nearest - 1, 1], "ko", fillstyle="none")
plt.plot(X[near - 1, 0], X[near - 1, 1], "ks", fillstyle="none")
plt.plot(new[:, 0], new[:, 1], "kx", markersize=12)
plt.title("The 10 nearest (rings), and those within 0.5 (squares)")
plt.show()
