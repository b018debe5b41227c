"""One module for each MATLAB function: docstring, options, one call down, 1-based outputs."""
