"""Calls of built-in functions: as matclust's own, as idioms, or from `matclust.matlab`."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from matclust.mscript import operators as runner_operators
from matclust.mscript import syntax as s
from matclust.mscript.evaluator.functions import UserFunction
from matclust.mscript.port import indexing, kinds, toolbox
from matclust.mscript.port.code import (
    Code,
    Unportable,
    call,
    constant,
    dotted,
    iterable,
    need,
    py,
    signature,
    tried,
)
from matclust.mscript.port.fallback import (
    library_name,
    library_outputs,
    oriented,
)
from matclust.mscript.port.figures.drawing import Figures, is_drawing
from matclust.mscript.port.idioms import arithmetic, reductions, shapes, text
from matclust.mscript.port.kinds import Kind, kind
from matclust.mscript.port.watching import WORKSPACE_READERS, names_in_text

_MODULES = (arithmetic, reductions, shapes, text)
_OF_NUMBERS = {name: idiom for each in _MODULES for name, idiom in each.OF_NUMBERS.items()}
_OF_ANYTHING = {name: idiom for each in _MODULES for name, idiom in each.OF_ANYTHING.items()}
_ROUNDING = ("sum", "mean", "std", "var", "cov", "inv", "det", "norm", "linspace")
_HOT = 1000  # A line that ran so often is written for speed, where that is less plain.
# These read or change variables, or run code, by a name that is known only as the script runs.
_BY_NAME = ("evalc", "evalin", "assignin", "run", "clearvars", "clear", "input")
_OPERATORS = {name: symbol for symbol, name in runner_operators.INFIX.items()}
# For lines that never ran.
_USUAL_RESULTS = {
    **dict.fromkeys("num2str int2str sprintf fullfile strtrim mat2str".split(), kinds.TEXT),
    **dict.fromkeys("length numel size norm det toc".split(), kinds.FLOAT),
    **dict.fromkeys("isempty isfield ischar isnumeric iscell isequal".split(), kinds.LOGICAL),
    **dict.fromkeys("inv cov sqrtm eye".split(), kind("double", "matrix")),
}
# How many of their first arguments they name after the variables; None for all.
_NAME_THEIR_ARGUMENTS = {"table": None, "addvars": None, "gscatter": 2}
_NAME_THEIR_ARGUMENTS |= dict.fromkeys(["array2table", "cell2table", "display", "celldisp"], 1)
_NAME_THEIR_ARGUMENTS |= dict.fromkeys(["join", "innerjoin", "outerjoin"], 2)


class Calls(Figures):
    """Translates a call by name."""

    def calls(self, node: s.Expression, name: str, args: list[s.Expression], n: int) -> list[Code]:
        seen = self.record.outputs(node, n)
        if name in ("nargin", "nargout") and not args:
            if name == "nargin":
                self.counting_inputs.add(self.function)
            return [dotted(name).of(kinds.INTEGER)]
        if function := self.project.user_function(self.file, name):
            return self.own_call(function, self.values(args), seen, n)
        if name in _BY_NAME:
            raise Unportable(f"'{name}'")
        given = self.values(args)
        if is_drawing(name, n):
            self.project.has_figures = True
            found = self.drawn(name, given, seen, n) if self.project.style.matplotlib else None
        else:
            found = self._special(name, given, seen, n) or self._idiom(node, name, given, seen, n)
            found = found or self._from_toolbox(node, name, given, seen)
        return found or self._from_library(name, given, seen, n)

    def _special(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code] | None:
        """The functions whose translation needs more than their arguments."""
        found = None
        match name, args:
            case "eval", _:
                return self._eval(args, seen, n)
            case "sprintf", [template, *_]:
                words = text.formatted(args, self.record)
                found = words and words.of(template.kind)
            case "fprintf", [first, *rest] if n == 0:
                words = text.formatted(rest if first.value == 1 else args, self.record)
                found = words and text.printed(words)
            case "error", _ if n == 0 and self.prelude is not None:  # `raise` is no expression.
                words = text.formatted(args, self.record)
                found = words and py("raise ValueError(_0)", words)
            case "table2array", [table] if seen[0] == kind("double", "matrix"):
                found = indexing.field(table, constant("Variables"), seen[0])
            case "bsxfun", [Code(source=s.Handle(name=function)), a, b] if function in _OPERATORS:
                found = self.binary(_OPERATORS[function], a, b, seen[0])
            case "struct", _:
                found = self._struct(args, seen[0])
            case "cellfun" | "arrayfun", _ if n == 1:
                found = self._comprehension(name, args, seen[0])
            case "mfilename", _:
                file = py("__file__") if self.project.style.has_file else self.file.program.file
                path = "str(Path(_0).resolve().with_suffix(''))" if args else "Path(_0).stem"
                found = py(path, file).of(kinds.TEXT)
            case "narginchk" | "nargoutchk", [fewest, most]:
                [count] = self.calls(s.Expression(0), name.removesuffix("chk"), [], 1)
                found = py("assert _0 <= _1 <= _2", fewest, count, most)
            case "exist", [variable, Code(value="var")]:
                found = self._exists(variable.value)
            case _ if name in WORKSPACE_READERS:
                variables = self._workspace(self.statement)
                found = call(library_name(name), *args, variables=variables).of(seen[0])
        return [found] if found else None

    def _exists(self, name: object) -> Code:
        if not isinstance(name, str):
            raise Unportable("an 'exist' whose variable is not written out")
        variable = self.name(name)
        if self.function and name in self.function.parameters:
            return py("_0 is not None", variable).of(kinds.LOGICAL)
        starts = (each[name] for each in self.flow.started.values() if name in each)
        if any(self.flow.defined[start].is_changed for start in starts):
            # The port makes it empty ahead of the line that first assigns to a part of it.
            return py("len(locals().get(_0, [])) > 0", variable.tree.id).of(kinds.LOGICAL)
        return py("locals().get(_0) is not None", variable.tree.id).of(kinds.LOGICAL)

    def _workspace(self, reader: s.Node) -> Code:
        """The variables that a ``save`` or ``eval`` may read, by name."""
        given = {name.name: self.value(name) for name in self.flow.given.get(reader, [])}
        given = {name: value for name, value in given.items() if not self.has_artist(value)}
        values = [oriented(value).tree for value in given.values()]
        return Code(ast.Dict([*map(ast.Constant, given)], values))

    def _eval(self, args: list[Code], seen: list[Kind], n: int) -> list[Code]:
        """The runner runs the text, so it stays MATLAB, and can never be Python."""
        source = args[0].source if len(args) == 1 else None
        if source is None or source not in self.record.texts:
            raise Unportable("an 'eval' that never ran, or has two arguments")
        for name in names_in_text(self.record, source):
            if isinstance(self.file.find(name), UserFunction):
                raise Unportable(f"an 'eval' that calls {name}")
            if is_drawing(name, 0) and name not in s.assigned_names(self.file.program.body):
                need(not self.project.style.matplotlib)
                self.project.has_figures = True
        variables = self._workspace(source)
        keywords = {"variables": variables} if variables.tree.keys else {}
        return library_outputs("eval", args, seen, n, **keywords)

    def _struct(self, args: list[Code], seen: Kind) -> Code | None:
        names, values = args[::2], args[1::2]
        is_plain = len(names) == len(values) and all(isinstance(x.value, str) for x in names)
        if not is_plain or any(x.cls in ("cell", "unknown", "mixed") for x in values):
            return None  # A cell array makes a struct array.
        kept = [self.contained(x, name.value).tree for name, x in zip(names, values, strict=True)]
        return Code(ast.Dict([name.tree for name in names], kept), kind("struct") | seen)

    def _comprehension(self, name: str, args: list[Code], seen: Kind) -> Code | None:
        """``cellfun`` or ``arrayfun`` of an anonymous function over one vector."""
        node = args[0].source if args else None
        if not (isinstance(node, s.Lambda) and len(node.parameters) == 1 and len(args) in (2, 4)):
            return None
        items, makes_cells = args[1], seen.cls == "cell"
        has_elements = items.cls in (("cell",) if name == "cellfun" else ("double", "structs"))
        is_simple = seen.cls in ("double", "logical", "cell") and node.parameters != ["~"]
        has_options = len(args) == 4
        if not (items.is_vector and has_elements and is_simple) or has_options != makes_cells:
            return None
        element = items.kind.laid("scalar") if items.is_number else kinds.UNKNOWN
        self.flow.variable(node, node.parameters[0]).kind = element
        body = self.inner_value(node.body)
        if not makes_cells and not (body.is_scalar and body.is_number):
            return None
        self.note_form(body, "{}")
        each = py("[_0 for _1 in _2]", body, self.name(node.parameters[0]), iterable(items))
        if makes_cells and body.cls == "char":
            return py("np.array(_0, dtype=object)", each).of(kind("cell", items.layout))
        if makes_cells:
            return call("matlab.cell_array", each).of(replace(seen, layouts=items.kind.layouts))
        return call("np.array", each).of(body.kind.laid(items.layout))

    def _idiom(
        self, node: s.Expression, name: str, args: list[Code], seen: list[Kind], n: int
    ) -> list[Code] | None:
        idiom = _OF_ANYTHING.get(name)
        if all(arg.is_number for arg in args):
            idiom = idiom or _OF_NUMBERS.get(name)
        must_round_alike = self.project.style.same_rounding and name in _ROUNDING
        if idiom is None or must_round_alike or any(arg.is_list for arg in args):
            return None
        is_reduction = name in reductions.REDUCTIONS and args
        if is_reduction and name != "sum" and "empty" in self.record.events[args[0].source]:  # type: ignore[index]
            return None  # Of no values, NumPy warns or raises where MATLAB gives NaN or [].
        if name in ("sqrt", "log", "asin", "acos") and seen[0].cls in ("other", "mixed"):
            return None  # The result was complex, for which NumPy gives NaN.
        if name in ("floor", "ceil", "fix") and self.record.events[node] & {"inf", "nan"}:
            return None  # Python's integers cannot hold those.
        # An idiom is told those of these facts that it has a parameter for.
        facts = {"nargout": n, "is_hot": self.record.runs[self.statement] >= _HOT}
        keywords = {key: facts[key] for key in facts if key in signature(idiom).parameters}
        if name in ("max", "min") and args and self._is_running_extreme(args[0]):
            args = [replace(args[0], is_never_nan=True), *args[1:]]
        found = tried(idiom, args, **keywords)
        repeats = isinstance(found, list) and n > 1 and name not in ("deal", "meshgrid")
        if repeats and (keywords.get("is_hot") or self._keeps_several(node)):
            # The argument is written more than once.
            named = self.once(args[0], "values")
            found = named and tried(idiom, [named, *args[1:]], **keywords)
        results = found if isinstance(found, list) else [found] if found else []
        if len(results) < max(n, 1):
            return None
        if is_reduction and len(args) == 1 and args[0].layout == "matrix" and args[0].kind.varies:
            # If just one row were picked, MATLAB would go along that row.
            self.project.shape_dependent.add(self.place(node))
        return results

    def _is_running_extreme(self, first: Code) -> bool:
        """Whether this is the x of ``x = max(x, y)``, which is NaN only if it starts so."""
        targets = getattr(self.statement, "targets", [])
        if not isinstance(first.source, s.Name) or "nan" in self.record.events[first.source]:
            return False
        return [*map(s.dotted_name, targets)] == [first.source.name]

    def _keeps_several(self, node: s.Expression) -> bool:
        """Whether more than one output of a call is used, as it is not in ``[~, i] = max(x)``."""
        if not isinstance(self.statement, s.Assign) or self.statement.value is not node:
            return True
        return sum(not isinstance(x, s.Ignored) for x in self.statement.targets) > 1

    def _from_toolbox(
        self, node: s.Expression, name: str, args: list[Code], seen: list[Kind]
    ) -> list[Code] | None:
        if any(each.cls == "struct" for each in seen) and not self._is_only_passed_on(node):
            return None  # matclust's structures have attributes, where a port's are dicts.
        found = toolbox.toolbox_call(name, args, seen)
        if found and any(arg.cls == "function_handle" for arg in args):
            self.project.calls_back = True
        if found and "has nan" in self.record.events[node]:  # As labels of rows with NaN do.
            found[0] = found[0].of(replace(found[0].kind, fractional=True))
        return found

    def _is_only_passed_on(self, node: s.Expression) -> bool:
        """Whether a value goes nowhere but, whole, into matclust's own functions."""
        uses: set[s.Node] = {node}
        match self.statement:
            case s.Evaluate(expression=value, echo=False) if value is node:
                return True
            case s.Assign(targets=[s.Name(name=name)], value=value) if value is node:
                variable = self.flow.variable(self.statement, name)
                if variable.is_changed:
                    return False
                uses = variable.uses
        takers = (self.flow.parents.get(use) for use in uses)
        return all(x and (self.called(x) or [""])[0] in toolbox.NAMES for x in takers)

    def _from_library(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code]:
        if self.has_artist(*args):
            need(name in ("length", "numel") and "array" in args[0].seen.names)
            return [call("len", *args).of(kinds.INTEGER)]
        keywords: dict[str, Any] = {}
        if name in _NAME_THEIR_ARGUMENTS and all(arg.value != "VariableNames" for arg in args):
            named = args[: _NAME_THEIR_ARGUMENTS[name]]
            names = [x.source.name if isinstance(x.source, s.Name) else "" for x in named]
            while names and not names[-1]:
                names.pop()
            is_text = name == "join" and args[0].cls not in ("table", "object")
            keywords = {"names": names} if names and not is_text else {}
        if seen[0] == kinds.UNKNOWN and name in _USUAL_RESULTS:
            is_row = name == "size" and n == len(args) == 1
            seen = [kind("double", "row") if is_row else _USUAL_RESULTS[name]] * len(seen)
        elif seen[0] == kinds.UNKNOWN and name in ("eig", "svd") and n > 1:
            seen = [kind("double", "matrix")] * n
        return library_outputs(name, self.for_library(args), seen, n, **keywords)
