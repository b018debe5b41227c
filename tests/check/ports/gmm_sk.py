import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture

df = pd.read_csv("towns.csv")
X = df[["income", "rent"]].to_numpy()
gm = GaussianMixture(
    3,
    means_init=[[30, 20], [50, 40], [40, 70]],
    precisions_init=[np.eye(2) / 25] * 3,
    weights_init=np.ones(3) / 3,
    reg_covar=0,
    tol=1e-12,
)
gm.fit(X)
idx = gm.predict(X)
mu = gm.means_
print(f"BIC {gm.bic(X):.1f}")
print(mu.round(2))
n = np.bincount(idx)
df.plot.scatter(x="income", y="rent", c=idx, cmap="Set1")
plt.show()
