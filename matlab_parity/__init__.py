"""Stored MATLAB outputs, and the runner that holds matclust to them."""
