"""The regions of a segmented image, and their measures."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, column, flat, matrix, split_flags, whole_numbers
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


def _axes(xy: np.ndarray) -> np.ndarray:
    """The minor and major axes of the ellipse with a region's moments. A pixel is a unit square."""
    if not len(xy):
        return np.zeros(2)
    return 4 * np.sqrt(np.linalg.eigvalsh(np.cov(xy.T, bias=True)) + 1 / 12)


# Each takes a region's pixels, as rows of x and y.
_MEASURES: dict[str, Callable[[np.ndarray], Any]] = {
    "Area": len,
    "Centroid": lambda xy: xy.sum(axis=0) / len(xy),
    "BoundingBox": lambda xy: (
        np.append(xy.min(axis=0) - 0.5, np.ptp(xy, axis=0) + 1)
        if len(xy)
        else np.array([0.5, 0.5, 0, 0])
    ),
    "MajorAxisLength": lambda xy: _axes(xy)[1],
    "MinorAxisLength": lambda xy: _axes(xy)[0],
    "Eccentricity": lambda xy: np.sqrt(1 - np.divide(*_axes(xy)) ** 2) if len(xy) else 0.0,
    "EquivDiameter": lambda xy: np.sqrt(4 * len(xy) / np.pi),
    "PixelList": lambda xy: xy,
}


def label2idx(labels: Value) -> Value:
    codes = flat(labels).astype(int) - 1
    return cell(normal(column(rows + 1)) for rows in group_rows(codes, codes.max(initial=-1) + 1))


def bwconncomp(x: Value, connectivity: Value = 8.0) -> Value:
    labels, count = bwlabel(x, connectivity)
    return {
        "Connectivity": connectivity,
        "ImageSize": np.array([labels.shape], float),
        "NumObjects": float(count),
        "PixelIdxList": label2idx(labels),
    }


def regionprops(*args: Value) -> Value:
    """Of a logical image's components, a label image's labels, or a result of `bwconncomp`."""
    form = choice(args[0], "struct", "table") if is_text(args[0]) else None
    x, *wanted = args[1:] if form else args
    x = bwconncomp(x) if class_of(x) == "logical" else x
    if type(x) is dict:
        height, regions = whole_numbers(x["ImageSize"])[0], x["PixelIdxList"].items()
    else:
        height, regions = shape_of(x)[0], label2idx(matrix(x)).items()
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


_CLOCKWISE = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]  # From east.


def _outline(labels: np.ndarray, start: tuple[int, int]) -> np.ndarray:
    """Moore's clockwise trace of a region in a padded image, from its first pixel."""
    path, heading = [start], 0
    while True:
        row, place = path[-1]
        for turn in range(heading - 2, heading + 6):
            down, across = _CLOCKWISE[turn % 8]
            if labels[row + down, place + across] == labels[start]:
                break
        else:
            return np.array([start, start], float)
        following, heading = (row + down, place + across), turn
        if len(path) > 1 and [path[-1], following] == path[:2]:
            return np.array(path, float)
        path.append(following)


def bwboundaries(x: Value, *args: Value) -> tuple[Value, Value, Value]:
    """The outlines of the objects and then of their holes, the labels, and the objects' count."""
    rest, flags = split_flags(args, "holes", "noholes")
    if rest not in ([], [8.0]):
        raise unsupported("this connectivity in bwboundaries", "bwboundaries 的这种连通性")
    labels, count = bwlabel(x)
    labels = np.pad(labels, 1)
    if "noholes" not in flags:
        gaps = bwlabel(labels == 0, 4.0)[0]  # The first is the outside.
        labels = np.where(gaps > 1, gaps - 1 + count, labels)
    places, rows = np.divmod(np.unique(flat(labels), return_index=True)[1][1:], len(labels))
    outlines = [_outline(labels, start) for start in zip(rows, places, strict=True)]
    return cell(outlines, (-1, 1)), labels[1:-1, 1:-1], count
