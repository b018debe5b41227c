"""Box plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, columns_of, groups_of, size_mismatch
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.colours import line_spec
from matclust.mscript.graphics.model.composites import box_lines
from matclust.mscript.graphics.model.kinds import BLACK, RED
from matclust.mscript.graphics.model.properties import lines_of_text, numbers, read_colormap, vector
from matclust.mscript.graphics.primitives import PADDED, add_line
from matclust.mscript.session import Session
from matclust.mscript.values import Value, numel, to_float, to_text

_COSMETIC = """PlotStyle BoxStyle MedianStyle ColorGroup FactorGap FactorSeparator Jitter
    LabelVerbosity""".split()


def _samples(columns: np.ndarray, group: Value) -> dict[str, np.ndarray]:
    """The data of each box, by its label."""
    if group is None:
        return {str(number): column for number, column in enumerate(columns, 1)}
    by_column = len(columns) > 1 and numel(group) == len(columns)
    items = columns if by_column else columns.reshape(-1, 1)
    groups = groups_of(group, len(items), "The grouping variable")
    names = groups.joined_names()
    return {name: items[groups.codes == code].ravel() for code, name in enumerate(names)}


def _name_old_arguments(call: Call) -> None:
    """Rewrite ``boxplot(X, notch, symbol, vertical, whisker)``, where groups may follow X."""
    start = next((n for n in (1, 2) if call.args[n:] and type(call.args[n]) is float), 0)
    if start and numel(call.args[0]) > 1 and type(call.args[start - 1]) is not str:
        old = dict(
            zip(("Notch", "Symbol", "Orientation", "Whisker"), call.args[start:], strict=False)
        )
        old["Orientation"] = "vertical" if old.get("Orientation", 1) else "horizontal"
        call.args[start:] = [part for pair in old.items() for part in pair]


def _styles(colour: Any, symbol: str, size: float) -> dict[str, dict[str, Any]]:
    """The look of a box's lines, by the last word of their tags."""
    outliers = {"Color": colour or RED, "MarkerSize": size} | (line_spec(symbol) or {})
    return {
        "Box": {"Color": colour or (0.0, 0.0, 1.0)},
        "Median": {"Color": colour or RED},
        "Whisker": {"Color": colour or BLACK, "LineStyle": "--"},
        "Value": {"Color": colour or BLACK},
        "Outliers": outliers | {"LineStyle": "none"},
    }


def boxplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the quartiles, whiskers and outliers of each column, or of each group."""
    call = Call(session, args)
    _name_old_arguments(call)
    turned = to_text(call.option("LabelOrientation", "", exact=True)) == "inline"
    labels, order = call.option("Labels"), call.option("GroupOrder")
    places, widths, colours = call.option("Positions"), call.option("Widths"), call.option("Colors")
    call.ignore(*_COSMETIC)
    notch = call.option("Notch", "off") in ("on", True)
    across = to_text(call.option("Orientation", "vertical")).lower().startswith("h")
    whisker, size = to_float(call.option("Whisker", 1.5)), to_float(call.option("OutlierSize", 6.0))
    symbol = to_text(call.option("Symbol", "+"))
    columns = columns_of(call.first("data", "数据"))
    samples = _samples(columns, call.args.pop(0) if call.args else None)
    call.check_done()
    names = list(samples) if order is None else lines_of_text(order)
    places = np.arange(1.0, len(names) + 1) if places is None else vector(places)
    widths = np.resize(
        min(0.5, 0.15 * len(names)) if widths is None else vector(widths), len(names)
    )
    if type(colours) is str and set(colours) <= set("rgbcmykw"):
        colours = np.array([read_colormap(letter)[0] for letter in colours])
    palette: list[Any] = [None] if colours is None else list(map(tuple, read_colormap(colours)))
    axes, lines = call.axes().prepare(Box=True, TickLabelInterpreter="none"), []
    for number, (name, place) in enumerate(zip(names, places, strict=True)):
        styles = _styles(palette[number % len(palette)], symbol, size)
        for tag, (offsets, heights) in box_lines(samples[name], whisker, notch).items():
            xy = (place + np.multiply(offsets, widths[number] / 2), heights)
            style = styles[tag.split()[-1]]
            lines.append(add_line(axes, xy[::-1] if across else xy, Tag=tag, **style))
    along, other = "YX" if across else "XY"
    ticks, first = np.unique(places, return_index=True)
    names = names if labels is None else lines_of_text(labels)
    axes.values |= {
        f"{along}Tick": ticks,
        f"{along}TickLabel": [names[index % len(names)] for index in first],
        f"{along}Lim": np.array([ticks[0] - 0.5, ticks[-1] + 0.5]),
        f"{other}LimitMethod": "padded",
    }
    if turned and not across:
        axes.values["XTickLabelRotation"] = 90.0
    return call.scene.array(lines, (7, -1)) if nargout else None


def _positioned(call: Call, along: str) -> tuple[Axes, np.ndarray, np.ndarray]:
    """Take values, after any groups, and give the axes and each value's place along them."""
    *group, values = call.data(most=2)
    axes, y = call.axes().prepare(**PADDED), vector(values)
    if group:
        x = axes.coordinates(group[0], along).ravel("F")
        if len(x) != len(y):
            raise size_mismatch(x[:, None], numbers(values))
        return axes, x, y
    count, length = columns_of(values).shape
    axes.name_ticks(along, [str(number + 1) for number in range(count)])
    axes.values[f"{along}Lim"] = np.array([0.4, count + 0.6])
    return axes, np.arange(1.0, count + 1).repeat(length), y


def boxchart(*args: Value, session: Session, nargout: int) -> Value:
    """Draw filled boxes. The groups come first, unlike in `boxplot`."""
    call = Call(session, args)
    group, way = call.option("GroupByColor"), to_text(call.option("Orientation", "vertical"))
    axes, x, y = _positioned(call, "Y" if way.lower().startswith("h") else "X")
    groups, made = groups_of(group, len(y), "GroupByColor"), []
    for code, name in enumerate(groups.joined_names()):
        rows = groups.codes == code
        boxes = axes.add("boxchart", XData=x[rows], YData=y[rows], BoxFaceColor=axes.next_colour())
        boxes.slot = code, len(groups.names)
        boxes.set_pairs(["Orientation", way])
        if group is not None:
            boxes.set_pairs(["DisplayName", name])
        made.append(boxes)
    return call.finish(made, nargout)
