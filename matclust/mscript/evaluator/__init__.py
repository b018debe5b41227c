"""Runs a syntax tree, by translating each body to a Python function.

`expressions` and `statements` write the Python, which calls the helpers in `runtime`. Nothing from
a script is copied into that code but identifiers in quotes and finite numbers: all else reaches it
as a constant. A workspace is a dict, so `clear`, `load` and `eval` need no special treatment.
"""
