"""Subscripts in NumPy and pandas. Values stay 1-based, and 1 is taken off at the index."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    as_seen,
    call,
    flat,
    is_attribute,
    listed,
    matrix,
    plus,
    py,
    settled,
    whole,
)
from matclust.mscript.port.kinds import MAP, Kind, kind

_NOT_ARRAYS = ("unknown", "mixed", "other", "char", "chars", "table")


@dataclass(frozen=True)
class Subscript:
    """A subscript: its `value` in MATLAB, and as NumPy's `key`.

    `form` is all, one, slice, mask, list, or other if NumPy has no equal. `top` is the largest
    position that it names.
    """

    value: Code
    key: Code
    form: str
    top: Code | None = None


def subscript(value: Code, end: Code, span: Sequence[Code]) -> Subscript:
    """A subscript, given the extent of its dimension and, for a range, the arguments of `range`."""
    if isinstance(value.source, s.Colon):
        return Subscript(value, Code(ast.Slice()), "all")
    if len(span) > 1 and (len(span) == 2 or span[2].value > 0):
        start, stop = (_from_end(plus(bound, -1), end) for bound in span[:2])
        lower = None if start.value == 0 else start.tree
        upper = None if ast.dump(stop.tree) == ast.dump(end.tree) else stop.tree
        part = ast.Slice(lower, upper, span[2].tree if span[2:] else None)
        return Subscript(value, Code(part), "slice", plus(span[1], -1))
    if [x.value for x in span[1:]] == [0, -1] and ast.dump(span[0].tree) == ast.dump(end.tree):
        return Subscript(value, Code(ast.Slice(step=span[2].tree)), "slice", end)  # end:-1:1
    if not value.is_number or value.is_list:
        return Subscript(value, value, "other")
    if value.cls == "logical":
        return Subscript(value, value, "other" if value.is_scalar else "mask")
    places = whole(value)
    if value.is_scalar:
        return Subscript(value, _from_end(plus(places, -1), end), "one", places)
    items = [Code(item, kinds.INTEGER) for item in getattr(listed(places).tree, "elts", [])]
    is_written = items and value.is_vector
    key = py("_0", [plus(item, -1) for item in items]) if is_written else plus(places, -1)
    return Subscript(value, key.of(value.kind), "list", py("_0.max(initial=0)", places))


def _from_end(code: Code, end: Code) -> Code:
    """``len(x) - 2`` as ``-2``."""
    tree = code.tree
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Sub):
        amount = Code(tree.right).value
        if ast.dump(tree.left) == ast.dump(end.tree) and type(amount) is int:
            return py("_0", -amount)
    return code


def extent(base: Code, place: int, count: int) -> Code:
    """``end``, as one of `count` subscripts."""
    if base.cls == "table" or (base.layout, count) in (("matrix", 2), ("pages", 3)):
        result = py("_0.shape[_1]", base, place) if place else call("len", base)
    elif base.is_vector or base.cls == "char":
        is_along = count == 1 or place == (base.layout != "column")
        result = call("len", base) if is_along else py("1")
    elif count == 1:
        result = call("np.size" if base.is_number else "matlab.numel", base)
    else:
        result = call("matlab.size", base, place + 1)
    return result.of(kinds.INTEGER)


def element(base: Code, subs: Sequence[Subscript], storing: bool = False) -> Code | None:
    """``base(subs)``, for an array. If `storing`, it is something that can be assigned to."""
    forms = [sub.form for sub in subs]
    if base.cls == "char" and forms in (["one"], ["slice"]) and not storing:
        return base.then("_0[_1]", subs[0].key)
    if base.cls in _NOT_ARRAYS or "other" in forms or not subs:
        return None
    if base.is_scalar or base.layout == "unknown":
        is_first = all(x.value.value == 1 or x.form == "all" for x in subs)
        is_whole = is_first and (base.is_number or base.cls in ("struct", "handle"))
        return base if is_whole and not storing else None
    if len(subs) == 1:
        return _linear(base, subs[0], storing)
    if base.is_vector and len(subs) == 2:
        along, across = subs if base.layout == "column" else subs[::-1]
        if base.layout != "short" and (across.form == "all" or across.value.value == 1):
            return _picked(base, [along], [base.layout])
        return None if storing else element(matrix(base), subs)
    if (base.layout, len(subs)) == ("matrix", 2):
        return _picked(base, subs, ["column", "row"])
    if base.layout == "pages" and len(subs) == 3:
        is_page = forms[2] == "one" and {*forms[:2]} <= {"all", "slice", "one"}
        if is_page or {*forms} <= {"all", "slice"} or {*forms} == {"one"}:
            return _picked(base, subs, ["column", "row", "pages"])
    return None


def _picked(base: Code, subs: Sequence[Subscript], layouts: Sequence[str]) -> Code:
    """One subscript for each of the array's dimensions, which lie as `layouts` say."""
    keys = [flat(sub.key) if sub.form in ("mask", "list") else sub.key for sub in subs]
    kept = frozenset(x for x, sub in zip(layouts, subs, strict=True) if sub.form != "one")
    layout = Kind(layouts=kept).layout if kept else "scalar"
    first = subs[0]
    varies = first.form == "mask" or first.value.kind.varies
    varies |= first.form == "all" and base.kind.varies
    result = replace(base.kind.laid(layout), varies=varies and layout != "scalar")
    arrays = sum(sub.form in ("mask", "list") for sub in subs)
    if arrays == 2:
        return Code(py("_0[np.ix_(_1, _2)]", base, *keys).tree, result, is_copy=True)
    while len(keys) > 1 and subs[len(keys) - 1].form == "all":
        keys.pop()
    picked = py("_0[_1]", base, keys[0] if len(keys) == 1 else tuple(keys))
    return Code(picked.tree, result, is_copy=arrays > 0)


def _linear(base: Code, sub: Subscript, storing: bool) -> Code | None:
    if sub.form == "all":
        column = base.kind.laid("column")
        place = py("_0[:]" if base.is_vector else "_0.T.flat[:]", base)
        return place.of(column) if storing else Code(flat(base).tree, column)
    if base.is_vector:
        if sub.form == "list" and not sub.key.is_vector:
            return py("_0[_1]", base, sub.key).of(base.kind.laid(sub.key.layout))
        layout = sub.value.layout if base.layout == "short" else base.layout
        return _picked(base, [sub], [layout])
    has_dimensions = base.is_true_matrix or base.layout == "pages"
    if sub.form == "mask" and has_dimensions and sub.key.layout == base.layout:
        # The transposes give MATLAB's order, which is column by column.
        return py("_0.T[_1.T]", base, sub.key).of(replace(base.kind.laid("column"), varies=True))
    if not base.is_true_matrix:
        return None
    if sub.form == "mask" or (storing and sub.key.layout == "matrix"):
        return None
    template = "_0.T.flat[_1]" if storing else "_0.ravel(order='F')[_1]"
    return py(template, base, sub.key).of(base.kind.laid(sub.value.layout))


def is_map_key(base: Code, key: Code) -> bool:
    """Whether Python's ``base[key]`` and ``key in base`` serve for a ``containers.Map``."""
    is_map = base.cls == "object" and base.kind.names == MAP.names
    return is_map and (key.is_text or (key.is_number and key.is_scalar))


def read(base: Code, subs: Sequence[Subscript], braces: bool, seen: Kind) -> Code | None:
    """``base(subs)`` or ``base{subs}``, where that is one value."""
    if base.cls == "table":
        return _from_table(base, subs, braces, seen)
    if len(subs) == 1 and is_map_key(base, subs[0].value):
        return replace(as_seen(py("_0[_1]", base, subs[0].value), seen), is_copy=True)
    result = element(base, subs)
    is_one = all(sub.form == "one" for sub in subs)
    if braces:
        if not (result and is_one and base.cls == "cell"):
            return None
        return as_seen(result, replace(seen, varies=seen.layout == "matrix"))
    if is_one and base.cls in ("cell", "categorical"):
        # One cell is still an array.
        is_simple = len(subs) == 1 and base.is_vector
        return base.then("_0[[_1]]", subs[0].key, layout="scalar") if is_simple else None
    if result and is_one and base.cls == "structs":
        return result.of(replace(result.kind, classes=frozenset(["struct"])))
    return result.of(seen) if result and base.cls == "handle" else result


def _from_table(base: Code, subs: Sequence[Subscript], braces: bool, seen: Kind) -> Code | None:
    if len(subs) != 2 or subs[0].form == "other":
        return None
    rows, columns = (sub.key if braces or sub.form != "one" else [sub.key] for sub in subs)
    if subs[1].form != "other":
        part = py("_0.iloc[_1]", base, rows if subs[1].form == "all" else (rows, columns))
        part = base if {sub.form for sub in subs} == {"all"} else part
    elif (names := subs[1].value).cls in ("cell", "string", "char"):
        part = base if subs[0].form == "all" else py("_0.iloc[_1]", base, rows)
        part = py("_0[_1]", part, [names] if names.is_text else listed(names))
    else:
        return None
    if not braces:
        return part.of(base.kind)
    if seen.cls != "double" or subs[0].form == "one":
        return None
    numbers = py("_0.to_numpy(float)", part).of(kind("double", "matrix"))
    if subs[1].form == "other" and subs[1].value.is_text:
        return numbers.then("_0.ravel()", layout="column")
    return numbers.of(kind("double", "column")) if subs[1].form == "one" else numbers


def field(base: Code, name: Code, seen: Kind) -> Code | None:
    """``base.name``."""
    if base.cls == "struct":
        return as_seen(py("_0[_1]", base, name), seen)
    if base.cls == "structs" and base.is_vector and base.seen.layouts == {"scalar"}:
        return as_seen(py("_0[0][_1]", base, name), seen)
    if base.cls == "model" and is_attribute(name.value):
        value = Code(ast.Attribute(base.tree, name.value))
        if name.value in ("mu", "Sigma"):  # These keep their dimensions, whatever their size.
            return value.of(kind("double", "matrix" if name.value == "mu" else "pages"))
        return as_seen(value, seen)
    if base.cls != "table" or name.value in ("Properties", "Row"):
        return None
    if name.value == "Variables":
        return py("_0.to_numpy(float)", base).of(seen) if seen == kind("double", "matrix") else None
    forms = {"double": "to_numpy(float)", "cell": "to_numpy(object)", "categorical": "array"}
    forms |= {"string": "to_numpy(str)", "logical": "to_numpy(bool)"}
    if seen.cls in forms and seen.layout == "column":
        if name.is_number:  # ``T.(j)``
            place = plus(whole(name), -1)
            return py(f"_0.iloc[:, _1].{forms[seen.cls]}", base, place).of(seen)
        return py(f"_0[_1].{forms[seen.cls]}", base, name).of(seen)
    return None


def fitted(value: Code, place: Code) -> Code:
    """A value in the form that NumPy can store in a place."""
    if place.is_scalar:
        return value if value.is_scalar else settled(replace(value, seen=kinds.FLOAT))
    if place.is_vector and value.layout == "matrix":
        return flat(value)
    return matrix(value) if place.layout == "matrix" and value.layout == "column" else value


def deletion(base: Code, subs: Sequence[Subscript]) -> Code | None:
    """What is left after ``base(subs) = []``."""
    places = [place for place, sub in enumerate(subs) if sub.form != "all"]
    has_elements = base.is_number or base.cls in ("cell", "string", "structs")
    is_array = has_elements and len(subs) == (1 if base.is_vector else 2)
    if not is_array or len(places) != 1 or base.layout in ("scalar", "pages"):
        return None
    sub, axis = subs[places[0]], {} if base.is_vector else {"axis": places[0]}
    if sub.form == "other" or (sub.form != "slice" and sub.key.layout == "matrix"):
        return None
    key = py("np.s_[_0]", sub.key) if sub.form == "slice" else sub.key
    return call("np.delete", base, key, **axis).of(base.kind)
