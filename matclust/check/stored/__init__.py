"""Checks a script against what MATLAB stored: a workspace, or a Live Script's outputs."""
