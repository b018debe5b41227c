import matplotlib.pyplot as plt
import numpy as np
import scipy.cluster.hierarchy as sch
from scipy.spatial.distance import pdist, squareform

plt.rcParams["font.sans-serif"] = ["SimHei"]
a = np.array([[1, 0], [1, 1], [3, 2], [4, 3], [2, 5.5]])
m, n = a.shape
y = pdist(a, "cityblock")
yc = squareform(y)
print("yc =", yc)
z = sch.linkage(y)
print("z =", z)
T = sch.fcluster(z, 3, criterion="maxclust")
print("T =", T)
for k in range(2, 4):
    print(f"划分成{k}类的结果如下：")
    T = sch.fcluster(z, k, criterion="maxclust")
    for i in range(1, k + 1):
        tm = np.where(i == T)[0] + 1
        print(f"第{i}类的有", " ".join(map(str, tm)))
    print("*" * 10)
h = sch.dendrogram(z, labels=[str(i + 1) for i in range(m)])
plt.show()
