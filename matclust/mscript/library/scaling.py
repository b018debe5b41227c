"""Scaling, rotation, and distances in the manner of the neural network functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library._args import (
    at_most,
    choice,
    floats,
    invalid,
    matrix,
    mismatch,
    number_or,
    options,
    positions,
    split_options,
)
from matclust.mscript.values import Value, is_text, is_true, normal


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


def procrustes(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    """The shift, rotation and scale that bring `y` closest to `x`."""
    target, source = matrix(x), matrix(y)
    if target.shape != source.shape:
        raise mismatch(x, y)
    a, b = target - target.mean(axis=0), source - source.mean(axis=0)
    u, values, vh = np.linalg.svd(b.T @ a)
    scale = values.sum() / (b**2).sum() if is_true(options(args, Scaling=True)["Scaling"]) else 1.0
    fitted = scale * b @ u @ vh + target.mean(axis=0)
    transform = {
        "T": normal(u @ vh),
        "b": float(scale),
        "c": normal(fitted - scale * source @ u @ vh),
    }
    return ((fitted - target) ** 2).sum() / (a**2).sum(), fitted, transform


def rescale(x: Value, *args: Value) -> Value:
    array = floats(x)
    rest, given = split_options(args, InputMin=np.nanmin(array), InputMax=np.nanmax(array))
    low, high = map(floats, rest or (0.0, 1.0))
    least, most = given["InputMin"], given["InputMax"]
    span = np.where(most == least, 1, most - least)
    return low + (np.clip(array, least, most) - least) / span * (high - low)


def _neuron_distance(metric: str) -> Callable[..., Value]:
    """Between the rows of `w` and the columns of `p`, or between the columns of `w`."""

    def distance(w: Value, p: Value = None) -> Value:
        import matclust

        rows = matrix(w).T if p is None else matrix(w)
        return matclust.pdist2(rows, rows if p is None else matrix(p).T, metric, nargout=1)

    return distance


def _unit_length(x: Value, axis: int) -> Value:
    return matrix(x) / np.linalg.norm(matrix(x), axis=axis, keepdims=True)


def ind2vec(indices: Value, count: Value = None) -> Value:
    places = positions(indices).ravel()
    return (np.arange(number_or(count, places.max() + 1))[:, None] == places) * 1.0


def rotatefactors(x: Value, *args: Value) -> tuple[Value, Value]:
    """Varimax or quartimax, with Kaiser's normalization of the rows."""
    given = options(args, Method="varimax", Normalize="on", Maxit=250.0, Reltol=1.5e-8)
    gamma = choice(given["Method"], "varimax", "orthomax", "quartimax") != "quartimax"
    loadings = matrix(x)
    a = _unit_length(x, 1) if choice(given["Normalize"], "on", "off") == "on" else loadings
    rotation, before = np.eye(a.shape[1]), 0.0
    for _ in range(int(given["Maxit"])):
        b = a @ rotation
        u, values, vh = np.linalg.svd(a.T @ (b**3 - gamma * b * (b**2).mean(axis=0)))
        rotation = u @ vh
        if abs(values.sum() - before) < given["Reltol"] * values.sum():
            return loadings @ rotation, rotation
        before = values.sum()
    raise invalid("The rotation did not converge: raise 'Maxit'.", "旋转未收敛，请增大 'Maxit'。")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "dist": _neuron_distance("euclidean"),
    "mandist": _neuron_distance("cityblock"),
    "normr": lambda x: _unit_length(x, 1),
    "normc": lambda x: _unit_length(x, 0),
    "vec2ind": lambda x: matrix(x).argmax(axis=0) + 1.0,
}
