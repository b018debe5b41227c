"""A Gaussian mixture: BIC picks the number of components, and doubtful rows are ringed."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
X = np.vstack([mvnrnd([1, 2], [[3, 0.2], [0.2, 2]], 200), mvnrnd([-1, -2], [[2, 0], [0, 1]], 100)])

options = statset("MaxIter", 1000)
BIC = [fitgmdist(X, k, "RegularizationValue", 0.01, "Options", options).BIC for k in range(1, 5)]
k = np.argmin(BIC) + 1
print(f"BIC is lowest with {k} components")

gm = fitgmdist(X, k, "Replicates", 5, "Options", options)
idx = cluster(gm, X)
doubtful = posterior(gm, X).max(axis=1) < 0.8

gscatter(X[:, 0], X[:, 1], idx)
plt.plot(X[doubtful, 0], X[doubtful, 1], "ko", fillstyle="none")
plt.title("Rings: no component has a posterior of 0.8")
plt.show()
