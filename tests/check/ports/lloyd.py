import matplotlib.pyplot as plt
import numpy as np

from matclust import randn, rng

rng(3)
X = np.vstack([randn(20, 2), randn(20, 2) + 3, randn(20, 2) - 2])
K = 3
C = X[[0, 1, 44]]
idx = np.zeros(len(X), dtype=int)
history = []
for _ in range(6):
    total = 0
    for i in range(len(X)):
        d = ((C - X[i]) ** 2).sum(axis=1)
        idx[i] = d.argmin()
        total += d.min()
    for j in range(K):
        C[j] = X[idx == j].mean(axis=0)
    history.append(total)
print("C =")
print(C)
_, (left, right) = plt.subplots(1, 2)
left.plot(history, "o-")
right.scatter(X[:, 0], X[:, 1], c=idx)
plt.show()
