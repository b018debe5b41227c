"""parallelplot."""

from __future__ import annotations

import numpy as np

from matclust.mscript.graphics.call import Call, groups_of
from matclust.mscript.graphics.model.kinds import BLACK
from matclust.mscript.graphics.model.properties import choice, lines_of_text, numbers
from matclust.mscript.graphics.primitives import add_line, add_text, show_legend
from matclust.mscript.library._args import choice as one_of
from matclust.mscript.library._args import positions
from matclust.mscript.session import Session
from matclust.mscript.values import Object, Table, Value, is_numeric, shape_of, to_text, to_texts

_SETTINGS = """CoordinateVariables CoordinateData CoordinateTickLabels GroupVariable GroupData
    DataNormalization LineWidth""".split()
_OF_THE_AXES = "Title XLabel YLabel FontSize FontName Position".split()
_LOOKS = "Jitter LineAlpha Color LineStyle MarkerStyle MarkerSize LegendTitle LegendVisible".split()


def _ruler(values: Value) -> tuple[np.ndarray, list[str]]:
    """A variable as numbers, and the names of its levels if it has such."""
    if is_numeric(values):
        return numbers(values).ravel(), []
    groups = groups_of(values, shape_of(values)[0], "variable")
    return np.where(groups.codes < 0, np.nan, groups.codes), groups.joined_names()


class ParallelPlot(Object):
    """The chart. It is drawn anew when a property is set."""

    class_name = "ParallelCoordinatesPlot"

    def __init__(self, call: Call, data: Value) -> None:
        self.axes, self.scene = call.axes().prepare(YLimitMethod="padded"), call.scene
        self.settings: dict[str, Value] = dict.fromkeys(_SETTINGS)
        if type(data) is Table:
            self.columns = data.columns
        else:
            self.columns = {str(k): x[:, None] for k, x in enumerate(numbers(data).T, 1)}

    def get(self, name: str) -> Value:
        value = self.settings.get(name)
        return super().get(name) if value is None else value

    def set(self, name: str, value: Value) -> Value:
        self.take(name, value)
        self.draw()
        return self

    def take(self, name: Value, value: Value) -> None:
        """Keep a property's value, without drawing."""
        name = one_of(name, *_SETTINGS, *_OF_THE_AXES, *_LOOKS)
        if name in _LOOKS:
            self.scene.ignore(name)
        elif name in _OF_THE_AXES:
            self.axes.set(name, value)
        else:
            self.settings[name] = value

    def names(self, which: Value) -> list[str]:
        """Variables, given by name or number."""
        if is_numeric(which):
            return [list(self.columns)[k] for k in positions(which, len(self.columns)).ravel()]
        return [one_of(name, *self.columns) for name in to_texts(which)]

    def draw(self) -> None:
        given = {name: value for name, value in self.settings.items() if value is not None}
        chosen = given.get("CoordinateVariables", given.get("CoordinateData"))
        names = list(self.columns) if chosen is None else self.names(chosen)
        rulers = [_ruler(self.columns[name]) for name in names]
        X = np.column_stack([values for values, _ in rulers])
        low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
        scaling = given.get("DataNormalization", "range")
        scaling = choice(scaling, ("range", "none", "zscore"), "DataNormalization")
        shift, spread = {
            "range": (low, high - low),
            "none": (0 * low, 0 * low),
            "zscore": (np.nanmean(X, axis=0), np.nanstd(X, axis=0, ddof=1)),
        }[scaling]
        spread = np.where(spread > 0, spread, 1)
        group = given.get("GroupData")
        if "GroupVariable" in given:
            group = self.columns[self.names(given["GroupVariable"])[0]]
        groups = groups_of(group, len(X))
        axes = self.axes
        axes.clear()
        axes.values |= {"XLim": np.array([0.5, len(names) + 0.5]), "ColorOrderIndex": 1.0}
        Y = np.pad((X - shift) / spread, [(0, 0), (0, 1)], constant_values=np.nan)
        x, width = np.arange(1.0, len(names) + 2), given.get("LineWidth", 0.5)
        lines = [
            add_line(axes, (np.tile(x, len(rows)), rows.ravel()), LineWidth=float(np.mean(width)))
            for rows in (Y[groups.codes == code] for code in range(len(groups.names)))
        ]
        for k, (_, levels) in enumerate(rulers):
            ticks = np.arange(len(levels)) if levels else np.array([low[k], high[k]])
            heights = (ticks - shift[k]) / spread[k]
            add_line(axes, (np.full(len(ticks), x[k]), heights), Color=BLACK)
            for height, label in zip(heights, levels or [f"{t:.4g}" for t in ticks], strict=True):
                add_text(axes, (x[k], height), f" {label}", FontSize=8.0)
        if scaling == "range":
            axes.values["YTick"] = np.zeros(0)
        labels = given.get("CoordinateTickLabels")
        axes.name_ticks("X", names if labels is None else lines_of_text(labels))
        axes.set("TickLabelInterpreter", "none")
        if group is not None:
            show_legend(axes, lines, groups.joined_names())


def parallelplot(*args: Value, session: Session, nargout: int) -> Value:
    """Draw each row of a table or matrix as a line across rulers, one for each variable."""
    call = Call(session, args)
    data, *pairs = call.args
    chart = ParallelPlot(call, data)
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        chart.take(to_text(name), value)
    chart.draw()
    return chart if nargout else None
