"""The commonest functions in NumPy's own terms, so that a port is independent of the runner.

An idiom takes the arguments, and gives a result for each output, or None if it does not apply. Each
module lists its own in OF_NUMBERS, which are tried only if every argument is a real number, and in
OF_ANYTHING.
"""
