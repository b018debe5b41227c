import time

import matplotlib.pyplot as plt
import numpy as np


def compose2(R):
    n = R.shape[0]
    S = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            S[i, j] = np.max(np.minimum(R[i, :], R[:, j]))
    return S


A = np.array([[5, 5, 3, 2], [2, 3, 4, 5], [5, 5, 2, 3], [1, 5, 3, 1], [2, 4, 5, 1], [3, 1, 1, 4]])
n, m = A.shape
B = (A - A.min(axis=0)) / (A.max(axis=0) - A.min(axis=0))
R = np.zeros((n, n))
for i in range(n):
    for j in range(n):
        R[i, j] = 1 - 0.2 * np.sum(np.abs(B[i] - B[j]))
start = time.perf_counter()
Q = compose2(R)
steps = 1
while not np.array_equal(Q, compose2(Q)):
    Q = compose2(Q)
    steps += 1
elapsed = time.perf_counter() - start
print(f"took {elapsed:f} seconds")
levels = np.unique(np.round(Q, 6))
print(levels)
plt.imshow(Q)
