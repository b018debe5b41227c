"""The regions of a segmented image, and their measures."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import choice, column, flat, matrix, whole_numbers
from matclust.mscript.library.applying import group_rows
from matclust.mscript.library.tables import struct2table
from matclust.mscript.values import (
    StructArray,
    Value,
    cell,
    class_of,
    is_text,
    normal,
    objects,
    shape_of,
    to_int,
    to_texts,
)

# Each takes a region's pixels, as rows of x and y.
_MEASURES: dict[str, Callable[[np.ndarray], Any]] = {
    "Area": len,
    "Centroid": lambda xy: xy.sum(axis=0) / len(xy),
    "BoundingBox": lambda xy: (
        np.append(xy.min(axis=0) - 0.5, np.ptp(xy, axis=0) + 1)
        if len(xy)
        else np.array([0.5, 0.5, 0, 0])
    ),
    "EquivDiameter": lambda xy: np.sqrt(4 * len(xy) / np.pi),
    "PixelList": lambda xy: xy,
}


def _pixel_lists(labels: Value) -> list[np.ndarray]:
    codes = flat(labels).astype(int) - 1
    return [column(rows + 1) for rows in group_rows(codes, codes.max(initial=-1) + 1)]


def bwconncomp(x: Value, connectivity: Value = 8.0) -> Value:
    labels, count = bwlabel(x, connectivity)
    return {
        "Connectivity": connectivity,
        "ImageSize": np.array([labels.shape], float),
        "NumObjects": float(count),
        "PixelIdxList": cell(_pixel_lists(labels)),
    }


def regionprops(*args: Value) -> Value:
    """Of a logical image's components, a label image's labels, or a result of `bwconncomp`."""
    form = choice(args[0], "struct", "table") if is_text(args[0]) else None
    x, *wanted = args[1:] if form else args
    x = bwconncomp(x) if class_of(x) == "logical" else x
    if type(x) is dict:
        height, regions = whole_numbers(x["ImageSize"])[0], x["PixelIdxList"].items()
    else:
        height, regions = shape_of(x)[0], _pixel_lists(matrix(x))
    known = [*_MEASURES]
    known.insert(-1, "PixelIdxList")
    asked = {choice(name, "basic", *known) for names in wanted for name in to_texts(names)}
    asked |= set(known[:3]) if "basic" in asked or not asked else set()
    fields = tuple(name for name in known if name in asked)

    def measured(pixels: Value) -> dict[str, Value]:
        xy = np.column_stack(np.divmod(flat(pixels) - 1, height)) + 1
        return {n: normal(_MEASURES[n](xy) if n in _MEASURES else pixels) for n in fields}

    result = normal(StructArray(objects(map(measured, regions), (-1, 1)), fields))
    return struct2table(result) if form == "table" else result


def bwperim(x: Value, connectivity: Value = 4.0) -> Value:
    from scipy import ndimage

    mask, neighbours = matrix(x) != 0, np.ones((3, 3)) if to_int(connectivity) == 8 else None
    return mask & ~ndimage.binary_erosion(mask, neighbours)


def bwlabel(x: Value, connectivity: Value = 8.0) -> tuple[Value, Value]:
    from scipy import ndimage

    labels, count = ndimage.label(
        matrix(x).T, np.ones((3, 3)) if to_int(connectivity) == 8 else None
    )
    return labels.T * 1.0, int(count)
