"""gscatter: a scatter plot with a colour for each group."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import is_pandas, vector
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.parents import leading_axes
from matclust._compat.scalars import switch
from matclust.errors import InputError, InputTypeError
from matclust.plot._groups import Group, read_positional, read_styled_groups

_POSITIONAL = ("x", "y", "g", "clr", "sym", "siz", "doleg", "xnam", "ynam")
OPTIONS = Options("gscatter", extra=(*_POSITIONAL, "filled"))


class GroupedScatter(NamedTuple):
    """What a call of gscatter asks to be drawn."""

    x: np.ndarray
    y: np.ndarray
    groups: list[Group]
    legend: bool
    xlabel: str
    ylabel: str


def gscatter(*args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Plot y against x, with a colour and a legend entry for each group.

    ::

        gscatter(x, y, g)
        gscatter(x, y, g, clr, sym, siz, doleg, xnam, ynam)
        gscatter(..., 'filled')
        gscatter(ax, ...)
        h = gscatter(...)

    Each argument but ax may be a keyword instead, and [] takes the default.

    Parameters
    ----------
    ax : matplotlib Axes, optional
        Where to add the points. Without it, they replace the picture in the current axes.
    x, y : array_like
        n numbers each.
    g : array_like
        n labels; or several such vectors, in a list or as the columns of a matrix or DataFrame,
        whose combinations are the groups. Rows with a missing label are left out. There may be
        1,000 groups.
    clr : str, list or array_like
        Letters such as 'rgb', a list of colours, or rows of red, green and blue.
    sym : str, default '.'
        MATLAB's markers, such as 'o+*'.
    siz : array_like
        The markers' sizes, in points. clr, sym and siz start again when they run out.
    doleg : {'on', 'off'}
        Whether to draw the legend.
    xnam, ynam : str
        The axis labels. By default only a pandas Series gives its name, unlike in MATLAB.
    filled : bool, default False
        Whether to fill the markers.

    Returns
    -------
    h : list of matplotlib.lines.Line2D
        One for each group.

    See Also
    --------
    gplotmatrix, silhouette

    Examples
    --------
    >>> h = gscatter([1, 2, 3], [4, 6, 5], ['b', 'a', 'b'], 'rk', 'o')
    >>> [line.get_label() for line in h]
    ['b', 'a']
    """
    wanted = outputs("gscatter", 1, nargout)
    parent, args = leading_axes(args)
    picture = read_call(args, options)
    from matclust.plot._draw_groups import draw_groups, draw_legend, label_axes
    from matclust.plot.canvas import axes_in

    axes = axes_in(parent, replace=parent is None)
    lines = draw_groups(axes, picture.x, picture.y, picture.groups)
    label_axes(axes, picture.xlabel, picture.ylabel)
    if picture.legend and lines:
        draw_legend(axes, lines, len(picture.x))
    return wanted.give(lines if wanted.count else None)


def read_call(args: Sequence[Any], options: Mapping[str, Any]) -> GroupedScatter:
    """Check gscatter's arguments, other than the axes."""
    filled = len(args) > 2 and isinstance(args[-1], str) and args[-1].lower() == "filled"
    args = args[: len(args) - filled]
    if not {"x", "y"} <= {*_POSITIONAL[: len(args)], *map(str.lower, options)}:
        raise InputTypeError("MATLAB:narginchk", "gscatter needs x and y.")
    given = {"filled": filled} | read_positional("gscatter", _POSITIONAL, OPTIONS, args, options)
    x, y = vector(given.get("x", []), "x"), vector(given.get("y", []), "y")
    if len(x) != len(y):
        raise InputError(
            "stats:gscatter:InputSizeMismatch",
            f"x and y need the same length; x has {len(x)} values and y has {len(y)}.",
        )
    groups = read_styled_groups(given, "g", len(x), dot_size=15)
    legend = switch(given.get("doleg", "g" in given), "doleg")
    xlabel, ylabel = (str(given.get(f"{axis}nam", _series_name(given.get(axis)))) for axis in "xy")
    return GroupedScatter(x, y, groups, legend, xlabel, ylabel)


def _series_name(values: Any) -> Any:
    return values.name if is_pandas(values, "Series") and values.name is not None else ""
