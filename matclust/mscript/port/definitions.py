"""The script's own functions."""

from __future__ import annotations

import ast

from matclust.mscript import syntax as s
from matclust.mscript.port.assignments import assigned
from matclust.mscript.port.code import (
    Code,
    Unportable,
    call,
    dotted,
)
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.project import counts_outputs, mentions
from matclust.mscript.port.statements import Statements
from matclust.mscript.port.writer import comment_lines


class Definition(Statements):
    """Translates a function."""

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
