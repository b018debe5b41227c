import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from scipy.spatial.distance import pdist, squareform

A = pd.DataFrame(
    {
        "a": [5.1, 4.8, np.nan, 9.7, 10.4, 9.1, 6.9],
        "b": [np.nan, 2.2, 2.9, 7.1, 6.6, 7.8, 4.4],
        "c": [30, 28, 35, 80, np.nan, 77, 51],
    }
)
A = A.fillna(A.mean())
B = (A - A.min()) / (A.max() - A.min())
D = pdist(B, "minkowski", p=3)
square = squareform(D)
S = 1 / (1 + square)
np.fill_diagonal(square, np.inf)
nearest = square.argmin(axis=1)
Z = linkage(D, "complete")
threshold = 0.7 * Z[:, 2].max()
T = fcluster(Z, threshold, "distance")
result = pd.DataFrame({"row": range(1, 8), "nearest": nearest + 1, "cluster": T})
print(result)
print(f"{T.max()} clusters below {threshold:.3f}")
plt.matshow(S)
plt.colorbar()
plt.title("Similarity")
plt.figure()
dendrogram(Z, color_threshold=threshold)
plt.axhline(y=threshold, ls="--")
plt.show()
