"""The loops, and the only user of numba. Each runs compiled or interpreted, to the same bits."""
