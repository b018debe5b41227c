"""Regions of images, and their contrast."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    choice,
    flat,
    floats,
    is_empty,
    matrix,
    options,
    with_axes,
)
from matclust.mscript.library.images import as_image, im2double, rgb
from matclust.mscript.library.regions import bwlabel
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cast, elements, is_true, numel, to_float, to_int


def imsegkmeans(x: Value, k: Value, *args: Value, session: Session) -> tuple[Value, Value]:
    given = options(args, NormalizeInput=True, NumAttempts=3.0, MaxIterations=100.0)
    image = with_axes(floats(x), 3)
    pixels = image.reshape(-1, image.shape[2], order="F").astype(float)
    scaled = matclust.zscore(pixels, nargout=1) if is_true(given["NormalizeInput"]) else pixels
    session.notice(
        "imsegkmeans starts from other centres than MATLAB's, so its segments may differ.",
        "imsegkmeans 的初始中心与 MATLAB 不同，分割结果可能不同。",
    )
    before = matclust.rng(0, nargout=1)  # In MATLAB it repeats, and leaves the stream alone.
    try:
        labels = matclust.kmeans(
            scaled, k, Replicates=given["NumAttempts"], MaxIter=given["MaxIterations"], nargout=1
        )
    finally:
        matclust.rng(before, nargout=0)
    centres = np.array([pixels[labels == label + 1].mean(axis=0) for label in range(to_int(k))])
    labels = labels.astype(np.min_scalar_type(to_int(k))).reshape(image.shape[:2], order="F")
    return labels, cast(centres, elements(x).dtype)


def labeloverlay(x: Value, labels: Value, *args: Value, session: Session) -> Value:
    given = options(args, Transparency=0.5, Colormap="jet")
    share, image = to_float(given["Transparency"]), with_axes(im2double(x), 3)
    colours = im2double(session.call("label2rgb", labels, given["Colormap"])[0])
    mixed = np.where(floats(labels)[..., None] > 0, share * image + (1 - share) * colours, image)
    return as_image(mixed, np.dtype(np.uint8))


def stretchlim(x: Value) -> np.ndarray:
    channels = with_axes(im2double(x), 3)
    limits = np.quantile(
        channels.reshape(-1, channels.shape[2]), [0.01, 0.99], axis=0, method="inverted_cdf"
    )
    return np.where(limits[0] == limits[1], [[0], [1]], limits)


def imadjust(x: Value, inputs: Value = None, outputs: Value = None, gamma: Value = 1.0) -> Value:
    inputs = stretchlim(x) if inputs is None else inputs
    (a, b), (c, d) = (
        (0, 1) if is_empty(ends) else floats(ends).reshape(2, -1) for ends in (inputs, outputs)
    )
    shares = ((im2double(x) - a) / (b - a)).clip(0, 1) ** flat(gamma)
    return as_image(c + shares * (d - c), elements(x).dtype)


def histeq(x: Value, count: Value = 64.0) -> Value:
    """Give each grey the first of `count` equally filled levels that reaches its middle pixel."""
    n, greys = to_int(count), np.floor(im2double(x).clip(0, 1) * 255 + 0.5).astype(int)
    counts = np.bincount(greys.ravel(), minlength=256)
    slack = counts / 2
    slack[[0, -1]] = 0
    excess = np.arange(1, n + 1)[:, None] * greys.size / n - counts.cumsum() + slack
    levels = (excess >= -greys.size * 1e-8).argmax(axis=0) / (n - 1)
    return as_image(levels[greys], elements(x).dtype)


def strel(shape: Value, size: Value = None, lines: Value = 4.0) -> Value:
    """A neighbourhood, as a logical matrix."""
    if size is None:
        return matrix(shape) != 0
    kind = choice(shape, "square", "rectangle", "diamond", "disk")
    if kind in ("square", "rectangle"):
        return np.ones(np.broadcast_to(flat(size).astype(int), 2), bool)
    radius = to_int(size)
    check_size((2 * radius + 1,) * 2)
    i, j = abs(np.indices((2 * radius + 1,) * 2) - radius)
    if kind == "diamond" or radius < 3 or lines == 0:
        return i + j <= radius if kind == "diamond" else i**2 + j**2 <= radius**2
    if lines != 4:
        raise unsupported("a disk of 6 or 8 lines", "由 6 或 8 条线构成的圆盘")
    # The octagon that four periodic lines add up to (Adams 1993).
    diagonal = int(np.sqrt(2) * radius * np.tan(np.pi / 16))
    return (i + j <= 2 * (radius - 1 - diagonal))[1:-1, 1:-1]


def _extreme_filter(name: str, x: Value, neighbourhood: Value) -> Value:
    from scipy import ndimage

    image = elements(x)
    footprint = with_axes(matrix(neighbourhood) != 0, image.ndim)
    if name == "minimum":
        origin = [n % 2 - 1 for n in footprint.shape]
        return ndimage.minimum_filter(
            image, None, footprint, None, "constant", float(image.max()), origin
        )
    return ndimage.maximum_filter(
        image, None, footprint[::-1, ::-1], None, "constant", float(image.min())
    )


_erode, _dilate = partial(_extreme_filter, "minimum"), partial(_extreme_filter, "maximum")


def imfill(x: Value, what: Value) -> Value:
    from scipy import ndimage

    choice(what, "holes")
    if not np.isin(elements(x), (0, 1)).all():
        raise unsupported("imfill of a grey image", "灰度图像的 imfill")
    return ndimage.binary_fill_holes(elements(x)).astype(elements(x).dtype)


def imclearborder(x: Value, connectivity: Value = 8.0) -> Value:
    if not np.isin(elements(x), (0, 1)).all():
        raise unsupported("imclearborder of a grey image", "灰度图像的 imclearborder")
    labels = bwlabel(x, connectivity)[0]
    return elements(x) * ~np.isin(labels, np.append(labels[[0, -1]], labels[:, [0, -1]]))


def bwareafilt(x: Value, wanted: Value, keep: Value = "largest") -> Value:
    """The largest or smallest regions, or those whose areas lie in a range."""
    labels = bwlabel(x)[0].astype(int)
    areas = np.bincount(labels.ravel())[1:]
    if numel(wanted) == 2:
        kept = np.flatnonzero(areas == areas.clip(*flat(wanted)))
    else:
        sign = -1 if choice(keep, "largest", "smallest") == "largest" else 1
        kept = np.argsort(sign * areas, kind="stable")[: to_int(wanted)]
    return np.isin(labels, kept + 1)


def boundarymask(x: Value) -> Value:
    return _dilate(x, np.ones((3, 3))) != _erode(x, np.ones((3, 3)))


def imoverlay(x: Value, mask: Value, colour: Value = "yellow") -> Value:
    painted = np.where(matrix(mask)[..., None], rgb(colour), with_axes(im2double(x), 3))
    return as_image(painted, np.dtype(np.uint8))


def bwareaopen(x: Value, least: Value, connectivity: Value = 8.0) -> Value:
    labels = bwlabel(x, connectivity)[0].astype(int)
    return (labels > 0) & (np.bincount(labels.ravel())[labels] >= to_int(least))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "imerode": _erode,
    "imdilate": _dilate,
    "imopen": lambda x, shape: _dilate(_erode(x, shape), shape),
    "imclose": lambda x, shape: _erode(_dilate(x, shape), shape),
}
