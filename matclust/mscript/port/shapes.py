"""The idioms for sizes and shapes."""

from __future__ import annotations

from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    call,
    constant,
    count,
    flat,
    listed,
    matrix,
    py,
)
from matclust.mscript.port.kinds import kind

Result = Code | list[Code] | None


def shape_of(sizes: tuple[Code, ...]) -> tuple[object, str] | None:
    """NumPy's shape, and the layout, for arguments such as those of ``zeros``."""
    if len(sizes) == 1 and sizes[0].is_vector:
        items = getattr(listed(sizes[0]).tree, "elts", [])
        sizes = tuple(Code(item, sizes[0].kind.laid("scalar")) for item in items)
    if not 1 <= len(sizes) <= 3 or not all(x.is_number and x.is_scalar for x in sizes):
        return None
    counts = [count(size) for size in (sizes * 2 if len(sizes) == 1 else sizes)]
    if len(counts) == 3:
        return tuple(counts), "pages"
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


def size(x: Code, dim: Code | None = None, nargout: int = 1) -> Result:
    """``size``, for one dimension or for all."""
    if (sizes := _sizes(x)) is None:
        return None
    if dim:
        return sizes[dim.value - 1] if dim.value in range(1, len(sizes) + 1) else None
    if nargout < 2:
        return py("np.array(_0)", sizes).of(kind("double", "row", True))
    return sizes if nargout == len(sizes) else None


def number_of(name: str, x: Code) -> Result:
    """``length``, ``numel`` or ``isempty``."""
    if x.is_vector or x.cls == "char":
        number = call("len", x)
    elif x.layout in ("matrix", "pages") and x.cls not in ("chars", "mixed"):
        is_size = name != "length"
        number = py("_0.size" if is_size else "max(_0.shape)", x)
        if not is_size and (x.kind.varies or "empty" in x.kind.layouts):
            return None  # The length of an empty matrix is 0.
    else:
        return None
    return (
        py("_0 == 0", number).of(kinds.LOGICAL) if name == "isempty" else number.of(kinds.INTEGER)
    )


def reshape(x: Code, *sizes: Code) -> Result:
    """``reshape``, which goes column by column."""
    sizes = tuple(constant(-1) if size.kind == kinds.EMPTY else size for size in sizes)
    found = shape_of(sizes)
    if not found or x.is_scalar or found[1] == "scalar":
        return None
    if found[1] in ("row", "column"):
        return Code(flat(x).tree, x.kind.laid(found[1]))
    return x.then("_0.reshape(_1, order='F')", found[0], layout=found[1])


def repmat(x: Code, *sizes: Code) -> Result:
    """``repmat``."""
    found = shape_of(sizes)
    if not found or {found[1], x.layout} & {"pages", "short"} or found[1] == "scalar":
        return None
    shape, layout = found
    if x.layout in ("scalar", layout):
        return x.then("np.tile(_0, _1)", shape, layout=layout)
    shape = {"row": (1, shape), "column": (shape, 1)}.get(layout, shape)
    return (x if x.layout == "row" else matrix(x)).then("np.tile(_0, _1)", shape, layout="matrix")
