"""What a value is like, which decides how a port holds it. `matclust.matlab` lists the forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from matclust.mscript import values as v

VECTORS = ("row", "column", "short")
CONTAINERS = ("cell", "struct", "structs")
_ALWAYS_ARRAYS = ("cell", "categorical", "structs", "chars")
_JOINED = {frozenset(["double", "logical"]): "double", frozenset(["struct", "structs"]): "structs"}
_SAMPLE = 8  # The elements that are looked into, at each end of a cell or struct array.


@dataclass(frozen=True)
class Kind:
    """Every class and layout that a value may have. With none, nothing is known of it.

    Attributes
    ----------
    classes
        MATLAB's, and also: structs and chars (arrays of them), handle (graphics), model (one of
        matclust's results), object (any other that only the runner knows), and other (complex).
    layouts
        Of scalar, row, column, matrix, pages (three dimensions) and empty (``[]``). One piece of
        text, a table and an object are each a scalar.
    fractional
        False if Python holds it as integers, so that it can be an index as it is.
    varies
        Whether its size depends on the values in the data, as that of ``X(T == 1, :)`` does.
    inside
        For a cell array or struct, the vectors and structs in it, as pairs of a place and "row",
        "column" or "struct". A place is a field's name, with ``{}`` for each cell that follows.
    names
        For a handle, the types of graphics object or the functions that it refers to. For a cell
        array, "list" if the port holds it as one. For an object, "map" if it is a containers.Map.
    """

    classes: frozenset[str] = frozenset()
    layouts: frozenset[str] = frozenset()
    fractional: bool = False
    varies: bool = False
    inside: frozenset[tuple[str, str]] = frozenset()
    names: frozenset[str] = frozenset()

    def __or__(self, other: Kind) -> Kind:
        return Kind(
            self.classes | other.classes,
            self.layouts | other.layouts,
            self.fractional or other.fractional,
            self.varies or other.varies,
            self.inside | other.inside,
            self.names | other.names,
        )

    @property
    def cls(self) -> str:
        """The one class that holds them all."""
        if len(self.classes) == 1:
            return min(self.classes)
        if not self.classes:
            return "double" if self.layouts else "unknown"
        return _JOINED.get(self.classes, "mixed")

    @property
    def layout(self) -> str:
        """The one layout that holds them all. A "short" vector has one element, or none."""
        layouts = self.layouts
        if layouts >= {"row", "column"} and "pages" not in layouts:
            return "matrix"
        for layout in ("pages", "matrix", "row", "column"):
            if layout in layouts:
                return layout
        if not layouts:
            return "unknown"
        if self.cls in _ALWAYS_ARRAYS or ("empty" in layouts and self.cls in ("double", "logical")):
            return "short"
        return "scalar"

    def laid(self, layout: str) -> Kind:
        """The same class, in one layout."""
        return replace(self, layouts=frozenset([layout]), varies=self.varies and layout != "scalar")


@cache
def kind(cls: str, layout: str = "scalar", whole: bool = False, varies: bool = False) -> Kind:
    """The kind with one class and one layout."""
    layouts = {"unknown": [], "short": ["empty", "scalar"]}.get(layout, [layout])
    fractional = cls != "logical" and not whole
    return Kind(frozenset([cls]), frozenset(layouts), fractional, varies and layout != "scalar")


UNKNOWN, EMPTY = Kind(), Kind(layouts=frozenset(["empty"]))
FLOAT, INTEGER, LOGICAL = kind("double"), kind("double", whole=True), kind("logical")
TEXT = kind("char")
MAP = replace(kind("object"), names=frozenset(["map"]))


def layout_of(shape: tuple[int, ...]) -> str:
    """The layout of an array of this size."""
    if len(shape) > 2:
        return "pages"
    if shape[0] == 1:
        return "scalar" if shape[1] == 1 else "row"
    return "column" if shape[1] == 1 else "empty" if shape == (0, 0) else "matrix"


def kind_of(value: v.Value) -> Kind:
    """The kind of one of the runner's values."""
    if type(value) is float:
        return FLOAT
    if isinstance(value, v.Object):
        return _of_object(value)
    if isinstance(value, v.Function):
        return replace(kind("function_handle"), names=frozenset([value.name]))
    if type(value) is v.Table:
        return kind("table" if fits_data_frame(value) else "object")
    if type(value) is str:
        return TEXT
    cls, shape = v.class_of(value), v.shape_of(value)
    if cls == "categorical" and shape[1:] != (1,):
        return kind("object")
    if (cls, shape) == ("double", (0, 0)):
        return EMPTY
    if len(shape) > 3 or (type(value) is np.ndarray and value.dtype.kind == "c"):
        cls = "other"
    elif type(value) is v.StructArray or cls == "char":
        cls += "s"
    found = kind(cls, layout_of(shape))
    return replace(found, inside=frozenset(_inside(value, ""))) if cls in CONTAINERS else found


def fits_data_frame(table: v.Table) -> bool:
    """Whether each variable is one column of numbers, text or categories, as pandas needs."""
    return all(
        v.shape_of(column)[1:] == (1,)
        and not (isinstance(column, v.Object) or v.is_char(column))
        and (type(column) is not v.Cell or all(type(x) is str for x in _sample(column)))
        for column in table.columns.values()
    )


def _of_object(value: v.Object) -> Kind:
    if not type(value).__module__.startswith("matclust.mscript.graphics"):
        found = kind("model" if hasattr(value, "wrapped") else "object")
        return MAP if value.class_name == "containers.Map" else found
    graphics_type = value.class_name.rpartition(".")[2].lower()
    return handle(graphics_type) if value.shape == (1, 1) else handle(graphics_type, "array")


def handle(*names: str) -> Kind:
    """The kind of graphics objects of these types. "array" says that there may be several."""
    return replace(kind("handle"), names=frozenset(names))


def _sample(array: v.Boxed) -> list[v.Value]:
    items = array.data.flat
    return [*items] if len(items) <= 2 * _SAMPLE else [*items[:_SAMPLE], *items[-_SAMPLE:]]


def _inside(container: v.Value, place: str) -> Iterator[tuple[str, str]]:
    if type(container) is v.Cell:
        parts = [(f"{place}{{}}", item) for item in _sample(container)]
    else:
        structs = [container] if type(container) is dict else _sample(container)
        parts = [part for struct in structs for part in struct.items()]
    for where, item in parts:
        if type(item) is np.ndarray or isinstance(item, v.Boxed):
            layout = layout_of(v.shape_of(item))
            if layout in VECTORS:
                yield where, layout
        elif type(item) is dict:
            yield where, "struct"
        if type(item) in (dict, v.Cell, v.StructArray):
            yield from _inside(item, where)
