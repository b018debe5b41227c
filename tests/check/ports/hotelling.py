import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, linkage
from sklearn.decomposition import PCA

towns = pd.read_csv("towns.csv").set_index("town")
correlation = towns.corr()
upper = np.triu_indices(4, k=1)
dissimilarity = np.sqrt(2 * (1 - correlation.values[upper]))
merges = linkage(dissimilarity, "average")
print(correlation.round(2))
model = PCA().fit(towns)
ratio = model.explained_variance_ratio_
print(f"First component: {ratio[0] * 100:.2f}%")
projected = model.transform(towns)
hotelling = pd.Series((projected**2 / model.explained_variance_).sum(axis=1), index=towns.index)
print(f"{hotelling.idxmax()} is farthest, T2 = {hotelling.max():.3f}")
plt.figure()
plt.plot(range(1, 5), ratio.cumsum(), "o-")
plt.ylabel("Share")
plt.figure()
dendrogram(merges)
plt.show()
