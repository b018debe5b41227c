"""Bar, area, pie and Pareto charts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector, row_numbers, series, xy_series
from matclust.mscript.graphics.lines import GRID, IN_3D, add_line
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import INK
from matclust.mscript.graphics.model.plots import Bar
from matclust.mscript.graphics.model.properties import bad_argument, lines_of_text, numbers, vector
from matclust.mscript.graphics.rulers import right_side
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Cell, Strings, Value, is_char, numel

_MOST_TICKED = 15  # Bars. Beyond, the ticks are round numbers.


def add_bars(axes: Axes, x: np.ndarray, heights: list[np.ndarray], **style: Any) -> list[Bar]:
    """Add a series of bars for each of `heights`."""
    bars = [Bar("bar", axes, XData=x, YData=y, **style) for y in heights]
    for bar in bars:
        bar.series, bar.colour = bars, style.get("FaceColor") or axes.next_colour()
        bar.values["FaceColor"] = bar.colour
        axes.adopt(bar)
    return bars


def _bar(horizontal: bool, *args: Value, session: Session, nargout: int) -> Value:
    call = Call(session, args)
    layout = call.flag("grouped", "stacked", "histc", "hist")
    data, spec = call.data(most=3), call.spec()
    style: dict[str, Any] = {
        "Horizontal": horizontal,
        "BarLayout": layout if layout == "stacked" else "grouped",
    }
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
    if (
        len(places) <= _MOST_TICKED
        and (places % 1 == 0).all()
        and along not in owner.categories
        and len(axes.children) == len(bars)
    ):
        owner.values.setdefault(f"{along}Tick", np.unique(places))
    return call.finish(bars, nargout)


def bar3(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a block for each element of a matrix."""
    call = Call(session, args)
    heights = numbers(call.data(most=1)[0])
    heights = heights.reshape(-1, 1) if is_vector(heights) else heights
    axes = call.axes().prepare(
        **IN_3D, **GRID, YDir="reverse", XLimitMethod="tight", YLimitMethod="tight"
    )
    rows, columns = np.indices(heights.shape).reshape(2, -1) + 1.0
    made = add_blocks(axes, columns, rows, heights.ravel(), [0.8, 0.8], columns)
    return call.finish([made], nargout)


def add_blocks(
    axes: Axes, x: np.ndarray, y: np.ndarray, z: np.ndarray, widths: Any, shades: np.ndarray
) -> Handle:
    """Add one patch of upright blocks, with their middles at `x` and `y` and their tops at `z`."""
    # The corners of a block's top and four sides, each as x, y and z.
    ring = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]) * widths
    sides = [
        [[*a, 0], [*b, 0], [*b, 1], [*a, 1]] for a, b in zip(ring, np.roll(ring, 1, 0), strict=True)
    ]
    block = np.array([*sides, np.column_stack([ring, np.ones(4)])]).T
    x, y = (np.add.outer(block[n], at).reshape(4, -1) for n, at in enumerate((x, y)))
    z = np.multiply.outer(block[2], z).reshape(4, -1)
    colours = np.tile(shades, 5)[None]
    return axes.add("patch", XData=x, YData=y, ZData=z, CData=colours, FaceColor="flat")


def area(*args: Value, session: Session, nargout: int) -> Value:
    """Fill under lines, each stacked on those before it."""
    call = Call(session, args)
    data = call.data(most=3)
    base = vector(data.pop())[0] if len(data) > 1 and numel(data[-1]) == 1 < numel(data[0]) else 0.0
    axes = call.axes().prepare(Box=True, XLimitMethod="tight", Layer="top")
    made, below = [], np.zeros(1)
    for x, y in xy_series(axes, data):
        made.append(
            axes.add(
                "area", XData=x, YData=y, Below=below, BaseValue=base, FaceColor=axes.next_colour()
            )
        )
        below = below + np.nan_to_num(y)
    return call.finish(made, nargout)


def pie(*args: Value, session: Session, nargout: int) -> Value:
    """Draw slices, anticlockwise from the top, each with its label."""
    call = Call(session, args)
    if not call.args:
        raise bad_argument("pie needs the slices' sizes.", "pie 需要各扇区的大小。")
    given, *rest = call.args
    call.args, names = [], None
    if type(given) is Categorical:
        names, given = (
            given.categories,
            np.bincount(given.data.ravel(), minlength=len(given.categories) + 1)[None, 1:],
        )
    sizes = np.maximum(np.nan_to_num(vector(given)), 0)
    shares = sizes / max(sizes.sum(), 1)
    labels = ["< 1%" if 0 < share < 0.01 else f"{100 * share:.0f}%" for share in shares]
    labels = (
        [f"{name} ({label})" for name, label in zip(names, labels, strict=True)]
        if names
        else labels
    )
    apart = np.zeros(len(sizes))
    for value in rest:
        if type(value) is str and "%" in value:
            labels = [session.call("sprintf", value, 100 * share)[0] for share in shares.tolist()]
        elif is_char(value) or type(value) in (Cell, Strings, Categorical):
            labels = lines_of_text(value)
        elif numel(value):
            apart = vector(value) != 0
    if not len(labels) == len(apart) == len(sizes):
        raise bad_argument(
            "pie needs a label and an offset for each slice.",
            "每个扇区都需要一个标签和一个偏移量。",
        )
    frame = np.array([-1.2, 1.2])
    axes = call.axes().prepare(Visible=False, DataAspectRatio=np.ones(3), XLim=frame, YLim=frame)
    made, ends = [], np.pi / 2 + 2 * np.pi * np.append(0, shares.cumsum())
    for number, label in enumerate(labels):
        arc = np.exp(
            1j * np.linspace(ends[number], ends[number + 1], 3 + int(100 * shares[number]))
        )
        middle = np.exp(1j * ends[number : number + 2].mean())
        outline = np.append(0, arc)[:, None] + 0.1 * apart[number] * middle
        made.append(
            axes.add(
                "patch",
                XData=outline.real,
                YData=outline.imag,
                CData=np.array([[number + 1.0]]),
                FaceColor="flat",
            )
        )
        place = (1.1 + 0.1 * apart[number]) * middle
        side = "center" if abs(middle.real) < 0.2 else "left" if middle.real > 0 else "right"
        made.append(
            axes.add(
                "text",
                Position=np.array([place.real, place.imag, 0]),
                String=[label],
                HorizontalAlignment=side,
            )
        )
    return call.scene.array(made, (1, -1)) if nargout else None


def pie3(*args: Value, session: Session, nargout: int) -> Value:
    """Draw a pie, which is flat here."""
    Call(session, []).scene.ignore("pie3's depth")
    return pie(*args, session=session, nargout=nargout)


def pareto(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the largest values, up to ten or 95% of the total, with their running sum."""
    call = Call(session, args)
    if not call.args:
        raise bad_argument("pareto needs the values.", "pareto 需要数值。")
    values, rest = vector(call.args[0]), call.args[1:]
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
    axes = call.axes().prepare(
        Box=True, XLim=np.array([0.5, count + 0.5]), YLim=np.array([0, total])
    )
    places = np.arange(1.0, count + 1)
    (bar,) = add_bars(axes, places, [values[order[:count]]])
    line = add_line(axes, (places, running[:count]), Color=bar.colour)
    axes.name_ticks("X", [names[index] for index in order[:count]])
    right = right_side(axes)
    axes.values["YColor"] = INK
    right.values |= {"YColor": INK, "YLim": np.array([0.0, 100]), "YTickLabelFormat": "%g%%"}
    return (call.scene.array([bar, line]), call.scene.array([axes, right])) if nargout else None


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "bar": partial(_bar, False),
    "barh": partial(_bar, True),
}
