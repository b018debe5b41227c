"""A matplotlib line that also has MATLAB's property names, so that `h.Color = 'r'` works."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from matclust._compat.scalars import switch


def _alias(name: str, read: Callable[[Any], Any] = lambda value: value) -> property:
    return property(
        lambda line: read(getattr(line, f"get_{name}")()),
        lambda line, value: getattr(line, f"set_{name}")(value),
    )


class Line(Line2D):
    """A `Line2D` with the commonest properties of a MATLAB line."""

    Color = _alias("color", lambda colour: np.array(to_rgb(colour)))
    DisplayName = _alias("label")
    LineStyle = _alias("linestyle")
    LineWidth = _alias("linewidth")
    Marker = _alias("marker")
    MarkerSize = _alias("markersize")
    XData = _alias("xdata")
    YData = _alias("ydata")
    Visible = property(
        lambda line: "on" if line.get_visible() else "off",
        lambda line, value: line.set_visible(switch(value, "Visible")),
    )
