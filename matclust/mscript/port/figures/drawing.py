"""Calls that draw, and what they must do about the picture that is already there."""

from __future__ import annotations

from contextlib import suppress

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds, toolbox
from matclust.mscript.port.code import Code, NotMatplotlib, call, need, py, statements, tried
from matclust.mscript.port.fallback import library_arguments
from matclust.mscript.port.figures import layout, plots, properties
from matclust.mscript.port.figures.styles import Drawing, label
from matclust.mscript.port.handles import Handles
from matclust.mscript.port.kinds import Kind
from matclust.mscript.port.watching import is_graphics

_TAKE_ANY_HANDLE = ("set", "get", "saveas", "print", "figure", "close")
_NOT_FIGURES = (*layout.COLOUR_TABLES, "peaks", "sphere", "cylinder", "ellipsoid")


def is_drawing(name: str, n: int) -> bool:
    """Whether a call of a built-in function, for `n` outputs, is about figures."""
    only_computes = (name == "silhouette" and n == 1) or (name == "hist" and n > 0)
    return is_graphics(name) and name not in _NOT_FIGURES and not only_computes


class Figures(Handles):
    """Translates what concerns figures, for a port that draws with matplotlib."""

    def _drawing(self) -> Drawing:
        events = self.record.events[self.statement]
        return Drawing(events, self.once, self.helper, self.record.shape, self.left_out)

    def set_property(self, target: s.Field, value: Code) -> Code:
        """``handle.name = value``."""
        drawing, name = self._drawing(), self.value(target.name)
        try:
            handle = self.value(target.base)
        except NotMatplotlib:  # It is a part that matplotlib lacks, such as a ruler.
            drawing.leave_out(name.value)
            return statements()
        return properties.aimed(properties.set_(drawing, handle, name, value), None)

    def drawn(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code]:
        """A call of one of the functions of the runner's figures."""
        drawing = self._drawing()
        need(args or name != "hold")  # It prints the new state.
        if name in layout.NO_EFFECT or name in layout.LOOKS:
            if name in layout.LOOKS:
                self.left_out.append(name)
            return [statements()]
        target = None
        is_aimed = args and args[0].cls == "handle" and name not in _TAKE_ANY_HANDLE
        if is_aimed and (name != "legend" or properties.type_of(args[0]) == "axes"):
            target, args = args[0], args[1:]
        if target and (found := self._on_other_object(name, target, args)):
            return [found]
        is_chart = name in plots.CHARTS or self.place(self.statement) in self.project.style.charts
        if not self._can_be_chart(name, target, args, n):
            return self._in_matplotlib(name, target, args, seen, drawing)
        if not is_chart:
            lines, styles = len(self.prelude or []), len(self.left_out)
            with suppress(NotMatplotlib):
                return self._in_matplotlib(name, target, args, seen, drawing)
            del (self.prelude or [])[lines:], self.left_out[styles:]  # Undo the attempt.
        return [self._chart(name, args, drawing.events)]

    def _in_matplotlib(
        self, name: str, axes: Code | None, args: list[Code], seen: list[Kind], drawing: Drawing
    ) -> list[Code]:
        if name in toolbox.DRAWING:
            return self._by_toolbox(name, axes, args, seen, drawing.events)
        idiom = plots.PLOTS.get(name) or layout.LAYOUT.get(name)
        need(name == "legend" or not any(arg.is_list for arg in args))
        code = need(tried(idiom, [drawing, *args]))
        need(len(seen) == 1)
        for line in self._room(name, drawing.events):
            self._before(properties.aimed(line, axes))
        code = properties.aimed(code, axes)
        if seen[0].cls != "handle":
            return [code]
        if "array" in code.kind.names and "array" not in seen[0].names and self.is_result_used():
            code = py("_0[0]", code)
        return [code.of(seen[0])]

    def _by_toolbox(
        self, name: str, axes: Code | None, args: list[Code], seen: list[Kind], events: set[str]
    ) -> list[Code]:
        """matclust's own pictures replace what is there, unless they are given axes."""
        found = need(toolbox.toolbox_call(name, args, seen))
        need(not events >= {"added", "replaced"})  # One line of Python cannot do both.
        if axes or "added" in events:
            need(name == "gscatter" or (name == "dendrogram" and "added" not in events))
            found[0].tree.args.insert(0, (axes or py("plt.gca()")).tree)
        elif "replaced" in events and events & {"3-D", "a chart"}:
            self._before(py("matlab.new_axes()"))
        return found

    def _before(self, line: Code) -> None:
        if self.prelude is None:
            raise NotMatplotlib
        self.prelude.append(line)

    @staticmethod
    def _room(name: str, events: set[str]) -> list[Code]:
        """MATLAB's plots replace the last one unless hold is on. Matplotlib's always add to it."""
        if name in ("figure", "close", "clf") and "a colormap" in events:
            return [py("plt.rc('image', cmap='viridis')")]  # A colormap is one figure's.
        if name not in plots.REPLACING:
            return []
        need(not events >= {"added", "replaced"})
        if name in plots.IN_SPACE:
            if "added" in events:
                is_first_too = events & {"no axes", "empty axes"}
                return [py("matlab.new_axes('3d', hold=True)")] if is_first_too else []
            is_new = "no axes" in events and not events & {"empty axes", "replaced"}
            new = "plt.axes(projection='3d', azim=-127.5)"  # MATLAB's point of view.
            return [py(new if is_new else "matlab.new_axes('3d')")]
        if "replaced" not in events:
            return []
        is_special = events & {"3-D", "a chart"}
        return [py("matlab.new_axes()" if is_special else "plt.cla()")]

    def _on_other_object(self, name: str, target: Code, args: list[Code]) -> Code | None:
        """A call whose first argument is a graphics object, but not one set of axes."""
        graphics_type = properties.type_of(target)
        if graphics_type == "axes" and "array" not in target.seen.names:
            return py("plt.sca(_0)", target) if name == "axes" else None
        if graphics_type == "colorbar" and name in ("title", "xlabel", "ylabel") and args:
            return py("_0.set_label(_1)", target, label(args[0], args[1:]))
        need(graphics_type == "tiledchartlayout" and name == "title" and args)
        return call("plt.suptitle", label(args[0], args[1:]))

    def _can_be_chart(self, name: str, target: Code | None, args: list[Code], n: int) -> bool:
        is_plot = name in (*plots.CHARTS, *plots.REPLACING, *plots.ADDING)
        has_handle = target or any(arg.cls == "handle" for arg in args)
        return is_plot and not has_handle and not (n and self.is_result_used())

    def _chart(self, name: str, args: list[Code], events: set[str]) -> Code:
        need(name in plots.ADDING or not events >= {"added", "replaced"})
        is_held = "added" in events or name in plots.ADDING
        keywords = {"hold": True} if is_held else {}
        given = library_arguments(name, self.for_library(args))
        return call("matlab.draw", name, *given, **keywords).of(kinds.handle())

    def is_result_used(self) -> bool:
        """Whether anything reads what the statement assigns."""
        statement = self.statement
        if not isinstance(statement, s.Assign):
            return not isinstance(statement, s.Evaluate)
        target, *others = statement.targets
        if others or not isinstance(target, s.Name):
            return True
        uses = self.flow.variable(statement, target.name).uses
        is_layout = "tiledchartlayout" in self.record.kind(statement.value).names
        return bool(uses) and not is_layout
