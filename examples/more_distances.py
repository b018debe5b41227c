"""The course's distances that MATLAB lacks, and the four axioms of a distance."""

import numpy as np
import pandas as pd

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()

# Budweiser against Schlitz.
print(f"Weighted Minkowski {pdist(X, 'minkowski', 3, Weights=[0.1, 0.2, 0.3, 0.4])[0]:.4f}")
print(f"Lance-Williams     {pdist(X, 'lance')[0]:.4f}")
print(f"B-norm             {pdist(X, 'bnorm', np.linalg.inv(np.cov(X.T)))[0]:.4f}")
print(f"Mahalanobis        {pdist(X, 'mahal')[0]:.4f}")

# Two values of an unordered attribute are near if they spread alike over the classes.
melons = pd.DataFrame(
    {
        "sugar": [0.46, 0.38, 0.26, 0.21, 0.10, 0.04],
        "colour": ["dark", "dark", "green", "green", "pale", "pale"],
    }
)
ripe = ["yes", "yes", "yes", "no", "no", "no"]
[D, values] = vdm(melons["colour"], ripe)
print(values, D, sep="\n")
print(f"MinkovDM, melons 1 and 6: {pdist(melons, 'minkovdm', 2, Labels=ripe)[4]:.4f}")

# Kullback-Leibler is not symmetric.
p, q = [0.5, 0.5], [0.9, 0.1]
print(f"KL {kldiv(p, q):.4f} one way and {kldiv(q, p):.4f} the other")

# Squared distances are useful, but break the triangle inequality.
[ok, why] = ismetric(pdist(X, "squaredeuclidean"))
print(ok, why)
