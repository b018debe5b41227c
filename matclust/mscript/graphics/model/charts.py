"""The automatic properties of heat maps and confusion charts."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import spread


def chart_property(chart: Handle, name: str) -> Any:
    """A property that follows from a chart's data, or None if `name` is no such."""
    if name == "NormalizedValues":
        return normalised(chart["ColorData"], chart["Normalization"])
    if name == "ColorDisplayData":
        padded = np.pad(chart["ColorData"], (0, 1), constant_values=np.nan)
        return padded[np.ix_(_displayed(chart, "Y"), _displayed(chart, "X"))]
    if name[1:] == "DisplayData":
        return chart[f"{name[0]}Data"]
    if name[1:] == "DisplayLabels":
        return chart[f"{name[0]}DisplayData"]
    if name == "CLim" and chart.kind.name == "heatmap":
        return np.array(spread([heatmap_shades(chart)], False))
    return None


def _displayed(chart: Handle, axis: str) -> list[int]:
    """The rows or columns that are shown, in order. -1 stands for one that has no data."""
    names = chart[f"{axis}Data"]
    if (shown := chart.values.get(f"{axis}DisplayData")) is None:
        return list(range(len(names)))
    return [names.index(name) if name in names else -1 for name in shown]


def heatmap_shades(chart: Handle) -> np.ndarray:
    """The values that go through a heat map's colormap."""
    values, scaling = chart["ColorDisplayData"], chart["ColorScaling"]
    if scaling in ("scaled", "log"):
        return values if scaling == "scaled" else np.log(values)
    along = 0 if scaling == "scaledcolumns" else 1
    values = values - np.fmin.reduce(values, along, keepdims=True)
    return values / np.fmax.reduce(values, along, keepdims=True)


def normalised(counts: np.ndarray, how: str) -> np.ndarray:
    """A confusion matrix as it is, or as shares of each 'row', each 'column' or the 'total'."""
    along = {"row": 1, "column": 0, "total": None}
    if (word := how.partition("-")[0]) not in along:
        return counts
    return counts / np.maximum(counts.sum(axis=along[word], keepdims=True), 1e-300)
