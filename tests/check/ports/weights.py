import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.stats import entropy

plt.rcParams["axes.unicode_minus"] = False
df = pd.read_csv("towns.csv", index_col=0)
norm = (df - df.min()) / (df.max() - df.min()) + 0.01
e = entropy(norm, axis=0) / np.log(len(df))
diversity = 1 - e
weight = diversity / diversity.sum()
print("权重：", np.round(weight, 4))
score = norm.values @ weight
top = score.argmax()
print(f"得分最高的是第{top + 1}个，得分{score[top]:.4f}")
link = hierarchy.linkage(norm * weight, method="ward")
category = hierarchy.fcluster(link, 4, "maxclust")
for i in range(1, 5):
    print(f"第{i}类平均得分{score[category == i].mean():.3f}")
plt.plot(np.arange(23, 0, -1), link[:, 2], ".-")
plt.show()
