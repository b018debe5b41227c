"""Plots whose properties depend on one another."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.tables import width
from matclust.mscript.graphics.model.composites import BoxChart, GraphPlot
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.limits import bar_spacing, tick_step, ticks_within
from matclust.mscript.graphics.model.properties import numbers, vector
from matclust.mscript.values import Value, normal

_MESH = ("Faces", "Vertices", "FaceVertexCData")
_BINNING = ("NumBins", "BinWidth", "BinLimits", "BinMethod", "BinEdges")


def text_size(lines: list[str], font_size: float) -> np.ndarray:
    """About the width and the height of a text, in pixels."""
    return np.array([0.7 * max(map(width, lines), default=0), 1.6 * len(lines)]) * font_size


class Text(Handle):
    """A text, whose Extent is worked out from its length."""

    def automatic(self, name: str) -> Any:
        if name != "Extent":
            return super().automatic(name)
        axes = self.ancestor("axes") or self.ancestor("figure")
        size = text_size(self["String"], self["FontSize"]) / axes.pixels()
        if self["Units"] == "data" and axes.has("XLim"):
            size *= [np.ptp(axes.limits(axis)) for axis in "XY"]
        across = {"left": 0, "center": 0.5, "right": 1}[self["HorizontalAlignment"]]
        up = {"middle": 0.5, "top": 1, "cap": 1}.get(self["VerticalAlignment"], 0)
        return np.append(self["Position"][:2] - size * (across, up), size)


class Patch(Handle):
    """Polygons. XData has a column for each, and follows any Faces and Vertices."""

    def store(self, name: str, value: Value) -> None:
        if name not in _MESH:
            super().store(name, value)
            return
        self.values |= {each: self[each] for each in ("Faces", "Vertices")} | {name: numbers(value)}
        faces, vertices, colours = self["Faces"], self["Vertices"], self["FaceVertexCData"]
        if not (faces.size and np.nanmax(faces) <= len(vertices)):  # The other is yet to be set.
            return
        corners = np.where(np.isnan(faces), faces[:, :1], faces).astype(int).T - 1
        for axis, column in zip("XYZ", vertices.T, strict=False):
            self.values[f"{axis}Data"] = column[corners]
        if colours is not None:
            colours = colours[corners] if len(colours) == len(vertices) else colours[None]
            self.values["CData"] = colours[:, :, 0] if colours.shape[2] == 1 else colours

    def automatic(self, name: str) -> Any:
        x = self["XData"]
        if name == "Faces":
            return np.arange(1.0, x.size + 1).reshape(-1, len(x) or 1)
        if name == "Vertices":
            axes = "XYZ" if self["ZData"].size else "XY"
            return np.column_stack([self[f"{axis}Data"].ravel("F") for axis in axes])
        return super().automatic(name)


class Bar(Handle):
    """One series of bars. `series` lists all that one call drew, which share the room."""

    series: list[Bar]
    colour: tuple[float, ...]  # Its own in the colour order, with which CData starts.

    def _pitch(self) -> float:
        """The distance between neighbouring bars."""
        count, spacing = len(self.series), bar_spacing(self["XData"])
        if count == 1 or self["BarLayout"] == "stacked":
            return spacing
        return spacing * min(0.8, count / (count + 1.5)) / count

    def width(self) -> float:
        """The bars' thickness."""
        return self["BarWidth"] * self._pitch()

    def bases(self) -> np.ndarray:
        """Where each bar starts."""
        below = self.series[: self.series.index(self)] if self["BarLayout"] == "stacked" else []
        bases, rising = np.zeros(len(self["YData"])), self["YData"] >= 0
        for other in below:
            bases += np.where((other["YData"] >= 0) == rising, np.nan_to_num(other["YData"]), 0)
        return bases if below else bases + self["BaseValue"]

    def automatic(self, name: str) -> Any:
        stacked = self["BarLayout"] == "stacked"
        if name == "IsAlone":
            return stacked or len(self.series) == 1
        if name == "XOffset":
            place = self.series.index(self) - (len(self.series) - 1) / 2
            return 0.0 if stacked else place * self._pitch()
        if name == "XEndPoints":
            return self["XData"] + self["XOffset"]
        if name == "YEndPoints":
            return self["YData"] + (self.bases() if stacked and self is not self.series[0] else 0)
        if name == "CData":
            return np.tile(self.colour, (len(self["YData"]), 1))
        return super().automatic(name)


class Histogram(Handle):
    """A histogram, whose bins are worked out by `histcounts` whenever their settings change."""

    def rebin(self, settings: dict[str, Value]) -> None:
        """Count the data afresh."""
        pairs = [part for pair in settings.items() for part in pair]
        found = self.scene.session.call("histcounts", normal(self["Data"]), *pairs, nargout=2)
        self.values |= {"BinCounts": vector(found[0]), "BinEdges": vector(found[1])}

    def store(self, name: str, value: Value) -> None:
        if name in _BINNING and "Data" in self.values:
            self.rebin({name: value})
        else:
            super().store(name, value)

    def automatic(self, name: str) -> Any:
        counts, edges = self.values.get("BinCounts"), self.values.get("BinEdges")
        if counts is None or edges is None:
            return super().automatic(name)
        if name == "Values":
            total = (self["Data"].size if "Data" in self.values else counts.sum()) or 1
            return {
                "probability": counts / total,
                "percentage": 100 * counts / total,
                "countdensity": counts / np.diff(edges),
                "pdf": counts / np.diff(edges) / total,
                "cumcount": counts.cumsum(),
                "cdf": counts.cumsum() / total,
            }.get(self["Normalization"], counts)
        if name in ("BinWidth", "BinLimits"):
            return edges[1] - edges[0] if name == "BinWidth" else edges[[0, -1]]
        return float(len(counts)) if name == "NumBins" else super().automatic(name)


class Contour(Handle):
    """Contour lines, at round levels unless others are given."""

    def automatic(self, name: str) -> Any:
        if name not in ("LevelList", "LevelStep"):
            return super().automatic(name)
        heights = self["ZData"][np.isfinite(self["ZData"])]
        if not heights.size or (low := heights.min()) == (high := heights.max()):
            return np.zeros(0)
        if name == "LevelStep":
            return tick_step(low, high, 12)
        step = self.values.get("LevelStep")
        if not step or not 0 < (high - low) / step < 10_000:
            return ticks_within(low, high, 12)
        return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step

    def matrix(self) -> np.ndarray:
        """MATLAB's contour matrix: for each line, its level and length and then its points."""
        from contourpy import contour_generator

        lines: Any = contour_generator(self["XData"], self["YData"], self["ZData"]).lines
        blocks = [
            np.vstack([[level, len(line)], line])
            for level in self["LevelList"]
            for line in lines(level)
        ]
        return np.vstack(blocks).T if blocks else np.zeros((2, 0))


CLASSES: dict[str, type[Handle]] = {
    each.__name__.lower(): each
    for each in (Text, Patch, Bar, Histogram, Contour, BoxChart, GraphPlot)
}
