import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.neighbors import KDTree
from sklearn.preprocessing import minmax_scale

RADII = (0.15, 0.2, 0.3, 0.7)
MIN_POINTS = 4


def summarize(labels):
    return {"clusters": labels.max() + 1, "outliers": int(np.sum(labels == -1))}


if __name__ == "__main__":
    table = np.loadtxt("towns.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))
    unit = minmax_scale(table)
    outlier_counts = []
    for radius in RADII:
        db = DBSCAN(eps=radius, min_samples=MIN_POINTS).fit(unit)
        summary = summarize(db.labels_)
        outlier_counts.append(summary["outliers"])
        print(f"eps = {radius:.2f}: {summary['clusters']} clusters, {summary['outliers']} outliers")
    gaps, _ = KDTree(unit).query(unit, k=5)
    local_density = 1 / gaps[:, 1:].mean(axis=1)
    print(f"Median density {np.median(local_density):.3f}")
    plt.bar(np.arange(4), outlier_counts)
    plt.show()
