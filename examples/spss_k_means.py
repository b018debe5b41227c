"""SPSS's k-means steps: the centres, the iterations, the ANOVA table, and each beer's cluster."""

from matclust import readtable, spss
from matclust.datasets import BEER_FILE

beer = readtable(BEER_FILE)

result = spss.quick_cluster(beer, 2, Names="name")
print(result, result.membership_table(), sep="\n\n")
