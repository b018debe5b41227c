"""Operators and concatenation, called by name."""

from __future__ import annotations

from matclust.mscript import operators, ranges
from matclust.mscript.concat import concatenate
from matclust.mscript.values import Value, to_int, wrong_class

FUNCTIONS = operators.FUNCTIONS


def colon(start: Value, second: Value, stop: Value = None) -> Value:
    """``start:stop`` or ``start:step:stop``."""
    return ranges.colon(start, 1.0, second) if stop is None else ranges.colon(start, second, stop)


def horzcat(*values: Value) -> Value:
    """``[a, b, ...]``."""
    return concatenate(values, 1)


def vertcat(*values: Value) -> Value:
    """``[a; b; ...]``."""
    return concatenate(values, 0)


def cat(dim: Value, *values: Value) -> Value:
    """Concatenate along a dimension."""
    if not 1 <= to_int(dim) <= 32:
        raise wrong_class(dim, "a dimension from 1 to 32", " 1 到 32 之间的维度")
    return concatenate(values, to_int(dim) - 1)
