"""The command line: a module a command, and `main`, which owns the exit status."""
