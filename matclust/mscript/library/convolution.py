"""Convolution, filtering and Fourier transforms."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    is_empty,
    is_vector,
    matrix,
    number_or,
    oriented,
    split_flags,
)
from matclust.mscript.values import Value, numel, to_int


def _cropped(full: np.ndarray, a: np.ndarray, b: np.ndarray, shape: Value) -> np.ndarray:
    """The part of a full convolution that 'full', 'same' or 'valid' names."""
    how = choice(shape, "full", "same", "valid")
    if how == "full":
        return full
    sides = zip(a.shape, b.shape, strict=True)
    return full[
        tuple(slice(k // 2, k // 2 + n) if how == "same" else slice(k - 1, n) for n, k in sides)
    ]


def conv(u: Value, v: Value, shape: Value = "full") -> Value:
    a, b = flat(u), flat(v)
    return oriented(
        _cropped(np.convolve(a, b), a, b, shape), u if len(a) > len(b) or shape != "full" else v
    )


def conv2(*args: Value) -> Value:
    rest, flags = split_flags(args, "full", "same", "valid")
    if len(rest) == 3:
        rest = [rest[2], np.outer(flat(rest[0]), flat(rest[1]))]
    a, b = map(matrix, rest)
    small, large = sorted((b, a), key=np.size)
    full = np.zeros(np.add(a.shape, b.shape) - 1, np.result_type(a, b))
    for (i, j), weight in np.ndenumerate(small):
        full[i : i + large.shape[0], j : j + large.shape[1]] += weight * large
    return _cropped(full, a, b, min(flags, default="full"))


def filter_(b: Value, a: Value, x: Value, state: Value = None, dim: Value = None) -> Value:
    from scipy.signal import lfilter

    array, axis = along(floats(x), dim)
    shape = [*array.shape[:axis], max(numel(a), numel(b)) - 1, *array.shape[axis + 1 :]]
    start = np.zeros(shape) if is_empty(state) else floats(state).reshape(shape)
    y, final = lfilter(flat(b), flat(a), array, axis, start)
    return y, np.moveaxis(final, axis, 0)


def _transform(function: Callable[..., Any], x: Value, n: Value = None, dim: Value = None) -> Value:
    array, axis = along(floats(x), dim)
    result = function(array, None if is_empty(n) else to_int(n), axis)
    # The inverse of a conjugate-symmetric spectrum is real, apart from rounding.
    return (
        np.real_if_close(result, 10 * max(abs(result).max(initial=0), 0.2))
        if function is np.fft.ifft
        else result
    )


def _shift(function: Callable[..., Any], x: Value, dim: Value = None) -> Value:
    return function(floats(x), None if dim is None else to_int(dim) - 1)


def xcorr(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, flags = split_flags(args, "none", "biased", "unbiased", "coeff", "normalized")
    y = rest.pop(0) if rest and numel(rest[0]) > 1 else x
    if not (is_vector(x) and is_vector(y)):
        raise unsupported("xcorr of a matrix", "矩阵的 xcorr")
    n = max(numel(x), numel(y))
    a, b = (np.pad(flat(z), (0, n - numel(z))) for z in (x, y))
    reach = int(number_or(at_most(rest, 1)[0], n - 1))
    lags = np.arange(-reach, reach + 1)
    size = 2 ** math.ceil(math.log2(n + reach + 1))  # Long enough that no lag wraps round.
    circular = np.fft.ifft(np.fft.fft(a, size) * np.fft.fft(b, size).conj())
    sums = (circular if np.iscomplexobj(a + b) else circular.real)[lags]
    divisors: dict[str, Any] = {"none": 1, "biased": n, "unbiased": np.maximum(n - abs(lags), 1)}
    divisor = divisors.get(min(flags, default="none"), np.linalg.norm(a) * np.linalg.norm(b))
    return oriented(sums / divisor, x), lags * 1.0


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "filter2": lambda h, x, shape="same": conv2(x, matrix(h)[::-1, ::-1], shape),
    "fft": partial(_transform, np.fft.fft),
    "ifft": partial(_transform, np.fft.ifft),
    "fft2": lambda x: np.fft.fft2(floats(x), axes=(0, 1)),
    "ifft2": lambda x: np.real_if_close(np.fft.ifft2(floats(x), axes=(0, 1)), 1e4),
    "fftshift": partial(_shift, np.fft.fftshift),
    "ifftshift": partial(_shift, np.fft.ifftshift),
}
