"""Projections to few dimensions: principal components and multidimensional scaling."""
