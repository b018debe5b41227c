"""Calls of the script's own functions, and function handles."""

from __future__ import annotations

import ast
from dataclasses import replace

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds, signatures
from matclust.mscript.port.code import (
    Code,
    as_seen,
    call,
    callee,
    coerced,
    constant,
    dotted,
    flat,
    py,
    settled,
)
from matclust.mscript.port.expressions import Expressions
from matclust.mscript.port.fallback import library_name, oriented
from matclust.mscript.port.kinds import VECTORS, Kind, kind

HANDLE = kind("function_handle")


class Handles(Expressions):
    """Translates calls that go to the script's own code.

    A call gives one `Code` for each output. Those that must be unpacked share their `tree`.
    """

    def function_value(self, node: s.Expression, seen: Kind) -> Code | None:
        match node:
            case s.Handle(name=name):
                function = self.project.user_function(self.file, name)
                code = dotted(self.project.name(function) if function else library_name(name))
                return code.of(HANDLE | seen)
            case s.Lambda():
                return self.anonymous(node)
            case s.Binary() if self.function:
                return self._whether_given(node)
            case s.Index():
                found = self._applied(node, 1)
                return found[0] if found else None
        return None

    def outputs(self, node: s.Expression, n: int) -> list[Code]:
        """The first `n` values of a call, or of a list such as ``c{:}``."""
        if called := self.called(node):
            return self.calls(node, *called, n)
        if isinstance(node, s.Index) and (found := self._applied(node, n)):
            return found
        code = self.value(node)
        if n < 2 and not code.is_list:
            return [code]
        tree = code.tree.value if code.is_list else code.tree
        return [Code(tree, each) for each in self.record.outputs(node, n)]

    def _whether_given(self, node: s.Binary) -> Code | None:
        """``nargin < 3`` as a test of the third parameter."""
        assert self.function is not None
        if (found := signatures.tested_parameter(self.function, node)) is None:
            return None
        name, is_given = found
        if self.flow.is_assigned_before(self.statement, name):
            return None
        return py("_0 is not None" if is_given else "_0 is None", self.name(name)).of(kinds.LOGICAL)

    def own_call(
        self, function: s.FunctionDefinition, args: list[Code], seen: list[Kind], n: int
    ) -> list[Code]:
        """A call of one of the script's functions."""
        args, keywords = signatures.with_keywords(function, args)
        fewest = self.project.fewest_arguments
        fewest[function] = min(len(args), fewest.get(function, len(args)))
        for place, name in enumerate(signatures.positional(function)[: len(args)]):
            if args[place].is_list:
                break
            variable = self.flow.variable(function, name)
            variable.kind |= args[place].kind
            args[place] = coerced(args[place], variable.kind)
        if signatures.counts_outputs(function) and n != 1:
            keywords["nargout"] = constant(n)
        result = call(self.project.name(function), *args, **keywords)
        outputs = [self.flow.output(function, x).kind for x in function.outputs if x != "varargout"]
        for place, each in enumerate(seen[: len(outputs)]):
            if not outputs[place].layouts:  # The function has not been translated yet.
                outputs[place] = replace(each, fractional=False)
        if "varargout" in function.outputs or not outputs:
            return [result.of(each) for each in [*outputs, *seen[len(outputs) :]][: max(n, 1)]]
        if n < 2 <= len(outputs):
            return [py("_0[0]", result).of(outputs[0])]
        return [result.of(each) for each in outputs]

    def _applied(self, node: s.Index, n: int) -> list[Code] | None:
        """A call of a handle or of an object's method, or None if the node is a subscript."""
        if node.braces:
            return None
        variable = self.flow.used(node.base)
        handle = self.record.kind(node.base) | (variable.kind if variable else kinds.UNKNOWN)
        if handle.cls != "function_handle":
            return None
        seen = self.record.outputs(node, n)
        args = self.values(node.arguments)
        if isinstance(node.base, s.Field):
            owner, name = self.value(node.base.base), self.value(node.base.name)
            if owner.cls in ("object", "model"):
                result = call("matlab.method", owner, name, *map(oriented, args))
                return [as_seen(result, seen[0])] if n < 2 else [*map(result.of, seen)]
        return self._handle_call(self.value(node.base).of(handle), args, seen)

    def _handle_call(self, handle: Code, args: list[Code], seen: list[Kind]) -> list[Code]:
        """A call of a handle, whose Python function may return more values than are wanted."""
        widths = [self.project.widths.get(name) for name in handle.kind.names | handle.seen.names]
        if widths and None in widths:  # It is one of the runner's functions.
            args = [*map(oriented, args)]
        else:  # Its parameters have the forms that the run saw.
            args = [flat(x).of(x.seen) if x.seen.layout in VECTORS else x for x in args]
        result, width = call(handle, *args), max(filter(None, widths), default=1)
        if len(seen) == 1:
            return [as_seen(py("_0[0]", result) if width > 1 else result, seen[0])]
        return [result.of(each) for each in [*seen, *[kinds.UNKNOWN] * (width - len(seen))]]

    def for_library(self, args: list[Code]) -> list[Code]:
        """Arguments for `matclust.matlab`, whose anonymous functions must mark their rows."""
        given = []
        for arg in args:
            if isinstance(arg.source, s.Lambda):
                arg = self.anonymous(arg.source, for_library=True)
            elif arg.is_number and arg.layout == "short":
                arg = settled(arg)
            given.append(arg)
        return given

    def anonymous(self, node: s.Lambda, for_library: bool = False) -> Code:
        """``@(x) ...``."""
        body = self.inner_value(node.body)
        fixed = [name for name in node.parameters if name != "varargin"]
        names = [ast.arg(name) for name in self.parameter_names(fixed)]
        rest = ast.arg("varargin") if "varargin" in node.parameters else None
        is_kept = getattr(self.statement, "value", None) is node
        captured = self._captured(node) if is_kept else {}
        keywords = [*map(ast.arg, captured)]
        signature = ast.arguments([], names, rest, keywords, [*captured.values()], None, [])
        tree = ast.Lambda(signature, (oriented(body) if for_library else body).tree)
        return Code(tree, HANDLE | self.record.kind(node), source=node)

    def inner_value(self, node: s.Expression) -> Code:
        """The body of an anonymous function, which stands apart from the statement around it."""
        outer = self._ends, self.prelude
        self._ends, self.prelude = [], None
        try:
            return self._returned(node, self.record.counts.get(node, 1))
        finally:
            self._ends, self.prelude = outer

    def _returned(self, node: s.Expression, n: int) -> Code:
        """One value, or a tuple of exactly `n`."""
        if n == 1:
            return self.value(node)
        first, *others = self.outputs(node, n)
        if others and others[0].tree is not first.tree:
            return py("_0", (first, *others[: n - 1]))
        name = callee(first)
        if name.startswith("matlab.") or name in self.project.toolbox_names:
            first.tree.keywords.append(ast.keyword("nargout", ast.Constant(n)))
        return py("_0[:_1]", first, n) if len(others) >= n > 0 else Code(first.tree)

    def _captured(self, node: s.Lambda) -> dict[str, ast.expr | None]:
        """MATLAB keeps the values that variables have now, so bind those that may change."""
        captured: dict[str, ast.expr | None] = {}
        for part in s.walk(node.body):
            variable = self.flow.used(part)
            if not (variable and isinstance(part, s.Name)) or variable.is_lambda_parameter:
                continue
            if self.flow.is_assigned_after(self.statement, part.name):
                code = self.name(part.name)
                value = Code(code.tree, variable.kind, source=part)
                captured[code.tree.id] = self.unshared(value).tree
        return captured

    def parameter_names(self, parameters: list[str]) -> list[str]:
        """The names of parameters, of which the ignored ones are underscores."""
        names = enumerate(parameters, 1)
        return ["_" * place if name == "~" else self.project.name(name) for place, name in names]
