"""Runs MATLAB scripts that analyse data."""
