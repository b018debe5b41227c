"""Resizing, turning and filtering images, and their texture."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    at_most,
    choice,
    flat,
    floats,
    is_empty,
    matrix,
    mismatch,
    number_or,
    options,
    split_flags,
    whole_numbers,
    with_axes,
)
from matclust.mscript.library.images import im2double
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cast, elements, shape_of, to_float


def _cubic(x: np.ndarray) -> np.ndarray:
    return np.where(
        x <= 1, 1.5 * x**3 - 2.5 * x**2 + 1, (x <= 2) * (-0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)
    )


def padarray(x: Value, size: Value, *args: Value) -> Value:
    modes = {"circular": "wrap", "replicate": "edge", "symmetric": "symmetric"}
    rest, flags = split_flags(args, "pre", "post", "both", *modes)
    counts = whole_numbers(size)
    array = with_axes(elements(x), len(counts))
    counts += [0] * (array.ndim - len(counts))
    widths = np.outer(counts, ["post" not in flags, "pre" not in flags])
    check_size(tuple(widths.sum(axis=1) + array.shape))
    for flag in flags & modes.keys():
        return np.pad(array, widths, modes[flag])  # type: ignore[call-overload]
    return np.pad(array, widths, constant_values=cast(floats(*rest or [0.0]), array.dtype).item())


def imcrop(x: Value, rectangle: Value) -> Value:
    """Every pixel that the rectangle touches, so a width of w gives w + 1 columns."""
    left, top, width, height = flat(rectangle)
    ends = np.floor(np.array([top - 1, top + height, left - 1, left + width]) + 0.5)
    first_row, last_row, first_column, last_column = ends.clip(0).astype(int)
    return elements(x)[first_row:last_row, first_column:last_column]


def imresize(x: Value, size: Value, method: Value = "bicubic") -> Value:
    """Keys' cubic or a triangle, widened when shrinking, with the edges mirrored."""
    how, result = choice(method, "bicubic", "bilinear", "nearest"), floats(x).astype(float)
    wanted, old = flat(size), np.array(result.shape[:2])
    scales = np.full(2, wanted[0]) if len(wanted) == 1 else wanted / old
    scales = np.where(np.isnan(scales), np.nanmax(scales), scales)
    lengths = np.ceil(np.round(scales * old, 9)).astype(int)
    check_size((*lengths, *result.shape[2:]))
    for axis in np.argsort(scales, kind="stable"):
        n, scale = old[axis], scales[axis]
        centres = (np.arange(lengths[axis]) + 0.5) / scale - 0.5
        if how == "nearest":
            result = result.take(np.floor(centres + 0.5).clip(0, n - 1).astype(int), axis)
            continue
        reach = int(np.ceil(2 / min(scale, 1)))
        taps = np.floor(centres).astype(int)[:, None] + np.arange(-reach, reach + 2)
        distance = abs(taps - centres[:, None]) * min(scale, 1)
        weights = _cubic(distance) if how == "bicubic" else np.maximum(1 - distance, 0)
        mixing = np.zeros((len(centres), n))
        mirrored = np.minimum(taps % (2 * n), 2 * n - 1 - taps % (2 * n))
        np.add.at(
            mixing,
            (np.arange(len(centres))[:, None], mirrored),
            weights / weights.sum(1, keepdims=True),
        )
        result = np.moveaxis(np.tensordot(mixing, result, (1, axis)), 0, axis)
    return result > 0.5 if elements(x).dtype.kind == "b" else cast(result, elements(x).dtype)


def _gaussian(size: Any, sigma: float) -> np.ndarray:
    rows, columns = (np.arange(n) - (n - 1) / 2 for n in np.broadcast_to(size, 2))
    kernel = np.exp(-(rows[:, None] ** 2 + columns**2) / (2 * sigma**2))
    return kernel / kernel.sum()


def fspecial(kind: Value, size: Value = None, sigma: Value = 0.5) -> Value:
    how = choice(kind, "gaussian", "average", "sobel", "prewitt", "laplacian", "log")
    if how in ("sobel", "prewitt"):
        return np.outer([1, 0, -1.0], [1, 1 + (how == "sobel"), 1])
    if how == "laplacian":
        a = number_or(size, 0.2)
        return np.array([[a, 1 - a, a], [1 - a, -4, 1 - a], [a, 1 - a, a]]) / (1 + a)
    sides = 3 if is_empty(size) else flat(size)
    return _gaussian(sides, to_float(sigma) if how == "gaussian" else np.inf)


def imfilter(x: Value, kernel: Value, *args: Value) -> Value:
    from scipy import ndimage

    modes = {"replicate": "nearest", "symmetric": "reflect", "circular": "wrap"}
    rest, flags = split_flags(args, *modes, "same", "conv", "corr")
    weights = with_axes(
        matrix(kernel)[::-1, ::-1] if "conv" in flags else matrix(kernel), len(shape_of(x))
    )
    mode = next((modes[flag] for flag in flags if flag in modes), "constant")
    origin = [n % 2 - 1 for n in weights.shape]
    return cast(
        ndimage.correlate(floats(x), weights, None, mode, to_float(*rest or [0.0]), origin),
        elements(x).dtype,
    )


def imgaussfilt(x: Value, sigma: Value = 0.5, *args: Value) -> Value:
    width = to_float(sigma)
    given = options(args, FilterSize=2.0 * math.ceil(2 * width) + 1, Padding="replicate")
    return imfilter(x, _gaussian(flat(given["FilterSize"]), width), given["Padding"])


def medfilt2(x: Value, *args: Value) -> Value:
    from scipy import ndimage

    rest, flags = split_flags(args, "zeros", "symmetric")
    window = whole_numbers(*rest) if rest else [3, 3]
    if not np.all(np.mod(window, 2)):
        raise unsupported("medfilt2 with an even window", "偶数窗口的 medfilt2")
    mode = "reflect" if "symmetric" in flags else "constant"
    return ndimage.median_filter(elements(x), window, mode=mode)


def imrotate(x: Value, degrees: Value, *args: Value, session: Session) -> Value:
    from scipy import ndimage

    rest, flags = split_flags(args, "nearest", "bilinear", "crop", "loose")
    at_most(rest, 0)
    angle, image = to_float(degrees), elements(x)
    if angle % 90 == 0 and "crop" not in flags:
        return np.rot90(image, int(angle // 90))
    session.notice(
        "imrotate may differ from MATLAB's by a pixel at the edges.",
        "imrotate 的结果在边缘处可能与 MATLAB 相差一个像素。",
    )
    order = int("bilinear" in flags)
    turned = ndimage.rotate(
        floats(x), angle, reshape="crop" not in flags, order=order, mode="grid-constant"
    )
    return turned > 0.5 if image.dtype == bool else cast(turned, image.dtype)


def ssim(a: Value, b: Value) -> tuple[Value, Value]:
    """Wang and others' (2004) structural similarity. A colour image counts as a volume."""
    from scipy import ndimage

    if shape_of(a) != shape_of(b):
        raise mismatch(a, b)
    x, y = im2double(a), im2double(b)
    local = partial(ndimage.gaussian_filter, sigma=1.5, mode="nearest", radius=5)
    product, squares = local(x) * local(y), local(x) ** 2 + local(y) ** 2
    luminance = (2 * product + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (local(x * y) - product) + 0.03**2) / (local(x**2 + y**2) - squares + 0.03**2)
    return (luminance * structure).mean(), luminance * structure


def stdfilt(x: Value, neighbourhood: Value = None) -> Value:
    window = np.ones((3, 3)) if neighbourhood is None else matrix(neighbourhood)
    image, n = floats(x).astype(float), window.sum()
    sums, squares = (imfilter(image**power, window, "symmetric") for power in (1, 2))
    return np.sqrt(np.maximum(squares - sums**2 / n, 0) / (n - 1))
