"""Plots that are one object to a script, and are drawn as several simple ones."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.properties import read_colormap, vector
from matclust.mscript.values import Value


def box_lines(sample: np.ndarray, whisker: float, notch: bool) -> dict[str, tuple[Any, Any]]:
    """A box plot's lines by MATLAB's tags: offsets across the box, in half-widths, and values."""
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


class BoxChart(Handle):
    """A box for the YData at each XData. `slot` is its place among the colours, and their count."""

    slot = (0, 1)

    def automatic(self, name: str) -> Any:
        if name in ("BoxEdgeColor", "MarkerColor"):
            return self["BoxFaceColor"]
        return super().automatic(name)

    def parts(self) -> list[Handle]:
        x, y, (number, count), made = self["XData"], self["YData"], self.slot, []
        along, other = "YX" if self["Orientation"] == "horizontal" else "XY"
        edge, marker = self["BoxEdgeColor"], {"Marker": self["MarkerStyle"], "LineStyle": "none"}
        styles = {
            "Box": {"FaceColor": self["BoxFaceColor"], "FaceAlpha": self["BoxFaceAlpha"]},
            "Median": {"Color": edge},
            "Outliers": marker | {"Color": self["MarkerColor"], "MarkerSize": self["MarkerSize"]},
        }
        whisker = {"Color": self["WhiskerLineColor"], "LineStyle": self["WhiskerLineStyle"]}
        for place in np.unique(x[np.isfinite(x)]):
            middle = place + (number + 0.5) / count - 0.5
            for tag, (offsets, values) in box_lines(y[x == place], 1.5, self["Notch"]).items():
                style = styles.get(tag, whisker) | {"LineWidth": self["LineWidth"]}
                style[f"{along}Data"] = middle + np.multiply(offsets, self["BoxWidth"] / count / 2)
                style[f"{other}Data"] = np.array(values)
                kind = "patch" if tag == "Box" else "line"
                made.append(Handle(kind, self, EdgeColor=edge, **style))
        return sorted(made, key=lambda part: part.kind.name != "patch")  # A box is the sample.


class GraphPlot(Handle):
    """Nodes and edges. Colours, sizes and widths are stored with a row for each.

    `ends` holds each edge's nodes, from 0.
    """

    ends: np.ndarray

    def store(self, name: str, value: Value) -> None:
        count = len(self.ends if name.startswith(("Edge", "Line")) else self["XData"])
        if name in ("NodeColor", "EdgeColor"):
            if type(value) is str and value in ("flat", "none"):
                return
            self.values[name] = np.resize(read_colormap(value), (count, 3))
            self.values.pop(f"{name[:4]}CData", None)
        elif name in ("NodeCData", "EdgeCData", "MarkerSize", "LineWidth"):
            self.values[name] = np.resize(vector(value), count)
        else:
            super().store(name, value)

    def change(self, name: str, rows: np.ndarray, new: np.ndarray) -> None:
        """Set a property of some nodes or edges. A script may still hold the old array."""
        self.values[name] = self[name].copy()
        self.values[name][rows] = new

    def _edge_colours(self) -> np.ndarray:
        if (values := self.values.get("EdgeCData")) is None:
            return self["EdgeColor"]
        table = self.parent["Colormap"]
        shares = np.nan_to_num(
            (values - np.nanmin(values)) / (np.nanmax(values) - np.nanmin(values))
        )
        return table[(shares * (len(table) - 1)).astype(int)]

    def parts(self) -> list[Handle]:
        points, made = np.column_stack([self["XData"], self["YData"]]), []
        looks = np.column_stack([self._edge_colours(), self["LineWidth"]])
        looks, codes = np.unique(looks, axis=0, return_inverse=True)
        for code, (*colour, width) in enumerate(looks.tolist()):
            x, y = broken_line(points[self.ends[codes.ravel() == code]])
            style = {"Color": (*colour, self["EdgeAlpha"]), "LineStyle": self["LineStyle"]}
            made.append(Handle("line", self, XData=x, YData=y, LineWidth=width, **style))
        shades = self.values.get("NodeCData")
        nodes = {name: self[name] for name in ("XData", "YData", "Marker")}
        nodes["CData"] = self["NodeColor"] if shades is None else shades[:, None]
        nodes["SizeData"] = self["MarkerSize"] ** 2
        made.append(Handle("scatter", self, MarkerFaceColor="flat", **nodes))
        font = {"FontSize": self["NodeFontSize"]}
        for places, name in ((points, "NodeLabel"), (points[self.ends].mean(axis=1), "EdgeLabel")):
            for place, label in zip(places, self[name], strict=False):
                made.append(Handle("text", self, String=[f" {label}"], Position=place, **font))
        return made


def broken_line(ends: np.ndarray) -> np.ndarray:
    """The x and the y of separate strokes. `ends` is by stroke, point and coordinate."""
    return np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2).T
