"""What a value is like, which decides how a port holds it. `matclust.matlab` lists the forms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from matclust.mscript.values import Object, StructArray, Value, class_of, shape_of

VECTORS = ("row", "column", "short")
_ALWAYS_ARRAYS = ("cell", "categorical", "structs", "chars")


@dataclass(frozen=True)
class Kind:
    """Every class and layout that a value may have. With none, nothing is known of it.

    Attributes
    ----------
    layouts
        Of scalar, row, column, matrix, pages (three dimensions) and empty (``[]``). One piece of
        text, a table and an object are each a scalar.
    fractional
        False if Python holds it as integers, so that it can be an index as it is.
    varies
        Whether its size depends on the values in the data, as that of ``X(T == 1, :)`` does.
    """

    classes: frozenset[str] = frozenset()
    layouts: frozenset[str] = frozenset()
    fractional: bool = False
    varies: bool = False

    def __or__(self, other: Kind) -> Kind:
        return Kind(
            self.classes | other.classes,
            self.layouts | other.layouts,
            self.fractional or other.fractional,
            self.varies or other.varies,
        )

    @property
    def cls(self) -> str:
        """The one class that holds them all."""
        if len(self.classes) == 1:
            return min(self.classes)
        if not self.classes:
            return "double" if self.layouts else "unknown"
        return "double" if self.classes == {"double", "logical"} else "mixed"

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


def layout_of(shape: tuple[int, ...]) -> str:
    """The layout of an array of this size."""
    if len(shape) > 2:
        return "pages"
    if shape[0] == 1:
        return "scalar" if shape[1] == 1 else "row"
    return "column" if shape[1] == 1 else "empty" if shape == (0, 0) else "matrix"


def kind_of(value: Value) -> Kind:
    """The kind of one of the runner's values."""
    if type(value) is float:
        return FLOAT
    if isinstance(value, Object):
        if type(value).__module__.startswith("matclust.mscript.graphics"):
            return kind("handle")
        return kind("model" if hasattr(value, "wrapped") else "object")
    cls, shape = class_of(value), shape_of(value)
    if type(value) is str or cls == "table":
        return kind(cls)
    if cls == "categorical" and shape[1:] != (1,):
        return kind("object")
    if len(shape) > 3 or (type(value) is np.ndarray and value.dtype.kind == "c"):
        cls = "other"
    elif type(value) is StructArray or cls == "char":
        cls += "s"
    return EMPTY if (cls, shape) == ("double", (0, 0)) else kind(cls, layout_of(shape))
