"""Expressions: each is tried as an idiom, and is otherwise left to `matclust.matlab`."""

from __future__ import annotations

import ast
import math
from collections import Counter
from dataclasses import replace

from matclust.mscript import operators as runner_operators
from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.port import indexing, kinds, operators
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    Unportable,
    as_seen,
    call,
    constant,
    dotted,
    library_call,
    oriented,
    plus,
    py,
    scalar,
)
from matclust.mscript.port.indexing import Subscript
from matclust.mscript.port.kinds import Kind, kind
from matclust.mscript.port.project import Place, Project


class Expressions:
    """Translates the expressions of one script or function."""

    def __init__(self, project: Project, file: File) -> None:
        self.project, self.file = project, file
        self.record, self.flow = project.record, project.flow
        self.statement = s.Statement(0)  # The one being translated.
        self._ends: list[Code] = []

    def place(self, node: s.Node) -> Place:
        """Where a node is."""
        return Place(self.file.program.file, node.line)

    def calls(self, node: s.Expression, name: str, args: list[s.Expression], n: int) -> list[Code]:
        """A call of a function for `n` outputs."""
        raise NotImplementedError

    def value(self, node: s.Expression) -> Code:
        """An expression with one value, or a list such as ``c{:}`` as a starred one."""
        seen = self.record.kind(node)
        code = self._value(node, seen)
        return replace(code, seen=seen, source=node)

    def values(self, nodes: list[s.Expression]) -> list[Code]:
        """Arguments or elements."""
        return [self.value(node) for node in nodes]

    def _value(self, node: s.Expression, seen: Kind) -> Code:
        if called := self.called(node):
            return self.calls(node, *called, 1)[0]
        match node:
            case s.Number(value=complex()):
                return constant(node.value).of(kind("other"))
            case s.Number(value=float(number), text=text):
                if not math.isfinite(number):
                    return py("np.inf").of(kinds.FLOAT)
                return constant(int(number) if text.isdigit() and number < 2**53 else number)
            case s.Text(value=text, is_string=is_string):
                return constant(text).of(kind("string" if is_string else "char"))
            case s.Name():
                return self._variable(node, seen)
            case s.Colon():
                return constant(":")
            case s.End() if self._ends:
                return self._ends[-1]
            case s.Group(inner=inner):
                return self.value(inner)
            case s.Unary(operator=operator):
                a = self.value(node.operand)
                name = runner_operators.UNARY[operator]
                return operators.unary(operator, a) or self._general(name, [a], seen)
            case s.Binary(operator=operator):
                a, b = self.value(node.left), self.value(node.right)
                is_division = operator in ("/", "./") and a.is_number and b.is_number
                if is_division and "nonfinite" in self.record.events[node] and a.is_scalar:
                    # Python's own numbers refuse to be divided by zero.
                    return call("np.divide", a, scalar(b)).of(kinds.FLOAT)
                return self.binary(operator, a, b, seen)
            case s.Range():
                return self._range(self.bounds(node), seen)
            case s.Matrix():
                return self._brackets(node, seen)
            case s.Index():
                return self._index(node, seen)
            case s.Field():
                base, key = self.value(node.base), self.value(node.name)
                if "several" in self.record.events[node]:
                    return Code(ast.Starred(call("matlab.fields", base, key).tree))
                return indexing.field(base, key, seen) or self._general("field", [base, key], seen)
            case s.Handle(name=name):
                function = self.project.user_function(self.file, name)
                code = dotted(self.project.name(function) if function else library_name(name))
                return code.of(kind("function_handle"))
            case s.Lambda():
                return self.anonymous(node)
        raise Unportable(f"'{s.source_text(node)}' in this place")

    def called(self, node: s.Expression) -> tuple[str, list[s.Expression]] | None:
        """The function that an expression calls by name, with its arguments."""
        is_applied = isinstance(node, s.Index) and not node.braces
        base, args = (node.base, node.arguments) if is_applied else (node, [])  # type: ignore[attr-defined]
        name, root = s.dotted_name(base), base
        while isinstance(root, s.Field):
            root = root.base
        if name is None or self.flow.used(root):
            return None
        return (name, args) if base is root or name in registry.homes() else None

    def _general(self, name: str, args: list[Code], seen: Kind) -> Code:
        if self.project.matplotlib and any(arg.cls == "handle" for arg in args):
            raise NotMatplotlib
        return library_call(library_name(name).removeprefix("matlab."), args, seen)

    def binary(self, operator: str, a: Code, b: Code, seen: Kind) -> Code:
        """An infix operator."""
        found = operators.binary(operator, a, b)
        return found or self._general(runner_operators.INFIX[operator], [a, b], seen)

    def _variable(self, node: s.Name, seen: Kind) -> Code:
        variable, code = self.flow.used(node), dotted(self.project.name(node.name))
        assert variable is not None
        if any(isinstance(owner, s.Lambda) for owner, _ in variable.definitions):
            is_vector = seen.cls == "double" and seen.layout in kinds.VECTORS
            return call("np.ravel", code).of(seen) if is_vector else as_seen(code, seen)
        if any(owner in self.project.handled for owner, _ in variable.definitions):
            variable.kind |= seen
        if variable.from_zero:
            return plus(code.of(kinds.INTEGER), 1)
        return code.of(variable.kind if variable.kind.layouts else seen)

    def anonymous(self, node: s.Lambda, for_library: bool = False) -> Code:
        """``@(x) ...``."""
        ends, self._ends = self._ends, []
        body = self.value(node.body)
        self._ends = ends
        names = [ast.arg(name) for name in self.parameter_names(node.parameters)]
        tree = (oriented(body) if for_library else body).tree
        is_kept = getattr(self.statement, "value", None) is node
        captured = self._captured(node) if is_kept else {}
        keywords = [*map(ast.arg, captured)]
        signature = ast.arguments([], names, None, keywords, [*captured.values()], None, [])
        return Code(ast.Lambda(signature, tree), kind("function_handle"), source=node)

    def _captured(self, node: s.Lambda) -> dict[str, ast.expr | None]:
        """MATLAB keeps the values that variables have now, so bind those that may change."""
        assignments = Counter(name for _, name in self.flow.defined)
        captured: dict[str, ast.expr | None] = {}
        for part in s.walk(node.body):
            variable = self.flow.used(part)
            if not (variable and isinstance(part, s.Name)):
                continue
            is_parameter = any(isinstance(owner, s.Lambda) for owner, _ in variable.definitions)
            is_counter = any(isinstance(owner, s.For) for owner, _ in variable.definitions)
            if not is_parameter and (is_counter or assignments[part.name] > 1):
                code = dotted(name := self.project.name(part.name))
                captured[name] = (py("_0.copy()", code) if variable.is_changed else code).tree
        return captured

    def parameter_names(self, parameters: list[str]) -> list[str]:
        """The names of parameters, of which the ignored ones are underscores."""
        names = enumerate(parameters, 1)
        return ["_" * place if name == "~" else self.project.name(name) for place, name in names]

    def bounds(self, node: s.Range) -> list[Code]:
        """A range's start, step and stop."""
        step = self.value(node.step) if node.step else constant(1)
        return [scalar(part) for part in (self.value(node.start), step, self.value(node.stop))]

    def range_arguments(self, bounds: list[Code]) -> list[Code] | None:
        """The arguments of Python's ``range``, if the range holds whole numbers."""
        start, step, stop = bounds
        if (
            not all(x.is_number or x.cls == "unknown" for x in bounds)
            or type(step.value) is not int
        ):
            return None
        if not start.is_whole:
            if self.record.events[start.source or s.Node(0)]:
                return None
            start = py("int(_0)", start).of(kinds.INTEGER)
        if not stop.is_whole:
            stop = py("int(_0)" if step.value > 0 else "math.ceil(_0)", stop).of(kinds.INTEGER)
        stop = plus(stop, 1 if step.value > 0 else -1)
        return [start, stop, step] if step.value != 1 else [start, stop][start.value == 0 :]

    def _range(self, bounds: list[Code], seen: Kind) -> Code:
        if arguments := self.range_arguments(bounds):
            return call("np.arange", *arguments).of(kind("double", "row", True))
        return library_call("colon", bounds, seen)

    def _brackets(self, node: s.Matrix, seen: Kind) -> Code:
        rows = [self.values(row) for row in node.rows if row]
        if node.is_cell:
            if found := operators.cell_literal(rows):
                return found
            made = [library_call("cell_row", row, kind("cell", "row")) for row in rows]
            return made[0] if len(made) == 1 else self._general("vertcat", made, seen)
        if not rows:
            return py("np.empty(0)").of(kinds.EMPTY)
        if len(rows) > 1 and len(set(map(len, rows))) == 1 and (found := operators.literal(rows)):
            return found
        joined = [self._across(row, seen if len(rows) == 1 else None) for row in rows]
        return operators.concatenation(joined, down=True) or self._general("vertcat", joined, seen)

    def _across(self, row: list[Code], seen: Kind | None) -> Code:
        if found := operators.concatenation(row, down=False):
            return found
        if seen is None:  # The run has no record of one row among several.
            return call("matlab.horzcat", *map(oriented, row), keepdims=True)
        return self._general("horzcat", row, seen)

    def subscripts(self, base: Code, nodes: list[s.Expression]) -> list[Subscript]:
        """The subscripts of an array."""
        found = []
        for place, node in enumerate(nodes):
            self._ends.append(end := indexing.extent(base, place, len(nodes)))
            inner = node.inner if isinstance(node, s.Group) else node
            if isinstance(inner, s.Matrix) and [*map(len, inner.rows)] == [1] and not inner.is_cell:
                inner = inner.rows[0][0]
            is_range = isinstance(inner, s.Range)
            arguments = self.range_arguments(self.bounds(inner)) if is_range else None  # type: ignore[arg-type]
            sub = indexing.subscript(self.value(node), end, arguments)
            if isinstance(inner, s.Matrix) and len(inner.rows) == 1 and sub.form == "list":
                sub = replace(sub, key=self._joined_ranges(inner.rows[0]) or sub.key)
            found.append(sub)
            self._ends.pop()
        return found

    def _joined_ranges(self, nodes: list[s.Expression]) -> Code | None:
        """The subscript ``[2, 5:8]`` as ``np.r_[1, 4:8]``."""
        parts: list[object] = []
        for node in nodes:
            if (
                isinstance(node, s.Range)
                and len(span := self.range_arguments(self.bounds(node)) or []) == 2
            ):
                parts.append(ast.Slice(*(plus(bound, -1).tree for bound in span)))
            elif (item := self.value(node)).is_scalar and item.is_whole:
                parts.append(plus(item, -1))
            else:
                return None
        has_range = any(isinstance(part, ast.Slice) for part in parts)
        return py("np.r_[_0]", tuple(parts)).of(kind("double", "row", True)) if has_range else None

    def _index(self, node: s.Index, seen: Kind) -> Code:
        if isinstance(node.base, s.Field) and self.record.kind(node.base).cls == "function_handle":
            owner, name = self.value(node.base.base), self.value(node.base.name)
            if owner.cls in ("object", "model"):
                args = map(oriented, self.values(node.arguments))
                return as_seen(call("matlab.method", owner, name, *args), seen)
        base = self.value(node.base)
        if base.cls == "function_handle" and not node.braces:
            return as_seen(call(base, *self.values(node.arguments)), seen)
        subs = self.subscripts(base, node.arguments)
        given = [base, *(sub.value for sub in subs)]
        if "several" in self.record.events[node] and node.braces:
            return Code(ast.Starred(call("matlab.contents", *map(oriented, given)).tree))
        found = base.cls != "handle" and indexing.read(base, subs, node.braces, seen)
        return found or self._general("content" if node.braces else "index", given, seen)


def library_name(name: str) -> str:
    """The name of a built-in function in `matclust.matlab`."""
    name = name.replace(".", "_")
    return f"matlab.{name}" if indexing.is_attribute(name) else f"matlab.{name}_"
