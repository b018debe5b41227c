"""The script's own functions."""

from __future__ import annotations

import ast
from itertools import takewhile

from matclust.mscript import syntax as s
from matclust.mscript.port import signatures
from matclust.mscript.port.code import Code, assigned, call, dotted, empty, py
from matclust.mscript.port.flow import nested_functions
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.statements import Statements
from matclust.mscript.port.writer import comment_lines


def without_functions(
    nodes: list[s.Statement],
) -> tuple[list[s.Statement], dict[s.Node, list[s.Statement]]]:
    """The statements of a body, and the comments that stand above each function in it."""
    statements: list[s.Statement] = []
    above = {}
    for node in nodes:
        if isinstance(node, s.FunctionDefinition):
            comments = [*takewhile(lambda x: isinstance(x, s.Comment), reversed(statements))]
            above[node] = comments[::-1]
            del statements[len(statements) - len(comments) :]
        else:
            statements.append(node)
    return statements, above  # type: ignore[return-value]


def _takes_tuple(use: s.Node, parent: s.Index | None) -> bool:
    """Whether a use of ``varargin`` only counts its items, or picks one or all."""
    if parent is None or len(parent.arguments) != 1:
        return False
    if parent.base is use:
        return parent.braces and not isinstance(parent.arguments[0], (s.Range, s.Matrix))
    return s.dotted_name(parent.base) in ("numel", "length", "isempty")


class Definition(Statements):
    """Translates a function."""

    def define(self, function: s.FunctionDefinition) -> None:
        """A function, with the comments that open it as its docstring."""
        outer, self.function = self.function, function
        with self.or_unported(function):
            self._define(function, is_nested=outer is not None)
        self.function = outer

    def _define(self, function: s.FunctionDefinition, is_nested: bool) -> None:
        body, above = without_functions(function.body)
        opening = [*takewhile(lambda node: isinstance(node, s.Comment), body)]
        self.write("{}:", self._header(function))
        with self.indented():
            self._docstring(opening)  # type: ignore[arg-type]
            self._shared_variables(function, is_nested)
            start = len(self.lines)
            self._parameters(function)
            for nested in nested_functions(function):  # Python needs them before their calls.
                self.body(above[nested])
                self.define(nested)
            self.body([node for node in body[len(opening) :] if not isinstance(node, s.Argument)])
            if function.outputs:
                self._return()
            # These go at the top, but only the body shows whether they are needed.
            if function in self.counting_inputs:
                self.lines.insert(start, f"{self.indent}nargin = {self._input_count(function)}")
            if names := sorted(self.globals[function]):
                self.lines.insert(start, f"{self.indent}global {', '.join(names)}")

    def _header(self, function: s.FunctionDefinition) -> Code:
        names = signatures.positional(function)
        defaults = {x.name: x.default for x in signatures.declared(function) if not x.option}
        required = self._required(function)
        signature = []
        for place, name in enumerate(self.parameter_names(names)):
            default = self._constant(defaults.get(names[place]))
            signature.append(name if place < required else f"{name}={ast.unparse(default.tree)}")
        if "varargin" in function.parameters:
            signature.append("*varargin")
        if signatures.counts_outputs(function):
            signature.append("nargout=1")
        if options := signatures.options_name(function):
            signature.append(f"**{self.project.name(options)}")
        return Code(ast.Name(f"def {self.project.name(function)}({', '.join(signature)})"))

    def _required(self, function: s.FunctionDefinition) -> int:
        """How many parameters have no default."""
        names = signatures.positional(function)
        counts = [len(names), self.project.fewest_arguments.get(function, len(names))]
        defaulted = (x.name for x in signatures.declared(function) if x.default and not x.option)
        counts += map(names.index, defaulted)
        for node in s.walk(function.body, into_functions=False):
            if found := signatures.tested_parameter(function, node):
                counts.append(names.index(found[0]))
        # What a handle's callers pass is not known.
        asks_what_it_got = signatures.mentions(function, "nargin", "narginchk", "exist")
        return 0 if asks_what_it_got and function in self.project.handled else min(counts)

    def _constant(self, default: s.Expression | None) -> Code:
        """A default that can stand in the signature, or else None."""
        code = self.value(default) if default else py("None")
        return py("None") if code.value is None else code

    def _docstring(self, comments: list[s.Comment]) -> None:
        lines = [line[2:] for comment in comments for line in comment_lines(comment.text)]
        if text := "\n".join(lines).strip():
            ending = "\n" if "\n" in text else ""
            self.write("{}", Code(ast.Module([ast.Expr(ast.Constant(text + ending))], [])))

    def _shared_variables(self, function: s.FunctionDefinition, is_nested: bool) -> None:
        shared, own = self.flow.shared[function], s.assigned_names(function.body)
        if is_nested:
            if names := [self.project.name(name) for name in shared if name in own]:
                self.write("{}", Code(ast.Nonlocal(names)))
            return
        # ``nonlocal`` needs the outer function to bind the name.
        nodes = s.walk(function.body, into_functions=False)
        targets = (target for node in nodes for target in getattr(node, "targets", []))
        bound = {*function.parameters, *(x.name for x in targets if isinstance(x, s.Name))}
        for name, definition in shared.items():
            if name not in bound:
                start = empty(self.flow.defined[definition].kind)
                self.write("{}", assigned(self.name(name), start))

    def _input_count(self, function: s.FunctionDefinition) -> str:
        names = self.parameter_names(signatures.positional(function))
        required = self._required(function)
        terms = [str(required)] if required else []
        if optional := names[required:]:
            terms.append(f"sum(arg is not None for arg in [{', '.join(optional)}])")
        if "varargin" in function.parameters:
            terms.append("len(varargin)")
        return " + ".join(terms) or "0"

    def _parameters(self, function: s.FunctionDefinition) -> None:
        """Fill in defaults, and give each parameter its form and, if it is changed, its copy."""
        if "varargin" in function.parameters:
            self.flow.variable(function, "varargin").kind = kind("cell", "row")
            self._varargin(function)
        self._defaults(function)
        required = self._required(function)
        for place, name in enumerate(signatures.positional(function)):
            if name == "~":
                continue
            variable = self.flow.variable(function, name)
            code = Code(self.name(name).tree, variable.kind)
            value = self.held(variable, code, is_parameter=True)
            is_callback = function in self.project.handled and self.project.calls_back
            if is_callback and code.is_vector and code.is_number:
                value = call("np.ravel", value)
            if value.tree is code.tree:
                continue
            if place < required:
                self.write("{}", assigned(code, value))
            else:
                self.write("{}", py("if _0 is not None: _0 = _1", code, value))

    def _varargin(self, function: s.FunctionDefinition) -> None:
        """Python gives a tuple, and most uses need an array."""
        uses = self.flow.variable(function, "varargin").uses
        if not all(_takes_tuple(use, self.flow.parents.get(use)) for use in uses):
            self.write("varargin = matlab.cell_array(varargin)")

    def _defaults(self, function: s.FunctionDefinition) -> None:
        options = {}
        for node in signatures.declared(function):
            if node.default is None:
                continue
            self.statement, value = node, self.value(node.default)
            if node.option:
                options[node.option] = value
                continue
            variable = self.flow.variable(function, node.name)
            value = self.held(variable, value)
            if self._constant(node.default).value is None:
                self.write("{}", py("if _0 is None: _0 = _1", self.name(node.name), value))
        if name := signatures.options_name(function):
            self.flow.variable(function, name).kind |= kind("struct")
            defaults = ast.Dict([*map(ast.Constant, options)], [x.tree for x in options.values()])
            self.write("{}", py("_0 = _1 | _0", dotted(self.project.name(name)), defaults))
