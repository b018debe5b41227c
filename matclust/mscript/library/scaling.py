"""Scaling and coding, mostly in the manner of the neural network functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    choice,
    floats,
    matrix,
    number_or,
    positions,
    split_options,
)
from matclust.mscript.values import Value, is_text, normal


def mapstd(x: Value, *args: Value) -> Value:
    """Give each row a mean of 0 and a deviation of 1. A constant row is only shifted."""
    if is_text(x):
        data, s = matrix(args[0]), args[1]
        gain = s["ystd"] / np.where(s["xstd"] == 0, s["ystd"], s["xstd"])
        if choice(x, "apply", "reverse") == "apply":
            return (data - s["xmean"]) * gain + s["ymean"]
        return (data - s["ymean"]) / gain + s["xmean"]
    data = matrix(x)
    ymean, ystd = at_most(args, 2)
    settings = {
        "name": "mapstd",
        "xmean": normal(np.nanmean(data, axis=1, keepdims=True)),
        "xstd": normal(np.nanstd(data, axis=1, ddof=1, keepdims=True)),
        "ymean": number_or(ymean, 0.0),
        "ystd": number_or(ystd, 1.0),
    }
    return mapstd("apply", x, settings), settings


def tramnmx(x: Value, low: Value, high: Value) -> Value:
    span = floats(high) - floats(low)
    return np.where(span == 0, floats(x), 2 * (floats(x) - floats(low)) / span - 1)


def premnmx(*arrays: Value) -> tuple[Value, ...]:
    ranges = [(x, matrix(x).min(1, keepdims=True), matrix(x).max(1, keepdims=True)) for x in arrays]
    return tuple(part for x, low, high in ranges for part in (tramnmx(x, low, high), low, high))


def postmnmx(x: Value, low: Value, high: Value) -> Value:
    return (floats(x) + 1) / 2 * (floats(high) - floats(low)) + floats(low)


def rescale(x: Value, *args: Value) -> Value:
    array = floats(x)
    rest, given = split_options(args, InputMin=np.nanmin(array), InputMax=np.nanmax(array))
    low, high = map(floats, rest or (0.0, 1.0))
    least, most = given["InputMin"], given["InputMax"]
    span = np.where(most == least, 1, most - least)
    return low + (np.clip(array, least, most) - least) / span * (high - low)


def unit_length(x: Value, axis: int) -> Value:
    return matrix(x) / np.linalg.norm(matrix(x), axis=axis, keepdims=True)


def ind2vec(indices: Value, count: Value = None) -> Value:
    places = positions(indices).ravel()
    return (np.arange(number_or(count, places.max() + 1))[:, None] == places) * 1.0


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "normr": lambda x: unit_length(x, 1),
    "normc": lambda x: unit_length(x, 0),
    "vec2ind": lambda x: matrix(x).argmax(axis=0) + 1.0,
}
