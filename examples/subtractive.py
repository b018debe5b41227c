"""Subtractive clustering finds how many centres there are, given how far each reaches."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
X = randn(400, 2) + np.tile([[0, 0], [7, 1], [2, 8], [9, 9]], (100, 1))

centers = subclust(X, 0.4)
print(len(centers), "centres")

idx = knnsearch(centers, X)
gscatter(X[:, 0], X[:, 1], idx)
plt.plot(centers[:, 0], centers[:, 1], "kx", markersize=12)
plt.title("Each row with its nearest centre")
plt.show()
