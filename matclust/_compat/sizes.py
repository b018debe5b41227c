"""The size and class of an array to be made, as in `rand(2, 3, 'single')`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust._compat.scalars import number, shown
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError

FLOAT_CLASSES = {"double": np.dtype(np.float64), "single": np.dtype(np.float32)}
REAL_CLASSES = {
    **FLOAT_CLASSES,
    **{
        f"{sign}int{bits}": np.dtype(f"{sign}int{bits}")
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
    "logical": np.dtype(bool),
}


def size_and_class(
    function: str, given: Sequence[Any], like: Any, classes: dict[str, np.dtype]
) -> tuple[tuple[int, ...], np.dtype | None]:
    """The shape that the arguments ask for, () for a scalar, and the type if they name one."""
    if len(given) > 1 and isinstance(given[-2], str) and given[-2].lower() == "like":
        given, like = given[:-2], given[-1]
    kind = None
    if like is not None:
        kind = np.asarray(like).dtype
        if kind not in classes.values():
            raise InputTypeError(
                "MATLAB:rand:invalidPrototype",
                f"{function} cannot make values like an array of {kind}; "
                f"its classes are {', '.join(classes)}.",
            )
    elif given and isinstance(given[-1], str):
        choices = Choices(f"The class of {function}", "MATLAB:rand:invalidClass", classes)
        given, kind = given[:-1], choices.match(given[-1])
    shape = _shape(function, given)
    needed = 16 * prod(max(length, 1) for length in shape)
    require_memory(needed, f"{function} of size {shape}", "Draw fewer values at a time.")
    return shape, kind


def _shape(function: str, given: Sequence[Any]) -> tuple[int, ...]:
    name = f"A size given to {function}"
    if len(given) == 1 and not isinstance(given[0], (int, float, str)):
        given = vector(given[0], name).tolist() or [0]
    shape = [max(size, 0) if type(size) is int else _length(size, name) for size in given]
    if len(shape) == 1:
        return () if shape == [1] else (shape[0], shape[0])
    while len(shape) > 2 and shape[-1] == 1:
        shape.pop()
    return tuple(shape)


def _length(size: Any, name: str) -> int:
    length = number(size, name, "MATLAB:NonScalarInput")
    if not length.is_integer():
        raise InputError(
            "MATLAB:NonIntegerInput", f"{name} must be a whole number; it is {shown(size)}."
        )
    return max(int(length), 0)
