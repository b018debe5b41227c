"""Statements and functions, as lines of Python."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import TextWrapper, indent

from matclust.mscript import syntax as s
from matclust.mscript.display.entries import width_of
from matclust.mscript.evaluator.files import File
from matclust.mscript.port import kinds, plots, toolbox
from matclust.mscript.port.assignments import Assignments, assigned
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    Unportable,
    call,
    dotted,
    empty,
    library_call,
    listed,
    oriented,
    plus,
    py,
)
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.operators import truth
from matclust.mscript.port.project import Project, counts_outputs, mentions
from matclust.mscript.port.record import called_name

SECTION = "# %%"
_NO_EFFECT = ("clc", "clear", "clearvars", "pause", "more", "echo")


def comment_lines(text: str) -> list[str]:
    """Text as comments, whatever line breaks and control characters it holds."""
    lines = (
        "".join(x if x.isprintable() else " " for x in line) for line in text.splitlines() or [""]
    )
    return [f"# {line.lstrip('% ')}".rstrip() for line in lines]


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


class Statements(Assignments):
    """Translates one script or function into `lines`."""

    def __init__(self, project: Project, file: File) -> None:
        super().__init__(project, file)
        self.lines: list[str] = []
        self.function: s.FunctionDefinition | None = None
        self._depth = self._statements = 0

    def write(self, template: str, *parts: Code) -> None:
        """A line of ours, with the code of `parts` in place of each ``{}``."""
        try:
            texts = [ast.unparse(part.tree) for part in parts]
        except ValueError:  # Before Python 3.12, a backslash cannot be inside an f-string's braces.
            raise Unportable("this text") from None
        self.lines.append("    " * self._depth + template.format(*texts))
        self._statements += 1

    def comment(self, text: str) -> None:
        """Lines of comment."""
        self.lines += ["    " * self._depth + line for line in comment_lines(text)]

    @contextmanager
    def indented(self) -> Iterator[None]:
        """The block under a line that ends in a colon."""
        self._depth, before = self._depth + 1, self._statements
        try:
            yield
            if self._statements == before:
                self.write("pass")
        finally:
            self._depth -= 1

    def body(self, nodes: list[s.Statement]) -> None:
        """Statements in order, with the author's blank lines between them."""
        for place, node in enumerate(nodes):
            if place and node.line > nodes[place - 1].last_line + 1:
                self.lines.append("")
            start, depth = len(self.lines), self._depth
            for name, definition in self.flow.started[node].items():
                variable = self.flow.defined[definition]
                if variable.is_changed:
                    variable.kind |= (
                        kinds.EMPTY if variable.kind.layout == "scalar" else kinds.UNKNOWN
                    )
                value = empty(variable.kind) if variable.is_changed else py("None")
                self.write("{}", assigned(dotted(self.project.name(name)), value))
            try:
                self._statement(node)
            except Unportable as obstacle:
                self._unported(node, str(obstacle))
            if node.comment and node.comment.strip("% "):
                self._remark(node.comment, start, depth)

    def _remark(self, text: str, start: int, depth: int) -> None:
        """A statement's comment: after it if there is room, and otherwise above it."""
        remarks = comment_lines(text)
        is_short = self.lines[start:] and width_of(self.lines[start] + remarks[0]) <= 86
        if is_short and len(remarks) == 1:
            self.lines[start] += f"  {remarks[0]}"
        else:
            self.lines[start:start] = ["    " * depth + remark for remark in remarks]

    def _unported(self, node: s.Statement, what: str) -> None:
        self.project.unported[self.place(node)] = what
        self.comment(f"Not ported: {self.file.program.lines[node.line - 1].strip()}")
        self.write("{}", py("raise NotImplementedError(_0)", f"cannot port {what}"))

    def _statement(self, node: s.Statement) -> None:
        is_code = not isinstance(node, (s.Comment, s.FunctionDefinition))
        if is_code and "ran" not in self.record.events[node]:
            self.project.never_ran.add(self.place(node))
        self.statement = node
        match node:
            case s.Comment(is_section=True) if not self._depth:
                self.lines += ["", SECTION + comment_lines(" ".join(node.text.splitlines()))[0][1:]]
            case s.Comment():
                self.comment(node.text)
            case s.Evaluate():
                self._evaluate(node)
            case s.Assign():
                self._assign(node)
            case s.If() | s.Switch():
                self._branches(node)
            case s.For():
                self._for(node)
            case s.While():
                self._block("while {}:", [truth(self.value(node.test))], node.body)
            case s.Try():
                self._block("try:", [], node.body)
                names = [dotted(self.project.name(node.variable))] if node.variable else []
                self._block(f"except Exception{' as {}' * len(names)}:", names, node.handler)
            case s.Jump(keyword="return"):
                self._return()
            case s.Jump():
                self.write("break" if node.keyword == "break" else "continue")
            case s.FunctionDefinition() if self.function is None:
                pass
            case _:
                raise Unportable(getattr(node, "keyword", "this kind of statement"))

    def _block(self, header: str, parts: list[Code], body: list[s.Statement]) -> None:
        self.write(header, *parts)
        with self.indented():
            self.body(body)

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
        has_value = self.record.kind(node.expression) != kinds.UNKNOWN
        result = self.calls(node.expression, *called, int(has_value))[0] if called else None
        result = result or self.value(node.expression)
        self._make_room(node, result)
        if not has_value:
            self.write("{}", result)
        elif isinstance(node.expression, s.Name) and not called:
            self._echo(node.expression.name, result, node.echo)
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
            self.write("{}", assigned(saved, call("matlab.variables_in", *args)))
            values = [py("_0[_1]", saved, name).of(self.record.kind(node, name)) for name in names]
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

    def _branches(self, node: s.If | s.Switch) -> None:
        tests = [branch.test and self._test(node, branch.test) for branch in node.branches]
        for place, (test, branch) in enumerate(zip(tests, node.branches, strict=True)):
            if test:
                self._block("elif {}:" if place else "if {}:", [test], branch.body)
            else:
                self._block("else:" if place else "if True:", [], branch.body)

    def _test(self, node: s.If | s.Switch, test: s.Expression) -> Code:
        if isinstance(node, s.If):
            return truth(self.value(test))
        subject = self.value(node.subject)
        if isinstance(test, s.Matrix) and test.is_cell:
            return py("_0 in _1", subject, tuple(x for row in test.rows for x in self.values(row)))
        return py("_0 == _1", subject, self.value(test))

    def _for(self, node: s.For) -> None:
        variable, values = self.flow.variable(node, node.variable), node.values
        while isinstance(values, s.Group):
            values = values.inner
        span = self.range_arguments(self.bounds(values)) if isinstance(values, s.Range) else None
        if span and variable.from_zero:
            items = call("range", plus(span[1], -1)).of(kinds.INTEGER)
        elif span:
            variable.from_zero, items = False, call("range", *span).of(kinds.INTEGER)
        else:
            variable.from_zero, items = False, self._columns(self.value(values))
        variable.kind |= items.kind
        name = dotted(self.project.name(node.variable))
        self.write("for {} in {}:", name, items)
        with self.indented():
            if (value := self.held(variable, name.of(items.kind))).tree is not name.tree:
                self.write("{}", assigned(name, value))
            self.body(node.body)

    def _columns(self, values: Code) -> Code:
        """What a loop over an array goes through."""
        if values.layout in ("row", "short") and (values.is_number or values.cls == "string"):
            return listed(values).of(values.kind.laid("scalar"))
        if values.is_number and values.is_true_matrix:
            return values.then("_0.T", layout="column")
        if values.cls == "cell" and values.layout in ("row", "short"):
            return values.then("_0[:, np.newaxis]", layout="scalar")
        if values.is_scalar or (values.is_number and values.layout == "column"):
            return values.then("_0" if values.cls == "char" else "[_0]")
        if values.layout == "unknown":
            return call("np.ravel", values).of(kinds.FLOAT)
        raise Unportable("a loop over this kind of value")

    def _return(self) -> None:
        if self.function is None:
            self.write("raise SystemExit")
        elif self.function.outputs == ["varargout"]:
            self.write("return tuple(varargout) if nargout > 1 else next(iter(varargout), None)")
        elif "varargout" in self.function.outputs:
            raise Unportable("varargout after other outputs")
        else:
            names = [dotted(self.project.name(name)) for name in self.function.outputs]
            self.write(f"return {', '.join(['{}'] * len(names))}", *names)

    def define(self, function: s.FunctionDefinition) -> None:
        """A function, with the comments that open it as its docstring."""
        self.function, body = function, function.body
        fixed = [name for name in function.parameters if name != "varargin"]
        names, counts_inputs = self.parameter_names(fixed), mentions(function, "nargin")
        has_options = counts_inputs or mentions(function, "exist")
        signature = [f"{name}=None" if has_options else name for name in names]
        signature += ["*varargin"] * ("varargin" in function.parameters)
        signature += ["nargout=1"] * counts_outputs(function)
        self.write(f"def {{}}({', '.join(signature)}):", dotted(self.project.name(function)))
        with self.indented():
            opening = []
            while body and isinstance(body[0], s.Comment):
                opening += [line[2:] for line in comment_lines(body[0].text)]
                body = body[1:]
            if text := "\n    ".join(opening).strip():
                ending = "\n    " if "\n" in text else ""
                docstring = ast.Module([ast.Expr(ast.Constant(text + ending))], [])
                self.write("{}", Code(docstring))
            self._prologue(function, names, counts_inputs)
            self.body(body)
            if function.outputs:
                try:
                    self._return()
                except Unportable as obstacle:
                    self.project.unported[self.place(function)] = str(obstacle)

    def _prologue(self, function: s.FunctionDefinition, names: list[str], counts: bool) -> None:
        has_rest = "varargin" in function.parameters
        if counts:
            given = f"sum(arg is not None for arg in [{', '.join(names)}])"
            terms = [given] * bool(names) + ["len(varargin)"] * has_rest
            self.write(f"nargin = {' + '.join(terms) or 0}")
        for name in function.parameters:
            variable = self.flow.variable(function, name)
            if name == "varargin":
                variable.kind = kind("cell", "row")
            elif name != "~":
                code = dotted(self.project.name(name)).of(variable.kind)
                if function in self.project.handled and code.is_vector and code.is_number:
                    self.write("{}", assigned(code, call("np.ravel", code)))
                if (value := self.held(variable, code)).tree is not code.tree:
                    guard = (
                        f"{{}} = None if {code.tree.id} is None else {{}}" if counts else "{} = {}"
                    )
                    self.write(guard, code, value)
