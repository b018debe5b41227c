"""The types of a kernel's arguments, described without numba."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

# One of: `bool`, `int` or `float`; an `ArrayType`; a `TupleType`.
ArgumentType = Any
Signature = tuple[ArgumentType, ...]


class ArrayType(tuple[str, int, bool]):
    """An array's dtype, as a string; its number of dimensions; and whether it is C-contiguous."""


class TupleType(tuple[type, Signature]):
    """A tuple's class, and the types of its items."""


def signature_of(value: Any) -> ArgumentType:
    """What machine code depends on in an argument. Every number is widened to 64 bits."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf" or not value.dtype.isnative:
            raise TypeError(f"A kernel cannot take an array of {value.dtype}.")
        return ArrayType((value.dtype.str, value.ndim, value.flags.c_contiguous))
    if isinstance(value, tuple):
        return TupleType((type(value), tuple(map(signature_of, value))))
    if isinstance(value, bool | np.bool_):
        return bool
    if isinstance(value, int | np.integer):
        return int
    if isinstance(value, float | np.floating):
        return float
    raise TypeError(f"A kernel takes arrays, numbers and tuples, not {type(value).__name__}.")


def python_types(values: tuple[Any, ...]) -> Iterator[type]:
    """The class of each value, then of its elements or items: the order of an entry's checks."""
    for value in values:
        yield type(value)
        if isinstance(value, np.ndarray):
            yield value.dtype.type
        elif isinstance(value, tuple):
            yield from python_types(value)
