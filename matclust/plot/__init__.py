"""Draws finished layouts. The only user of matplotlib."""
