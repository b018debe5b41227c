"""Operators and brackets in NumPy. Each function gives None where it has no idiom."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, call, callee, listed, matrix, plus, py, scalar, settled
from matclust.mscript.port.idioms.text import joined
from matclust.mscript.port.kinds import kind

_ARITHMETIC = {"+": "+", "-": "-", ".*": "*", "./": "/", ".^": "**"}
_COMPARISONS = {"==": "==", "~=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_OPPOSITES = {ast.Eq: "!=", ast.NotEq: "==", ast.In: "not in", ast.Is: "is not", ast.IsNot: "is"}


def truth(code: Code) -> Code:
    """As the test of an ``if``."""
    if code.is_scalar and code.is_number:
        return code
    # ``all`` is true of an empty array, which MATLAB takes for false.
    if not code.is_number or code.kind.varies or "empty" in code.kind.layouts:
        return call("matlab.is_true", code).of(kinds.LOGICAL)
    return py("_0.all()", code).of(kinds.LOGICAL)


def logical(code: Code) -> Code:
    """As booleans."""
    return code if code.cls == "logical" else py("_0 != 0", code).of(kind("logical", code.layout))


def numeric(code: Code) -> Code:
    """As numbers, since NumPy's sum of two booleans is a boolean."""
    if code.cls != "logical":
        return code
    template = "int(_0)" if code.is_scalar else "_0.astype(int)"
    return py(template, code).of(kind("double", code.layout, True, code.kind.varies))


def broadcast(a: Code, b: Code) -> tuple[Code, Code, str] | None:
    """Two operands that NumPy pairs as MATLAB does, and the layout of the result."""
    if a.is_true_matrix and b.repeated:  # NumPy repeats a vector by itself.
        b = b.repeated
    elif b.is_true_matrix and a.repeated:
        a = a.repeated
    if len({a.layout, b.layout} - {"scalar", "short"}) == 2:
        a, b = (settled(x) if x.is_vector else x for x in (a, b))
    layouts = {a.layout, b.layout} - {"scalar", "short"}
    if not layouts:
        return a, b, "scalar" if a.is_scalar and b.is_scalar else "short"
    if len(layouts) == 1:
        return a, b, layouts.pop()
    if "pages" in layouts:
        return None
    a, b = (matrix(x) if x.layout == "column" else x for x in (a, b))
    return a, b, "matrix"


def binary(operator: str, a: Code, b: Code) -> Code | None:
    """An infix operator."""
    if operator in ("&&", "||"):
        template = "_0 and _1" if operator == "&&" else "_0 or _1"
        return py(template, truth(a), truth(b)).of(kinds.LOGICAL)
    if not (a.is_number and b.is_number):
        return _on_text(operator, a, b)
    if operator in ("*", "/", "^", "\\"):
        return _matrix_operator(operator, a, b)
    if (paired := broadcast(a, b)) is None:
        return None
    varies = a.kind.varies or b.kind.varies
    a, b, layout = paired
    if operator in ("&", "|"):
        word = {"&": "and", "|": "or"}[operator] if layout == "scalar" else operator
        return py(f"_0 {word} _1", logical(a), logical(b)).of(kind("logical", layout, True, varies))
    if operator in _COMPARISONS:
        return py(f"_0 {_COMPARISONS[operator]} _1", a, b).of(kind("logical", layout, True, varies))
    if operator not in _ARITHMETIC:
        return None
    if a.cls == b.cls == "logical":
        a = numeric(a)
    is_whole = a.is_whole and b.is_whole and operator != "./"
    if operator == ".^" and is_whole and not (b.value in (2, 3) or layout == "scalar"):
        # NumPy's integers refuse negative powers, and overflow.
        return call("np.float_power", a, b).of(kind("double", layout, False, varies))
    is_whole &= operator != ".^" or (b.value or 0) > 0
    result = py(f"_0 {_ARITHMETIC[operator]} _1", a, b)
    if operator in "+-" and is_whole and type(b.value) is int and b.value and a.value is None:
        result = plus(a, b.value if operator == "+" else -b.value)
    return result.of(kind("double", layout, is_whole, varies))


def _on_text(operator: str, a: Code, b: Code) -> Code | None:
    if operator == "+" and "string" in (a.cls, b.cls):
        if all(x.is_text or (x.is_scalar and x.is_whole and x.cls == "double") for x in (a, b)):
            return joined([a, b]).of(kind("string"))
    elif operator in ("==", "~=") and b.is_text and a.cls in ("string", "categorical"):
        return py(f"_0 {_COMPARISONS[operator]} _1", a, b).of(kind("logical", a.layout))
    return None


def _matrix_operator(operator: str, a: Code, b: Code) -> Code | None:
    """``*``, ``/``, ``^`` or ``\\``, of which some work element by element, given a scalar."""
    if operator != "*" or not (a.is_scalar or b.is_scalar):
        a = a if operator == "/" and a.kind.varies else settled(a)
        b = settled(b)
    is_scaling = (b.is_scalar and operator in "*/") or (a.is_scalar and operator == "*")
    if is_scaling or (operator == "^" and a.is_scalar and b.is_scalar):
        return binary(f".{operator}", a, b)
    if operator != "*":
        return None
    is_whole, pair = a.is_whole and b.is_whole, (a.layout, b.layout)
    a = numeric(a)
    if pair == ("column", "row"):
        outer = call("np.outer", a, b).of(kind("double", "matrix", is_whole))
        return replace(outer, repeated=b if callee(a) == "np.ones" else None)
    layouts = {("row", "column"): "scalar", ("row", "matrix"): "row"}
    layouts["matrix", "column"] = "column"
    if pair not in layouts:
        a, b = matrix(a), matrix(b)
    return py("_0 @ _1", a, b).of(kind("double", layouts.get(pair, "matrix"), is_whole))


def unary(operator: str, a: Code) -> Code | None:
    """A prefix operator, or a transpose."""
    if "'" in operator:
        if not (a.is_number or a.cls in ("cell", "string")) or a.layout == "pages":
            return None
        flipped = {"row": "column", "column": "row"}.get(a.layout)
        if a.layout == "matrix":
            return a.then("_0.T")
        return Code(a.tree, a.kind.laid(flipped) if flipped else a.kind)
    if not a.is_number:
        return None
    if operator != "~":
        return numeric(a).then("-_0") if operator == "-" else numeric(a)
    if isinstance(a.tree, ast.Compare) and (opposite := _OPPOSITES.get(type(a.tree.ops[0]))):
        return py(f"_0 {opposite} _1", a.tree.left, a.tree.comparators[0]).of(a.kind)
    template = "not _0" if a.is_scalar else "~_0" if a.cls == "logical" else "_0 == 0"
    return py(template, a).of(kind("logical", a.layout, True, a.kind.varies))


def cell_literal(rows: Sequence[Sequence[Code]]) -> Code | None:
    """``{a, b}``, of texts."""
    if not rows:
        return py("np.empty(0, dtype=object)").of(kind("cell", "empty"))
    if not all(item.cls == "char" for row in rows for item in row):
        return None
    items, layout = written_out(rows)
    return py("np.array(_0, dtype=object)", items).of(kind("cell", layout))


def written_out(rows: Sequence[Sequence[Code]]) -> tuple[list, str]:
    """The items in brackets as a list, or a list of lists, with their layout."""
    if len(rows) == 1:
        return list(rows[0]), "row"
    if all(len(row) == 1 for row in rows):
        return [row[0] for row in rows], "column"
    return [list(row) for row in rows], "matrix"


def literal(rows: Sequence[Sequence[Code]]) -> Code | None:
    """``[1 2; 3 4]``, of scalars, or of strings."""
    items = [item for row in rows for item in row]
    together = reduce(or_, (item.kind for item in items))
    if together.layout != "scalar" or together.cls not in ("double", "logical", "string"):
        return None
    values, layout = written_out(rows)
    return py("np.array(_0)", values).of(together.laid(layout))


def _gathered(items: Code, down: bool) -> Code | None:
    """``[s.x]``, where each is one number."""
    if items.kind.layouts != {"scalar"} or not isinstance(items.tree.value, ast.ListComp):
        return None
    vector = items.kind.laid("column" if down else "row")
    return call("np.array", items.tree.value).of(vector) if vector.cls == "double" else None


def concatenation(parts: Sequence[Code], down: bool) -> Code | None:
    """``[a; b]`` if `down`, or else ``[a, b]``."""
    if len(parts) == 1:
        return _gathered(parts[0], down) if parts[0].is_list else parts[0]
    if not down and all(part.cls == "char" for part in parts):
        return joined(parts)
    if result := literal([[part] for part in parts] if down else [parts]):
        return result
    along = "column" if down else "row"
    if all(part.cls == "cell" and part.layout in (along, "short") for part in parts):
        return call("np.concatenate", parts).of(reduce(or_, (x.kind for x in parts)).laid(along))
    classes = {part.cls for part in parts}
    are_alike = classes in ({"uint8"}, {"single"}) or all(part.is_number for part in parts)
    if not are_alike or any(part.layout in ("pages", "unknown") for part in parts):
        return None
    parts = [scalar(x) if x.layout != along and x.seen.layouts == {"scalar"} else x for x in parts]
    together = reduce(or_, (part.kind for part in parts))
    if all(part.layout in (along, "scalar", "short") for part in parts):
        if len(parts) == 2 and parts[1].is_scalar:
            return call("np.append", *parts).of(together.laid(along))
        return call("np.hstack", [*map(listed, parts)]).of(together.laid(along))
    if "empty" in together.layouts or any(x.layout in (along, "scalar") for x in parts):
        return None
    stack = "np.vstack" if down else "np.column_stack"
    return call(stack, [*map(listed, parts)]).of(together.laid("matrix"))
