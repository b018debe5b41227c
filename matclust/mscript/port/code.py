"""Python expressions, built as syntax nodes from fixed templates.

A script's text enters only as constants and checked names, so it can never become code.
"""

from __future__ import annotations

import ast
import inspect
import keyword
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds
from matclust.mscript.port.kinds import UNKNOWN, VECTORS, Kind

_T = TypeVar("_T")
signature = cache(inspect.signature)


class Unportable(Exception):
    """A statement has no Python form. The message says what stands in the way."""


class NotMatplotlib(Exception):
    """A statement about figures has no short equal in matplotlib."""


def need(found: _T | None) -> _T:
    """Give up on matplotlib unless something holds, or was found."""
    if not found:
        raise NotMatplotlib
    return found


@dataclass(frozen=True)
class Code:
    """An expression, the `kind` that Python gives for it, and the kind `seen` in the run.

    `tree` is a Python syntax node, and `source` the script's node that it translates.
    """

    tree: Any
    kind: Kind = UNKNOWN
    seen: Kind = UNKNOWN
    source: s.Expression | None = None
    is_copy: bool = False  # It looks like a view of an array, but NumPy copies.
    is_never_nan: bool = False
    repeated: Code | None = None  # For ``repmat(row, n, 1)``, the row; likewise for a column.

    @property
    def cls(self) -> str:
        return "unknown" if self.is_list else self.kind.cls

    @property
    def layout(self) -> str:
        return "unknown" if self.is_list else self.kind.layout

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
    def is_name(self) -> bool:
        return isinstance(self.tree, ast.Name)

    @property
    def is_list(self) -> bool:
        """Whether it stands for any number of values, as ``c{:}`` does."""
        return isinstance(self.tree, ast.Starred)

    @property
    def is_true_matrix(self) -> bool:
        """Whether it is held in two dimensions, and was never seen to be a vector."""
        return self.layout == "matrix" and self.seen.layouts <= {"matrix"}

    @property
    def is_struct_or_empty(self) -> bool:
        """Whether it is a struct that may be ``[]`` instead, which is held as an empty dict."""
        return self.cls == "struct" and "empty" in self.kind.layouts | self.seen.layouts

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


Result = Code | list[Code] | None  # An idiom's: its outputs, or None if it does not apply.
Idioms = dict[str, Callable[..., Result]]


def tree_of(part: Any) -> Any:
    """The node for code, a constant, or a tuple or list of them."""
    if isinstance(part, (tuple, list)):
        return (ast.Tuple if isinstance(part, tuple) else ast.List)([*map(tree_of, part)])
    if type(part) in (int, float) and part < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-part))
    if isinstance(part, Code):
        return part.tree
    return part if isinstance(part, ast.AST) else ast.Constant(part)


@cache
def _parsed(template: str) -> ast.AST:
    [statement] = ast.parse(template).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def _filled(node: Any, parts: Sequence[Any]) -> Any:
    if isinstance(node, list):
        return [_filled(item, parts) for item in node]
    if isinstance(node, ast.Name) and node.id[0] == "_" and node.id[1:].isdigit():
        return tree_of(parts[int(node.id[1:])])
    if not isinstance(node, ast.AST):
        return node
    fields = {name: _filled(value, parts) for name, value in ast.iter_fields(node)}
    return ast.copy_location(type(node)(**fields), node)


def py(template: str, *parts: Any) -> Code:
    """A template of ours, with `parts` in place of ``_0``, ``_1`` and so on."""
    return Code(_filled(_parsed(template), parts))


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


def assigned(target: Code | tuple[Code, ...], value: Code | tuple[Code, ...]) -> Code:
    """``target = value``."""
    return Code(ast.Assign([tree_of(target)], tree_of(value), lineno=0))


def updated(target: Code, value: Code) -> Code:
    """``target = value``, with ``x = x + 1`` as ``x += 1``."""
    tree = value.tree
    if isinstance(tree, ast.BinOp) and ast.dump(tree.left) == ast.dump(target.tree):
        return Code(ast.AugAssign(target.tree, tree.op, tree.right))
    return assigned(target, value)


def tried(idiom: Callable[..., Any] | None, args: list[Any], **keywords: int) -> Any:
    """What an idiom gives, or None if it does not take these arguments."""
    if idiom is None:
        return None
    try:
        signature(idiom).bind(*args, **keywords)
    except TypeError:
        return None
    return idiom(*args, **keywords)


def is_attribute(name: object) -> bool:
    """Whether a name from the script may follow a dot in Python, or be a keyword argument."""
    if not isinstance(name, str) or keyword.iskeyword(name):
        return False
    return name.isascii() and name.isidentifier() and not name.startswith("_")


def statements(*lines: Code) -> Code:
    """Any number of lines as one, to be written where a statement can be."""
    trees = (line.tree for line in lines)
    body = [tree if isinstance(tree, ast.stmt) else ast.Expr(tree) for tree in trees]
    return Code(ast.Module(body, []))


def method_call(tree: ast.AST, name: str) -> Code | None:
    """The ``x`` of ``x.name(...)``, if that is what an expression is."""
    function = getattr(tree, "func", None)
    is_match = isinstance(function, ast.Attribute) and function.attr == name
    return Code(function.value) if is_match else None  # type: ignore[union-attr]


def callee(code: Code) -> str:
    """The name of the function that an expression calls, such as ``np.array``, or ""."""
    function = getattr(code.tree, "func", None)
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name):
        return f"{function.value.id}.{function.attr}"
    return getattr(function, "id", "")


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
    drawn = method_call(code.tree, "ravel")
    if drawn and callee(drawn) in ("rand", "randn", "randi"):  # It was 2-D before its `ravel`.
        return drawn.of(code.kind.laid("matrix"))
    template = "_0[:, np.newaxis]" if code.layout == "column" else "_0[np.newaxis]"
    return code.then(template, layout="matrix")


def listed(code: Code) -> Code:
    """An array that is written out as a plain list, for a function that takes either."""
    if callee(code) != "np.array":
        return code
    items = code.tree.args[0]
    is_shape = getattr(items, "attr", "") == "shape"
    is_written = is_shape or isinstance(items, (ast.List, ast.ListComp))
    return replace(code, tree=items) if is_written else code


def iterable(code: Code) -> Code:
    """A vector in the form that is best to loop over."""
    if callee(code) == "np.arange":
        return call("range", *code.tree.args).of(code.kind)
    return listed(code)


def as_floats(code: Code) -> Code:
    """A new array of floats."""
    template = "_0.astype(float)" if listed(code) is code else "np.array(_0, dtype=float)"
    return py(template, listed(code)).of(kinds.kind("double", code.layout))


def empty(kind: Kind, shape: Any = None) -> Code:
    """``[]``, in the form that a variable of some kind needs; or zeros, if they have a shape."""
    if template := {"struct": "{}", "char": "''", "handle": "[]"}.get(kind.cls):
        return py(template).of(kind)
    dtype = {"cell": "object", "structs": "object", "logical": "bool"}.get(kind.cls)
    if kind.classes == {"double"} and not kind.fractional:
        dtype = "int"
    keywords = {"dtype": dotted(dtype)} if dtype else {}
    if shape is not None:
        return call("np.zeros", shape, **keywords).of(kind)
    shape = {"matrix": (0, 0), "pages": (0, 0, 0)}.get(kind.layout, 0)
    return call("np.empty", shape, **keywords).of(kind)


def coerced(code: Code, kind: Kind) -> Code:
    """In the form that a variable of some kind has."""
    is_bare = isinstance(code.source, s.Matrix) and not any(code.source.rows)  # [] or {}
    if is_bare and (code.kind == kinds.EMPTY or kind.cls == "cell"):
        return empty(kind)
    if code.layout == "unknown" and kind.cls == "double" and kind.layout in VECTORS:
        return call("np.ravel", code).of(kind)
    if code.is_scalar and code.is_number and kind.layout in VECTORS:
        return flat(code)
    if code.cls == "struct" and kind.cls == "structs":
        return py("np.array([_0])", code).of(kind)
    if code.is_number and code.layout == "matrix" and kind.layout == "pages":
        return code.then("_0[:, :, np.newaxis]", layout="pages")
    is_array = code.is_number or code.cls == "cell" or (code.is_vector and code.cls != "chars")
    return matrix(code) if kind.layout == "matrix" and is_array else code


def as_seen(code: Code, seen: Kind) -> Code:
    """A value whose dimensions follow its size, in the one form that holds all that was seen."""
    varies = len(seen.layouts) > 1 and seen.layouts != {"empty", "matrix"}
    if varies and seen.cls in ("double", "logical", "structs"):
        if seen.layout in VECTORS and "scalar" in seen.layouts:
            code = call("np.atleast_1d", code)
        elif seen.layout == "matrix" and "empty" in seen.layouts and "column" not in seen.layouts:
            code = call("matlab.as_matrix", code)
        elif seen.layouts - {"scalar"} == {"matrix", "column"}:
            code = call("np.column_stack", [code])
        elif seen.layout == "matrix":
            code = call("np.atleast_2d", code)
        elif seen.layout == "pages" and "matrix" in seen.layouts:
            code = call("np.atleast_3d", code)
    return code.of(seen)
