"""Random data and samples: how far the mean moves when the rows are drawn again."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
correlated = mvnrnd([0, 0], [[1, 0.8], [0.8, 1]], 40)
X = np.vstack([correlated, normrnd(2, 0.3, 10, 2), unifrnd(-3, 3, 10, 2)])

chosen = randsample(60, 5)
print("Rows {}, {}, {}, {} and {} are ringed".format(*chosen))

means = np.array([datasample(X, 60).mean(axis=0) for _ in range(200)])

plt.plot(X[:, 0], X[:, 1], ".")
plt.plot(means[:, 0], means[:, 1], "+")
plt.plot(X[chosen - 1, 0], X[chosen - 1, 1], "ko", fillstyle="none")
plt.legend(["rows", "means of 200 bootstrap samples", "a sample of 5"])
plt.show()
