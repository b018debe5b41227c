"""Calls of the script's own functions, of matclust's, of idioms, and of `matclust.matlab`."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from matclust.mscript import operators as runner_operators
from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.port import idioms, kinds, plots, toolbox
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    Unportable,
    as_seen,
    call,
    coerced,
    dotted,
    library_call,
    oriented,
    py,
    scalar,
)
from matclust.mscript.port.expressions import Expressions, library_name
from matclust.mscript.port.kinds import Kind, kind
from matclust.mscript.port.project import counts_outputs
from matclust.mscript.port.record import WORKSPACE_READERS
from matclust.mscript.port.text import formatted, printed

# These read or change variables, or run code, by a name that is known only as the script runs.
_BY_NAME = ("eval", "evalc", "evalin", "assignin", "run", "clearvars", "clear", "input")
_OPERATORS = {name: symbol for symbol, name in runner_operators.INFIX.items()}
# For lines that never ran.
_USUAL_RESULTS = {
    **dict.fromkeys(
        ["num2str", "int2str", "sprintf", "fullfile", "strtrim", "mat2str"], kinds.TEXT
    ),
    **dict.fromkeys(["length", "numel", "size", "norm", "det", "toc"], kinds.FLOAT),
    **dict.fromkeys(
        ["isempty", "isfield", "ischar", "isnumeric", "iscell", "isequal"], kinds.LOGICAL
    ),
    **dict.fromkeys(["inv", "cov", "sqrtm", "eye"], kind("double", "matrix")),
}
_NAME_THEIR_ARGUMENTS = ("table", "addvars", "array2table", "cell2table", "display", "gscatter")


class Calls(Expressions):
    """Translates calls. Outputs that come from one call, to be unpacked, share their `tree`."""

    def calls(self, node: s.Expression, name: str, args: list[s.Expression], n: int) -> list[Code]:
        seen = [self.record.kind(node, output) for output in range(max(n, 1))]
        if name in ("nargin", "nargout") and not args:
            return [dotted(name).of(kinds.INTEGER)]
        if function := self.project.user_function(self.file, name):
            return self._own(function, self.values(args), seen, n)
        if name in _BY_NAME:
            raise Unportable(f"'{name}'")
        if name == "colormap" and self.project.matplotlib and [*map(type, args)] == [s.Name]:
            args = [s.Text(node.line, s.source_text(args[0]))]
        given = self.values(args)
        if is_drawing(name) and not (name == "silhouette" and n == 1):
            self.project.has_figures = True
            found = self._drawing(name, given, seen, n) if self.project.matplotlib else None
        else:
            found = self._special(name, given, seen, n) or self._idiom(name, given, seen, n)
            found = found or toolbox.toolbox_call(name, given, seen)
        return found or self._from_library(name, given, seen, n)

    def _own(
        self, function: s.FunctionDefinition, args: list[Code], seen: list[Kind], n: int
    ) -> list[Code]:
        for place, name in enumerate(function.parameters[: len(args)]):
            if name != "varargin":
                variable = self.flow.variable(function, name)
                variable.kind |= args[place].kind
                args[place] = coerced(args[place], variable.kind)
        keywords = {"nargout": n} if counts_outputs(function) and n != 1 else {}
        result = call(self.project.name(function), *args, **keywords)
        if "varargout" in function.outputs or not function.outputs:
            return [result.of(each) for each in seen]
        outputs = [self.flow.output(function, name).kind for name in function.outputs]
        for place, each in enumerate(seen):
            if not outputs[place].layouts:  # The function has not been translated yet.
                outputs[place] = replace(each, fractional=False)
        if n == 1 and len(outputs) > 1:
            return [py("_0[0]", result).of(outputs[0])]
        return [result.of(each) for each in outputs]

    def _drawing(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code]:
        if name in toolbox.DRAWING:
            found = toolbox.toolbox_call(name, args, seen)
        elif name in plots.LIMITS and n == 1 and not args:
            return [py(f"np.array(plt.{name}())").of(seen[0])]
        elif name in plots.CHARTS and all(arg.cls != "handle" for arg in args):
            if n and self._is_result_used():
                raise NotMatplotlib
            is_held = "added" in self.record.events[self.statement]
            given = map(oriented, self._for_library(args))
            return [
                call("matlab.draw", name, *given, **({"hold": True} if is_held else {})).of(
                    plots.HANDLE
                )
            ]
        else:
            code = _tried(plots.PLOTS.get(name), args)
            found = [code.of(plots.HANDLE)] if code and n < 2 else None
        if not found or (name in plots.LIMITS and n):
            raise NotMatplotlib
        return found

    def _is_result_used(self) -> bool:
        targets = getattr(self.statement, "targets", [])
        name = s.root_name(targets[0]) if len(targets) == 1 else None
        return name is None or bool(self.flow.variable(self.statement, name).uses)

    def _special(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code] | None:
        first = args[0].source if args else None
        if name == "sprintf" and (text := formatted(args, self.record)):
            return [text.of(args[0].kind)]
        if name in ("fprintf", "error") and n == 0:
            to_screen = name == "fprintf" and args and args[0].value == 1
            if text := formatted(args[1:] if to_screen else args, self.record):
                return [printed(text) if name == "fprintf" else py("raise ValueError(_0)", text)]
        if name == "bsxfun" and isinstance(first, s.Handle) and first.name in _OPERATORS:
            return [self.binary(_OPERATORS[first.name], args[1], args[2], seen[0])]
        if name == "mfilename":
            file = py("__file__") if self.project.has_file else self.file.program.file
            template = "str(Path(_0).resolve().with_suffix(''))" if args else "Path(_0).stem"
            return [py(template, file).of(kinds.TEXT)]
        if name == "exist" and len(args) == 2 and args[1].value == "var":
            variable = self.project.name(str(args[0].value))
            return [py("locals().get(_0) is not None", variable).of(kinds.LOGICAL)]
        if name in WORKSPACE_READERS:
            words = [arg.value for arg in args[name == "save" :] if str(arg.value)[:1] != "-"]
            names = self.record.visible.get(self.statement) or [*filter(None, words)]
            names = words if words and set(words) <= set(names) else names
            workspace = ast.Dict(
                [*map(ast.Constant, names)], [dotted(self.project.name(x)).tree for x in names]
            )
            return [call(library_name(name), *args, variables=workspace).of(seen[0])]
        return None

    def _idiom(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code] | None:
        idiom = idioms.OF_ANYTHING.get(name)
        if all(arg.is_number for arg in args):
            idiom = idiom or idioms.OF_NUMBERS.get(name)
        is_reduction = name in idioms.REDUCTIONS and args
        if is_reduction and name != "sum" and "empty" in self.record.events[args[0].source]:  # type: ignore[index]
            return None
        if name in ("sqrt", "log", "asin", "acos") and seen[0].cls in ("other", "mixed"):
            return None
        counts = idiom and "nargout" in inspect.signature(idiom).parameters
        found = _tried(idiom, args, **({"nargout": n} if counts else {}))
        results = found if isinstance(found, list) else [found] if found else []
        if len(results) < max(n, 1):
            return None
        if is_reduction and len(args) == 1 and args[0].layout == "matrix" and args[0].kind.varies:
            # If just one row were picked, MATLAB would go along that row.
            self.project.shape_dependent.add(self.place(args[0].source))  # type: ignore[arg-type]
        return results

    def _for_library(self, args: list[Code]) -> list[Code]:
        for place, arg in enumerate(args):
            if isinstance(arg.source, s.Lambda):
                args[place] = self.anonymous(arg.source, for_library=True)
            elif arg.is_number and arg.layout == "short" and arg.seen.layouts == {"scalar"}:
                args[place] = scalar(arg)
        return args

    def _from_library(self, name: str, args: list[Code], seen: list[Kind], n: int) -> list[Code]:
        if self.project.matplotlib and any(arg.cls == "handle" for arg in args):
            raise NotMatplotlib
        keywords: dict[str, Any] = {}
        if name in _NAME_THEIR_ARGUMENTS:
            named = args[: {"table": None, "addvars": None, "gscatter": 2}.get(name, 1)]
            is_overridden = any(arg.value == "VariableNames" for arg in args)
            names = [x.source.name if isinstance(x.source, s.Name) else "" for x in named]
            while names and not names[-1]:
                names.pop()
            keywords = {"names": names} if names and not is_overridden else {}
        if seen[0] == kinds.UNKNOWN and name in _USUAL_RESULTS:
            is_row = name == "size" and n == len(args) == 1
            seen = [kind("double", "row") if is_row else _USUAL_RESULTS[name]] * len(seen)
        elif seen[0] == kinds.UNKNOWN and name in ("eig", "svd") and n > 1:
            seen = [kind("double", "matrix")] * n
        function, args = library_name(name), self._for_library(args)
        if n == 1:
            return [library_call(function.removeprefix("matlab."), args, seen[0], **keywords)]
        result = call(function, *map(oriented, args), **keywords)
        return [result.of(each) for each in seen]

    def outputs(self, node: s.Expression, n: int) -> list[Code]:
        """The first `n` values of a call, or of a list such as ``c{:}``."""
        if called := self.called(node):
            return self.calls(node, *called, n)
        code = self.value(node)
        tree = getattr(code.tree, "value", None) if code.kind == kinds.UNKNOWN else code.tree
        return [Code(tree or code.tree, self.record.kind(node, output)) for output in range(n)]

    def unpacked(self, name: Code, result: Code) -> Code:
        """A variable just unpacked from a call, in the form that the record says it has."""
        return as_seen(name, result.kind) if "matlab." in _callee(result) else name.of(result.kind)


def is_drawing(name: str) -> bool:
    """Whether a built-in function is about figures."""
    return ".graphics." in registry.homes().get(name, "") and name not in plots.COLOUR_TABLES


def _callee(code: Code) -> str:
    function = getattr(code.tree, "func", None)
    return f"{getattr(getattr(function, 'value', None), 'id', '')}."


def _tried(idiom: Callable[..., Any] | None, args: list[Code], **keywords: int) -> Any:
    """What an idiom gives, or None if it does not take so many arguments."""
    if idiom is None or any(isinstance(arg.tree, ast.Starred) for arg in args):
        return None
    try:
        inspect.signature(idiom).bind(*args, **keywords)
    except TypeError:
        return None
    return idiom(*args, **keywords)
