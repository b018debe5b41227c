"""Objects that own a title or labels: the base of axes, layouts, legends and colour bars."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import INK
from matclust.mscript.graphics.model.limits import ticks_within
from matclust.mscript.graphics.model.plots import Text, text_size
from matclust.mscript.values import Value, cell

if TYPE_CHECKING:
    from matclust.mscript.graphics.model.axes import Axes

LABELS = ("Title", "Subtitle", "XLabel", "YLabel", "ZLabel", "Label")
# Where a colour bar starts: an edge of its axes, and how many of its own widths from that.
_BAR_PLACES = {
    **{"east": (1, -2), "north": (1, -2), "west": (0, 1), "south": (0, 1)},
    **{"northoutside": (1, 2), "westoutside": (0, -4.5), "southoutside": (0, -3.5)},
}


def is_listed(plot: Handle) -> bool:
    """Whether a legend may list a plot."""
    if not plot.has("DisplayName") or plot.kind.name in ("image", "rectangle"):
        return False
    entry = plot.values.get("Annotation")
    return plot["HandleVisibility"] == "on" and (entry is None or entry["IconDisplayStyle"])


class Label(Text):
    """A title or an axis label, whose font follows its owner's unless it is set."""

    def __init__(self, owner: Handle, role: str) -> None:
        super().__init__("text", owner, FontSize=None, FontName=None, Color=None)
        self.role = role
        if role == "Title" and owner.kind.name not in ("figure", "tiledlayout", "colorbar"):
            self.values["FontWeight"] = "bold"

    def automatic(self, name: str) -> Any:
        owner = self.parent
        if name == "FontSize":
            return 1.1 * owner["FontSize"] if owner.has(name) else 13.0
        if name == "FontName":
            return owner[name] or "Helvetica"
        if name == "Color":
            colour = owner[self.role[0] + "Color"]
            return colour if isinstance(colour, tuple) else INK
        return super().automatic(name)

    def store(self, name: str, value: Value) -> None:
        if name == "Position":
            self.scene.ignore(f"{self.role}.Position")
        super().store(name, value)

    def delete(self) -> None:
        self.values["String"] = []


class Labelled(Handle):
    """An object whose labels are made when they are first asked for."""

    def automatic(self, name: str) -> Any:
        if name in LABELS:
            return self.values.setdefault(name, Label(self, name))
        return super().automatic(name)

    def store(self, name: str, value: Value) -> None:
        if name in LABELS:
            self[name].store("String", value)
        else:
            super().store(name, value)


class Legend(Labelled):
    """The legend of some axes. Its texts are the DisplayName of each of `entries`."""

    def __init__(self, axes: Axes) -> None:
        super().__init__("legend", axes.ancestor("figure"))
        self.axes = axes
        self.entries: list[Handle] = []

    def shown(self) -> list[tuple[Handle, str]]:
        """The plots that are listed, each with its text."""
        plots = [plot for plot in self.entries if not plot.deleted and is_listed(plot)]
        unnamed = (f"data{number}" for number in range(1, len(plots) + 1))
        return [
            (p, p["DisplayName"] if "DisplayName" in p.values else next(unnamed)) for p in plots
        ]

    def automatic(self, name: str) -> Any:
        if name == "String":
            return [text for _, text in self.shown()]
        if name == "NumColumns":
            return float(len(self.shown()) if self["Orientation"] == "horizontal" else 1)
        if name == "Position":
            return self._box()
        return 0.9 * self.axes["FontSize"] if name == "FontSize" else super().automatic(name)

    def _box(self) -> np.ndarray:
        """About where the legend is drawn, from the lengths of its texts."""
        pixels = text_size(self["String"], self["FontSize"]) + np.array([45, 8])
        size, box = pixels / self.parent.pixels(), self.axes.box()  # type: ignore[attr-defined]
        place = self["Location"]
        share = np.array([0.02 if "west" in place else 0.98, 0.02 if "south" in place else 0.98])
        return np.append(box[:2] + share * (box[2:] - size), size)

    def get(self, name: str) -> Value:
        return cell(self["String"]) if self.property_name(name) == "String" else super().get(name)

    def store(self, name: str, value: Value) -> None:
        super().store(name, value)
        if name == "String":
            for (plot, _), text in zip(self.shown(), self.values.pop(name), strict=False):
                plot.values["DisplayName"] = text


class Colorbar(Labelled):
    """The colour bar of some axes."""

    def __init__(self, axes: Axes) -> None:
        super().__init__("colorbar", axes.ancestor("figure"))
        self.axes = axes

    def is_upright(self) -> bool:
        """Whether it stands to the left or the right."""
        return self["Location"].removesuffix("outside") not in ("north", "south")

    def box_in_axes(self) -> tuple[float, float, float, float]:
        """Where it lies by its Location, as fractions of the axes."""
        place, thick = self["Location"], 18 / self.axes.pixels()[0 if self.is_upright() else 1]
        beside = 3 if self.axes.is_3d or self.axes.right else 0.7
        edge, offset = _BAR_PLACES.get(place, (1, beside))
        start = edge + offset * thick
        return (start, 0, thick, 1) if self.is_upright() else (0, start, 1, thick)

    def automatic(self, name: str) -> Any:
        if name == "Limits":
            return self.axes.limits("C")
        if name == "Position":
            box = self.axes.box()
            return np.append(box[:2], [0, 0]) + np.tile(box[2:], 2) * self.box_in_axes()
        if name == "TickLabels":
            return [f"{tick:g}" for tick in self["Ticks"]]
        if name == "Ticks":
            return ticks_within(self["Limits"][0], self["Limits"][1], 10)
        return 0.9 * self.axes["FontSize"] if name == "FontSize" else super().automatic(name)
