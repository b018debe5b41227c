"""Bodies of statements, with their branches and loops."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    Unportable,
    as_seen,
    assigned,
    call,
    count,
    empty,
    listed,
    need,
    plus,
    py,
)
from matclust.mscript.port.fallback import oriented
from matclust.mscript.port.operators import truth
from matclust.mscript.port.preallocation import filled_arrays
from matclust.mscript.port.simple import SimpleStatements
from matclust.mscript.port.watching import called_name
from matclust.mscript.port.writer import SECTION, comment_lines


class Statements(SimpleStatements):
    """Translates a body of statements."""

    _loops = 0  # Outside any, ``break`` ends the script, as it did in old versions of MATLAB.

    def body(self, nodes: list[s.Statement]) -> None:
        """Statements in order, with the author's blank lines between them."""
        for place, node in enumerate(nodes):
            if place and node.line > nodes[place - 1].last_line + 1:
                self.lines.append("")
            start, depth = len(self.lines), self._depth
            with self.or_unported(node):
                self._start_variables(node)
                self._statement(node)
                self.fetch_from_eval(node)
            if node.comment and node.comment.strip("% "):
                self._remark(node.comment, start, depth)

    def _start_variables(self, node: s.Statement) -> None:
        """Make the variables that a statement would make in MATLAB, or leave unset."""
        sizes = self._final_sizes(node) if isinstance(node, s.For) else {}
        for name, definition in self.flow.started[node].items():
            variable = self.flow.defined[definition]
            is_one_element = variable.kind.layout == "scalar" and variable.kind.cls != "struct"
            if variable.is_changed and is_one_element:
                variable.kind |= kinds.EMPTY
            value = empty(variable.kind) if variable.is_changed else py("None")
            if name in sizes and value.is_number:
                shape = sizes.pop(name)
                value = empty(variable.kind, shape[0] if len(shape) == 1 else tuple(shape))
            self.write("{}", assigned(self.name(name), value))
        for name, shape in sizes.items():
            array = self.name(name)
            self.write("{}", assigned(array, call("matlab.grow", array, *shape)))

    def _final_sizes(self, loop: s.For) -> dict[str, list[Code]]:
        """The sizes to which a loop grows its arrays, for those that can be given them at once."""
        found: dict[str, list[Code]] = {}
        for statement, target, sizes in filled_arrays(loop, self.flow.used):
            name = s.root_name(target) or ""
            array = Code(None, self.flow.variable(statement, name).kind)
            if array.layout in ("row", "column") and len(sizes) == 2:
                sizes = sizes[:1] if array.layout == "column" else sizes[1:]
            is_plain = array.is_number or (array.cls == "cell" and target.braces)
            fits = len(sizes) == (1 if array.is_vector else 2 if array.layout == "matrix" else 0)
            grows = "grew" in self.record.events[target.base] and target not in self.preallocated
            if is_plain and fits and grows and name not in found:
                found[name] = [count(self.value(size)) for size in sizes]
                self.preallocated.add(target)
        return found

    @contextmanager
    def or_unported(self, node: s.Statement) -> Iterator[None]:
        """If a statement cannot be ported, note it, and write a ``raise`` in its place."""
        start = len(self.lines)
        try:
            yield
        except Unportable as obstacle:
            del self.lines[start:]
            self.project.unported[self.place(node)] = str(obstacle)
            self.comment(f"Not ported: {self.file.program.lines[node.line - 1].strip()}")
            self.write("{}", py("raise NotImplementedError(_0)", f"cannot port {obstacle}"))

    def _statement(self, node: s.Statement) -> None:
        is_code = not isinstance(node, (s.Comment, s.FunctionDefinition))
        if is_code and not self.record.runs[node]:
            self.project.never_ran.add(self.place(node))
        self.statement, self.prelude = node, None
        match node:
            case s.Comment(is_section=True) if not self._depth:
                [title] = comment_lines(" ".join(node.text.splitlines()))
                self.lines += ["", title.replace("#", SECTION, 1)]
            case s.Comment():
                self.comment(node.text)
            case s.Evaluate() if node in self.flow.included:
                self._include(self.flow.included[node])
            case s.Evaluate() if called_name(node) == "pkg" and not self.record.runs[node]:
                self.comment("Octave loads a package here.")
            case s.Evaluate():
                self._evaluate(node)
            case s.Assign():
                self._assign(node)
            case s.If() | s.Switch():
                self._branches(node)
            case s.For():
                self._for(node)
            case s.While():
                self.write("while {}:", truth(self.value(node.test)))
                with self.indented():
                    self._loop_body(node.body)
            case s.Try():
                self._try(node)
            case s.Jump() if node.keyword == "return" or not self._loops:
                self._return()
            case s.Jump():
                self.write("break" if node.keyword == "break" else "continue")
            case s.Declare():
                self.globals[self.function].update(self.name(x).tree.id for x in node.names)
            case _:
                raise Unportable(getattr(node, "what", "this kind of statement"))

    def _loop_body(self, body: list[s.Statement]) -> None:
        self._loops += 1
        self.body(body)
        self._loops -= 1

    def _block(self, body: list[s.Statement], header: str, *parts: Code) -> None:
        self.write(header, *parts)
        with self.indented():
            self.body(body)

    def _try(self, node: s.Try) -> None:
        self._block(node.body, "try:")
        if not node.variable:
            self._block(node.handler, "except Exception:")
            return
        name = self.name(node.variable)
        # Python forgets the name after ``as`` when the block ends.
        is_kept = self.flow.variable(node, node.variable).uses - set(s.walk(node.handler))
        self.write("except Exception as {}:", self.helper("caught") if is_kept else name)
        with self.indented():
            if is_kept:
                self.write("{}", assigned(name, self.helper("caught")))
            self.body(node.handler)

    def _include(self, script: File) -> None:
        """A script that this one runs, written out in its place."""
        self.comment(f"From {script.program.file}")
        outer, self.file = self.file, script
        self.body([x for x in script.program.body if not isinstance(x, s.FunctionDefinition)])
        self.file = outer

    def _branches(self, node: s.If | s.Switch) -> None:
        tests = [self._test(node, each.test) if each.test else None for each in node.branches]
        for place, (test, branch) in enumerate(zip(tests, node.branches, strict=True)):
            if test:
                self._block(branch.body, "elif {}:" if place else "if {}:", test)
            else:  # A switch may have nothing but ``otherwise``.
                self._block(branch.body, "else:" if place else "if True:")

    def _test(self, node: s.If | s.Switch, test: s.Expression) -> Code:
        if isinstance(node, s.If):
            return truth(self.value(test))
        subject = self.value(node.subject)
        if isinstance(test, s.Matrix) and test.is_cell:
            return py("_0 in _1", subject, tuple(x for row in test.rows for x in self.values(row)))
        return py("_0 == _1", subject, self.value(test))

    def _for(self, node: s.For) -> None:
        variable, values = self.flow.variable(node, node.variable), s.ungrouped(node.values)
        span = self.span(values)
        variable.from_zero &= len(span) == 2
        if variable.from_zero:
            start, stop = (plus(bound, -1) for bound in span)
            span = [stop] if start.value == 0 else [start, stop]
        if span:
            items = call("range", *span).of(kinds.INTEGER)
        else:
            array = self.value(values)
            is_changed = s.root_name(values) in s.assigned_names(node.body)
            if is_changed or (array.cls in kinds.CONTAINERS and variable.is_changed_inside):
                array = self.unshared(array, inside=variable.is_changed_inside)
            items = self._columns(array)
        variable.kind |= items.kind
        name = self.name(node.variable)
        self.write("for {} in {}:", name, items)
        with self.indented():
            if (value := self.held(variable, name.of(items.kind))).tree is not name.tree:
                self.write("{}", assigned(name, value))
            self._loop_body(node.body)

    def _columns(self, values: Code) -> Code:
        """What a loop over an array goes through."""
        is_row = values.layout in ("row", "short")
        if is_row and (values.is_number or values.cls == "string"):
            return listed(values).of(values.kind.laid("scalar"))
        if values.is_number and values.is_true_matrix:
            return values.then("_0.T", layout="column")
        if values.cls == "cell" and is_row:
            return values.then("_0[:, np.newaxis]", layout="scalar")
        if values.cls == "structs" and is_row:
            return values.of(replace(values.kind.laid("scalar"), classes=frozenset(["struct"])))
        if values.is_scalar or (values.is_number and values.layout == "column"):
            return values.then("_0" if values.cls == "char" else "[_0]")
        if values.layout == "unknown":
            return call("np.ravel", values).of(kinds.FLOAT)
        if values.layout == "pages":
            raise Unportable("a loop over an array of three dimensions")
        need(not self.has_artist(values))
        column = values.kind.laid("scalar" if is_row else "column")
        array, place = oriented(values), self.helper("column")
        each = as_seen(call("matlab.index", array, ":", place), column)
        places = py("range(1, matlab.size(_0, 2) + 1)", array)
        return py("[_0 for _1 in _2]", each, place, places).of(column)

    def _return(self) -> None:
        if self.file is not self._own_file:
            raise Unportable("'return' in a script that another runs")
        if self.function is None:
            self.write("raise SystemExit")
            return
        names = [self.name(name) for name in self.function.outputs if name != "varargout"]
        if "varargout" not in self.function.outputs:
            self.write(f"return {', '.join(['{}'] * len(names))}", *names)
        elif names:
            every = (*names, py("*varargout"))
            self.write("{}", py("return _0[:nargout] if nargout > 1 else _1", every, names[0]))
        else:
            self.write("return tuple(varargout) if nargout > 1 else next(iter(varargout), None)")
