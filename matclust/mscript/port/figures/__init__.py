"""Figures in matplotlib. Whatever has no short equal there raises `NotMatplotlib`."""
