"""Idioms for sizes and shapes, and for making arrays."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    Idioms,
    Result,
    call,
    constant,
    count,
    flat,
    listed,
    matrix,
    py,
    scalar,
)
from matclust.mscript.port.kinds import kind

# A scalar, an array of a size, and the class.
_FILLED = {
    "zeros": ("0.0", "np.zeros(_0)", "double"),
    "ones": ("1.0", "np.ones(_0)", "double"),
    "true": ("True", "np.ones(_0, dtype=bool)", "logical"),
    "false": ("False", "np.zeros(_0, dtype=bool)", "logical"),
    **dict.fromkeys(("nan", "NaN"), ("np.nan", "np.full(_0, np.nan)", "double")),
    **dict.fromkeys(("inf", "Inf"), ("np.inf", "np.full(_0, np.inf)", "double")),
}


def shape_of(sizes: tuple[Code, ...]) -> tuple[object, str] | None:
    """NumPy's shape, and the layout, for arguments such as those of ``zeros``."""
    if not sizes:
        return None, "scalar"
    if len(sizes) == 1 and getattr(listed(sizes[0]).tree, "attr", "") == "shape":
        return listed(sizes[0]), "matrix"  # It is the ``size(x)`` of a matrix.
    if len(sizes) == 1 and sizes[0].is_vector:
        items = getattr(listed(sizes[0]).tree, "elts", [])
        sizes = tuple(Code(item, sizes[0].kind.laid("scalar")) for item in items)
    if not 1 <= len(sizes) <= 3 or not all(x.is_number and x.is_scalar for x in sizes):
        return None
    counts = [count(size) for size in (sizes * 2 if len(sizes) == 1 else sizes)]
    if len(counts) == 3:
        return (tuple(counts), "pages") if counts[2].value != 1 else shape_of(sizes[:2])
    rows, columns = counts
    if rows.value == 1:
        return columns, "scalar" if columns.value == 1 else "row"
    return (rows, "column") if columns.value == 1 else ((rows, columns), "matrix")


def _sizes(x: Code) -> list[Code] | None:
    if x.cls in ("unknown", "mixed", "chars", "handle", "object", "model", "other"):
        return None
    one, length = constant(1), call("len", x).of(kinds.INTEGER)
    if x.layout in ("matrix", "pages") or x.cls == "table":
        rest = range(1, 3 if x.layout == "pages" else 2)
        return [length, *(py("_0.shape[_1]", x, axis).of(kinds.INTEGER) for axis in rest)]
    if "empty" in x.kind.layouts:
        return None
    layout = "row" if x.cls == "char" else x.layout
    return {"scalar": [one, one], "row": [one, length], "column": [length, one]}.get(layout)


def _size(x: Code, dim: Code | None = None, nargout: int = 1) -> Result:
    if (sizes := _sizes(x)) is None:
        return None
    if dim:
        return sizes[dim.value - 1] if dim.value in range(1, len(sizes) + 1) else None
    if nargout < 2:
        is_matrix = x.layout == "matrix" or x.cls == "table"
        shape = py("_0.shape", x) if is_matrix else sizes
        return call("np.array", shape).of(kind("double", "row", True))
    if nargout < len(sizes):  # The last output counts all the dimensions that are left.
        return [sizes[0], py("_0 * _1", *sizes[1:]).of(kinds.INTEGER)]
    return sizes + [constant(1)] * (nargout - len(sizes))


def _number_of(name: str, x: Code) -> Result:
    """``length``, ``numel`` or ``isempty``."""
    if x.cls in ("object", "handle", "other", "mixed"):
        return None
    if x.is_scalar and x.is_number and name == "isempty":
        return py("np.size(_0) == 0", x).of(kinds.LOGICAL)
    if x.is_vector or x.cls == "char" or (x.is_struct_or_empty and name == "isempty"):
        number = call("len", x)
    elif x.is_struct_or_empty:
        number = py("min(len(_0), 1)", x)
    elif x.layout not in ("matrix", "pages") or x.cls == "chars":
        return None
    elif name != "length":
        number = py("_0.size", x)
    elif x.kind.varies or "empty" in x.kind.layouts:
        return None  # The length of an empty matrix is 0.
    else:
        number = py("max(_0.shape)", x)
    if name == "isempty":
        return py("_0 == 0", number).of(kinds.LOGICAL)
    return number.of(kinds.INTEGER)


def _reshape(x: Code, *sizes: Code) -> Result:
    """``reshape``, which goes column by column."""
    sizes = tuple(constant(-1) if size.kind == kinds.EMPTY else size for size in sizes)
    found = shape_of(sizes)
    if not found or x.is_scalar or found[1] == "scalar":
        return None
    if found[1] in ("row", "column"):
        return Code(flat(x).tree, x.kind.laid(found[1]))
    return x.then("_0.reshape(_1, order='F')", found[0], layout=found[1])


def _repmat(x: Code, *sizes: Code) -> Result:
    found = shape_of(sizes)
    if found and x.cls == "char" and found[1] == "row":
        return py("_0 * _1", x, found[0]).of(x.kind)
    if not (found and x.is_number) or {found[1], x.layout} & {"pages", "short"}:
        return None
    shape, layout = found
    if x.is_scalar:
        return call("np.full", shape, x).of(x.kind.laid(layout))
    if layout in ("scalar", x.layout) and layout != "matrix":
        return None
    counts = {"row": (1, shape), "column": (shape, 1)}.get(layout, shape)
    tiled = (x if x.layout == "row" else matrix(x)).then("np.tile(_0, _1)", counts, layout="matrix")
    return replace(tiled, repeated=x) if {x.layout, layout} == {"row", "column"} else tiled


def _filled(name: str, *sizes: Code) -> Result:
    one, template, cls = _FILLED[name]
    found = shape_of(sizes)
    return found and py(one if found[1] == "scalar" else template, found[0]).of(kind(cls, found[1]))


def _eye(*sizes: Code) -> Result:
    found, result = shape_of(sizes), kind("double", "matrix")
    if not found or found[1] != "matrix":
        return None
    if sizes[0].is_vector:
        return py("np.eye(*_0)", found[0]).of(result)
    return call("np.eye", *map(count, sizes)).of(result)


def _linspace(start: Code, stop: Code, n: Code | None = None) -> Result:
    number = count(n) if n else 100
    return call("np.linspace", scalar(start), scalar(stop), number).of(kind("double", "row"))


def _meshgrid(x: Code, y: Code, nargout: int = 1) -> Result:
    if nargout != 2 or not (x.is_vector and y.is_vector):
        return None
    grids = call("np.meshgrid", x, y)
    return [grids.of(each.kind.laid("matrix")) for each in (x, y)]


def _flip(name: str, x: Code) -> Result:
    if x.is_true_matrix:
        return x.then("_0[:, ::-1]" if name == "fliplr" else "_0[::-1]")
    is_along = name in ("flip", "fliplr" if x.layout == "row" else "flipud")
    return x.then("_0[::-1]") if x.is_vector and is_along else None


OF_NUMBERS: Idioms = {
    **{name: partial(_filled, name) for name in _FILLED},
    **{name: partial(_flip, name) for name in ("flip", "fliplr", "flipud")},
    "eye": _eye,
    "linspace": _linspace,
    "meshgrid": _meshgrid,
    "reshape": _reshape,
}
OF_ANYTHING: Idioms = {
    **{name: partial(_number_of, name) for name in ("length", "numel", "isempty")},
    "height": lambda x: _size(x, constant(1)),
    "width": lambda x: _size(x, constant(2)),
    "repmat": _repmat,
    "size": _size,
}
