import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.cluster.hierarchy as sch
from scipy.spatial.distance import squareform

a = pd.read_csv("towns.csv").iloc[:, 1:]
r = a.corr()
d = 1 - r.abs()
b = squareform(d, checks=False)
z = sch.linkage(b, "complete")
y = sch.fcluster(z, 2, "maxclust")
for i in range(1, 3):
    tm = np.where(y == i)[0] + 1
    print("第%d类的有%s" % (i, tm))
h = sch.dendrogram(z)
plt.figure()
plt.pcolormesh(r)
plt.show()
