"""heatmap and confusionchart, which take the place of axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import as_text, read_groups
from matclust.mscript.graphics.call import Call
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.properties import (
    bad_argument,
    choice,
    lines_of_text,
    numbers,
    vector,
)
from matclust.mscript.library import bridge
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Table, Value, to_text
from matclust.plot.colormaps import COLORMAPS
from matclust.stats.confusionmat import confusionmat

_METHODS: dict[str, Any] = {"count": len}
_METHODS |= {name: getattr(np, f"nan{name}") for name in ("mean", "median", "sum", "min", "max")}


def _chart(call: Call, kind: str) -> Axes:
    if call.target and not isinstance(call.target, Axes):
        call.scene.select(call.target.ancestor("figure"))
        call.target = None
    chart = call.axes()
    chart.reset(kind)
    return chart


def _numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _aggregate(call: Call) -> tuple[list[str], list[str], np.ndarray]:
    """Take a table and two of its variables, and summarise each pair of their values."""
    table, xname, yname = call.args[0], to_text(call.args[1]), to_text(call.args[2])
    del call.args[:3]
    variable = call.option("ColorVariable", exact=True)
    usual = "count" if variable is None else "mean"
    method = choice(call.option("ColorMethod", usual, exact=True), _METHODS, "ColorMethod")
    x, y = (read_groups(bridge.to_python(table.columns[name]), name) for name in (xname, yname))
    values = np.ones(table.height) if variable is None else vector(table.columns[to_text(variable)])
    cells = np.full((len(y.levels), len(x.levels)), 0.0 if method in ("count", "sum") else np.nan)
    for row, column in set(zip(y.codes.tolist(), x.codes.tolist(), strict=True)):
        if min(row, column) >= 0:
            cells[row, column] = _METHODS[method](values[(y.codes == row) & (x.codes == column)])
    title = f"{method.title()} of {f'{yname} vs. {xname}' if variable is None else variable}"
    call.args[:0] = ["Title", title, "XLabel", xname, "YLabel", yname]
    across, down = (
        np.arange(len(groups.levels))
        if type(table.columns[name]) is Categorical
        else np.argsort(groups.levels, kind="stable")
        for groups, name in ((x, xname), (y, yname))
    )
    return [x.names()[n] for n in across], [y.names()[n] for n in down], cells[np.ix_(down, across)]


def heatmap(*args: Value, session: Session, nargout: int) -> Value:
    """Colour a matrix, and write its values in the cells."""
    call = Call(session, args)
    if len(call.args) > 2 and type(call.args[0]) is Table:
        x, y, cells = _aggregate(call)
    else:
        *labels, matrix = call.data(most=3)
        cells = numbers(matrix)
        x, y = map(lines_of_text, labels) if labels else map(_numbered, cells.shape[::-1])
    if cells.shape != (len(y), len(x)):
        raise bad_argument(
            f"With these x values and y values, the data must be {len(y)}-by-{len(x)}.",
            f"有 {len(x)} 个 x 值和 {len(y)} 个 y 值，因此数据必须是 {len(y)}×{len(x)}。",
        )
    chart = _chart(call, "heatmap")
    chart.values |= {"XData": x, "YData": y, "ColorData": cells, "Colormap": COLORMAPS["sky"](256)}
    return call.finish([chart], nargout)


def sortClasses(chart: Value, order: Value, *, session: Session) -> None:
    """Put a confusion chart's classes in a given order, or in that of their diagonal."""
    axes = Call(session, [chart]).axes()
    labels, diagonal = axes["ClassLabels"], axes["NormalizedValues"].diagonal()
    rules = {"ascending-diagonal": diagonal, "descending-diagonal": -diagonal, "auto": labels}
    if type(order) is str:
        places = np.argsort(rules[choice(order, rules, "The order")], kind="stable").tolist()
    else:
        places = list(map(labels.index, lines_of_text(order)))
    axes.values["ClassLabels"] = [labels[place] for place in places]
    axes.values["ColorData"] = axes["ColorData"][np.ix_(places, places)]


def confusionchart(*args: Value, session: Session, nargout: int) -> Value:
    """Draw known classes against predicted ones, from labels or from a confusion matrix."""
    call = Call(session, args)
    first, *rest = call.data(most=2)
    if type(first) is np.ndarray and (not rest or min(first.shape) > 1):
        counts = numbers(first)
        labels = lines_of_text(rest[0]) if rest else _numbered(len(counts))
    else:
        counts, classes = confusionmat(*map(bridge.to_python, (first, *rest)), nargout=2)
        order = np.argsort(classes, kind="stable")
        counts, labels = counts[np.ix_(order, order)] * 1.0, list(map(as_text, classes[order]))
    if counts.shape != (len(labels), len(labels)):
        raise bad_argument(
            "A confusion matrix must be square, with a label for each row.",
            "混淆矩阵必须是方阵，且每行有一个标签。",
        )
    chart = _chart(call, "confusionchart")
    chart.values |= {"ColorData": counts, "ClassLabels": labels}
    chart.set_pairs(["XLabel", "Predicted Class", "YLabel", "True Class"])
    return call.finish([chart], nargout)
