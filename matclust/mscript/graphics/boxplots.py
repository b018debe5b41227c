"""Box plots, made of lines with MATLAB's tags."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.call import Call, is_vector
from matclust.mscript.graphics.lines import add_line
from matclust.mscript.graphics.model.colours import line_spec
from matclust.mscript.graphics.model.kinds import BLACK, BLUE
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    lines_of_text,
    numbers,
    read_colormap,
    vector,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Value, to_float, to_text
from matclust.stats._grouping import read_combinations

_RED = (1.0, 0.0, 0.0)
_COSMETIC = (
    "PlotStyle",
    "BoxStyle",
    "MedianStyle",
    "ColorGroup",
    "FactorGap",
    "FactorSeparator",
    "Jitter",
    "LabelVerbosity",
)


def _samples(values: np.ndarray, group: Value) -> tuple[list[np.ndarray], list[str]]:
    """The data of each box, and its label."""
    columns = values.reshape(1, -1) if is_vector(values) else values.T
    if group is None:
        return list(columns), [str(number + 1) for number in range(len(columns))]
    labels = bridge.to_python(group)
    by_column = len(columns) > 1 and np.size(labels) == len(columns)
    items = columns if by_column else columns.reshape(-1, 1)
    groups = read_combinations(labels, "The grouping variable", len(items))
    return [
        items[groups.codes == code].ravel() for code in range(len(groups.names))
    ], groups.joined_names()


def _parts(sample: np.ndarray, whisker: float, notch: bool) -> dict[str, tuple[Any, Any]]:
    """By tag, each line's offsets across the box, in half-widths, and its values."""
    sample = sample[~np.isnan(sample)]
    known = sample if len(sample) else np.full(1, np.nan)
    low, median, high = np.percentile(known, [25, 50, 75], method="hazen")
    inside = (sample >= low - whisker * (high - low)) & (sample <= high + whisker * (high - low))
    bottom, top = sample[inside].min(initial=low), sample[inside].max(initial=high)
    box: tuple[Any, Any] = ([-1, -1, 1, 1, -1], [low, high, high, low, low])
    if notch:
        reach = 1.57 * (high - low) / np.sqrt(len(known))
        side = [low, median - reach, median, median + reach, high]
        box = ([-1, -1, -0.5, -1, -1, 1, 1, 0.5, 1, 1, -1], [*side, *side[::-1], low])
    return {
        "Upper Whisker": ([0, 0], [high, top]),
        "Lower Whisker": ([0, 0], [bottom, low]),
        "Upper Adjacent Value": ([-0.5, 0.5], [top, top]),
        "Lower Adjacent Value": ([-0.5, 0.5], [bottom, bottom]),
        "Box": box,
        "Median": (np.array([-1, 1]) / (1 + notch), [median, median]),
        "Outliers": (np.zeros((~inside).sum()), sample[~inside]),
    }


def boxplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw the quartiles, whiskers and outliers of each column, or of each group."""
    call = Call(session, args)
    turned = to_text(call.option("LabelOrientation", "", exact=True)) == "inline"
    call.ignore(*_COSMETIC)
    labels, order = call.option("Labels"), call.option("GroupOrder")
    places, widths, colours = call.option("Positions"), call.option("Widths"), call.option("Colors")
    notch = call.option("Notch", "off") in ("on", True)
    across = to_text(call.option("Orientation", "vertical")).lower().startswith("h")
    whisker, size = to_float(call.option("Whisker", 1.5)), to_float(call.option("OutlierSize", 6.0))
    symbol = to_text(call.option("Symbol", "+"))
    if not call.args:
        raise bad_argument("boxplot needs data.", "boxplot 需要数据。")
    values, group = numbers(call.args.pop(0)), call.args.pop(0) if call.args else None
    if type(group) is float and values.size > 1:  # The old form, boxplot(X, notch).
        notch, group = group == 1, None
    call.check_done()
    samples, names = _samples(values, group)
    if order is not None:
        samples, names = (
            [samples[names.index(name)] for name in lines_of_text(order)],
            lines_of_text(order),
        )
    count = len(samples)
    places = np.arange(1.0, count + 1) if places is None else vector(places)
    widths = np.resize(min(0.5, 0.15 * count) if widths is None else vector(widths), count)
    if type(colours) is str and set(colours) <= set("rgbcmykw"):
        colours = np.array([read_colormap(letter)[0] for letter in colours])
    axes, lines = call.axes().prepare(Box=True, TickLabelInterpreter="none"), []
    for number, (sample, place) in enumerate(zip(samples, places, strict=True)):
        own = None if colours is None else tuple(read_colormap(colours)[number % len(colours)])
        outliers = {"Color": own or _RED, "MarkerSize": size} | (line_spec(symbol) or {})
        styles: dict[str, dict[str, Any]] = {
            "Box": {"Color": own or (0.0, 0.0, 1.0)},
            "Median": {"Color": own or _RED},
            "Outliers": outliers | {"LineStyle": "none"},
        }
        for tag, (offsets, heights) in _parts(sample, whisker, notch).items():
            xy = (place + np.multiply(offsets, widths[number] / 2), heights)
            style = styles.get(
                tag, {"Color": own or BLACK, "LineStyle": "--" if "Whisker" in tag else "-"}
            )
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


def boxchart(*args: Value, session: Session, nargout: int) -> Value:
    """Draw box plots in one colour. The groups come first, unlike in `boxplot`."""
    call = Call(session, args)
    data = call.data(most=2)
    call.ignore(
        "BoxFaceColor", "MarkerStyle", "MarkerColor", "BoxWidth", "JitterOutliers", "LineWidth"
    )
    style = ("Colors", np.array([BLUE]), "Symbol", "o")
    return boxplot(call.axes(), *data[::-1], *style, *call.args, session=session, nargout=nargout)
