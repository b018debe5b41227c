import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA

data = pd.read_csv("towns.csv", index_col=0).to_numpy()
standardized = stats.zscore(data, ddof=1)
pca = PCA()
scores = pca.fit_transform(standardized)
loadings = pca.components_.T
eigenvalues = pca.explained_variance_
percent = pca.explained_variance_ratio_ * 100
cumulative = np.cumsum(percent)
n_keep = int(np.argmax(cumulative >= 85)) + 1
print(f"{n_keep} components explain {cumulative[n_keep - 1]:.1f}%")
reduced = scores[:, :n_keep]
labels = AgglomerativeClustering(n_clusters=3, linkage="average").fit_predict(reduced)
values, counts = np.unique(labels, return_counts=True)
print("Value  Count  Percent")
for value, count in zip(values, counts):
    print(f"{value + 1:5d} {count:6d} {100 * count / len(labels):7.2f}%")
plt.figure()
plt.bar(range(1, len(percent) + 1), percent)
plt.xlabel("Component")
plt.ylabel("Percent")
plt.figure()
plt.scatter(scores[:, 0], scores[:, 1], s=30, c=labels)
plt.show()
