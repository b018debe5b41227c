"""The algorithms behind linkage. `select` picks one."""
