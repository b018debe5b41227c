"""Statements that have no body: calls and assignments, with what they echo."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from textwrap import TextWrapper

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds, toolbox
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    Unportable,
    assigned,
    call,
    constant,
    dotted,
    listed,
    method_call,
    py,
)
from matclust.mscript.port.fallback import library_call, oriented
from matclust.mscript.port.figures.drawing import is_drawing
from matclust.mscript.port.watching import called_name
from matclust.mscript.port.writer import Writer

_NO_EFFECT = ("clc", "clear", "clearvars", "pause", "more", "echo", "workspace", "commandwindow")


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

    def _emit(self, *lines: Code) -> None:
        """The lines of a statement, after those that they need."""
        for line in [*(self.prelude or []), *lines]:
            for tree in line.tree.body if isinstance(line.tree, ast.Module) else [line.tree]:
                self._write_line(Code(tree))
        self.prelude = []
        if self.left_out:
            self.project.unstyled.add(self.place(self.statement))
            self.comment(f"Left out: {', '.join(self.left_out)}")
            self.left_out.clear()

    def _evaluate(self, node: s.Evaluate) -> None:
        self.prelude = []
        name, called = called_name(node), self.called(node.expression)
        has_no_effect = name in _NO_EFFECT or (name == "close" and not self._statements)
        if called and self.project.user_function(self.file, called[0]):
            self._answer(node, self.calls(node.expression, *called, 0)[0])
        elif called and name == "load":
            self._load(node, self.values(called[1]))
        elif called and has_no_effect:
            pass
        elif isinstance(node.expression, s.Name) and not called:
            self._echo(name, self.value(node.expression), node.echo)
        else:
            has_value = self.record.kind(node.expression) != kinds.UNKNOWN
            is_list = not called and "several" in self.record.events[node.expression]
            if has_value and is_list and node.echo:
                self._echo_each(self.value(node.expression))
            else:
                self._answer(node, self.outputs(node.expression, int(has_value))[0])

    def _answer(self, node: s.Evaluate, result: Code) -> None:
        """An expression alone, whose value, if it has one, is ``ans``."""
        seen = self.record.kind(node.expression)
        result = replace(result, seen=seen)
        if seen != kinds.UNKNOWN and self.flow.variable(node, "ans").uses:
            self._emit(*self.store(node, s.Name(node.line, "ans"), result))
            self._echo("ans", dotted("ans").of(result.kind), node.echo)
        elif seen != kinds.UNKNOWN and node.echo and not self.has_artist(result):
            self._echo("ans", result, True)
        elif isinstance(result.tree, ast.Subscript) and isinstance(result.tree.value, ast.Call):
            self._emit(Code(result.tree.value))  # Nothing needs the first of its outputs.
        else:
            self._emit(result)

    def _load(self, node: s.Evaluate, args: list[Code]) -> None:
        """``load`` with no output, as an assignment to each variable that it set."""
        names = list(self.record.assigned[node])
        if not names:
            raise Unportable("a load that set no variable")
        file = args[0].value if args else None
        if len(names) == 1 and str(file).lower().endswith((".txt", ".dat", ".csv")):
            seen = self.record.kind(node, names[0])
            found = toolbox.toolbox_call("load", args, [seen])
            values = found or [library_call("load", args, seen)]
        else:
            saved = self.helper("saved")
            loaded = {name: self.record.kind(node, name) for name in names}
            loading, values = toolbox.loading(args, saved, loaded)
            self._emit(assigned(saved, loading))
        for name, value in zip(names, values, strict=True):
            self._emit(*self.store(node, s.Name(node.line, name), replace(value, is_copy=True)))

    def fetch_from_eval(self, node: s.Statement) -> None:
        """Take the variables that an ``eval`` has set, in a statement or inside it."""
        for name, setter in self.flow.fetched.get(node, {}).items():
            value = library_call("eval", [constant(name)], self.record.kind(setter, name))
            self._emit(*self.store(node, s.Name(node.line, name), value))

    def _echo(self, name: str, value: Code, is_asked: bool) -> None:
        if is_asked and not self.has_artist(value):
            self._emit(call("matlab.echo", name, oriented(value)))

    def _echo_each(self, items: Code) -> None:
        """A list such as ``c{:}``."""
        each = self.helper("each")
        self._emit(py("for _0 in _1: matlab.echo('ans', _0)", each, oriented(items).tree.value))

    def _assign(self, node: s.Assign) -> None:
        self.prelude = []
        called = self.called(node.value)
        if called and self.project.style.matplotlib and not self.is_result_used():
            is_handle = self.record.kind(node.value).cls == "handle"
            if is_handle and is_drawing(called[0], 0):
                self._emit(self.outputs(node.value, 0)[0])
                return
        self._emit(*self.assignment(node))
        for name in filter(None, map(s.root_name, node.targets)):
            self._echo(name, self.name(name).of(self.flow.variable(node, name).kind), node.echo)

    def _write_line(self, line: Code) -> None:
        """A statement, in the form that a person would give it where `ast.unparse` would not."""
        if isinstance(line.tree, ast.Assign):
            [target], value = line.tree.targets, Code(line.tree.value)
            if ast.dump(target) == ast.dump((method_call(value.tree, "copy") or value).tree):
                return  # A transpose or reshape of a vector, which is 1-D either way.
            if isinstance(value.tree, (ast.stmt, ast.Module)):
                raise NotMatplotlib  # A drawing of several lines gives no handle.
            if isinstance(value.tree, ast.Lambda) and isinstance(target, ast.Name):
                self.write("def {}({}):", Code(target), Code(value.tree.args))
                with self.indented():
                    self.write("return {}", Code(value.tree.body))
                return
            if isinstance(value.tree, ast.Tuple) and isinstance(target, ast.Tuple):
                sides = [", ".join(["{}"] * len(side.elts)) for side in (target, value.tree)]
                self.write(" = ".join(sides), *map(Code, [*target.elts, *value.tree.elts]))
                return
            if rows := _number_rows(value):
                self.write(f"{{}} = np.array([\n{rows}\n])  # fmt: skip", Code(target))
                return
        self.write("{}", line)
