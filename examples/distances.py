"""Distances between beers, and what standardising does to them."""

from matclust import *
from matclust.datasets import beers

names, variables, X = beers()

Y = pdist(X, "euclid")
D = squareform(Y)
print(D[:3, :3].round(4))

# Budweiser against Schlitz, by each distance.
for metric in ["euclid", "seuclid", "mahal", "cityblock", "chebychev", "cosine"]:
    Y = pdist(X, metric)
    print(f"{metric:10} {Y[0]:.4f}")

# The standardised distance is the plain one between z-scores.
Y = pdist(zscore(X))
print(f"{'z-scores':10} {Y[0]:.4f}")

# The beer that is least like the rest.
odd = mahal(X, X).argmax()
print("Furthest from the mean:", names[odd])
