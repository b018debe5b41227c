"""The same block steps, on Dask collections. Nothing else in the package imports Dask."""
