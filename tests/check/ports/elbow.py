import matplotlib.pyplot as plt
import numpy as np

import matclust as mc
from matclust.datasets import fisheriris

meas, species = fisheriris()
X = meas[:, 0:3]
ks = np.arange(2, 6)
mc.rng(1)
sse, quality, groups = [], [], []
for k in ks:
    idx, C, sumd = mc.kmeans(X, k, Replicates=3, nargout=3)
    sse.append(sumd.sum())
    quality.append(mc.silhouette(X, idx, nargout=1).mean())
    groups.append(np.flatnonzero(idx == 1))
where = np.argmax(quality)
best_quality = quality[where]
result = {"k": ks[where], "drop": -np.diff(sse)}
print(f"最佳类数: {result['k']}, 轮廓系数: {best_quality:.3f}")
_, axes = plt.subplots(2, 1)
axes[0].plot(ks, sse, "-*")
axes[1].plot(ks, quality, "-o")
plt.show()
