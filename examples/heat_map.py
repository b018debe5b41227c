"""A heat map beside its tree. Forty simulated genes each follow one of four patterns."""

import matplotlib.pyplot as plt
import numpy as np

from matclust import *

rng(1)
patterns = 2 * randn(4, 7)
kind = randi(4, 40, 1).ravel()
values = patterns[kind - 1, :] + 0.4 * randn(40, 7)

D = pdist(values, "correlation")
Z = linkage(D, "average")
order = optimalleaforder(Z, D)

plt.subplot(1, 2, 1)
[_, _, outperm] = dendrogram(Z, 0, "Reorder", order, "Orientation", "left")
plt.subplot(1, 2, 2)
plt.imshow(values[outperm - 1, :], aspect="auto", origin="lower")  # outperm runs upwards.
plt.yticks([])
print(f"The pattern changes {np.count_nonzero(np.diff(kind[outperm - 1]))} times")
plt.show()
