"""R-type clustering: variables are near if they correlate strongly, either way."""

import matplotlib.pyplot as plt

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()

Y = pdist(X.T, "abscorrelation")
Z = linkage(Y, "average")
print(Z.round(4))

T = cluster(Z, "MaxClust", 3)
members(T, variables)
dendrogram(Z, "Labels", variables)
plt.show()
