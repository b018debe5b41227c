"""The axes that a picture is drawn in."""

from __future__ import annotations

from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from matclust.errors import InputTypeError
from matclust.plot.fonts import chinese_family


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
        if (fallback := chinese_family()) and fallback not in text.get_fontfamily():
            text.set_fontfamily([*text.get_fontfamily(), fallback])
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


def figure_in(parent: Any) -> FigureBase:
    """The given or the current figure, emptied for a picture that has several axes."""
    if parent is None:
        from matplotlib import pyplot

        parent = pyplot.gcf()
    if not isinstance(parent, FigureBase):
        raise InputTypeError("matclust:BadParent", "This picture needs a whole matplotlib figure.")
    parent.clear()
    return parent


def make_room(axes: Axes) -> None:
    """Keep long labels inside a figure whose layout nobody else has arranged."""
    figure = axes.figure
    if isinstance(figure, Figure) and figure.get_layout_engine() is None and len(figure.axes) == 1:
        figure.set_layout_engine("tight")
