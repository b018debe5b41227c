"""Pairwise distances, and the one table of metrics."""
