"""k-means on half of Fisher's irises, and the other half given to the nearest centre."""

import matplotlib.pyplot as plt

from matclust import *

S = load("fisheriris")
known = S.meas[0::2, 2:4]
fresh = S.meas[1::2, 2:4]

rng(1)
[idx, C] = kmeans(known, 3, "Replicates", 5)
[_, nearest] = pdist2(C, fresh, "euclidean", "Smallest", 1)
tbl = crosstab(nearest, S.species[1::2])
print(tbl)
print(f"{max(tbl[:, 0])} setosa are together")

gscatter(known[:, 0], known[:, 1], idx, "bgm")
gscatter(plt.gca(), fresh[:, 0], fresh[:, 1], nearest, "bgm", "o")  # Naming the axes is hold on.
plt.plot(C[:, 0], C[:, 1], "kx", markersize=15)
plt.show()
