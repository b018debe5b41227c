"""Writes into arrays of elements, growing them or deleting from them.

An array is written in place only if it is *owned*: nothing but its variable refers to it, or to the
memory that it views. That is read from reference counts, as NumPy does to reuse temporaries.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from sys import getrefcount
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.memory import check_size
from matclust.mscript.subscripts import (
    Subscript,
    check_bounds,
    folded,
    is_colon,
    linear_key,
    numpy_key,
    plain_key,
    resolve,
    vector_key,
)
from matclust.mscript.values import DTYPES, Shape, Value, objects, size_text, trimmed

# What `getrefcount(holder[key])` gives when only the holder refers to the item. The item must be
# fetched in the call itself: whether a local name adds to the count varies with Python's version.
SOLE = 2
_SHORT = 1000  # Elements, below which to read a part is the quickest way to learn its shape.
# The dtype that takes a scalar of some type with no conversion.
HOLDER = {float: DTYPES["double"], bool: DTYPES["logical"]}.get


class _Room(np.ndarray):
    """Memory for an array to grow into. The array is its first corner, and the rest is blank.

    NumPy keeps a subclass in the chain of bases. So only that array has a `_Room` as its base,
    and any view of the array has the array.
    """


def owns_memory(data: np.ndarray) -> bool:
    """Whether no other array can see this one's elements."""
    if data.base is None or type(data.base) is _Room:
        return data.flags.writeable
    if getrefcount(data.base) != SOLE or type(data.base) is not np.ndarray:
        return False
    repeats = 0 in data.strides and not data.flags.forc
    return data.base.base is None and data.flags.writeable and not repeats


def put(
    data: np.ndarray, subscripts: Sequence[Value], new: np.ndarray, owned: bool, blank: Any
) -> np.ndarray:
    """``data(subscripts) = new``. Growth adds zeros or, to an array of objects, `blank`."""
    owned = owned and owns_memory(data)
    if len(subscripts) == 1:
        return _put_linear(data, subscripts[0], new, owned, blank)
    if owned and data.size and new.size < _SHORT and (key := plain_key(data.shape, subscripts)):
        if new.size == 1 or (counts := data[key].shape) == new.shape:
            data[key] = new
            return data
        if counts == (*new.shape, 1):  # A page.
            data[key] = new[..., None]
            return data
    shape = folded(data.shape, len(subscripts))
    resolved = list(map(resolve, subscripts, shape))
    if not any(data.shape):
        resolved = _colons_fitted(subscripts, resolved, new.shape)
    counts = tuple(subscript.size for subscript in resolved)
    if new.size != 1 and _squeezed(counts) != _squeezed(new.shape):
        if new.size == 0 == math.prod(counts):
            return data
        raise _mismatch("×".join(map(str, counts)), new)
    needed = tuple(max(n, subscript.largest) for n, subscript in zip(shape, resolved, strict=True))
    whole = data.shape
    if len(shape) < len(whole):
        if needed != shape:
            raise _ambiguous_growth(data)
        data, owned = data.reshape(shape, order="F"), False
    elif len(shape) > len(whole):
        data = data.reshape(shape)
    data = resized(data, needed, owned, blank)
    data[numpy_key(resolved)] = new.reshape(() if new.size == 1 else counts, order="F")
    final = whole if len(shape) < len(whole) else trimmed(needed)
    return data if final == needed else data.reshape(final, order="F")


def put_one(data: np.ndarray, place: float, item: Any, blank: Any = None) -> np.ndarray | None:
    """``data(place) = item`` of an owned matrix, or None if that needs `put`."""
    if not (place >= 1.0 and place.is_integer() and data.ndim == 2 and owns_memory(data)):
        return None
    rows, columns = data.shape
    last = math.floor(place) - 1
    if last < rows * columns:
        data[last % rows, last // rows] = item
    elif rows == 1 <= columns:
        data = grown(data, 1, last + 1, blank)
        data[0, last] = item
    elif columns == 1 <= rows:
        data = grown(data, last + 1, 1, blank)
        data[last, 0] = item
    else:
        return None
    return data


def _put_linear(
    data: np.ndarray, given: Value, new: np.ndarray, owned: bool, blank: Any
) -> np.ndarray:
    key = vector_key(data.shape, given) if owned else None
    if key is not None and new.size in (1, len(given if isinstance(key, slice) else key)):
        line = data[0] if len(data) == 1 else data[:, 0]
        line[key] = new.ravel("F")
        return data
    subscript = resolve(given, data.size)
    if new.size not in (1, subscript.size):
        raise _mismatch(f"{subscript.size}", new)
    shape = data.shape
    if subscript.largest > data.size:
        if data.ndim == 2 and len(data) <= 1:
            shape, data = (1, subscript.largest), data if data.size else data.reshape(0, 0)
        elif data.ndim == 2 and shape[1] == 1:
            shape = (subscript.largest, 1)
        else:
            raise _ambiguous_growth(data)
    data = resized(data, shape, owned, blank)
    data[linear_key(shape, subscript)] = new.ravel(order="F")
    return data


def _colons_fitted(
    given: Sequence[Value], resolved: list[Subscript], new: Shape
) -> list[Subscript]:
    """In ``x = []; x(:, 1) = new``, a colon takes its extent from `new`."""
    open_places = [i for i, known in enumerate(resolved) if is_colon(given[i]) or known.size != 1]
    extents = list(new if len(open_places) >= len(new) else _squeezed(new))
    extents += [1] * len(open_places)
    for place, extent in zip(open_places, extents, strict=False):
        if is_colon(given[place]):
            resolved[place] = resolve(":", extent)
    return resolved


def _squeezed(shape: Shape) -> list[int]:
    return [extent for extent in shape if extent != 1]


def resized(data: np.ndarray, shape: Shape, owned: bool, blank: Any) -> np.ndarray:
    """`data`, or a copy of it, grown to `shape`.

    A grown array is the corner of a larger one, so that growing by steps takes linear time in all.
    """
    if shape == data.shape:
        return data if owned else data.copy(order="K")
    room = _room_of(data) if owned else None
    if room is not None and (corner := room[_corner(shape)]).shape == shape:
        return np.asarray(corner)
    extents = [
        new if new == old else max(new, old * 3 // 2)
        for old, new in zip(data.shape, shape, strict=True)
    ]
    check_size(extents, data.itemsize)
    # The dimension that grows goes last in memory, which keeps the corner contiguous.
    room = _Room(extents, data.dtype, order="C" if shape[1:] == data.shape[1:] else "F")
    room[...] = objects([blank], ()) if data.dtype == object else np.zeros((), data.dtype)
    room[_corner(data.shape)] = data
    return np.asarray(room[_corner(shape)])


def grown(data: np.ndarray, rows: int, columns: int, blank: Any) -> np.ndarray:
    """`resized` of an owned matrix, in fewer steps."""
    room = _room_of(data)
    if room is not None and (corner := room[:rows, :columns]).size == rows * columns > 0:
        return np.asarray(corner)
    return resized(data, (rows, columns), True, blank)


def _room_of(data: np.ndarray) -> Any:
    return data.base.base if type(data.base) is _Room else None


def _corner(shape: Shape) -> tuple[slice, ...]:
    return tuple(map(slice, shape))


def _deleted_line(shape: Shape, subscripts: Sequence[Value]) -> tuple[int, int] | None:
    """The axis and place for ``x(i) = []`` of a vector, ``x(i, :) = []`` or ``x(:, j) = []``."""
    match (*shape, *subscripts) if len(shape) == 2 else ():
        case (1, extent, float(place)) | (_, extent, str(":"), float(place)):
            axis = 1
        case (extent, 1, float(place)) | (extent, _, float(place), str(":")):
            axis = 0
        case _:
            return None
    return (axis, int(place) - 1) if 1 <= place <= extent and place.is_integer() else None


def delete(data: np.ndarray, subscripts: Sequence[Value]) -> np.ndarray:
    """``data(subscripts) = []``."""
    if (key := _deleted_line(data.shape, subscripts)) is not None:
        axis, place = key
        before = (slice(None),) * axis
        return np.concatenate((data[*before, :place], data[*before, place + 1 :]), axis)
    shape = folded(data.shape, len(subscripts))
    resolved = list(map(resolve, subscripts, shape))
    picks = [x.size for x, given in zip(resolved, subscripts, strict=True) if not is_colon(given)]
    if 0 in picks:
        return data
    check_bounds([subscript.largest for subscript in resolved], shape)
    if len(subscripts) == 1:
        if is_colon(subscripts[0]):
            return np.empty((0, 0), data.dtype)
        kept = np.delete(data.ravel(order="F"), resolved[0].positions)
        is_column = data.shape == (data.size, 1) and data.size > 1
        return kept.reshape((-1, 1) if is_column else (1, -1))
    axes = [axis for axis, given in enumerate(subscripts) if not is_colon(given)]
    if len(axes) > 1:
        partial = [axis for axis in axes if len(set(resolved[axis].array())) < shape[axis]]
        axes = partial or axes[:1]
    if len(axes) > 1:
        raise ScriptError(
            "MATLAB:subsdeldimmismatch",
            "To delete with '= []', every index but one must be a colon.",
            "用 '= []' 删除时，只能有一个非冒号索引。",
        )
    axis = axes[0] if axes else 0
    return np.delete(data.reshape(shape, order="F"), resolved[axis].positions, axis)


def _mismatch(left: str, new: np.ndarray) -> ScriptError:
    noun = "element" if left == "1" else "elements"
    return ScriptError(
        "MATLAB:subsassigndimmismatch",
        f"A {size_text(new)} value cannot be assigned to {left} {noun}.",
        f"无法执行赋值，因为左侧的大小为 {left}，右侧的大小为 {size_text(new)}。",
    )


def _ambiguous_growth(data: np.ndarray) -> ScriptError:
    return ScriptError(
        "MATLAB:indexed_matrix_cannot_be_resized",
        f"To grow a {size_text(data)} array, give an index for each of its dimensions.",
        f"要扩展 {size_text(data)} 的数组，请为每个维度给出索引。",
    )
