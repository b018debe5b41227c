"""Writes a script as Python, guided by a record of one run. See docs/mscript.md."""
