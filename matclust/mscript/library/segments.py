"""Segments of images, and their contrast."""

from __future__ import annotations

import numpy as np

import matclust
from matclust.mscript.library._args import flat, floats, is_empty, matrix, options, with_axes
from matclust.mscript.library.images import as_image, im2double
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cast, elements, is_true, to_float, to_int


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


def bwareaopen(x: Value, least: Value, connectivity: Value = 8.0) -> Value:
    labels = bwlabel(x, connectivity)[0].astype(int)
    return (labels > 0) & (np.bincount(labels.ravel())[labels] >= to_int(least))


def bwlabel(x: Value, connectivity: Value = 8.0) -> tuple[Value, Value]:
    from scipy import ndimage

    labels, count = ndimage.label(
        matrix(x).T, np.ones((3, 3)) if to_int(connectivity) == 8 else None
    )
    return labels.T * 1.0, int(count)
