"""Where a picture goes, and MATLAB's colours."""

from __future__ import annotations

from colorsys import hsv_to_rgb
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure, FigureBase

from matclust.errors import InputTypeError
from matclust.plot.fonts import chinese_family

COLOURS = ("#0072bd", "#d95319", "#edb120", "#7e2f8e", "#77ac30", "#4dbeee", "#a2142f")


def hues(count: int) -> list[tuple[float, float, float]]:
    """MATLAB's `hsv(count)`."""
    return [hsv_to_rgb(number / count, 1, 1) for number in range(count)]


def palette(count: int) -> list[str]:
    """A different colour for each of `count` groups, beginning with MATLAB's usual seven."""
    more = (hsv_to_rgb(0.42 + number * 0.382, 0.75, 0.65) for number in range(count - len(COLOURS)))
    return [*COLOURS[:count], *map(to_hex, more)]


def axes_in(parent: Any, *, replace: bool = True) -> Axes:
    """The given axes, or the current ones of the given or the current figure.

    With `replace` an earlier picture there is cleared, as in MATLAB.
    """
    if parent is None:
        from matplotlib import pyplot

        parent = pyplot.gcf()
    axes = parent.gca() if isinstance(parent, FigureBase) else parent
    if not isinstance(axes, Axes):
        raise InputTypeError("matclust:BadParent", "Parent must be matplotlib axes or a figure.")
    if replace and axes.has_data():
        _clear(axes)
    # The script's next lines give the title and the labels, and matplotlib's font has no Chinese.
    for text in (axes.title, axes.xaxis.label, axes.yaxis.label):
        if (spare := chinese_family()) and spare not in text.get_fontfamily():
            text.set_fontfamily([*text.get_fontfamily(), spare])
    return axes


def _clear(axes: Axes) -> None:
    """`clear` alone keeps the spines and the style of ticks that a dendrogram has set."""
    axes.clear()
    axes.tick_params(reset=True)
    style: Any = rcParams
    for side, tick in (("left", "y"), ("right", "y"), ("top", "x"), ("bottom", "x")):
        axes.spines[side].set_visible(style[f"axes.spines.{side}"])
        axes.tick_params(**{key: style[f"{tick}tick.{key}"] for key in (side, f"label{side}")})


def new_axes(width: float, height: float) -> Axes:
    """Axes on a figure of that many inches, which pyplot knows nothing of and never shows."""
    return Figure((width, height), layout="constrained").add_subplot()


def make_room(axes: Axes) -> None:
    """Keep long labels inside a figure whose layout nobody else has arranged."""
    figure = axes.figure
    if isinstance(figure, Figure) and figure.get_layout_engine() is None and len(figure.axes) == 1:
        figure.set_layout_engine("tight")
