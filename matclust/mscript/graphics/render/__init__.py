"""Turns the records of `model` into ordinary matplotlib figures."""
