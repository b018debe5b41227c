import matplotlib.pyplot as plt
import numpy as np

x = np.array(
    [
        [0.1, 5, 5000, 4.7],
        [0.2, 6, 6000, 5.6],
        [0.4, 7, 7000, 6.7],
        [0.9, 10, 10000, 2.3],
        [1.2, 2, 400, 1.8],
    ]
)
original = x.copy()
x[:, 3] = x[:, 3].max() - x[:, 3] + 0.5
n, m = x.shape
p = x / x.sum(axis=0)
e = -(p * np.log(p)).sum(axis=0) / np.log(n)
w = (1 - e) / (1 - e).sum()
print("w =", w)
normalised = x / np.sqrt((x**2).sum(axis=0))
z = normalised * w
near = np.linalg.norm(z - z.max(axis=0), axis=1)
far = np.linalg.norm(z - z.min(axis=0), axis=1)
s = far / (near + far)
rank = np.argsort(s)[::-1]
for place, row in enumerate(rank, 1):
    print(f"{place}: row {row + 1} scores {s[row]:.4f}")
flat = z[:4].reshape((2, 8), order="F")
plt.barh(np.arange(1, n + 1), s)
