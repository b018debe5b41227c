"""Three grades from one column of 28 invented scores."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

marks = "92 88 75 61 59 95 83 77 68 54 90 85 72 66 48 97 81 79 63 57 89 86 74 70 52 93 80 65"
x = np.array(marks.split(), int)

# x.T is still 1-D, and linkage would take it for the 28 distances between 8 observations.
Z = linkage(x.reshape(-1, 1), "ward")
idx = cluster(Z, "maxclust", 3)
print(f"{len(idx)} scores")
for k in range(1, 4):
    print(f"Grade {k}: {min(x[idx == k])} to {max(x[idx == k])}")
dendrogram(Z, "Labels", x)
plt.show()
