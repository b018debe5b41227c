"""The figures of one run, and which figure and axes are current."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.handles import Handle, HandleArray, as_numbers, invalid_handle
from matclust.mscript.graphics.model.kinds import KINDS, SCREEN
from matclust.mscript.graphics.model.labelled import Labelled
from matclust.mscript.graphics.model.placement import PIXELS_PER, Tile
from matclust.mscript.graphics.model.properties import matching, read_property, script_value
from matclust.mscript.graphics.model.tiles import TiledLayout
from matclust.mscript.session import Session
from matclust.mscript.values import Cell, Value, elements, is_numeric, numel
from matclust.plot.colormaps import COLORMAPS

_FIGURE_DEFAULTS = {
    "Position": np.array([680.0, 458, 560, 420]),
    "Colormap": COLORMAPS["parula"](256),
}
_FRACTION = 2.0**-13  # Sets other objects' numbers apart from those of figures.


class Figure(Labelled):
    """A figure.

    Attributes
    ----------
    line : int
        The last line of the script that drew on it.
    """

    def __init__(self, root: Handle, number: float) -> None:
        super().__init__("figure", root, Number=float(number))
        self._number = float(number)
        self.scene.numbered[self._number] = self
        self._current: Axes | None = None

    def layout(self) -> TiledLayout | None:
        """The tiled layout, if there is one."""
        return next((child for child in self.children if isinstance(child, TiledLayout)), None)

    def all_axes(self) -> list[Axes]:
        """The axes, oldest first, whether or not they are in a tiled layout."""
        owners = filter(None, (self, self.layout()))
        return [child for owner in owners for child in owner.children if isinstance(child, Axes)]

    def select(self, axes: Axes) -> Axes:
        """Make some of this figure's axes current, and the figure too."""
        self._current = axes
        self.scene.select(self)
        return axes

    def new_axes(
        self, tile: Tile | None = None, parent: Handle | None = None, /, **values: Any
    ) -> Axes:
        """Add axes, which become current."""
        parent = parent or self
        axes = Axes(parent, tile, **values)
        parent.children.append(axes)
        return self.select(axes)

    def clear(self) -> None:
        super().clear()
        self.values.pop("Title", None)

    def delete(self) -> None:
        # A closed figure keeps its picture, which is saved with the others at the end.
        self.deleted = True
        self.parent.children = [each for each in self.parent.children if each is not self]

    def _pixels_per_unit(self) -> np.ndarray | float:
        return PIXELS_PER.get(self["Units"], np.tile(SCREEN[2:], 2))

    def pixels(self) -> np.ndarray:
        """The width and height."""
        return np.clip((self["Position"] * self._pixels_per_unit())[2:], 100, 2 * SCREEN[2:])

    def automatic(self, name: str) -> Any:
        if name == "CurrentAxes":
            if self._current is None or self._current.deleted:
                self._current = next(reversed(self.all_axes()), None)
            return self._current
        if name == "Position":
            usual = _FIGURE_DEFAULTS[name] / self._pixels_per_unit()
            return self.values.get("OuterPosition", usual)
        if name == "OuterPosition":
            return self["Position"]
        return _FIGURE_DEFAULTS[name] if name == "Colormap" else super().automatic(name)

    def store(self, name: str, value: Value) -> None:
        if name == "CurrentAxes":
            (axes,) = self.scene.handles(value)
            if not isinstance(axes, Axes):
                raise invalid_handle()
            self._current = axes
            return
        before = self._pixels_per_unit()
        super().store(name, value)
        if name == "Units":
            for box in {"Position", "OuterPosition"} & self.values.keys():
                self.values[box] = self.values[box] * before / self._pixels_per_unit()


class Root(Handle):
    """The parent of all figures. The last of its children is the current one."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        super().__init__("root", self)
        self._number = 0.0

    def automatic(self, name: str) -> Any:
        if name == "CurrentFigure":
            return next(reversed(self.children), None)
        return super().automatic(name)

    def store(self, name: str, value: Value) -> None:
        if name == "CurrentFigure":
            self.scene.select(self.scene.handles(value)[0].ancestor("figure"))
        else:
            super().store(name, value)

    def get(self, name: str) -> Value:
        if found := default_property(name):
            kind, name = found
            value = self.scene.defaults.get(kind, {}).get(name, KINDS[kind].defaults.get(name))
            if value is None and kind == "figure":
                value = _FIGURE_DEFAULTS.get(name)
            return script_value(name, np.zeros(0) if value is None else value)
        return super().get(name)


def default_property(text: str) -> tuple[str, str] | None:
    """The kind and the property in a name such as 'DefaultAxesFontSize'."""
    for kind in sorted(KINDS, key=len, reverse=True):
        for prefix in (f"default{kind}", f"factory{kind}"):
            if text.lower().startswith(prefix):
                name = text[len(prefix) :]
                return kind, next(iter(matching(name, KINDS[kind].defaults)), name)
    return None


class Scene:
    """The graphics state of a session.

    Attributes
    ----------
    figures : list of Figure
        Every figure made, in order, including those that have been closed.
    defaults : dict
        By kind, the property values that new objects start with.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.defaults: dict[str, dict[str, Any]] = {}
        self.figures: list[Figure] = []
        self.root = Root(self)
        self.numbered: dict[float, Handle] = {0.0: self.root}

    def ignore(self, name: str) -> None:
        """Say, once, that a cosmetic setting is not drawn."""
        self.session.notice(
            f"{name} affects only a figure's look, and is ignored.",
            f"{name} 只影响图形的外观，已忽略。",
        )

    def set_default(self, text: str, value: Value) -> None:
        """``set(groot, 'DefaultAxesFontSize', 12)``."""
        found = default_property(text)
        if found is None or found[1] not in KINDS[found[0]].defaults:
            self.ignore(text)
            return
        kind, name = found
        own = self.defaults.setdefault(kind, {})
        if type(value) is str and value in ("remove", "factory", "default"):
            own.pop(name, None)
        else:
            own[name] = read_property(name, value, KINDS[kind].defaults[name])

    def register(self, handle: Handle) -> float:
        """Give an object the number by which scripts may also refer to it."""
        number = len(self.numbered) + _FRACTION
        self.numbered[number] = handle
        return number

    def find(self, number: float) -> Handle | None:
        """The living object with a number."""
        handle = self.numbered.get(number)
        return handle if handle and handle.exists() else None

    def objects(self, numbers: Value) -> Value:
        """The object, or the array of them, with these numbers."""
        array = elements(numbers)
        single = self.numbered.get(array.item()) if array.size == 1 else None
        return single or HandleArray(self, array)

    def array(self, handles: Sequence[Handle | None], shape: tuple[int, ...] = (-1, 1)) -> Value:
        """Objects as one value, by default a column."""
        if len(handles) == 1 and handles[0]:
            return handles[0]
        numbers = [handle.numbers() if handle else np.nan for handle in handles]
        return HandleArray(self, np.reshape(numbers, shape if numbers else (0, 0), order="F"))

    def handles(self, value: Value) -> list[Handle]:
        """The objects in a value, which may hold their numbers."""
        if isinstance(value, Handle) and value.exists():
            return [value]
        if type(value) is Cell:
            return [handle for item in value.items() for handle in self.handles(item)]
        numbers = as_numbers(value)
        if not is_numeric(numbers) and numel(numbers):
            raise invalid_handle()
        # An element that was never set stands for nothing.
        found = [self.find(n) for n in elements(numbers).ravel("F").tolist() if n == n]
        if None in found:
            raise invalid_handle()
        return [handle for handle in found if handle]

    def new_figure(self, number: int | None = None) -> Figure:
        """Make a figure, by default with the lowest free number. It becomes current."""
        if number is None:
            used = {figure["Number"] for figure in self.root.children}
            number = next(n for n in range(1, len(used) + 2) if n not in used)
        self.figures.append(Figure(self.root, number))
        self.root.children.append(self.figures[-1])
        return self.figures[-1]

    def new_dialog(self) -> Figure:
        """A figure that stands for a dialog: it can be closed, but is never current or drawn."""
        return Figure(self.root, len(self.numbered) + _FRACTION)

    def select(self, figure: Handle | None) -> None:
        """Make a figure current."""
        if figure is None:
            raise ScriptError("MATLAB:figure:BadHandle", "This is not a figure.", "这不是图窗。")
        if figure not in self.root.children:  # A dialog.
            return
        self.root.children.remove(figure)
        self.root.children.append(figure)

    def figure(self) -> Figure:
        """MATLAB's ``gcf``."""
        return self.root["CurrentFigure"] or self.new_figure()

    def axes(self) -> Axes:
        """MATLAB's ``gca``."""
        figure = self.figure()
        if axes := figure["CurrentAxes"]:
            return axes
        return layout.next_tile() if (layout := figure.layout()) else figure.new_axes()
