"""The linkage methods side by side, and what Ward's heights mean."""

import matplotlib.pyplot as plt

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()
X = zscore(X)
Y = pdist(X)

plt.figure(figsize=(13, 8))
for place, way in enumerate(["single", "complete", "average", "ward"], 1):
    Z = linkage(Y, way)
    print(f"{way:8} cophenetic correlation {cophenet(Z, Y):.4f}")
    plt.subplot(2, 2, place)
    dendrogram(Z, 0, "ColorThreshold", "default")
    plt.title(way)

# Ward's height is the root of twice the rise in the sum of squares.
print(f"The rises add up to {(Z[:, 2] ** 2 / 2).sum():.4f}")
print(f"The total sum of squares is {(X**2).sum():.4f}")
plt.show()
