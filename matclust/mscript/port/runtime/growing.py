"""Arrays that grow as they are assigned to, in linear time. `matclust.matlab` offers these."""

from __future__ import annotations

from typing import Any
from weakref import WeakValueDictionary

import numpy as np

# The arrays that are the first rows of a longer one, whose other rows nothing else uses.
_with_room: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()


def grow(array: np.ndarray, *sizes: int) -> np.ndarray:
    """The array, padded with zeros to at least these sizes, as before assigning past its end."""
    if isinstance(array, list):  # Of matplotlib's artists.
        array = np.fromiter(array, object)
    elif getattr(array, "ndim", 0) < len(sizes):
        # A field or a cell holds one element as a Python number.
        array = np.array(array, float if type(array) is int else None, ndmin=len(sizes))
        array = array if array.size else array.reshape([0] * len(sizes))
    elif array.ndim == 1 and len(array) >= sizes[0]:
        return array
    shape = tuple(map(max, array.shape, sizes))
    if shape == array.shape:
        return array
    has_room = _with_room.pop(id(array), None) is array and shape[1:] == array.shape[1:]
    room = array.base if has_room else None
    if room is None or len(room) < shape[0]:
        rows = max(shape[0], 2 * len(array)) if shape[0] > len(array) else shape[0]
        room = np.zeros((rows, *shape[1:]), array.dtype)
        if array.dtype == object:
            room.fill(np.empty(0))
        room[tuple(map(slice, array.shape))] = array
    grown = room[: shape[0]]
    _with_room[id(grown)] = grown
    return grown


def as_matrix(array: np.ndarray) -> np.ndarray:
    """Like `numpy.atleast_2d`, but ``[]`` has no rows."""
    return grow(array, 0, 0)


def grow_structs(structs: np.ndarray, length: int, field: str | None = None) -> np.ndarray:
    """A struct array of at least this length, all of whose elements have the `field`."""
    known = len(structs)
    fields = [*structs[0]] if known else []
    structs = grow(structs, length)
    for place in range(known, len(structs)):
        structs[place] = dict.fromkeys(fields, np.empty(0))
    if field is not None and field not in fields:
        for struct in structs:
            struct[field] = np.empty(0)
    return structs


def append(array: np.ndarray, item: Any) -> np.ndarray:
    """``x = [x, number]``, ``X = [X; row]`` or ``c{end+1} = item``.

    Unlike with `numpy.append`, a loop of these takes linear time.
    """
    array = array if getattr(array, "ndim", 0) else grow(array, 0)
    if array.dtype != object:
        array = array.astype(np.result_type(array, np.asarray(item)), copy=False)
    if array.dtype != object and np.ndim(item) and not array.size:
        array = array.reshape(0, len(item))
    longer = grow(array, len(array) + 1, *array.shape[1:])
    longer[-1] = item
    return longer
