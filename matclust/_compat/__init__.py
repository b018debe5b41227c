"""MATLAB's calling convention: output counts, options, and conversion of arguments."""
