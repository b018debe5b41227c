"""Compare Ward's clusters with the species."""

import numpy as np
import pandas as pd
from sklearn import datasets, metrics
from sklearn.cluster import AgglomerativeClustering


def purity_score(table: np.ndarray) -> float:
    return table.max(axis=0).sum() / table.sum()


def main() -> None:
    X, y_true = datasets.load_iris(return_X_y=True)
    y_pred = AgglomerativeClustering(n_clusters=3, linkage="ward").fit_predict(X)
    contingency = pd.crosstab(y_true, y_pred)
    purity = purity_score(contingency.values)
    nmi = metrics.normalized_mutual_info_score(y_true, y_pred)
    print(f"Purity = {purity:.2%}, NMI = {nmi:.4f}")
    print(contingency)


if __name__ == "__main__":
    raise SystemExit(main())
