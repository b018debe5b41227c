"""MATLAB's colormaps, each a function from a length to rows of red, green and blue.

Those with a simple rule follow it. parula is interpolated between nine colours read from a colour
bar, so it is within a few percent of MATLAB's.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from matclust.plot.styles import from_hex, hues

Colormap = Callable[[int], np.ndarray]


def _ramp(*colours: str) -> Colormap:
    """Straight lines between evenly spaced colours."""

    def colormap(length: int) -> np.ndarray:
        anchors = np.array(list(map(from_hex, colours)))
        places = np.linspace(0, 1, len(colours))
        return np.column_stack([np.interp(np.linspace(0, 1, length), places, c) for c in anchors.T])

    return colormap


def _cycle(*colours: tuple[float, ...]) -> Colormap:
    return lambda length: np.resize(np.array(colours, float), (length, 3))


def _line(first: tuple[float, ...], last: tuple[float, ...]) -> Colormap:
    return lambda length: np.linspace(first, last, length)


_gray = _line((0, 0, 0), (1, 1, 1))


def _hot(length: int) -> np.ndarray:
    rise = 3 * length // 8
    steps = np.arange(1.0, length + 1)[:, None] - [0, rise, 2 * rise]
    return np.clip(steps / np.maximum([rise, rise, length - 2 * rise], 1), 0, 1)


def _jet(length: int) -> np.ndarray:
    quarter = max(-(-length // 4), 1)
    green_start = -(-quarter // 2) - (length % 4 == 1)
    steps = np.arange(1.0, length + 1)[:, None] - green_start - [quarter, 0, -quarter]
    return np.clip(np.minimum(steps, 3 * quarter - steps) / quarter, 0, 1)


def _turbo(length: int) -> np.ndarray:
    from matplotlib import colormaps

    return colormaps["turbo"](np.linspace(0, 1, length))[:, :3]


def _red_green(length: int) -> np.ndarray:
    levels = np.linspace(-1, 1, length)[:, None] * [1, -1, 0]
    return np.sqrt(np.maximum(levels, 0))


def _colour_cube(length: int) -> np.ndarray:
    """Colours spread over a grid in the RGB cube, leaving out white."""
    side = max(int(np.ceil(np.cbrt(length + 1))), 2)
    grid = np.indices((side,) * 3).reshape(3, -1).T / (side - 1)
    return grid[np.linspace(len(grid) - 2, 0, length).round().astype(int)]


COLORMAPS: dict[str, Colormap] = {
    "parula": _ramp(
        *("#3E26A8", "#484CF0", "#337AFD", "#21A3E3", "#12BEB9"),
        *("#5ACC77", "#C8C129", "#FECA33", "#F9FB15"),
    ),
    "jet": _jet,
    "turbo": _turbo,
    "hsv": lambda length: np.reshape(hues(length), (-1, 3)).astype(float),
    "hot": _hot,
    "gray": _gray,
    "bone": lambda length: (7 * _gray(length) + _hot(length)[:, ::-1]) / 8,
    "pink": lambda length: np.sqrt((2 * _gray(length) + _hot(length)) / 3),
    "copper": lambda length: np.minimum(_gray(length) * [1.25, 0.7812, 0.4975], 1),
    "cool": _line((0, 1, 1), (1, 0, 1)),
    "spring": _line((1, 0, 1), (1, 1, 0)),
    "summer": _line((0, 0.5, 0.4), (1, 1, 0.4)),
    "autumn": _line((1, 0, 0), (1, 1, 0)),
    "winter": _line((0, 0, 1), (0, 1, 0.5)),
    "white": _line((1, 1, 1), (1, 1, 1)),
    "sky": _line((0.9, 0.9447, 0.9741), (0, 0.447, 0.741)),
    "lines": _cycle(
        *((0, 0.447, 0.741), (0.85, 0.325, 0.098), (0.929, 0.694, 0.125), (0.494, 0.184, 0.556)),
        *((0.466, 0.674, 0.188), (0.301, 0.745, 0.933), (0.635, 0.078, 0.184)),
    ),
    "prism": _cycle((1, 0, 0), (1, 0.5, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (2 / 3, 0, 1)),
    "colorcube": _colour_cube,
    "flag": _cycle((1, 0, 0), (1, 1, 1), (0, 0, 1), (0, 0, 0)),
    "redgreencmap": _red_green,
    "redbluecmap": _ramp("#053061", "#4393C3", "#F7F7F7", "#D6604D", "#67001F"),
}
