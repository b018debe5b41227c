import numpy as np
from scipy import stats
from scipy.spatial import cKDTree
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score, confusion_matrix

X, y = load_iris(return_X_y=True)
test = np.zeros(len(X), dtype=bool)
test[4::10] = True
train = ~test
X = stats.zscore(X, ddof=1)
d, nn = cKDTree(X[train]).query(X[test], k=3)
votes = y[train][nn]
pred = stats.mode(votes, axis=1).mode
acc = accuracy_score(y[test], pred) * 100
CM = confusion_matrix(y[test], pred)
print("Confusion matrix:\n", CM)
print(f"Accuracy: {acc:.1f}%")
print(f"Mean distance to the nearest: {d[:, 0].mean():.4f}")
