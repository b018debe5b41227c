"""Clustering around k centres."""
