"""Writes the Python for statements. In it, ``frame`` is the call in progress."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from matclust.mscript import syntax as s
from matclust.mscript.errors import unsupported
from matclust.mscript.evaluator.expressions import ExpressionWriter, has_end
from matclust.mscript.evaluator.functions import Frame, Variables

if TYPE_CHECKING:
    from matclust.mscript.evaluator.files import File

# By whether a target has braces, and how many subscripts.
_SHORT_WAYS: dict[tuple[bool, int | None], str] = {
    (False, 1): "assign1",
    (False, 2): "assign2",
    (True, 1): "fill_cell",
}


def translate(
    file: File,
    body: list[s.Statement],
    parameters: Iterable[str],
    declared: dict[str, Variables],
    shared: Iterable[str] = (),
) -> Callable[[Variables, Frame], None]:
    """The function that runs statements.

    `declared` are the global and persistent variables already in force. `shared` are those that a
    nested function has from the one around it, whose homes differ from call to call.
    """
    homes, persistent = dict(declared), dict[str, Any]()
    for node in s.walk(body, into_functions=False):
        if isinstance(node, s.Declare):
            home = file.session.globals if node.keyword == "global" else persistent
            homes |= dict.fromkeys(node.names, home)
        elif isinstance(node, s.Evaluate) and isinstance(node.expression, s.Name):
            homes |= dict.fromkeys(file.globals_of(node.expression.name), file.session.globals)
    writer = _Writer(file, {*parameters, *shared, *s.assigned_names(body)}, homes)
    try:
        with writer.indented("def body(v, frame):"):
            for name in shared:
                writer.homes[name] = f"shared{len(writer.homes)}"
                writer.emit(f"{writer.homes[name]} = frame.declared[{name!r}]")
            writer.statements(body)
        code = compile("\n".join(writer.lines), "<script>", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        raise unsupported("blocks or brackets nested this deeply", "如此深的嵌套") from None
    exec(code, writer.namespace)
    return writer.namespace["body"]


def translate_expression(file: File, node: s.Expression, frame: Frame, nargout: int) -> Any:
    """The function of a workspace and its frame that gives an expression's outputs."""
    writer = ExpressionWriter(file, frame.variables, frame.declared)
    code = f"lambda v, frame: at_least({writer.outputs(node, str(nargout))}, {nargout})"
    return eval(code, writer.namespace)


class _Writer(ExpressionWriter):
    def __init__(self, file: File, variables: Iterable[str], homes: dict[str, Any]) -> None:
        super().__init__(file, variables, homes)
        self.lines: list[str] = []
        self.depth = 0
        self.loops = 0

    def emit(self, code: str) -> None:
        self.lines.append(" " * self.depth + code)

    @contextmanager
    def indented(self, heading: str) -> Iterator[None]:
        self.emit(heading)
        self.depth += 1
        self.emit("pass")
        yield
        self.depth -= 1

    def block(self, heading: str, body: list[s.Statement]) -> None:
        with self.indented(heading):
            self.statements(body)

    def statements(self, body: list[s.Statement]) -> None:
        arguments = [node for node in body if isinstance(node, s.Argument)]
        if arguments:
            self.emit(f"read_options(frame, {self.constant(arguments)})")
        for node in body:
            if isinstance(node, (s.Comment, s.FunctionDefinition)):
                continue
            self.emit(f"frame.line = {node.line}")
            self.notify("before", node)
            self.statement(node)
            self.notify("after", node)

    def notify(self, event: str, node: s.Statement) -> None:
        if self.file.session.observer is not None:
            self.emit(f"session.observer.{event}({self.constant(node)}, frame)")

    def statement(self, node: s.Statement) -> None:
        match node:
            case s.Evaluate():
                self._evaluate(node)
            case s.Assign():
                self._assignment(node)
            case s.If(branches=branches):
                self._branches(branches, self.condition)
            case s.Switch(subject=subject, branches=branches):
                self.emit(f"subject = {self.one(subject)}")
                self._branches(branches, lambda case: f"matches(subject, {self.one(case)})")
            case s.For() | s.While():
                self._loop(node)
            case s.Try():
                self.block("try:", node.body)
                with self.indented("except Exception as error:"):
                    target = f"v[{node.variable!r}]" if node.variable else "_"
                    self.emit(f"{target} = session.caught(error)")
                    self.statements(node.handler)
            case s.Jump(keyword=keyword):
                self.emit(keyword if self.loops else "return")
            case s.Declare(names=names):
                for name in names:
                    self.emit(f"frame.declared[{name!r}] = {self.home(name)}")
                    self.emit(f"{self.home(name)}.setdefault({name!r}, v.pop({name!r}, EMPTY))")
            case s.Argument():
                self._argument(node)
            case s.Unsupported(what=what):
                self.emit(f"raise {self.constant(unsupported(what))}")

    def _evaluate(self, node: s.Evaluate) -> None:
        expression = node.expression
        results = f"session.answer(v, {self.outputs(expression, '0')}, {node.echo})"
        if isinstance(expression, s.Name):
            name = expression.name
            shown = f"session.echo({name!r}, {{}})" if node.echo else "{}"
            results = self.variable_or(name, results, shown)
        self.emit(results)

    def _branches(self, branches: list[s.Branch], test: Callable[[s.Expression], str]) -> None:
        for place, branch in enumerate(branches):
            if branch.test is None:
                self.block("else:" if place else "if True:", branch.body)
            elif place:
                at_line = f"setattr(frame, 'line', {branch.line})"
                self.block(f"elif {at_line} or {test(branch.test)}:", branch.body)
            else:
                self.block(f"if {test(branch.test)}:", branch.body)

    def _loop(self, node: s.For | s.While) -> None:
        if isinstance(node, s.While):
            heading = "while True:"
        else:
            values = s.ungrouped(node.values)
            if isinstance(values, s.Range):
                source = f"counted({self.range_parts(values)})"
            else:
                source = f"columns_of({self.one(values)})"
            variable = f"{self.home(node.variable)}[{node.variable!r}]"
            # After a loop that never runs, its variable is empty.
            self.emit(f"values = {source}")
            self.emit(f"{variable} = EMPTY")
            heading = f"for {variable} in values:"
        self.loops += 1
        with self.indented(heading):
            if isinstance(node, s.While):
                self.emit(f"frame.line = {node.line}")
                self.emit(f"if not {self.condition(node.test)}: break")
            self.statements(node.body)
        self.loops -= 1

    def _assignment(self, node: s.Assign) -> None:
        target = node.targets[0]
        if len(node.targets) > 1 or (node.bracketed and not isinstance(target, s.Name)):
            self._assign_several(node)
        elif not self._append(target, node.value):
            value = node.value
            if isinstance(target, s.Index) and not target.braces and _is_deletion(value):
                code = "None"
            elif self.is_list(value):
                code = f"first({self.outputs(value, '1')})"
            else:
                code = self.one(value)
            self._assign(target, code)
        for name in filter(None, map(s.root_name, node.targets if node.echo else [])):
            self.emit(f"session.echo({name!r}, {self.variable_or(name, 'EMPTY')})")

    def _append(self, target: s.Expression, value: s.Expression) -> bool:
        """Write ``x = [x, new]`` or ``x = [x; new]`` so that it need not copy x, if it is one."""
        if not (isinstance(target, s.Name) and isinstance(value, s.Matrix)) or value.is_cell:
            return False
        name, rows = target.name, value.rows
        if not rows or s.dotted_name(rows[0][0]) != name or self.file.session.observer:
            return False
        if len(rows) == 1 and len(rows[0]) == 2 and not self.is_list(rows[0][1]):
            axis, new = 1, self.one(rows[0][1])
        elif len(rows) == 2 and len(rows[0]) == 1:
            axis, new = 0, f"concatenate([{self.several(rows[1])}], 1)"
        else:
            return False
        home = self.home(name)
        self.emit(f"if {name!r} not in {home}: {home}[{name!r}] = {self.one(rows[0][0])}")
        self._change(name, f"append({new}, {axis}")
        return True

    def _change(self, name: str, call: str) -> None:
        """Finish a call with whether a variable is owned, and its value; and assign the result."""
        home = self.home(name)
        owned = f"getrefcount({home}.get({name!r})) == SOLE"
        self.emit(f"{home}[{name!r}] = {call}, {owned}, {home}.get({name!r}))")

    def _assign(self, target: s.Expression, code: str) -> None:
        name = s.root_name(target) or ""
        if isinstance(target, s.Name):
            self.emit(f"{self.home(name)}[{name!r}] = {code}")
        elif isinstance(target, s.Index) and code != "None" and (helper := self._short_way(target)):
            subscripts = self.subscripts(target.arguments, self._root(target), None)
            self._change(name, f"{helper}({code}, {subscripts}")
        else:
            self._change(name, f"store({code}, {self._steps(target)}")

    def _short_way(self, target: s.Index) -> str | None:
        """The helper for ``x(i)``, ``x(i, j)`` or ``x{i}``."""
        form = target.braces, self._fixed_count(target.arguments)
        return _SHORT_WAYS.get(form) if isinstance(target.base, s.Name) else None

    def _steps(self, target: s.Expression) -> str:
        """Code for the steps from a target's variable to the part that is assigned.

        ``end``, and the number of a table's variable, depend on what the steps before lead to.
        Those steps are then named, so as to be evaluated once.
        """
        root, levels = self._root(target), list[s.Index | s.Field]()
        while isinstance(target, (s.Index, s.Field)):
            levels.insert(0, target)
            target = target.base
        steps = []
        for depth, level in enumerate(levels):
            before = f"[{', '.join(f'step{place}' for place in range(depth))}]"
            if isinstance(level, s.Index):
                part = f"existing({root}, {before})" if depth else root
                kind = "{" if level.braces else "("
                step = f"({kind!r}, [{self.subscripts(level.arguments, part, None)}])"
            elif _looks_back(level):
                step = f"('.', field_in({self.one(level.name)}, {root}, {before}))"
            else:
                step = f"('.', {self.one(level.name)})"
            is_named = any(map(_looks_back, levels[depth + 1 :]))
            steps.append(f"step{depth} := {step}" if is_named else step)
        return f"[{', '.join(steps)}]"

    def _root(self, target: s.Expression) -> str:
        name = s.root_name(target) or ""
        return f"{self.home(name)}.get({name!r})"

    def _assign_several(self, node: s.Assign) -> None:
        counts = []
        for place, target in enumerate(node.targets):
            if self.is_list(target):
                self.emit(
                    f"list{place} = single_targets({self._root(target)}, {self._steps(target)})"
                )
            counts.append(f"len(list{place})" if self.is_list(target) else "1")
        total = " + ".join(counts)
        self.emit(f"results = at_least({self.outputs(node.value, total)}, {total})")
        for place, target in enumerate(node.targets):
            start, name = " + ".join(["0", *counts[:place]]), s.root_name(target) or ""
            if self.is_list(target):
                targets = f"list{place}"
                is_cells = isinstance(target, s.Index) and isinstance(target.base, s.Name)
                if len(node.targets) == 1 and is_cells:
                    # `[varargout{1:0}] = f()` takes a first output, if f gives one.
                    targets += " or [[('{', [1.0])]]"
                self.emit(f"store_each({self.home(name)}, {name!r}, {targets}, results[{start} :])")
            elif name:
                self._assign(target, f"results[{start}]")
        self.emit("del results")

    def _argument(self, node: s.Argument) -> None:
        """Fill in an argument's default, convert it, and call its validators."""
        target: s.Expression = s.Name(node.line, node.name)
        given = f"{node.name!r} in v"
        if node.option:
            target = s.Field(node.line, target, s.Text(node.line, node.option))
            given = f"{node.option!r} in v[{node.name!r}]"
        if node.default:
            with self.indented(f"if not {given}:"):
                self._assign(target, self.one(node.default))
        with self.indented(f"if {given if node.option else node.name != '~'}:"):
            self._assign(target, f"conform(session, {self.one(target)}, {self.constant(node)})")
            for validator in node.validators:
                if isinstance(validator, s.Name):
                    validator = s.Index(node.line, validator, [target], braces=False)
                self.emit(self.outputs(validator, "0"))


def _looks_back(level: s.Index | s.Field) -> bool:
    """Whether a step of a target depends on the value that it indexes."""
    if isinstance(level, s.Index):
        return has_end(level.arguments)
    return not isinstance(level.name, s.Text) or level.name.is_string


def _is_deletion(value: s.Expression) -> bool:
    """Only a literal ``[]`` or ``''`` deletes."""
    if isinstance(value, s.Text):
        return not (value.value or value.is_string)
    return isinstance(value, s.Matrix) and not (value.rows or value.is_cell)
