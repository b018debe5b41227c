"""Compares the runs of a script and its port, and finds the line at which they part."""
