"""Writes the Python for expressions.

In that code ``v`` is the workspace and ``session`` the run. It keeps no temporary variable, since a
stray reference to an array would make the next assignment to one of its elements copy it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from matclust.mscript import operators, registry, values
from matclust.mscript import syntax as s
from matclust.mscript.evaluator.scope import Scope

if TYPE_CHECKING:
    from matclust.mscript.evaluator.files import File

# These name a table's variables, or print, after the variables that they are given.
_READ_ARGUMENT_NAMES = frozenset([
    "table", "addvars", "array2table", "cell2table", "join", "innerjoin", "outerjoin", "display",
    "celldisp", "gscatter",
])  # fmt: skip
_NATIVE = {symbol: symbol for symbol in ("+", "-", "*", "==", "<", "<=", ">", ">=")} | {"~=": "!="}
# By which subscripts are colons.
_SHORT_WAYS: dict[tuple[bool, ...], str] = {
    (False,): "paren1",
    (False, False): "paren2",
    (False, False, False): "paren3",
    (False, True): "row_of",
    (True, False): "column_of",
}


class _Subscripted(NamedTuple):
    """What an ``end`` may refer to: `value`, provided that `condition` holds."""

    value: str
    condition: str | None
    place: str
    total: str


class ExpressionWriter(Scope):
    """Translates the expressions of one body."""

    def __init__(self, file: File, variables: Iterable[str], homes: dict[str, Any]) -> None:
        super().__init__(file, variables, homes)
        self.subscripted: list[_Subscripted] = []

    def one(self, node: s.Expression) -> str:
        """Code for an expression's single value."""
        if not self.is_list(node):
            return self.observed(node, self._one(node))
        if self.file.session.observer is None:
            if isinstance(node, s.Field) and not self._package_function(node):
                return f"dot1(session, {self.one(node.base)}, {self.one(node.name)})"
            if isinstance(node, s.Index) and self._fixed_count(node.arguments) == 1:
                return self._applied(node, "braces1")
        return f"only({self.outputs(node, '1')})"

    def _fixed_count(self, nodes: list[s.Expression]) -> int | None:
        """How many values some arguments give, unless that is known only as they run."""
        return None if any(map(self.is_list, nodes)) else len(nodes)

    def _one(self, node: s.Expression) -> str:
        match node:
            case s.Number(value=value):
                is_plain = isinstance(value, float) and math.isfinite(value)
                return repr(value) if is_plain else self.constant(values.normal(value))
            case s.Text(value=text, is_string=is_string):
                return self.constant(values.strings([text]) if is_string else text)
            case s.Name(name=name):
                return self.variable_or(name, f"{self.function(name)}.one()")
            case s.Colon():
                return "COLON"
            case s.End():
                return self._end()
            case s.Group(inner=inner):
                return self.one(inner)
            case s.Unary(operator=operator, operand=operand):
                return f"op_{operators.UNARY[operator]}({self.one(operand)})"
            case s.Binary():
                return self._binary(node)
            case s.Range():
                return f"colon({self.range_parts(node)})"
            case s.Matrix():
                return self._matrix(node)
            case s.Index():
                return self._parentheses(node)
            case s.Handle(name=name):
                return self.function(name)
            case s.Lambda():
                return self._anonymous(node)
        return f"session.misplaced({self.constant(s.source_text(node))})"

    def _binary(self, node: s.Binary) -> str:
        # A long sum leans left, and is folded in a loop: Python limits how deeply calls may nest.
        chain = [node]
        while isinstance(chain[-1].left, s.Binary):
            chain.append(chain[-1].left)
        if len(chain) > 40 and all(link.operator in operators.INFIX for link in chain):
            pairs = (
                f"(op_{operators.INFIX[x.operator]}, {self.one(x.right)})" for x in chain[::-1]
            )
            return f"fold({self.one(chain[-1].left)}, {', '.join(pairs)})"
        if node.operator in ("+", "-") and self._is_row(node.left) and self._is_row(node.right):
            rows = f"{self._row(node.left)}, {self._row(node.right)}"
            return f"combine_rows(op_{operators.INFIX[node.operator]}, {rows})"
        left, right = self.one(node.left), self.one(node.right)
        if node.operator in operators.INFIX:
            return self._inlined(node, f"op_{operators.INFIX[node.operator]}({left}, {right})")
        word = "and" if node.operator == "&&" else "or"
        return f"(scalar_truth({left}) {word} scalar_truth({right}))"

    def _is_row(self, node: s.Expression) -> bool:
        match node:
            case s.Index(base=s.Name(name=name), arguments=[row, s.Colon()], braces=False):
                is_plain = not (has_end([row]) or self.is_list(row) or self.file.session.observer)
                return is_plain and name in self.variables
        return False

    def _row(self, node: Any) -> str:
        """Code for the array and the row number of an expression that `_is_row`."""
        name = node.base.name
        return f"{self.variable_or(name, self.function(name))}, {self.one(node.arguments[0])}"

    def _inlined(self, node: s.Binary, general: str) -> str:
        """For the likes of ``k - 1``, Python's own operator if the variables hold real scalars."""
        if node.operator not in _NATIVE or self.file.session.observer:
            return general
        operands, tests = [], []
        for operand in (node.left, node.right):
            if isinstance(operand, s.Name) and operand.name in self.variables:
                operands.append(f"{self.home(operand.name)}[{operand.name!r}]")
                tests.append(f"type({self.home(operand.name)}.get({operand.name!r})) is float")
            elif isinstance(operand, s.Number) and isinstance(operand.value, float):
                operands.append(self.one(operand))
            elif isinstance(operand, s.End):
                operands.append(self._end())
            else:
                return general
        native = f" {_NATIVE[node.operator]} ".join(operands)
        return f"({native} if {' and '.join(tests) or True} else {general})"

    def condition(self, node: s.Expression) -> str:
        """Code for the test of an ``if`` or ``while``, where ``|`` and ``&`` may short-circuit."""
        return f"is_true({self._short_circuit(node)})"

    def _short_circuit(self, node: s.Expression) -> str:
        if isinstance(node, s.Group):
            return self.observed(node, self._short_circuit(node.inner))
        if not (isinstance(node, s.Binary) and node.operator in ("|", "&")):
            return self.one(node)
        outcome, left, right = node.operator == "|", node.left, self._short_circuit(node.right)
        rest = f"op_{operators.INFIX[node.operator]}(left, {right})"
        choice = f"lambda left: {outcome} if decides(left, {outcome}) else {rest}"
        return self.observed(node, f"({choice})({self._short_circuit(left)})")

    def range_parts(self, node: s.Range) -> str:
        """Code for a range's start, step and stop."""
        step = self.one(node.step) if node.step else "1.0"
        return f"{self.one(node.start)}, {step}, {self.one(node.stop)}"

    def _matrix(self, node: s.Matrix) -> str:
        numbers = [list(map(_literal, row)) for row in node.rows]
        if (
            not node.is_cell
            and len(set(map(len, numbers))) == 1
            and not any(None in row for row in numbers)
        ):
            return self.constant(values.normal(np.array(numbers)))
        if not node.rows:
            return "cell_row()" if node.is_cell else "EMPTY"
        template = "cell_row({})" if node.is_cell else "concatenate([{}], 1)"
        rows = [template.format(self.several(row)) for row in node.rows]
        return rows[0] if len(rows) == 1 else f"concatenate([{', '.join(rows)}], 0)"

    def is_list(self, node: s.Expression) -> bool:
        """Whether an expression may give any number of values, as ``c{:}`` and ``s.a`` do."""
        return isinstance(node, s.Field) or (isinstance(node, s.Index) and node.braces)

    def several(self, nodes: list[s.Expression]) -> str:
        """Code for a list of arguments or elements."""
        return ", ".join(map(self._spread, nodes))

    def _spread(self, node: s.Expression) -> str:
        return f"*{self.outputs(node, '1')}" if self.is_list(node) else self.one(node)

    def subscripts(self, nodes: list[s.Expression], value: str, condition: str | None) -> str:
        """Code for the subscripts of `value`, in which a range may stay a Python ``range``."""
        parts = []
        counts = [self._count(node) for node in nodes]
        for place, node in enumerate(nodes):
            before = " + ".join(counts[:place]) or "0"
            self.subscripted.append(_Subscripted(value, condition, before, " + ".join(counts)))
            if isinstance(node, s.Range) and self.file.session.observer is None:
                parts.append(f"span({self.range_parts(node)})")
            else:
                parts.append(self._spread(node))
            self.subscripted.pop()
        return ", ".join(parts)

    def _count(self, subscript: s.Expression) -> str:
        """Code for how many subscripts one stands for, which matters to an ``end`` beside it."""
        match subscript:
            case s.Index(base=s.Name() as cells, arguments=[s.Colon()], braces=True):
                return f"numel({self.one(cells)})"
        return "1"

    def _end(self) -> str:
        """In ``x(min(end, 3))``, ``end`` belongs to the innermost name that is a variable."""
        code = "session.misplaced('end')"
        for value, condition, place, count in self.subscripted:
            here = f"end_of({value}, {place}, {count})"
            code = f"({here} if {condition} else {code})" if condition else here
        return code

    def _package_function(self, node: s.Expression) -> str | None:
        """The name of a function such as ``containers.Map``."""
        name = s.dotted_name(node) if isinstance(node, s.Field) else None
        return (
            name if name in registry.homes() and s.root_name(node) not in self.variables else None
        )

    def _applied(self, node: s.Index, helper: str, before: str = "") -> str:
        """Code for ``helper(base, before, subscripts)``."""
        base = node.base
        if isinstance(base, s.Name):
            name, home = base.name, self.home(base.name)
            arguments = self.subscripts(node.arguments, f"{home}[{name!r}]", f"{name!r} in {home}")
            if name in _READ_ARGUMENT_NAMES:
                names = [x.name if isinstance(x, s.Name) else "" for x in node.arguments]
                arguments = f"*session.naming({self.constant(names)}, {arguments})"
            value = self.observed(base, self.variable_or(name, self.function(name)))
            return f"{helper}({self.one(base) if node.braces else value}, {before}{arguments})"
        if name := self._package_function(base) or "":
            value = self.function(name)
        elif isinstance(base, s.Field) and not node.braces:
            value = f"callee(session, {self.one(base.base)}, {self.one(base.name)})"
            value = self.observed(base, value)
        else:
            value = self.one(base)
        if not has_end(node.arguments):
            arguments = self.subscripts(node.arguments, "", None)
            match node:
                case s.Index(base=s.Field(base=s.Name(name=name)), arguments=[rows, *_]):
                    if isinstance(rows, (s.Text, s.Matrix)) or getattr(rows, "braces", False):
                        arguments = (
                            f"*with_row_numbers({self.home(name)}.get({name!r}), {arguments})"
                        )
            return f"{helper}({value}, {before}{arguments})"
        held = f"base{len(self.subscripted)}"
        arguments = self.subscripts(node.arguments, held, f"not isinstance({held}, Function)")
        return f"(lambda {held}: {helper}({held}, {before}{arguments}))({value})"

    def _parentheses(self, node: s.Index) -> str:
        base, arguments = node.base, node.arguments
        if (
            isinstance(base, s.Name)
            and base.name not in self.variables
            and base.name not in _READ_ARGUMENT_NAMES
            and not has_end(arguments)
        ):
            function = f"{self.function(base.name)}.one"
            callee = self.variable_or(base.name, function, "partial(paren, {})")
            return f"{callee}({self.several(arguments)})"
        is_fixed = self._fixed_count(arguments)
        colons = tuple(isinstance(argument, s.Colon) for argument in arguments)
        return self._applied(node, _SHORT_WAYS.get(colons, "paren") if is_fixed else "paren")

    def outputs(self, node: s.Expression, nargout: str) -> str:
        """Code for the sequence of an expression's values, when `nargout` are wanted."""
        if name := self._package_function(node):
            code = f"{self.function(name)}.call([], {nargout})"
        elif isinstance(node, s.Field):
            code = f"dot(session, {self.one(node.base)}, {self.one(node.name)}, {nargout})"
        elif isinstance(node, s.Index) and node.braces:
            code = self._applied(node, "braces")
        elif isinstance(node, s.Index):
            code = self._applied(node, "paren_outputs", f"{nargout}, ")
        elif isinstance(node, s.Name):
            call = f"{self.function(node.name)}.call([], {nargout})"
            code = self.variable_or(node.name, call, "[{}]")
        else:
            return f"[{self.one(node)}]"
        return self.observed(node, code, "note_outputs")

    def _anonymous(self, node: s.Lambda) -> str:
        used = {x.name for x in s.walk(node.body) if isinstance(x, s.Name)}
        pairs = (f"({name!r}, {self.home(name)})" for name in sorted(used - {*node.parameters}))
        captured = f"captures({', '.join(pairs)})"
        outer = self.variables, self.homes, self.subscripted
        self.variables, self.homes, self.subscripted = {*self.variables, *node.parameters}, {}, []
        body = f"at_least({self.outputs(s.ungrouped(node.body), 'nargout')}, nargout)"
        self.variables, self.homes, self.subscripted = outer
        if "nargin" in used:
            body = f"(v.update(nargin=float(nargin)) or {body})"
        text, parameters = self.constant(s.source_text(node)), self.constant(node.parameters)
        return f"Anonymous({text}, {parameters}, lambda v, nargout, nargin: {body}, {captured})"


def has_end(nodes: list[s.Expression]) -> bool:
    """Whether ``end`` appears in any of these expressions."""
    return any(isinstance(node, s.End) for node in s.walk(nodes))


def _literal(node: s.Expression) -> float | None:
    """The value of a real number, with or without a minus sign."""
    if isinstance(node, s.Unary) and node.operator == "-":
        number = _literal(node.operand)
        return None if number is None else -number
    return node.value if isinstance(node, s.Number) and isinstance(node.value, float) else None
