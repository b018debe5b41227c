import matplotlib.pyplot as plt
import numpy as np
from scipy import linalg
from scipy.sparse.csgraph import laplacian
from sklearn.metrics.pairwise import rbf_kernel

theta = np.linspace(0, 2 * np.pi, 20, endpoint=False)
inner = np.c_[np.cos(theta), np.sin(theta)]
outer = np.c_[3 * np.cos(theta + 0.1), 3.2 * np.sin(theta + 0.1)]
X = np.vstack([inner, outer])
sigma = 0.7
W = rbf_kernel(X, gamma=1 / (2 * sigma**2))
np.fill_diagonal(W, 0)
L = laplacian(W)
E, V = linalg.eigh(L, driver="evr")
f = V[:, 1]
side = (f * f[0] > 0).astype(int)
print(f"Second eigenvalue: {E[1]:.5f}")
print(f"Sizes: {np.sum(side == 0)} and {np.sum(side == 1)}")
plt.plot(*X[side == 0].T, "ro")
plt.plot(*X[side == 1].T, "b+")
plt.show()
