"""Agglomerative hierarchical clustering, and the functions of its trees."""
