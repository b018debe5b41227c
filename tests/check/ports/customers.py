import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import pearsonr
from sklearn.cluster import AgglomerativeClustering


def load(path="towns.csv"):
    table = pd.read_csv(path)
    table["ratio"] = table["rent"] / table["income"]
    table["level"] = pd.cut(table["income"], [0, 35, 47, np.inf], right=False, labels=False) + 1
    return table


T = load()
G = T.groupby("level").agg(
    GroupCount=("rent", "size"), mean_rent=("rent", "mean"), mean_ratio=("ratio", "mean")
)
print(G)
rich = T[T["income"] > 45]
print(f"{len(rich)} of {len(T)} towns are rich")
R, P = pearsonr(T["income"], T["transit"])
print(f"r = {R:.3f} (p = {P:.3f})")
F = T[["income", "ratio"]].apply(lambda column: (column - column.mean()) / column.std())
T["cluster"] = AgglomerativeClustering(3).fit_predict(F)
sizes = T["cluster"].value_counts()
print("sizes =", sizes.tolist())
T.boxplot("ratio", by="cluster")
plt.figure()
plt.pie(sizes)
plt.figure()
G["mean_rent"].plot(kind="bar", title="Mean rent")
plt.show()
