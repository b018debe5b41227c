import logging
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

logging.basicConfig(level=logging.INFO)
HERE = Path(__file__).parent


def within_ss(data, labels):
    return sum(
        ((data[labels == c] - data[labels == c].mean(axis=0)) ** 2).sum() for c in set(labels)
    )


table = pd.read_csv(HERE / "towns.csv", index_col="town")
data = ((table - table.mean()) / table.std()).to_numpy()
tree = linkage(data, method="complete")
rows = []
for k in range(2, 7):
    labels = cut_tree(tree, n_clusters=k).ravel()
    rows.append(
        {
            "k": k,
            "CH": calinski_harabasz_score(data, labels),
            "DB": davies_bouldin_score(data, labels),
            "WSS": within_ss(data, labels),
        }
    )
scores = pd.DataFrame(rows)
best_k = int(scores.loc[scores["CH"].idxmax(), "k"])
logging.info("done")
print(f"bestK = {best_k}")
print(scores.to_string(index=False))
fig, (left, right) = plt.subplots(1, 2)
left.plot(scores["k"], scores["CH"], "o-")
left.set_title("Calinski-Harabasz")
right.plot(scores["k"], scores["WSS"], "s-")
right.set_title(f"Elbow (k = {best_k})")
fig.savefig("choose_k.png", dpi=50)
