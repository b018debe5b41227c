import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_samples


def load_data(path):
    frame = pd.read_csv(path)
    return frame.iloc[:, 1:5].to_numpy()


def standardize(matrix):
    return (matrix - matrix.mean(axis=0)) / matrix.std(axis=0, ddof=1)


def main():
    features = load_data("towns.csv")
    normalized = standardize(features)
    condensed = pdist(normalized, metric="euclidean")
    linkage_matrix = linkage(condensed, method="complete")
    plt.figure()
    dendrogram(linkage_matrix)
    num_clusters = 3
    labels = fcluster(linkage_matrix, num_clusters, criterion="maxclust") - 1
    sil_values = silhouette_samples(normalized, labels)
    print(f"Average silhouette: {sil_values.mean():.4f}")
    centroids = np.zeros((num_clusters, 4))
    for cluster_id in range(num_clusters):
        in_cluster = labels == cluster_id
        centroids[cluster_id] = features[in_cluster].mean(axis=0)
        print(f"Cluster {cluster_id + 1} has {in_cluster.sum()} towns")
    print(centroids)
    plt.figure()
    plt.scatter(features[:, 0], features[:, 2], c=labels)
    plt.show()


if __name__ == "__main__":
    main()
