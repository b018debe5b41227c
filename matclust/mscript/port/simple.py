"""Statements that have no body: calls and assignments, with what they echo and draw over."""

from __future__ import annotations

import ast
import re
from textwrap import TextWrapper, indent

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds, plots, toolbox
from matclust.mscript.port.assignments import assigned
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    Unportable,
    call,
    dotted,
    library_call,
    listed,
    oriented,
    py,
)
from matclust.mscript.port.record import called_name
from matclust.mscript.port.writer import Writer

_NO_EFFECT = ("clc", "clear", "clearvars", "pause", "more", "echo")


def _number_rows(value: Code) -> str:
    """A long array of numbers, in filled lines. The formatter would give each number a line."""
    array = listed(value).tree
    if array is value.tree or value.tree.keywords or not isinstance(array, ast.List):
        return ""
    if not re.fullmatch(r"[-+\d.e\[\], ]+", text := ast.unparse(array)[1:-1]):
        return ""
    rows = text.replace("], ", "],\n").split("\n")
    fill = TextWrapper(84, " " * 4, " " * (4 + text.startswith("[")), break_on_hyphens=False).fill
    return "\n".join(map(fill, rows)) + "," if max(map(len, rows)) > 76 else ""


class SimpleStatements(Writer):
    """Translates calls and assignments."""

    def _evaluate(self, node: s.Evaluate) -> None:
        name, called = called_name(node), self.called(node.expression)
        is_builtin = called and not self.project.user_function(self.file, called[0])
        if is_builtin and (name in _NO_EFFECT or (name == "close" and self._is_at_start())):
            return
        if is_builtin and self.project.matplotlib and name in plots.NO_EFFECT:
            return
        if is_builtin and called and name == "load":
            self._load(node, self.values(called[1]))
            return
        is_variable = isinstance(node.expression, s.Name) and not called
        has_value = is_variable or self.record.kind(node.expression) != kinds.UNKNOWN
        result = self.calls(node.expression, *called, int(has_value))[0] if called else None
        result = result or self.value(node.expression)
        self._make_room(node, result)
        if not has_value:
            self.write("{}", result)
        elif is_variable:
            self._echo(name, result, node.echo)
        elif self.flow.variable(node, "ans").uses:
            [line] = self.store(node, s.Name(node.line, "ans"), result)
            self.write("{}", line)
            self._echo("ans", dotted("ans").of(result.kind), node.echo)
        elif node.echo and not (result.cls == "handle" and self.project.matplotlib):
            self._echo("ans", result, True)
        else:
            self.write("{}", result)

    def _load(self, node: s.Evaluate, args: list[Code]) -> None:
        """``load`` with no output, as an assignment to each variable that it set."""
        names = self.record.loaded[node]
        if not names:
            raise Unportable("a load that set no variable")
        file = args[0].value if args else None
        if (
            len(names) == 1
            and isinstance(file, str)
            and file.lower().endswith((".txt", ".dat", ".csv"))
        ):
            seen = self.record.kind(node, names[0])
            found = toolbox.toolbox_call("load", args, [seen])
            values = found or [library_call("load", args, seen)]
        else:
            saved = dotted(self.project.helper("saved"))
            loading, values = toolbox.loading(
                args, saved, {x: self.record.kind(node, x) for x in names}
            )
            self.write("{}", assigned(saved, loading))
        for name, value in zip(names, values, strict=True):
            [line] = self.store(node, s.Name(node.line, name), value, is_new=True)
            self.write("{}", line)

    def _is_at_start(self) -> bool:
        return self.function is None and not self._depth and not self._statements

    def _echo(self, name: str, value: Code, is_shown: bool) -> None:
        if is_shown and not (value.cls == "handle" and self.project.matplotlib):
            self.write("{}", call("matlab.echo", name, oriented(value)))

    def _make_room(self, node: s.Statement, drawing: Code) -> None:
        """MATLAB's plots replace the last one unless hold is on. Matplotlib's always add to it."""
        name, events = called_name(node), self.record.events[node]
        if not self.project.matplotlib or name not in plots.REPLACING:
            return
        if name == "silhouette" and isinstance(node, s.Assign) and len(node.targets) == 1:
            return
        is_ours = isinstance(getattr(drawing.tree, "func", None), ast.Name)
        if events >= {"added", "replaced"} or (
            "added" in events and is_ours and name != "gscatter"
        ):
            raise NotMatplotlib
        if "added" in events and is_ours:
            drawing.tree.args.insert(0, py("plt.gca()").tree)
        elif name in plots.IN_SPACE and "added" not in events:
            self.write('matlab.new_axes("3d")')
        elif name in plots.IN_SPACE and "on special axes" not in events:
            raise NotMatplotlib
        elif events >= {"replaced", "on special axes"}:
            self.write("matlab.new_axes()")
        elif "replaced" in events and not is_ours:
            self.write("plt.cla()")

    def _assign(self, node: s.Assign) -> None:
        lines = self.assignment(node)
        self._make_room(node, Code(getattr(lines[0].tree, "value", None)))
        for line in lines:
            self._write_assignment(line)
        for name in filter(None, map(s.root_name, node.targets)):
            value = dotted(self.project.name(name)).of(self.flow.variable(node, name).kind)
            self._echo(name, value, node.echo)

    def _write_assignment(self, line: Code) -> None:
        if isinstance(line.tree, ast.Assign):
            [target], value = line.tree.targets, Code(line.tree.value)
            if ast.dump(target) == ast.dump(value.tree):
                return  # A transpose or reshape of a vector, which is 1-D either way.
            if rows := indent(_number_rows(value), "    " * self._depth):
                self.write(
                    f"{{}} = np.array([\n{rows}\n{'    ' * self._depth}])  # fmt: skip",
                    Code(target),
                )
                return
        self.write("{}", line)
