"""Turns what callers pass into checked, contiguous, 0-based values."""
