"""Exact Euclidean neighbour search with a kd-tree (Friedman, Bentley and Finkel, 1977)."""

from matclust.neighbours._kdtree.nearest import Cost
from matclust.neighbours._kdtree.queries import in_range, k_nearest, tree_pays, within_radius
from matclust.neighbours._kdtree.tree import KDTree

__all__ = ["Cost", "KDTree", "in_range", "k_nearest", "tree_pays", "within_radius"]
