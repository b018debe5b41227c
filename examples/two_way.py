"""A clustergram. Thirty simulated genes each follow one of three patterns over eight samples."""

import matplotlib.pyplot as plt

from matclust import *

rng(1)
patterns = 1.5 * randn(3, 8)
kind = randi(3, 30, 1).ravel()
values = patterns[kind - 1, :] + 0.4 * randn(30, 8)

cg = clustergram(
    values,
    ColumnLabels=list("ABCDEFGH"),
    Colormap="redbluecmap",
    Dendrogram=3,
    ColumnLabelsRotate=0,
)
cg.addTitle("Genes by samples")
print("The samples run", *cg.ColumnLabels)
plt.show()
