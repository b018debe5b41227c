"""Calls of `matclust.matlab`, with the orientation that a 1-D array does not carry."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from matclust import matlab
from matclust.mscript import syntax as s
from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, as_seen, call, flat, is_attribute, listed, matrix, py
from matclust.mscript.port.kinds import CONTAINERS, VECTORS, Kind
from matclust.mscript.port.runtime.plain import WHOLE_OUTPUTS

_TELL_STRINGS_FROM_CHAR = """assign plus eq ne horzcat vertcat strcat repmat class_ isstring
    ischar length numel double table""".split()
# On other data, their results may have one row, one column or one element.
_SIZED_BY_VALUES = "accumarray find grpstats intersect setdiff splitapply union unique".split()
_NAME_OPTIONS = ("variablenames", "rownames", "labels", "rowlabels", "columnlabels")
# Given only vectors, these do the same with columns as with rows.
_ANY_ORIENTATION = frozenset(
    """round mod rem hypot real imag angle abs conj sort unique setdiff union intersect ismember
    strjoin meshgrid ndgrid fprintf sprintf cumprod num2cell cellfun arrayfun numel length isempty
    is_true normpdf normcdf polyfit polyval interp1 histcounts trapz mode find""".split()
)


def oriented(code: Code) -> Code:
    """As an argument of `matclust.matlab`, to which a 1-D array is a column."""
    if code.kind == kinds.EMPTY and isinstance(code.source, s.Matrix):
        return py("[]")
    if code.is_list:
        return _rows_in_list(code)
    if code.is_name and code.is_struct_or_empty:
        code = code.then("_0 if len(_0) else []")
    code = _rows_inside(code)
    if code.cls == "mixed" and code.layout == "row":  # It may be text, or a struct.
        return code.then("matlab.as_row(_0)")
    is_row_already = code.cls in ("chars", "struct") or "list" in code.kind.names
    if code.layout == "row" and not is_row_already:
        if listed(code) is not code and code.cls not in ("string", "structs"):
            return listed(code)
        # What only the library computes with is a scalar whenever it has one element.
        has_fixed_form = code.is_number or code.cls in CONTAINERS
        is_array = has_fixed_form or "scalar" not in code.kind.layouts
        code = matrix(code) if is_array else code.then("np.atleast_2d(_0)")
    # An array of dicts would be taken for a struct array.
    holds_structs = ("{}", "struct") in code.kind.inside | code.seen.inside
    return code.then("matlab.cells(_0)") if holds_structs and code.cls == "cell" else code


def _rows_inside(code: Code) -> Code:
    inside = code.kind.inside | code.seen.inside if code.cls in CONTAINERS else ()
    columns = {place for place, layout in inside if layout == "column"}
    rows = {place for place, layout in inside if layout == "row"} - columns
    if not rows:
        return code
    marked = call("matlab.rows", code, *(sorted(rows) if columns else []))
    return replace(code, tree=marked.tree)


def _rows_in_list(code: Code) -> Code:
    """The kind of a list is that of its items."""
    if "row" not in code.kind.layouts or "column" in code.kind.layouts:
        return code
    return Code(ast.Starred(call("matlab.rows", code.tree.value).tree))


def library_name(name: str) -> str:
    """A built-in function's name in a port. The test of `vars` keeps ``matlab.np`` out of reach."""
    name = name.replace(".", "_")
    is_free = is_attribute(name) and name not in vars(matlab)
    return f"matlab.{name}" if is_free else f"matlab.{name}_"


def library_outputs(
    name: str, args: list[Code], seen: list[Kind], n: int, **keywords: Any
) -> list[Code]:
    """A call, for `n` outputs, of a function that the script names."""
    function = library_name(name)
    if n == 1:
        return [library_call(function.removeprefix("matlab."), args, seen[0], **keywords)]
    result = call(function, *library_arguments(name, args), **keywords)
    return [result.of(_result(name, *each)) for each in enumerate(seen)]


def _result(name: str, place: int, seen: Kind) -> Kind:
    """The kind of one output of a function of `matclust.matlab`."""
    return replace(seen, fractional=False) if place in WHOLE_OUTPUTS.get(name, ()) else seen


def library_call(name: str, args: Sequence[Code], seen: Kind, **keywords: Any) -> Code:
    """A call of the runner's own function, which serves wherever there is no idiom."""
    if name in _TELL_STRINGS_FROM_CHAR:
        args = [flat(x) if x.cls == "string" and x.is_scalar else x for x in args]
    given, seen = library_arguments(name, args), _result(name, 0, seen)
    if name in _SIZED_BY_VALUES and seen.cls == "double" and seen.layout in VECTORS:
        seen |= Kind(layouts=frozenset(["scalar"]))
    if seen.layout == "matrix" and (len(seen.layouts) > 1 or name in _SIZED_BY_VALUES):
        return call(f"matlab.{name}", *given, keepdims=True, **keywords).of(seen)
    return as_seen(call(f"matlab.{name}", *given, **keywords), seen)


def library_arguments(name: str, args: Sequence[Code]) -> list[Code]:
    """Arguments, with rows marked as such only where that could matter."""
    vectors = [arg for arg in args if arg.layout != "scalar"]
    are_rows = all(arg.layout in ("row", "short") and not arg.is_list for arg in vectors)
    has_dim = name in ("sort", "cumprod") and any(arg.is_number for arg in args[1:])
    is_plain = not any(arg.value == "rows" or arg.kind.inside | arg.seen.inside for arg in args)
    if name in _ANY_ORIENTATION and are_rows and is_plain and not has_dim:
        return list(args)
    given = [*map(oriented, args)]
    for place, (option, names) in enumerate(pairwise(args), 1):
        if str(option.value).lower() in _NAME_OPTIONS and listed(names) is names:
            given[place] = names  # A row or a column will do.
    return given
