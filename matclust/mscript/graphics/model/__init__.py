"""Figures as trees of plain records, with MATLAB's properties. Nothing here draws."""
