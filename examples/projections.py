"""Three pictures of the same irises: principal components, and two kinds of scaling."""

import matplotlib.pyplot as plt

from matclust import *
from matclust import datasets

meas, species = datasets.fisheriris()
X = zscore(meas)
plt.figure(figsize=(10, 3.3))

[coeff, score, latent, _, explained] = pca(X)
print(f"Two components explain {explained[:2].sum():.1f}% of the variance")
plt.subplot(1, 3, 1)
gscatter(score[:, 0], score[:, 1], species, [], [], 8, "off")
plt.title("pca")

D = pdist(X, "cityblock")
Y = cmdscale(D, 2)
plt.subplot(1, 3, 2)
gscatter(Y[:, 0], Y[:, 1], species, [], [], 8, "off")
plt.title("cmdscale")

[Y, stress] = mdscale(D, 2, "Criterion", "sstress")
plt.subplot(1, 3, 3)
gscatter(Y[:, 0], Y[:, 1], species, [], [], 8)
plt.title("mdscale")
plt.show()
