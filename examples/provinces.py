"""Provinces from a GBK export, with their members for 3 to 5 clusters. The figures are random."""

from pathlib import Path

import matplotlib.pyplot as plt

from matclust import *

data = readtable(Path(__file__).with_name("provinces.csv"))
name = data.iloc[:, 0]
X = zscore(data.iloc[:, 1:])
Z = linkage(pdist(X), "average")

for k in range(3, 6):
    print(f"划分成{k}类的结果如下:")
    idx = cluster(Z, "maxclust", k)
    for i in range(1, k + 1):
        print(f"第{i}类的有{' '.join(name[idx == i])}")

h = dendrogram(Z, 0, "Labels", name, "Orientation", "left")
plt.setp(h, color="k", linewidth=1.3)
plt.title("各地区聚类图")
plt.xlabel("距离")
plt.show()
