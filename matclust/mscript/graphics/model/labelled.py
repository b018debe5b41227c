"""Objects that own a title or labels: the base of axes, layouts, legends and colour bars."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import INK
from matclust.mscript.graphics.model.limits import ticks_within
from matclust.mscript.values import Value, cell

if TYPE_CHECKING:
    from matclust.mscript.graphics.model.axes import Axes

LABELS = ("Title", "Subtitle", "XLabel", "YLabel", "ZLabel", "Label")


class Label(Handle):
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

    def delete(self) -> None:
        self.values["String"] = []


class Labelled(Handle):
    """An object whose labels are made when they are first asked for."""

    def automatic(self, name: str) -> Any:
        if name in LABELS:
            self.values[name] = Label(self, name)
            return self.values[name]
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
        plots = [p for p in self.entries if not p.deleted and p["HandleVisibility"] == "on"]
        unnamed = (f"data{number}" for number in range(1, len(plots) + 1))
        return [
            (p, p["DisplayName"] if "DisplayName" in p.values else next(unnamed)) for p in plots
        ]

    def automatic(self, name: str) -> Any:
        if name == "String":
            return [text for _, text in self.shown()]
        if name == "NumColumns":
            return float(len(self.shown()) if self["Orientation"] == "horizontal" else 1)
        return 0.9 * self.axes["FontSize"] if name == "FontSize" else super().automatic(name)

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

    def automatic(self, name: str) -> Any:
        if name == "Limits":
            return self.axes.limits("C")
        if name == "Ticks":
            return ticks_within(self["Limits"][0], self["Limits"][1], 10)
        return 0.9 * self.axes["FontSize"] if name == "FontSize" else super().automatic(name)
