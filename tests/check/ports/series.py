from collections import defaultdict

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

t = np.arange(24)
series = {
    "s1": np.sin(t / 4),
    "s2": np.sin(t / 4 + 0.3) + 0.1,
    "c1": np.cos(t / 3),
    "c2": 0.9 * np.cos(t / 3 - 0.2),
    "l1": t / 20,
    "l2": np.sqrt(t) / 4,
}
smooth = pd.DataFrame(series).rolling(3, center=True, min_periods=1).mean()
Z = linkage(smooth.T, method="average", metric="correlation")
labels = fcluster(Z, 3, "maxclust")
groups = defaultdict(list)
for name, label in zip(smooth.columns, labels):
    groups[label].append(name)
fig, axes = plt.subplots(3, 1, sharex=True)
for ax, (g, members) in zip(axes, sorted(groups.items())):
    proto = smooth[members].mean(axis=1)
    print(f"Group {g}: {' '.join(members)}")
    ax.plot(t, smooth[members])
    ax.plot(t, proto, "k")
    ax.set_title(f"Group {g}")
gap = np.diff(Z[:, 2]).max()
print(f"Largest gap: {gap:.4f}")
plt.show()
