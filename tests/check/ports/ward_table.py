import matplotlib.pyplot as plt
import pandas as pd
from scipy.cluster.hierarchy import cophenet, dendrogram, fcluster, linkage
from scipy.spatial.distance import pdist


def main():
    df = pd.read_csv("towns.csv")
    features = df.iloc[:, 1:]
    scaled = (features - features.mean()) / features.std(ddof=1)
    distances = pdist(scaled.values, metric="euclidean")
    tree = linkage(distances, method="ward")
    coph_corr, _ = cophenet(tree, distances)
    print(f"Cophenetic correlation: {coph_corr:.4f}")
    df["group"] = fcluster(tree, t=3, criterion="maxclust")
    for label, group in df.groupby("group"):
        print(f"Cluster {label} ({len(group)} towns): {', '.join(group['town'])}")
    means = df.groupby("group").mean(numeric_only=True)
    print(means)
    plt.figure(figsize=(9, 4))
    dendrogram(tree, labels=df["town"].tolist())
    plt.title("Ward")
    plt.tight_layout()
    plt.show()


if __name__ == "__main__":
    main()
