"""Single values: counts, numbers, switches, and MATLAB's `[]`."""

from __future__ import annotations

import reprlib
from numbers import Real
from typing import Any

import numpy as np

from matclust.errors import InputError, InputTypeError, size_text


def is_default(value: Any) -> bool:
    """Whether `value` is None or MATLAB's `[]`, both of which ask for the default."""
    if value is None:
        return True
    if isinstance(value, (list, tuple)):
        return not value
    return isinstance(value, np.ndarray) and value.size == 0


def shown(value: Any) -> str:
    """`value`, short enough for a message."""
    if isinstance(value, (np.ndarray, np.generic)):
        if value.size > 6:
            return f"a {size_text(value.shape)} array"
        value = value.tolist()
    if isinstance(value, set):
        return "a set, which keeps no order (write MATLAB's braces as square brackets)"
    return " ".join(reprlib.repr(value).split())


def number(value: Any, name: str, identifier: str = "matclust:NotANumber") -> float:
    """One real number, which may come as a 1-by-1 array. NaN is refused."""
    if type(value) in (int, bool) and abs(value) < 1 << 62:
        return float(value)
    if type(value) is not float:
        inner = value
        while isinstance(inner, (list, tuple)) and len(inner) == 1:
            inner = inner[0]
        if isinstance(inner, (np.ndarray, np.generic)) and inner.size == 1:
            inner = inner.item()
        if not isinstance(inner, Real):
            raise InputTypeError(identifier, f"{name} must be one number; it is {shown(value)}.")
        try:
            value = float(inner)
        except OverflowError:
            raise InputError(identifier, f"{name} is too large: {shown(value)}.") from None
    if value != value:
        raise InputError(identifier, f"{name} must be a number; it is NaN.")
    return value


def positive_number(value: Any, name: str, identifier: str) -> float:
    """A number above 0, which may be Inf."""
    if (real := number(value, name, identifier)) <= 0:
        raise InputError(identifier, f"{name} must be above 0; it is {real:g}.")
    return real


def nonnegative_number(value: Any, name: str, identifier: str) -> float:
    """A number of 0 or more, which may be Inf."""
    if (real := number(value, name, identifier)) < 0:
        raise InputError(identifier, f"{name} must be 0 or more; it is {real:g}.")
    return real


def whole_number(
    value: Any, name: str, identifier: str = "matclust:NotAWholeNumber", *, least: int = 1
) -> int:
    """A whole number from `least` up; `3.0` counts. It is capped at 2^62, to suit kernels."""
    if type(value) is int and least <= value < 1 << 62:
        return value
    real = number(value, name, identifier)
    if real < least or not real.is_integer():
        raise InputError(
            identifier, f"{name} must be a whole number of {least} or more; it is {shown(value)}."
        )
    return min(int(real), 1 << 62)


def switch(value: Any, name: str, identifier: str = "matclust:NotASwitch") -> bool:
    """True or False, which may be written 1 or 0, or 'on' or 'off'."""
    if isinstance(value, str):
        if value.lower() in ("on", "off", "of"):
            return value.lower() == "on"
    elif (real := number(value, name, identifier)) in (0, 1):
        return real == 1
    raise InputError(
        identifier, f"{name} must be 'on', 'off', True or False; it is {shown(value)}."
    )
