"""SPSS's hierarchical steps: the schedule, the dendrogram, a cut, and each cluster's means."""

import matplotlib.pyplot as plt

from matclust import members, readtable, spss
from matclust.datasets import BEER_FILE

beer = readtable(BEER_FILE)

result = spss.cluster(beer, Names="name", Standardize="z", Clusters=range(2, 6))
print(result)

# The coefficients jump after the stage that leaves four clusters, which is at 5 on the axis.
result.dendrogram(cut=5)
beer["cluster"] = result.membership(cut=5)
members(beer["cluster"], beer["name"])

# The means suggest a name for each cluster.
print(beer.groupby("cluster").mean(numeric_only=True).round(2))
plt.show()
