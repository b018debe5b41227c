"""Clustering by graphs of neighbours."""
