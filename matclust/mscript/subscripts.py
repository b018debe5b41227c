"""Turns MATLAB's subscripts into NumPy's."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.values import Categorical, Shape, Value, to_numeric, wrong_class

COLON = ":"  # The one object that translated code passes for a bare colon.
_ALL = slice(None)
_SLICES = frozenset([slice])


class Subscript(NamedTuple):
    """The positions that one subscript picks."""

    positions: slice | np.ndarray  # Counted from 0.
    shape: Shape  # Of the subscript, or of `find` of a mask.
    largest: int  # Counted from 1; 0 if there is none.

    @property
    def size(self) -> int:
        """How many there are."""
        return math.prod(self.shape)

    def array(self) -> np.ndarray:
        """The positions, as an array."""
        found = self.positions
        return np.arange(found.start, found.stop, found.step) if type(found) is slice else found


def is_colon(subscript: Value) -> bool:
    """Whether a subscript is a bare colon."""
    return type(subscript) is str and subscript == ":"


def resolve(subscript: Value, extent: int) -> Subscript:
    """Read a subscript, or a `span`. `extent` is what a colon means; bounds are checked later."""
    kind = type(subscript)
    if kind is float:
        if not (subscript >= 1 and subscript.is_integer()):
            raise _not_an_index(subscript)
        place = int(subscript)
        return Subscript(slice(place - 1, place), (1, 1), place)
    if kind is range:
        last = subscript[-1]
        return Subscript(slice(subscript[0] - 1, last, subscript.step), (1, len(subscript)), last)
    if is_colon(subscript):
        return Subscript(slice(0, extent), (extent, 1), extent)
    if kind is bool:
        return Subscript(slice(0, int(subscript)), (int(subscript),) * 2, int(subscript))
    if kind is np.ndarray and subscript.dtype.kind == "b":
        return _resolve_mask(subscript)
    if kind is Categorical:
        return resolve(subscript.data, extent)
    if kind is not np.ndarray and kind is not str:
        raise wrong_class(subscript, "numbers or logicals as an index", "数值或逻辑值作为索引")
    array = to_numeric(subscript)
    if array.dtype.kind == "c":
        raise wrong_class(subscript, "real numbers as an index", "实数作为索引")
    numbers = array.ravel(order="F")
    places = numbers.astype(np.intp)
    if not len(places):
        return Subscript(places, array.shape, 0)
    # argmin and argmax take a third of the time of min and max on a short array.
    if np.count_nonzero(places != numbers) or places[places.argmin()] < 1:
        raise _not_an_index(numbers[(places != numbers) | (places < 1)][0])
    return Subscript(places - 1, array.shape, int(places[places.argmax()]))


def _resolve_mask(mask: np.ndarray) -> Subscript:
    positions = mask.ravel(order="F").nonzero()[0]
    count = len(positions)
    shape = (1, count) if mask.shape == (1, mask.size) else (count, 1)
    largest = int(positions[-1]) + 1 if count else 0
    return Subscript(positions, (0, 0) if mask.shape == (0, 0) else shape, largest)


def element_key(shape: Shape, subscripts: Sequence[Value]) -> tuple[int, ...] | None:
    """NumPy's key for ``x(i)`` or ``x(i, j, ...)``, if they are doubles in bounds; else None."""
    if len(subscripts) == 1 and len(shape) == 2:
        i = subscripts[0]
        if type(i) is float and 1.0 <= i <= shape[0] * shape[1] and i.is_integer():
            return divmod(math.floor(i) - 1, shape[0])[::-1]
    if len(subscripts) != len(shape):
        return None
    key = []
    for axis, i in enumerate(subscripts):
        if not (type(i) is float and 1.0 <= i <= shape[axis] and i.is_integer()):
            return None
        key.append(math.floor(i) - 1)
    return tuple(key)


def plain_key(shape: Shape, subscripts: Sequence[Value]) -> tuple[Any, ...] | None:
    """NumPy's key for the usual ``x(i, j)``, with less work than `resolve`; otherwise None.

    Each subscript must be in bounds, and a number, a `span`, a colon or, in a matrix, an array.
    """
    if len(shape) != len(subscripts):
        return None
    if len(shape) > 2:
        key = tuple(map(_plain, subscripts, shape))
        return key if _SLICES.issuperset(map(type, key)) else None
    rows, columns = _plain(subscripts[0], shape[0]), _plain(subscripts[1], shape[1])
    if rows is None or columns is None:
        return None
    if isinstance(rows, np.ndarray) and isinstance(columns, np.ndarray):
        return rows[:, None], columns
    return rows, columns


def vector_key(shape: Shape, subscript: Value) -> slice | np.ndarray | None:
    """`plain_key` for ``x(i)`` of a row or column, taken as 1-D, where `i` is a vector too."""
    if len(shape) != 2 or (shape[0] == 1) == (shape[1] == 1):
        return None
    kind = type(subscript)
    if kind is range or (kind is np.ndarray and subscript.ndim == 2 and 1 in subscript.shape):
        return _plain(subscript, shape[0] * shape[1])
    return None


def _plain(subscript: Value, extent: int) -> slice | np.ndarray | None:
    if subscript is COLON:
        return _ALL
    kind = type(subscript)
    if kind is float and 1.0 <= subscript <= extent and subscript.is_integer():
        place = math.floor(subscript)
        return slice(place - 1, place)
    if kind is range and subscript.stop <= extent + 1:
        return slice(subscript.start - 1, subscript.stop - 1, subscript.step)
    if kind is not np.ndarray or subscript.size > extent:
        return None
    if subscript.dtype.kind == "b":
        return subscript.ravel("F").nonzero()[0]
    positions, _, largest = resolve(subscript, extent)
    return positions if largest <= extent else None


def folded(shape: Shape, count: int) -> Shape:
    """The shape that `count` subscripts see: the last runs over all remaining dimensions."""
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], math.prod(shape[count - 1 :]))


def numpy_key(subscripts: Sequence[Subscript]) -> tuple[Any, ...]:
    """The key that picks every combination of the subscripts."""
    key = tuple([subscript.positions for subscript in subscripts])
    if list(map(type, key)).count(np.ndarray) <= 1:
        return key
    return np.ix_(*(subscript.array() for subscript in subscripts))


def linear_key(shape: Shape, subscript: Subscript) -> tuple[Any, ...]:
    """The key that picks elements by their place in column order, as a 1-D array."""
    if len(shape) == 2 and 1 in shape:
        return (0, subscript.positions) if shape[0] == 1 else (subscript.positions, 0)
    if subscript.size == 0:
        return (np.zeros(0, np.intp),) * len(shape)
    return np.unravel_index(subscript.array(), shape, order="F")


def check_bounds(largest: Sequence[int], shape: Shape) -> None:
    """Raise if the largest index of any subscript passes its extent in `shape`."""
    for place, (index, extent) in enumerate(zip(largest, shape, strict=True), 1):
        if index <= extent:
            continue
        if len(shape) == 1:
            raise ScriptError(
                "MATLAB:badsubscript",
                f"Index {index} exceeds the number of array elements, {extent}.",
                f"索引 {index} 超过数组元素的数量（{extent}）。",
            )
        raise ScriptError(
            "MATLAB:badsubscript",
            f"Index {index} in position {place} exceeds the array's bound, {extent}.",
            f"位置 {place} 处的索引 {index} 超出数组边界（不能超过 {extent}）。",
        )


def _not_an_index(number: float) -> ScriptError:
    shown = repr(float(number)).removesuffix(".0")
    return ScriptError(
        "MATLAB:badsubscript",
        f"An index must be a positive whole number or a logical, not {shown}.",
        f"数组索引必须为正整数或逻辑值，而不是 {shown}。",
    )
