"""SPSS's two procedures, CLUSTER and QUICK CLUSTER, by its definitions and with its defaults."""

from matclust.spss.hierarchical import cluster
from matclust.spss.hierarchy import Hierarchy
from matclust.spss.partition import Partition
from matclust.spss.quick import quick_cluster

__all__ = ["Hierarchy", "Partition", "cluster", "quick_cluster"]
