"""gplotmatrix: a grid of scatter plots by group."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import is_pandas, observations
from matclust._compat.groups import read_names
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.parents import leading_axes
from matclust._compat.scalars import switch
from matclust.errors import InputError, InputTypeError, TooLargeError
from matclust.plot._groups import Group, read_positional, read_styled_groups

MOST_PANELS = 900

_POSITIONAL = ("x", "y", "group", "clr", "sym", "siz", "doleg", "dispopt", "xnam", "ynam")
OPTIONS = Options("gplotmatrix", extra=_POSITIONAL)
_DIAGONALS = Choices.of(
    "dispopt", "stats:gplotmatrix:BadDispOpt", "stairs", "hist", "grpbars", "variable", "none"
)


class ScatterMatrix(NamedTuple):
    """What a call of gplotmatrix asks to be drawn. Row i, column j is y[:, i] against x[:, j]."""

    x: np.ndarray
    y: np.ndarray
    groups: list[Group]
    legend: bool
    diagonal: str | None  # What stands in place of a variable against itself, if y is x.
    xlabels: list[str]
    ylabels: list[str]

    def histograms(self, column: int) -> tuple[np.ndarray, list[np.ndarray]]:
        """Bin edges for a column of x, and the counts of each group, or for 'hist' of all."""
        values = self.x[:, column]
        edges = np.histogram_bin_edges(values[np.isfinite(values)], "sturges")
        parts = [values] if self.diagonal == "hist" else [values[g.rows] for g in self.groups]
        return edges, [np.histogram(part, edges)[0] for part in parts]


def gplotmatrix(*args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Plot every pair of variables, with a colour for each group, in the current figure.

    ::

        gplotmatrix(x, [], group)
        gplotmatrix(x, y, group, clr, sym, siz, doleg, dispopt, xnam, ynam)
        gplotmatrix(figure, ...)
        [h, ax, bigax] = gplotmatrix(...)

    Each argument but the figure may be a keyword instead, and [] takes the default.

    Parameters
    ----------
    x, y : array_like
        One observation a row. Each column of y is plotted against each of x, in up to 900 panels.
        If y is [], x is plotted against itself.
    group, clr, sym, siz, doleg : optional
        As for `gscatter`.
    dispopt : {'stairs', 'hist', 'grpbars', 'variable', 'none'}
        What the diagonal shows when y is []: each group's histogram in outline (the default if
        there are groups), one histogram, each group's as bars, the variable's name, or nothing.
    xnam, ynam : list of str, optional
        The columns' names. A DataFrame gives its own.

    Returns
    -------
    h : ndarray of matplotlib artists
        ``h[i, j, k]`` is group k in row i, column j of the grid, or None if it is not drawn.
    ax : ndarray of matplotlib Axes
        The grid. If there are histograms, their axes are an extra last row.
    bigax : matplotlib Axes
        Invisible axes round the grid, left current so that a title goes above it.

    See Also
    --------
    gscatter, pca

    Examples
    --------
    >>> h = gplotmatrix([[1, 2], [2, 1], [5, 6], [6, 7]], [], ['a', 'a', 'b', 'b'])
    >>> h.shape
    (2, 2, 2)
    """
    wanted = outputs("gplotmatrix", 3, nargout)
    parent, args = leading_axes(args)
    picture = read_call(args, options)
    from matclust.plot._draw_matrix import draw_matrix

    artists, grid, frame = draw_matrix(parent, picture)
    return wanted.give(artists if wanted.count else None, grid, frame)


def check_panels(rows: int, columns: int) -> None:
    """Refuse a grid too large to read."""
    if rows * columns > MOST_PANELS:
        raise TooLargeError(
            "matclust:TooManyPanels",
            f"The grid would be {rows}-by-{columns}, and up to {MOST_PANELS} panels are drawn. "
            "The variables must be the columns; choose some, or reduce them with pca.",
        )


def read_call(args: Sequence[Any], options: Mapping[str, Any]) -> ScatterMatrix:
    """Check gplotmatrix's arguments, other than the figure."""
    given = read_positional("gplotmatrix", _POSITIONAL, OPTIONS, args, options)
    if "x" not in given:
        raise InputTypeError("MATLAB:narginchk", "gplotmatrix needs x.")
    x = observations(given["x"], "x")
    y = observations(given["y"], "y") if "y" in given else x
    if len(x) != len(y):
        raise InputError(
            "stats:gplotmatrix:XYSizeMismatch",
            f"x and y need the same number of rows; x has {len(x)} and y has {len(y)}.",
        )
    check_panels(y.shape[1], x.shape[1])
    groups = read_styled_groups(given, "group", len(x), dot_size=8 if len(x) < 2000 else 4)
    legend = switch(given.get("doleg", True), "doleg") and "group" in given
    diagonal = _DIAGONALS.match(given.get("dispopt", "stairs" if "group" in given else "hist"))
    xlabels = _names(given, "x", x.shape[1])
    ylabels = _names(given, "y", y.shape[1]) if {"y", "ynam"} & given.keys() else xlabels
    return ScatterMatrix(x, y, groups, legend, None if "y" in given else diagonal, xlabels, ylabels)


def _names(given: Mapping[str, Any], axis: str, count: int) -> list[str]:
    data: Any = given.get(axis)
    names = given.get(f"{axis}nam", data.columns if is_pandas(data, "DataFrame") else None)
    if names is not None and np.size(names) != count:
        raise InputError("stats:gplotmatrix:BadNames", f"{axis}nam must hold {count} names.")
    return [""] * count if names is None else read_names(names, f"{axis}nam", count)
