"""The algorithms behind linkage. `select` picks one; docs/linkage-internals.md explains how."""
