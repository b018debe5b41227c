"""MATLAB's global random stream, and the functions that draw from it."""
