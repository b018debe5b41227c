import numpy as np

X = np.loadtxt("towns.csv", delimiter=",", skiprows=1, usecols=range(1, 5))
Z = (X - np.mean(X, axis=0)) / np.std(X, axis=0, ddof=1)
R = np.corrcoef(Z, rowvar=False)
eigenvalues, V = np.linalg.eigh(R)
descending = np.argsort(eigenvalues)[::-1]
eigenvalues = eigenvalues[descending]
V = V[:, descending]
rate = eigenvalues / eigenvalues.sum()
f = np.sign(V.sum(axis=0))
V *= f
num = 2
df = Z @ V[:, :num]
tf = df @ rate[:num]
ind = np.argsort(-tf)
contr = np.cumsum(rate) * 100
print("contr =", contr)
for i in ind[:4]:
    print("%2d %8.4f" % (i + 1, tf[i]))
