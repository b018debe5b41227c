"""Windows, filters, peaks and time warping, for scripts that cluster signals."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    column,
    flat,
    floats,
    is_vector,
    matrix,
    number_or,
    oriented,
    split_flags,
    split_options,
)
from matclust.mscript.library.extremes import range_
from matclust.mscript.values import Value, numel, to_float, to_int


def _cosine_window(offset: float, count: Value, kind: Value = "symmetric") -> np.ndarray:
    n = to_int(count)
    period = n if choice(kind, "symmetric", "periodic") == "periodic" else n - 1
    angles = 2 * np.pi * np.arange(n) / max(period, 1)
    return column(offset - (1 - offset) * np.cos(angles) if n > 1 else np.ones(n))


def butter(order: Value, edges: Value, kind: Value = None) -> tuple[Value, Value]:
    from scipy import signal

    usual = "bandpass" if numel(edges) == 2 else "low"
    band = usual if kind is None else choice(kind, "low", "high", "bandpass", "stop")
    return signal.butter(to_int(order), flat(edges).squeeze(), band)


def filtfilt(b: Value, a: Value, x: Value) -> Value:
    from scipy import signal

    data, axis = along(floats(x))
    padding = 3 * (max(numel(a), numel(b)) - 1)
    return signal.filtfilt(flat(b), flat(a), data, axis, padlen=padding)


def dtw(x: Value, y: Value, *args: Value) -> Value:
    """The least total distance along a warping path. Columns are time steps."""
    metrics = {"euclidean": "euclidean", "absolute": "cityblock", "squared": "squaredeuclidean"}
    rest, flags = split_flags(args, *metrics)
    a, b = (flat(z)[:, None] if is_vector(z) else matrix(z).T for z in (x, y))
    if rest and len(a) != len(b):
        raise unsupported("dtw with a band on series of two lengths", "长度不同且限制带宽的 dtw")
    band = int(min(number_or(at_most(rest, 1)[0], np.inf), len(a) + len(b)))
    distances = matclust.pdist2(a, b, metrics[min(flags, default="euclidean")], nargout=1)
    totals = np.append(0, np.full(len(b), np.inf))
    for row, costs in enumerate(np.reshape(distances, (len(a), len(b)))):
        inside = slice(max(row - band, 0), row + band + 1)
        # Steps along the row add up its costs, so the best is a running minimum.
        sums = costs[inside].cumsum()
        arrivals = (costs + np.minimum(totals[1:], totals[:-1]))[inside]
        totals.fill(np.inf)
        totals[1:][inside] = np.minimum.accumulate(arrivals - sums) + sums
    return totals[-1]


def findpeaks(y: Value, *args: Value, nargout: int) -> tuple[Value, Value]:
    """A flat peak is placed at its first sample. A second argument gives places, or a rate."""
    from scipy import signal

    if not nargout:
        raise unsupported("findpeaks without outputs", "没有输出参数的 findpeaks")
    rest, given = split_options(
        args,
        MinPeakHeight=-np.inf,
        MinPeakProminence=0.0,
        MinPeakDistance=0.0,
        NPeaks=float(numel(y)),
        SortStr="none",
    )
    (x,), heights = at_most(rest, 1), flat(y)
    if x is None:
        places = np.arange(1.0, len(heights) + 1)
    else:
        places = np.arange(len(heights)) / to_float(x) if numel(x) == 1 else flat(x)
    prominence = to_float(given["MinPeakProminence"])
    peaks = signal.find_peaks(heights, prominence=prominence, plateau_size=1)[1]["left_edges"]
    peaks = peaks[heights[peaks] > to_float(given["MinPeakHeight"])]
    if gap := to_float(given["MinPeakDistance"]):
        kept = np.ones(len(peaks), bool)
        for k in np.argsort(-heights[peaks], kind="stable"):
            if kept[k]:
                kept[abs(places[peaks] - places[peaks[k]]) <= gap] = False
                kept[k] = True
        peaks = peaks[kept]
    signs = {"none": 0, "ascend": 1, "descend": -1}
    order = np.argsort(signs[choice(given["SortStr"], *signs)] * heights[peaks], kind="stable")
    peaks = peaks[order][: to_int(given["NPeaks"])]
    return oriented(heights[peaks], y), oriented(places[peaks], y)


def gausswin(count: Value, alpha: Value = 2.5) -> np.ndarray:
    places = np.linspace(-1, 1, to_int(count)) * (to_int(count) > 1)
    return column(np.exp(-((to_float(alpha) * places) ** 2) / 2))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "hamming": partial(_cosine_window, 0.54),
    "hann": partial(_cosine_window, 0.5),
    "hanning": lambda n: _cosine_window(0.5, to_float(n) + 2)[1:-1],
    "peak2peak": range_,
}
