"""gscatter: a scatter plot with a colour for each group."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas, vector
from matclust._compat.groups import label_array, read_groups
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._compat.parents import leading_axes
from matclust._compat.scalars import is_default, switch
from matclust.errors import InputError, InputTypeError, TooLargeError

MOST_GROUPS = 1000

_PLACES = ("x", "y", "g", "clr", "sym", "siz", "doleg", "xnam", "ynam")
OPTIONS = Options("gscatter", extra=(*_PLACES, "filled"))


def gscatter(*args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Plot y against x, with a colour and a legend entry for each group.

    gscatter(x, y, g)
    gscatter(x, y, g, clr, sym, siz, doleg, xnam, ynam)
    gscatter(..., 'filled')
    gscatter(ax, ...)
    h = gscatter(...)

    Each argument but ax may be a keyword instead, and [] takes the default.

    ax: the axes to add the points to. Without it, they replace the picture in the current axes.
    x, y: n numbers each.
    g: n labels; or several such vectors in a list, or as the columns of a matrix or a DataFrame,
        whose combinations are the groups. Rows with a missing label are left out. There may be
        1,000 groups.
    clr: letters such as 'rgb', a list of colours, or a matrix with red, green and blue in each row.
    sym: MATLAB's markers, such as 'o+*'; '.' by default. filled: whether to fill them.
    siz: their sizes, in points. clr, sym and siz start again when they run out.
    doleg: 'on' (default) or 'off', for the legend.
    xnam, ynam: the axis labels. By default only a pandas Series gives its name, unlike in MATLAB.
    h: a list with a matplotlib line for each group.

    >>> h = gscatter([1, 2, 3], [4, 6, 5], ['b', 'a', 'b'], 'rk', 'o')
    >>> [line.get_label() for line in h]
    ['b', 'a']
    """
    wanted = outputs("gscatter", 1, nargout)
    parent, rest = leading_axes(args)
    filled = len(rest) > 2 and isinstance(rest[-1], str) and rest[-1].lower() == "filled"
    rest = rest[: len(rest) - filled]
    given = dict(zip(_PLACES, rest, strict=False)) | OPTIONS.parse((), options)
    if len(rest) > len(_PLACES) or "x" not in given or "y" not in given:
        raise InputTypeError(
            "MATLAB:narginchk", f"gscatter takes {', '.join(_PLACES)}, and needs x and y."
        )
    x, y = vector(given["x"], "x"), vector(given["y"], "y")
    if len(x) != len(y):
        raise InputError(
            "stats:gscatter:InputSizeMismatch",
            f"x and y need the same length; x has {len(x)} values and y has {len(y)}.",
        )
    given = {name: v for name, v in given.items() if not is_default(v) and not _is_blank(v)}
    codes, names = _groups(given["g"], len(x)) if "g" in given else (np.zeros(len(x), int), [""])
    legend = switch(given.get("doleg", "g" in given), "doleg")
    titles = [str(given.get(f"{axis}nam", _title(given.get(axis)))) for axis in "xy"]
    from matclust.plot.groups import draw_groups, read_looks

    filled = switch(given.get("filled", filled), "filled")
    sizes = vector(given["siz"], "siz") if "siz" in given else None
    looks = read_looks(len(names), given.get("clr"), given.get("sym"), sizes, filled)
    lines = draw_groups(parent, x, y, codes, names, looks, legend, titles)
    return wanted.give(lines if wanted.count else None)


def _is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value


def _title(values: Any) -> Any:
    return values.name if is_pandas(values, "Series") and values.name is not None else ""


def _variables(g: Any, n: int) -> list[Any]:
    if is_pandas(g, "DataFrame"):
        return [column for _, column in g.items()]
    if isinstance(g, (list, tuple)):
        if hasattr(g[0], "__len__") and not isinstance(g[0], (str, bytes)) and len(g[0]) == n:
            return list(g)
        g = label_array(g, "g")
    return list(g.T) if getattr(g, "ndim", 1) == 2 and len(g) == n else [g]


def _groups(g: Any, n: int) -> tuple[np.ndarray, list[str]]:
    """Each row's group, or -1, and the names of the combinations that occur."""
    codes, names = np.zeros(n, np.int64), [""]
    for number, variable in enumerate(_variables(g, n)):
        groups = read_groups(variable, "g", n)
        levels = len(groups.levels)
        cells = np.where((codes < 0) | (groups.codes < 0), np.nan, codes * levels + groups.codes)
        codes, found = read_groups(cells, "g")
        if len(found) > MOST_GROUPS:
            raise TooLargeError(
                "matclust:TooManyGroups",
                f"g has {len(found):,} groups, and gscatter draws up to {MOST_GROUPS:,}. Each "
                "distinct value is a group, so put measurements into bins first.",
            )
        words = groups.names()
        pairs = (divmod(int(cell), levels) for cell in found)
        names = [names[before] + "," * (number > 0) + words[level] for before, level in pairs]
    return codes, names
