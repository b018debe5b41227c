"""Runs a script or a Python file quietly, and records what it assigns, prints and draws."""
