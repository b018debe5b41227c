"""The MAT-file formats. `matclust.io._matfile` is their only user.

`level5` and `hdf5` read and write the two containers, in terms of the values in `values`.
`subsystem` stores objects in either, and `classes` converts tables, strings and dates.
"""
