"""Python expressions, built as syntax nodes from fixed templates.

A script's text enters only as constants and checked names, so it can never become code.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds
from matclust.mscript.port.kinds import UNKNOWN, VECTORS, Kind

_TELL_STRINGS_FROM_CHAR = """assign plus eq ne horzcat vertcat strcat repmat class_ isstring
    ischar length numel double""".split()


class Unportable(Exception):
    """A statement has no Python form. The message says what stands in the way."""


class NotMatplotlib(Exception):
    """A statement about figures has no short equal in matplotlib."""


@dataclass(frozen=True)
class Code:
    """An expression, the `kind` that Python gives for it, and the kind `seen` in the run."""

    tree: Any
    kind: Kind = UNKNOWN
    seen: Kind = UNKNOWN
    source: s.Expression | None = None
    is_copy: bool = False  # It looks like a view of an array, but NumPy copies.

    @property
    def cls(self) -> str:
        return self.kind.cls

    @property
    def layout(self) -> str:
        return self.kind.layout

    @property
    def is_number(self) -> bool:
        """Whether NumPy's arithmetic on it is MATLAB's."""
        return self.cls in ("double", "logical") and self.layout != "unknown"

    @property
    def is_whole(self) -> bool:
        return self.is_number and not self.kind.fractional

    @property
    def is_scalar(self) -> bool:
        return self.layout == "scalar"

    @property
    def is_vector(self) -> bool:
        return self.layout in VECTORS

    @property
    def is_text(self) -> bool:
        return self.cls in ("char", "string") and self.is_scalar

    @property
    def is_true_matrix(self) -> bool:
        """Whether it is held in two dimensions, and was never seen to be a vector."""
        return self.layout == "matrix" and self.seen.layouts <= {"matrix"}

    @property
    def value(self) -> Any:
        """Its value, if it is a number or text that is written out, and otherwise None."""
        if isinstance(self.tree, ast.UnaryOp) and isinstance(self.tree.op, ast.USub):
            inner = Code(self.tree.operand).value
            return None if inner is None else -inner
        return self.tree.value if isinstance(self.tree, ast.Constant) else None

    def of(self, kind: Kind) -> Code:
        """The same expression, known to be of a kind."""
        return replace(self, kind=kind)

    def then(self, template: str, *others: Any, layout: str = "") -> Code:
        """A template applied to this, which keeps its class, and its layout unless one is given."""
        return py(template, self, *others).of(self.kind.laid(layout) if layout else self.kind)


def tree_of(part: Any) -> Any:
    """The node for code, a constant, or a tuple or list of them."""
    if isinstance(part, (tuple, list)):
        return (ast.Tuple if isinstance(part, tuple) else ast.List)([*map(tree_of, part)])
    if type(part) in (int, float) and part < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-part))
    if isinstance(part, Code):
        return part.tree
    return part if isinstance(part, ast.AST) else ast.Constant(part)


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: Sequence[Any]) -> None:
        self.parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return (
            tree_of(self.parts[int(node.id[1:])])
            if node.id.startswith("_") and node.id[1:].isdigit()
            else node
        )


def py(template: str, *parts: Any) -> Code:
    """A template of ours, with `parts` in place of ``_0``, ``_1`` and so on."""
    [statement] = ast.parse(template).body
    tree = statement.value if isinstance(statement, ast.Expr) else statement
    return Code(_Filler(parts).visit(tree))


def constant(value: Any) -> Code:
    """A number or text."""
    kind = {int: kinds.INTEGER, str: kinds.TEXT, bool: kinds.LOGICAL}.get(type(value), kinds.FLOAT)
    return Code(tree_of(value), kind)


def dotted(name: str) -> Code:
    """A name such as ``np.sqrt``."""
    first, *rest = parts = name.split(".")
    if not all(map(str.isidentifier, parts)):
        raise Unportable(f"the name {name!r}")
    tree: ast.expr = ast.Name(first)
    for part in rest:
        tree = ast.Attribute(tree, part)
    return Code(tree)


def call(function: str | Code, /, *args: Any, **keywords: Any) -> Code:
    """A call."""
    named = [ast.keyword(name, tree_of(value)) for name, value in keywords.items()]
    callee = dotted(function) if isinstance(function, str) else function
    return Code(ast.Call(callee.tree, [*map(tree_of, args)], named))


def plus(code: Code, amount: int) -> Code:
    """``code + amount``, folded into a constant that ends it."""
    tree = code.tree
    if type(code.value) is int:
        return constant(code.value + amount)
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, (ast.Add, ast.Sub)):
        sign = 1 if isinstance(tree.op, ast.Add) else -1
        if type(last := Code(tree.right).value) is int:
            code, amount = Code(tree.left, code.kind), amount + sign * last
        elif type(first := Code(tree.left).value) is int and sign == 1:
            code, amount = Code(tree.right, code.kind), amount + first
    return code.then("_0 + _1" if amount > 0 else "_0 - _1", abs(amount)) if amount else code


def scalar(code: Code) -> Code:
    """As a scalar, where MATLAB needs one."""
    return code.then("_0.item()", layout="scalar") if code.layout in (*VECTORS, "matrix") else code


def settled(code: Code) -> Code:
    """As a scalar, if the run never saw it be anything else."""
    return scalar(code) if code.is_number and code.seen.layouts == {"scalar"} else code


def whole(code: Code) -> Code:
    """As integers."""
    if code.is_whole:
        return code
    is_array = code.layout not in ("scalar", "unknown")
    result = code.then("_0.astype(int)" if is_array else "int(_0)")
    return result.of(replace(code.kind, fractional=False))


def count(code: Code) -> Code:
    """As one ``int``."""
    return whole(scalar(code)).of(kinds.INTEGER)


def flat(code: Code) -> Code:
    """As a vector, column by column."""
    if code.is_vector:
        return code
    template = "np.array([_0])" if code.is_scalar else "_0.ravel(order='F')"
    return code.then(template, layout="column")


def matrix(code: Code) -> Code:
    """In two dimensions."""
    if code.is_scalar:
        return code.then("np.array([[_0]])", layout="matrix")
    if not code.is_vector:
        return code
    if isinstance(code.source, s.Index) and s.root_name(code.source) in ("rand", "randn"):
        drawn = getattr(getattr(code.tree, "func", None), "value", None)
        if isinstance(drawn, ast.Call):  # It was 2-D before its `ravel`.
            return Code(drawn, code.kind.laid("matrix"))
    template = "_0[:, np.newaxis]" if code.layout == "column" else "_0[np.newaxis]"
    return code.then(template, layout="matrix")


def listed(code: Code) -> Code:
    """An array that is written out as a plain list, for a function that takes either."""
    tree = code.tree
    is_literal = isinstance(tree, ast.Call) and ast.unparse(tree.func) == "np.array"
    return replace(code, tree=tree.args[0]) if is_literal else code


def empty(kind: Kind) -> Code:
    """``[]``, in the form that a variable of some kind needs."""
    if kind.cls in ("struct", "char"):
        return py("{}" if kind.cls == "struct" else "''").of(kind)
    shape = (0, 0) if kind.layout == "matrix" else 0
    dtype = {"cell": "object", "logical": "bool"}.get(kind.cls)
    dtype = dtype or ("int" if kind.classes == {"double"} and not kind.fractional else None)
    return call("np.empty", shape, **({"dtype": dotted(dtype)} if dtype else {})).of(kind)


def coerced(code: Code, kind: Kind) -> Code:
    """In the form that a variable of some kind has."""
    if code.kind == kinds.EMPTY and isinstance(code.source, s.Matrix):
        return empty(kind)
    if code.layout == "unknown" and kind.cls == "double" and kind.layout in VECTORS:
        return call("np.ravel", code).of(kind)
    if code.is_scalar and code.is_number and kind.layout in VECTORS:
        return flat(code)
    is_array = code.is_number or code.cls == "cell"
    return matrix(code) if kind.layout == "matrix" and is_array else code


def as_seen(code: Code, seen: Kind) -> Code:
    """A value whose dimensions follow its size, in the one form that holds all that was seen."""
    if (
        len(seen.layouts) > 1
        and seen.layouts != {"empty", "matrix"}
        and seen.cls in ("double", "logical")
    ):
        if seen.layout in VECTORS and "scalar" in seen.layouts:
            code = call("np.atleast_1d", code)
        elif seen.layout == "matrix":
            code = call("np.atleast_2d", code)
    return code.of(seen)


def oriented(code: Code) -> Code:
    """As an argument of `matclust.matlab`, to which a 1-D array is a column."""
    if code.kind == kinds.EMPTY and isinstance(code.source, s.Matrix):
        return py("[]")
    if (
        code.layout != "row"
        or code.kind.classes & {"chars", "struct"}
        or isinstance(code.tree, ast.Starred)
    ):
        return code
    if listed(code) is not code and code.cls != "string":
        return listed(code)
    return matrix(code)


def library_call(name: str, args: Sequence[Code], seen: Kind, **keywords: Any) -> Code:
    """A call of the runner's own function, which serves wherever there is no idiom."""
    if name in _TELL_STRINGS_FROM_CHAR:
        args = [flat(x) if x.cls == "string" and x.is_scalar else x for x in args]
    if seen.layout == "matrix" and len(seen.layouts) > 1:
        return call(f"matlab.{name}", *map(oriented, args), keepdims=True, **keywords).of(seen)
    return as_seen(call(f"matlab.{name}", *map(oriented, args), **keywords), seen)
