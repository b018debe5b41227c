import csv

import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial import distance_matrix

with open("towns.csv", newline="") as handle:
    records = list(csv.DictReader(handle))
X = np.array([[float(row["income"]), float(row["transit"])] for row in records])
X = (X - X.mean(0)) / X.std(0, ddof=1)
n = X.shape[0]
dist = distance_matrix(X, X)
sda = np.sort(dist[np.triu_indices(n, 1)])
position = round(len(sda) * 0.15)
dc = sda[position - 1]
rho = np.exp(-((dist / dc) ** 2)).sum(axis=1) - 1
order = np.argsort(-rho)
delta = np.zeros(n)
parent = np.full(n, -1)
delta[order[0]] = dist[order[0]].max()
for rank in range(1, n):
    point, denser = order[rank], order[:rank]
    parent[point] = denser[np.argmin(dist[point, denser])]
    delta[point] = dist[point, parent[point]]
top = np.argsort(rho * delta)[::-1][:3]
cl = -np.ones(n, dtype=int)
cl[top] = np.arange(3)
for i in order:
    if cl[i] == -1:
        cl[i] = cl[parent[i]]
print(f"dc = {dc:.4f}")
print(np.bincount(cl))
plt.scatter(rho, delta, c=cl)
plt.xlabel(r"$\rho$")
plt.ylabel(r"$\delta$")
plt.show()
