"""Bar, area and Pareto charts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import (
    Call,
    columns_of,
    row_numbers,
    series,
    size_mismatch,
    xy_series,
)
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import INK
from matclust.mscript.graphics.model.limits import bar_spacing
from matclust.mscript.graphics.model.properties import bad_argument, lines_of_text, numbers, vector
from matclust.mscript.graphics.primitives import IN_3D, TIGHT, add_bars, add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Cell, Strings, Value, numel

_MOST_TICKED = 15  # Bars. Beyond, the ticks are round numbers.


def _bar(horizontal: bool, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    layout = call.flag("grouped", "stacked", "histc", "hist")
    data, spec = call.data(most=3), call.spec()
    style: dict[str, Any] = {"Horizontal": horizontal}
    if layout == "stacked":
        style["BarLayout"] = layout
    if len(data) == 3 or (len(data) == 2 and numel(data[1]) == 1 < numel(data[0])):
        style["BarWidth"] = vector(data.pop())[0]
    elif layout in ("hist", "histc"):
        style["BarWidth"] = 1.0
    if "Color" in spec:
        style["FaceColor"] = spec["Color"]
    axes, along = call.axes().prepare(Box=True), "Y" if horizontal else "X"
    y = numbers(data[-1])
    if len(data) == 2 and type(data[0]) in (Cell, Strings):
        names = tuple(lines_of_text(data[0]))
        data[0] = Categorical(np.arange(1, len(names) + 1)[:, None], names)
    x = axes.coordinates(data[0], along) if len(data) == 2 else row_numbers(y)
    lines = series(x, y) if y.size else []
    if not lines:
        return call.finish([], nargout)
    places = lines[0][0]
    if layout == "histc":
        places = places + np.diff(places, append=2 * places[-1] - places[-2]) / 2
    bars = add_bars(axes, places, [heights for _, heights in lines], **style)
    owner = axes if horizontal else axes.left
    is_first = len(axes.children) == len(bars) and along not in owner.categories
    if is_first and len(places) <= _MOST_TICKED and (places % 1 == 0).all():
        owner.values.setdefault(f"{along}Tick", np.unique(places))
    return call.finish(bars, nargout)


def _add_blocks(
    axes: Axes, tops: tuple[np.ndarray, ...], widths: Any, shades: np.ndarray
) -> Handle:
    """Add one patch of upright blocks. `tops` is the x, y and z of the middles of their tops."""
    x, y, z = tops
    # The corners of a block's top and four sides, each as x, y and z.
    ring = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]) * widths
    pairs = zip(ring, np.roll(ring, 1, 0), strict=True)
    sides = [[[*a, 0], [*b, 0], [*b, 1], [*a, 1]] for a, b in pairs]
    block = np.array([*sides, np.column_stack([ring, np.ones(4)])]).T
    x, y = (np.add.outer(block[n], at).reshape(4, -1) for n, at in enumerate((x, y)))
    z = np.multiply.outer(block[2], z).reshape(4, -1)
    colours = np.tile(shades, 5)[None]
    return axes.add("patch", XData=x, YData=y, ZData=z, CData=colours, FaceColor="flat")


def bar3(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a block for each element of a matrix."""
    call = Call(session, args)
    stacked = call.flag("detached", "grouped", "stacked") == "stacked"
    data, spec = list(map(numbers, call.data(most=3))), call.spec()
    width = data.pop().item() if len(data) > 1 and data[-1].size == 1 else 0.8
    heights = columns_of(data[-1]).T
    rows = data[0].ravel() if len(data) == 2 else np.arange(1.0, len(heights) + 1)
    if len(rows) != len(heights):
        raise size_mismatch(*data)
    axes, made = call.axes().prepare(**IN_3D, **TIGHT, YDir="reverse"), []
    for number, column in enumerate(heights.T, 1):
        x = np.full(len(rows), 1.0 if stacked else number)
        widths = width, width * bar_spacing(rows)
        made.append(_add_blocks(axes, (x, rows, column), widths, np.full(len(rows), float(number))))
        made[-1].values["ZData"] += np.tile(heights[:, : number - 1].sum(axis=1), 5) * stacked
        made[-1].values["FaceColor"] = spec.get("Color", "flat")
    return call.finish(made, nargout)


def area(*args: Value, session: Session, nargout: int) -> Value:
    """Fill under lines, each stacked on those before it."""
    call = Call(session, args)
    data = call.data(most=3)
    base = vector(data.pop())[0] if len(data) > 1 and numel(data[-1]) == 1 < numel(data[0]) else 0.0
    axes = call.axes().prepare(Box=True, XLimitMethod="tight", Layer="top")
    made, below = [], np.zeros(1)
    for x, y in xy_series(axes, data):
        made.append(axes.add("area", XData=x, YData=y, Below=below, BaseValue=base))
        made[-1].values["FaceColor"] = axes.next_colour()
        below = below + np.nan_to_num(y)
    return call.finish(made, nargout)


def pareto(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the largest values, up to ten or 95% of the total, with their running sum."""
    call = Call(session, args)
    values, rest = vector(call.first("the values", "数值")), call.args
    share = rest.pop() if rest and type(rest[-1]) is float and len(values) > 1 else 0.95
    names = lines_of_text(rest[0] if rest else row_numbers(values[:, None]))
    order, total = np.argsort(-values, kind="stable"), values.sum()
    if len(names) != len(values) or not total > 0:
        raise bad_argument(
            "pareto needs values with a positive total, and a name for each.",
            "pareto 需要总和为正的数值，且每个值都有一个名称。",
        )
    running = values[order].cumsum()
    count = min(int(np.argmax(running >= share * total * (1 - 1e-12))) + 1, 10, len(values))
    axes = call.axes().prepare(XLim=np.array([0.5, count + 0.5]), YLim=np.array([0, total]))
    places = np.arange(1.0, count + 1)
    (bar,) = add_bars(axes, places, [values[order[:count]]])
    line = add_line(axes, (places, running[:count]), Color=bar.colour)
    axes.name_ticks("X", [names[index] for index in order[:count]])
    right = axes.right_side()
    axes.values["YColor"] = INK
    right.values |= {"YColor": INK, "YLim": np.array([0.0, 100]), "YTickLabelFormat": "%g%%"}
    return (call.scene.array([bar, line]), call.scene.array([axes, right])) if nargout else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "bar": partial(_bar, False),
    "barh": partial(_bar, True),
}
