"""Descriptive statistics, standardisation and frequency tables."""
