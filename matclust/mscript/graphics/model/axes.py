"""Axes: their plots, their automatic properties, and the rules of hold."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust.mscript.graphics.model import limits
from matclust.mscript.graphics.model.charts import chart_property
from matclust.mscript.graphics.model.handles import Handle
from matclust.mscript.graphics.model.kinds import BLUE, COLOUR_ORDER, KINDS
from matclust.mscript.graphics.model.labelled import Colorbar, Labelled, Legend, is_listed
from matclust.mscript.graphics.model.placement import PIXELS_PER, Tile, inner_box
from matclust.mscript.graphics.model.plots import CLASSES
from matclust.mscript.graphics.model.properties import lines_of_text, numbers
from matclust.mscript.graphics.model.ruler import Ruler
from matclust.mscript.values import Categorical, Object, Value, normal

VIEW_3D = np.array([-37.5, 30])
MOST_ENTRIES = 50  # In a legend, as in MATLAB, unless the plots are listed.

_KEPT_BY_RESET = ("Position", "OuterPosition", "Units")
_PIXELS_A_TICK = {"X": 38, "Y": 27, "Z": 40}


class Axes(Labelled):
    """Cartesian or polar axes, or a chart that stands in their place.

    Attributes
    ----------
    tile : Tile
        Their place, unless Position is set.
    right : Axes or None
        After `yyaxis`, the axes that hold the right side's plots and y properties.
    """

    def __init__(self, parent: Handle, tile: Tile | None = None, **values: Any) -> None:
        super().__init__("axes", parent, **values)
        self.tile = tile or Tile(1, 1)
        self.legend: Legend | None = None
        self.colorbar: Colorbar | None = None
        self.left, self.active = self, self
        self.right: Axes | None = None
        self.takes_sides = False  # Whether a new plot clears only the active side.
        self.categories: dict[str, list[str]] = {}
        self.companions: list[Axes] = []  # The panels of a plot matrix, which go when it does.
        self.lasting: dict[str, Any] = {}  # Properties that a new plot does not reset.

    @property
    def held(self) -> bool:
        """Whether hold is on."""
        return self.left["NextPlot"] == "add"

    @property
    def is_3d(self) -> bool:
        """Whether the view is other than straight down."""
        return tuple(self["View"]) != (0, 90)

    def plots(self) -> list[Handle]:
        """The children of both sides."""
        return self.children + (self.right.children if self.right else [])

    def right_side(self) -> Axes:
        """The right side, which is made if there is none."""
        if self.right is None:
            own = {"YColor": tuple(COLOUR_ORDER[1]), "YAxisLocation": "right"}
            self.right = Axes(self.parent, self.tile, **own)
            self.right.left = self
            self.values |= {"YColor": BLUE, "Box": True}
        return self.right

    def reset(self, kind: str = "axes") -> None:
        """Go back to empty axes with default properties, in the same place."""
        self.clear()
        for attached in (self.legend, self.colorbar, self.right, *self.companions):
            if attached:
                attached.delete()
        if self.companions:
            self.values.pop("Position", None)
        self.legend = self.colorbar = self.right = None
        self.takes_sides = False
        self.companions = []
        self.active, self.categories, self.kind = self, {}, KINDS[kind]
        kept = {name: self.values[name] for name in _KEPT_BY_RESET if name in self.values}
        self.values = self.scene.defaults.get("axes", {}) | self.lasting | kept

    def prepare(self, **fresh: Any) -> Axes:
        """Make ready for a new plot, and return the side that takes it.

        Unless hold is on, what was there is cleared, and the properties `fresh` are set. Their Type
        is that of the axes needed.
        """
        kind = fresh.pop("Type", "axes")
        one_side = self.takes_sides or self.left is not self
        if (
            self["NextPlot"] in ("replace", "replaceall") and not one_side
        ) or self.kind.name != kind:
            self.reset(kind)
        elif not self.held:
            self.active.clear()
            self.active.values.pop("ColorOrderIndex", None)
        if not self.held:
            self.active.values.update(fresh)
        return self.active

    def add(self, kind: str, **values: Any) -> Any:
        """Add a plot, which a legend then lists too."""
        plot = CLASSES.get(kind, Handle)(kind, self, **values)
        self.children.append(plot)
        legend = self.left.legend
        if legend and legend["AutoUpdate"] and is_listed(plot):
            legend.entries = [each for each in legend.entries if not each.deleted]
            if len(legend.entries) < MOST_ENTRIES:
                legend.entries.append(plot)
        return plot

    def next_colour(self) -> tuple[float, ...]:
        """The next colour in the order. A side of `yyaxis` keeps to its own."""
        if self.left.takes_sides:
            return self["YColor"]
        order, index = self["ColorOrder"], int(self["ColorOrderIndex"])
        self.values["ColorOrderIndex"] = float(index % len(order) + 1)
        return tuple(order[(index - 1) % len(order)].tolist())

    def coordinates(self, value: Value, axis: str) -> np.ndarray:
        """Data for an axis. Categories stand at 1, 2, ..., and dates at their date numbers."""
        owner = self if axis == "Y" else self.left
        if isinstance(value, Object) and hasattr(value, "days"):
            if value.class_name == "datetime":
                owner.values |= {f"{axis}Dates": True, f"{axis}LimitMethod": "tight"}
            return value.days
        if type(value) is not Categorical:
            return numbers(value)
        names = owner.categories.setdefault(axis, [])
        names += [name for name in value.categories if name not in names]
        places = np.array([np.nan, *(names.index(name) + 1 for name in value.categories)])
        owner.name_ticks(axis, names)
        owner.values[f"{axis}Lim"] = np.array([0.4, len(names) + 0.6])
        return places[value.data]

    def name_ticks(self, axis: str, names: list[str]) -> None:
        """Put a text at each of 1, 2, ... on an axis."""
        self.values[f"{axis}Tick"] = np.arange(1.0, len(names) + 1)
        self.values[f"{axis}TickLabel"] = list(names)

    def box(self) -> np.ndarray:
        """The Position, as fractions of the figure."""
        if self.left is not self:
            return self.left.box()
        given = self.values.get("Position")
        if given is None and (outer := self.values.get("OuterPosition")) is not None:
            given = inner_box(outer)
        if given is None:
            return self.tile.box()
        return given / self._units_across_figure()

    def _units_across_figure(self) -> np.ndarray | float:
        if self["Units"] not in PIXELS_PER:
            return 1.0
        return np.tile(self.ancestor("figure").pixels(), 2) / PIXELS_PER[self["Units"]]

    def pixels(self) -> np.ndarray:
        """The width and height."""
        return self.box()[2:] * self.ancestor("figure").pixels()

    def most_ticks(self, axis: str) -> int:
        """The most steps between ticks for which an axis has room."""
        length = self.pixels().min() * 0.7 if self.is_3d else self.pixels()[int(axis != "X")]
        room = length / _PIXELS_A_TICK["Z" if self.is_3d else axis] * 10 / self["FontSize"]
        return int(np.clip(room, 2.5, 10))

    def _limits(self, axis: str, method: str | None = None) -> np.ndarray:
        plots = self.plots() if axis == "X" else self.children
        log, method = self[f"{axis}Scale"] == "log", method or self[f"{axis}LimitMethod"]
        return np.array(limits.data_limits(plots, axis, method, log, self.most_ticks(axis)), float)

    def _automatic_limits(self, axis: str) -> np.ndarray:
        ratio, manual = self.values.get("DataAspectRatio"), {"XLim", "YLim"} & self.values.keys()
        free = self[f"{axis}LimitMethod"] != "tight" and "PlotBoxAspectRatio" not in self.values
        if ratio is None or manual or self.is_3d or axis == "Z" or not free:
            return self._limits(axis)
        # With equal units, the axis that has room to spare is widened to fill the box.
        x, y = self._limits("X", "tight"), self._limits("Y", "tight")
        sizes = self.pixels() * ratio[:2]
        half = max(np.ptp(x) / sizes[0], np.ptp(y) / sizes[1]) * sizes / 2
        centre, reach = (x.mean(), half[0]) if axis == "X" else (y.mean(), half[1])
        return np.array([centre - reach, centre + reach])

    def limits(self, axis: str) -> np.ndarray:
        """The limits for 'X', 'Y', 'Z' or 'C', with any infinite one replaced by the data's."""
        given = self[f"{axis}Lim"]
        if np.isfinite(given).all():
            return given
        data = self.automatic("CLim") if axis == "C" else self._limits(axis, "tight")
        low, high = np.where(np.isfinite(given), given, data)
        if low >= high:
            low, high = (low, low + 1) if np.isfinite(given[0]) else (high - 1, high)
        return np.array([low, high])

    def automatic(self, name: str) -> Any:
        axis, rest = name[0], name[1:]
        if axis in "XYZ":
            if rest == "Lim":
                return self._automatic_limits(axis)
            if rest == "Tick":
                log = self[f"{axis}Scale"] == "log"
                low, high = self.limits(axis)
                return limits.ticks_within(low, high, self.most_ticks(axis), log)
            if rest == "TickLabel":
                return lines_of_text(normal(self[f"{axis}Tick"]))
            if rest == "Axis":
                return Ruler([self, self.right] if self.right and axis == "Y" else [self], axis)
        if self.has("ColorData") and (found := chart_property(self, name)) is not None:
            return found
        if name == "RLim":
            return np.array([min(self.limits("Y")[0], 0), self.limits("Y")[1]])
        if name == "RTick":
            return limits.ticks_within(self["RLim"][0], self["RLim"][1], 5)
        if name == "CLim":
            return np.array(limits.colour_limits(self.children, self["ColorScale"] == "log"), float)
        if name == "FontSize":  # Small axes get smaller text.
            return float(np.clip(np.floor(7 + self.pixels().min() / 70), 8, 10))
        if name == "Position":
            return self.box() * self._units_across_figure()
        if name == "OuterPosition":
            return self.tile.outer_box()
        if name == "TightInset":  # The room that labels usually take; they are not measured.
            return np.array([0.07, 0.09, 0.02, 0.05]) * self._units_across_figure()
        if name == "Colormap":
            return self.ancestor("figure")["Colormap"]
        if name == "DataAspectRatio":
            return np.array([np.ptp(self.limits(each)) for each in "XYZ"])
        if name == "PlotBoxAspectRatio":
            return np.array([1, *[self.pixels()[1] / self.pixels()[0]] * 2])
        if name.endswith("Rotation"):
            return 0.0
        return self.legend if name == "Legend" else super().automatic(name)

    def _side_for(self, name: str) -> Axes:
        return self.active if name[:1] in "yY" and name.lower() != "yaxis" else self

    def get(self, name: str) -> Value:
        return Labelled.get(self._side_for(name), name)

    def set(self, name: str, value: Value) -> Value:
        if not isinstance(value, Ruler):  # As in ax.XAxis.Color = c, which has had its effect.
            Labelled.set(self._side_for(name), name, value)
        return self

    def store(self, name: str, value: Value) -> None:
        if isinstance(value, (Categorical, Object)) and name.endswith(("Lim", "Tick")):
            value = self.coordinates(value, name[0])
        if self.kind.name == "heatmap" and name[1:] in ("Data", "DisplayData"):
            self.values[name] = lines_of_text(value)
        else:
            super().store(name, value)
