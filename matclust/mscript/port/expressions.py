"""Expressions: each is tried as an idiom, and is otherwise left to `matclust.matlab`."""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from dataclasses import replace

from matclust.mscript import operators as runner_operators
from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.port import indexing, kinds, operators
from matclust.mscript.port.code import (
    Code,
    Unportable,
    as_floats,
    as_seen,
    assigned,
    call,
    callee,
    constant,
    dotted,
    flat,
    is_attribute,
    method_call,
    need,
    plus,
    py,
    scalar,
)
from matclust.mscript.port.fallback import library_call, oriented
from matclust.mscript.port.figures import properties
from matclust.mscript.port.flow import part_name
from matclust.mscript.port.indexing import Subscript
from matclust.mscript.port.kinds import CONTAINERS, Kind, kind
from matclust.mscript.port.project import Place, Project
from matclust.mscript.port.record import ITEMS

# The methods and functions whose result may share the memory of the array that they are given.
_VIEW_METHODS = ("ravel", "reshape", "to_numpy")
_VIEW_FUNCTIONS = ("np.atleast_1d", "np.atleast_2d", "np.atleast_3d", "np.diag", "np.ravel")


class Expressions:
    """Translates the expressions of one script or function. Subclasses add the calls."""

    def __init__(self, project: Project, file: File) -> None:
        self.project, self.file = project, file
        self.record, self.flow = project.record, project.flow
        self.function: s.FunctionDefinition | None = None
        self.statement = s.Statement(0)  # The one being translated.
        self.prelude: list[Code] | None = None  # Lines to go before it, if it can have any.
        self.preallocated: set[s.Node] = set()  # The targets whose arrays are large enough.
        self.counting_inputs: set[s.Node | None] = set()  # The functions that need `nargin`.
        self.globals: defaultdict[s.Node | None, set[str]] = defaultdict(set)  # By function.
        self.left_out: list[str] = []  # The properties of figures that it does not set.
        self._ends: list[Code] = []  # What ``end`` means in each subscript that is open.

    def place(self, node: s.Node) -> Place:
        """Where a node is."""
        return Place(self.file.program.file, node.line)

    def name(self, name: str) -> Code:
        """A variable's name in Python. A persistent one is global, and named after its function."""
        if self.function and (self.function, name) in self.flow.lasting:
            return self.helper(f"{self.function.name}_{name}")
        return dotted(self.project.name(name))

    def helper(self, name: str) -> Code:
        """A variable that only the port has."""
        return dotted(self.project.helper(name))

    def once(self, value: Code, name: str) -> Code | None:
        """A value that may be written twice, being put in a variable first if it is computed."""
        if not any(isinstance(node, (ast.Call, ast.BinOp)) for node in ast.walk(value.tree)):
            return value
        if self.prelude is None:
            return None
        # An earlier value of this statement may have the name.
        variable = self.helper(f"{name}{len(self.prelude) or ''}")
        self.prelude.append(assigned(variable, value))
        return replace(value, tree=variable.tree, is_copy=False)

    def calls(self, node: s.Expression, name: str, args: list[s.Expression], n: int) -> list[Code]:
        """A call of a function for `n` outputs."""
        raise NotImplementedError

    def function_value(self, node: s.Expression, seen: Kind) -> Code | None:
        """An expression that makes a function handle, calls one, or tests ``nargin``."""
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
        if found := self.function_value(node, seen):
            return found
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
                if is_division and a.is_scalar and self.record.events[node] & {"inf", "nan"}:
                    # Python's own numbers refuse to be divided by zero.
                    return call("np.divide", a, scalar(b)).of(kinds.FLOAT)
                return self.binary(operator, a, b, seen)
            case s.Range():
                if span := self.span(node):
                    return call("np.arange", *span).of(kind("double", "row", True))
                return library_call("colon", self._bounds(node), seen)
            case s.Matrix():
                return self._brackets(node, seen)
            case s.Index():
                return self._index(node, seen)
            case s.Field():
                return self._field(node, seen)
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

    def has_artist(self, *values: Code) -> bool:
        """Whether one of some values is a matplotlib object, which the runner cannot take."""
        return self.project.style.matplotlib and any(value.cls == "handle" for value in values)

    def _general(self, name: str, args: list[Code], seen: Kind) -> Code:
        """The function of `matclust.matlab` that does what some syntax does."""
        need(not self.has_artist(*args))
        return library_call(name if is_attribute(name) else f"{name}_", args, seen)

    def binary(self, operator: str, a: Code, b: Code, seen: Kind) -> Code:
        """An infix operator."""
        is_summed = operator == "*" and not (a.is_scalar or b.is_scalar)
        is_left_to_runner = is_summed and self.project.style.same_rounding
        found = None if is_left_to_runner else operators.binary(operator, a, b)
        return found or self._general(runner_operators.INFIX[operator], [a, b], seen)

    def _variable(self, node: s.Name, seen: Kind) -> Code:
        variable, code = self.flow.used(node), self.name(node.name)
        assert variable is not None
        if variable.is_lambda_parameter:
            if variable.kind.layouts:  # It goes through the elements of an array.
                return code.of(variable.kind)
            is_vector = seen.cls == "double" and seen.layout in kinds.VECTORS
            if is_vector and self.project.calls_back:
                return call("np.ravel", code).of(seen)
            return as_seen(code, seen)
        if any(owner in self.project.handled for owner, _ in variable.definitions):
            variable.kind |= seen  # It is a parameter, whose callers only the run knows.
        if variable.from_zero:
            return plus(code.of(kinds.INTEGER), 1)
        if variable.kind.layouts:
            return code.of(variable.kind)
        # Kinds only widen, so until its assignments have been translated, hope that it is whole.
        return code.of(replace(seen, fractional=False) if self.project.is_first_pass else seen)

    def _field(self, node: s.Field, seen: Kind) -> Code:
        base, key = self.value(node.base), self.value(node.name)
        if self.has_artist(base):
            return properties.get(base, key)
        if "several" not in self.record.events[node]:
            found = indexing.field(base, key, self._in_part(part_name(node), seen))
            return found or self._general("field", [base, key], seen)
        if base.cls == "structs":
            each = self.helper("each")
            items = py("[_0[_1] for _0 in _2]", each, key, flat(base))
        else:
            items = call("matlab.fields", base, key)
        return self._list(node, items)

    def _list(self, node: s.Expression, items: Code) -> Code:
        """A list such as ``c{:}``, which has the kind of its items."""
        return Code(ast.Starred(items.tree), self.record.kind(node, ITEMS) | self.record.kind(node))

    def unshared(self, value: Code, will_change: bool = False, inside: bool = False) -> Code:
        """A value to be kept, copied if it or its source is changed; or if `inside`, its parts."""
        names = [node for node in s.walk(value.source or []) if isinstance(node, s.Name)]
        if value.cls in CONTAINERS and not callee(value).startswith("matlab."):
            holders = [x for x in map(self.flow.used, names) if x and x.kind.cls in CONTAINERS]
            if holders and (inside or any(holder.is_changed_inside for holder in holders)):
                return value.then("matlab.copied(_0)")
        is_mutable = value.cls in ("struct", "table") or value.layout not in ("scalar", "unknown")
        if value.is_copy or not is_mutable:
            return value
        viewed = _viewed(value.tree)
        if not isinstance(viewed, ast.Name):  # Nothing else holds it, but it may be read-only.
            is_written_view = will_change and viewed is not value.tree
            return value.then("_0.copy()") if is_written_view and _may_be_locked(value) else value
        roots = (self.flow.used(x) for x in names if self.name(x.name).tree.id == viewed.id)
        is_copied = will_change or any(root and root.is_changed for root in roots)
        if is_copied and (array := method_call(value.tree, "ravel")):
            return call(py("_0.flatten", array), order="F").of(value.kind)
        copy = "matlab.copied(_0)" if value.cls == "mixed" else "_0.copy()"  # It may be text.
        return value.then(copy) if is_copied else value

    def contained(self, value: Code, part: str, inside: bool = False) -> Code:
        """A value to be put in a field or cell. If its elements change, they may not stay whole."""
        self.note_form(value, part)
        will_change = part in self.flow.changed_parts
        if will_change and value.cls == "double" and value.is_whole and not value.is_scalar:
            return as_floats(value)
        return self.unshared(value, will_change, inside)

    def note_form(self, value: Code, part: str) -> None:
        """Note if a field or cell gets more dimensions than its size needs, as a cluster of one."""
        smaller = {"row", "scalar"} if value.layout == "matrix" else {"scalar"}
        if value.is_number and not value.is_scalar and value.seen.layouts & smaller:
            self.project.oversized[part] |= value.kind.layouts

    def _in_part(self, part: str, seen: Kind) -> Kind:
        """The kind of what is read from a field or cell, with any layout that it may be held in."""
        if seen.cls != "double" or seen.layout not in ("row", "scalar"):
            return seen
        held = self.project.oversized[part]
        if seen.layout == "row":
            return seen | Kind(layouts=frozenset(held & {"matrix"}))
        return seen | Kind(layouts=frozenset(sorted(held & {"row", "column"})[:1]))

    def _bounds(self, node: s.Range) -> list[Code]:
        """A range's start, step and stop."""
        step = self.value(node.step) if node.step else constant(1)
        return [scalar(part) for part in (self.value(node.start), step, self.value(node.stop))]

    def span(self, node: s.Expression) -> list[Code]:
        """The arguments of Python's ``range`` for a range of whole numbers, and otherwise none."""
        if not isinstance(node, s.Range):
            return []
        start, step, stop = bounds = self._bounds(node)
        are_numbers = all(x.is_number or x.cls == "unknown" for x in bounds)
        if not are_numbers or type(step.value) is not int:
            return []
        if not start.is_whole:
            if start.source and self.record.events[start.source]:  # It was not always whole.
                return []
            start = py("int(_0)", start).of(kinds.INTEGER)
        if not stop.is_whole:
            stop = py("int(_0)" if step.value > 0 else "math.ceil(_0)", stop).of(kinds.INTEGER)
        stop = plus(stop, 1 if step.value > 0 else -1)
        if step.value != 1:
            return [start, stop, step]
        return [stop] if start.value == 0 else [start, stop]

    def _brackets(self, node: s.Matrix, seen: Kind) -> Code:
        rows = [self.values(row) for row in node.rows if row]
        if node.is_cell:
            return operators.cell_literal(rows) or self._cells(rows, seen)
        items = [item for row in rows for item in row]
        if self.project.style.matplotlib and items and {x.cls for x in items} == {"handle"}:
            arrays = [x.then("*_0") if "array" in x.seen.names else x for x in items]
            return py("_0", arrays).of(seen)
        if not rows:
            return py("np.empty(0)").of(kinds.EMPTY)
        if len(rows) > 1 and len(set(map(len, rows))) == 1 and (found := operators.literal(rows)):
            return found
        joined = [self.across(row, seen if len(rows) == 1 else None) for row in rows]
        return operators.concatenation(joined, down=True) or self._general("vertcat", joined, seen)

    def _cells(self, rows: list[list[Code]], seen: Kind) -> Code:
        need(not any(self.has_artist(*row) for row in rows))
        items = [[x if x.is_list else self.contained(x, "{}") for x in row] for row in rows]
        made = call("matlab.cell_array", *items)
        layout = operators.written_out(rows)[1] if seen == kinds.UNKNOWN else seen.layout
        return made.of(replace(kind("cell", layout), inside=seen.inside))

    def across(self, row: list[Code], seen: Kind | None = None) -> Code:
        """One row in brackets."""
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
            inner = s.ungrouped(node)
            if isinstance(inner, s.Matrix) and [*map(len, inner.rows)] == [1] and not inner.is_cell:
                inner = inner.rows[0][0]
            sub = indexing.subscript(self.value(node), end, self.span(inner))
            if isinstance(inner, s.Matrix) and len(inner.rows) == 1 and sub.form == "list":
                sub = replace(sub, key=self._joined_ranges(inner.rows[0]) or sub.key)
            found.append(sub)
            self._ends.pop()
        return found

    def _joined_ranges(self, nodes: list[s.Expression]) -> Code | None:
        """The subscript ``[2, 5:8]`` as ``np.r_[1, 4:8]``."""
        parts: list[object] = []
        for node in nodes:
            if len(span := self.span(node)) == 2:
                parts.append(ast.Slice(*(plus(bound, -1).tree for bound in span)))
            elif (item := self.value(node)).is_scalar and item.is_whole:
                parts.append(plus(item, -1))
            else:
                return None
        has_range = any(isinstance(part, ast.Slice) for part in parts)
        return py("np.r_[_0]", tuple(parts)).of(kind("double", "row", True)) if has_range else None

    def _index(self, node: s.Index, seen: Kind) -> Code:
        base = self.value(node.base)
        if self.project.style.matplotlib and "array" in base.kind.names | base.seen.names:
            base = base.of(base.kind.laid("row"))
        subs = self.subscripts(base, node.arguments)
        given = [base, *(sub.value for sub in subs)]
        if s.source_text(node) == "varargin{:}":  # However many it held in the run.
            return self._list(node, base)
        if "several" in self.record.events[node] and node.braces:
            picked = indexing.element(base, subs) if base.cls == "cell" else None
            items = flat(picked) if picked else call("matlab.contents", *map(oriented, given))
            return self._list(node, items)
        is_runners = base.cls == "handle" and not self.project.style.matplotlib
        held = self._in_part("{}", seen) if node.braces and base.cls == "cell" else seen
        found = not is_runners and indexing.read(base, subs, node.braces, held)
        return found or self._general("content" if node.braces else "index", given, seen)


def _may_be_locked(value: Code) -> bool:
    """Whether an expression has a call that gives a read-only view."""
    parts = ast.walk(value.tree)
    return any(callee(Code(x)) == "np.diag" or method_call(x, "to_numpy") for x in parts)


def _viewed(tree: ast.AST) -> ast.AST:
    """The innermost part of an expression with which it may share its memory."""
    match tree:
        case ast.Call(args=[array, *_]) if callee(Code(tree)) in _VIEW_FUNCTIONS:
            return _viewed(array)
        case ast.Call(func=ast.Attribute(value=array, attr=method)) if method in _VIEW_METHODS:
            return _viewed(array)
        case ast.Subscript(value=array) | ast.Attribute(value=array) if ast.unparse(array) != "np":
            return _viewed(array)
    return tree
