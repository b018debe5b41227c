"""Classes, conversions between them, and equality."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript.library._args import choice, invalid, oriented
from matclust.mscript.values import (
    DTYPES,
    Boxed,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cast,
    cell,
    class_of,
    elements,
    is_cellstr,
    is_char,
    is_numeric,
    is_text,
    shape_of,
    size_text,
    to_float,
    to_numeric,
    to_text,
    to_texts,
)

_NUMERIC = [name for name in DTYPES if name != "char"]
_PLAIN = (float, bool, str, np.ndarray)


def _convert(name: str, x: Value) -> Value:
    if type(x) is float and name == "double":
        return x
    if name == "double" and type(x) is np.ndarray and x.dtype.kind in "iu":
        return float(x.item()) if x.size == 1 else x.astype(float)
    if type(x) is Categorical:
        x = np.where(x.data > 0, x.data, np.nan)
    elif type(x) is Strings:
        from matclust.mscript.library.conversion import str2double

        x = str2double(x)
    return cast(to_numeric(x), DTYPES[name])


def cast_(x: Value, name: Value, like: Value = None) -> Value:
    if like is not None:
        choice(name, "like")
        name = class_of(like)
    return cast(elements(x), DTYPES[choice(name, *DTYPES)])


def typecast(x: Value, name: Value) -> Value:
    return oriented(elements(x).flatten().view(DTYPES[choice(name, *_NUMERIC)]), x)


def _kind(x: Value) -> str:
    """NumPy's letter for the kind of a value's elements, or "O"."""
    return elements(x).dtype.kind if type(x) in _PLAIN else "O"


def isa(x: Value, name: Value) -> bool:
    kinds = {"numeric": "fciu", "float": "fc", "integer": "iu"}
    return class_of(x) == to_text(name) or _kind(x) in kinds.get(to_text(name), "")


def _equal(a: Value, b: Value, equal_nan: bool) -> bool:
    if type(a) is type(b) and type(a) in (float, str):
        return a == b or (equal_nan and a != a and b != b)
    if {type(a), type(b)} & {Strings, Categorical} and is_text(a) | is_text(b):
        return all(type(x) in (str, Strings, Categorical) for x in (a, b)) and (
            to_texts(a) == to_texts(b)
        )
    if shape_of(a) != shape_of(b):
        return False
    if {type(a), type(b)} & {Strings, Categorical} and is_cellstr(a) | is_cellstr(b):
        return to_texts(a) == to_texts(b)
    if type(a) in _PLAIN and type(b) in _PLAIN:
        return np.array_equal(to_numeric(a), to_numeric(b), equal_nan=equal_nan)
    if type(a) is not type(b):
        return False
    if type(a) is Table:
        return a.row_names == b.row_names and _equal(a.columns, b.columns, equal_nan)
    if type(a) is dict:
        return a.keys() == b.keys() and all(_equal(a[key], b[key], equal_nan) for key in a)
    if type(a) in (Strings, Categorical):
        return to_texts(a) == to_texts(b)
    if isinstance(a, Boxed):
        return all(_equal(*pair, equal_nan) for pair in zip(a.items(), b.items(), strict=True))
    return a.name == b.name if isinstance(a, Function) else a is b


def _all_equal(equal_nan: bool, first: Value, second: Value, *others: Value) -> bool:
    return all(_equal(first, other, equal_nan) for other in (second, *others))


def validatestring(text: Value, names: Value, *context: Value) -> str:
    return choice(text, *to_texts(names))


_ATTRIBUTES: dict[str, Callable[..., Any]] = {
    "2d": lambda x: x.ndim == 2,
    "3d": lambda x: x.ndim <= 3,
    "scalar": lambda x: x.size == 1,
    "vector": lambda x: x.ndim == 2 and 1 in x.shape,
    "row": lambda x: x.shape == (1, x.size),
    "column": lambda x: x.shape == (x.size, 1),
    "square": lambda x: x.shape == (len(x), len(x)),
    "nonempty": lambda x: x.size > 0,
    "nonsparse": lambda x: True,
    "real": np.isrealobj,
    "finite": np.isfinite,
    "nonnan": lambda x: x == x,
    "integer": lambda x: x == np.floor(x),
    "binary": lambda x: (x == 0) | (x == 1),
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "nonzero": lambda x: x != 0,
}
_BOUNDS: dict[str, Callable[..., Any]] = {
    ">": np.greater,
    ">=": np.greater_equal,
    "<": np.less,
    "<=": np.less_equal,
    "numel": lambda x, n: x.size == n,
    "nrows": lambda x, n: len(x) == n,
    "ncols": lambda x, n: x.shape[1] == n,
}


def validateattributes(x: Value, classes: Value, attributes: Value, *context: Value) -> None:
    failed = [] if any(isa(x, name) for name in to_texts(classes)) else to_texts(classes)
    items = iter(elements(attributes).flat)
    for item in items:
        name = choice(item, *_ATTRIBUTES, *_BOUNDS)
        if name in _BOUNDS:
            bound = to_float(next(items))
            failed += [] if np.all(_BOUNDS[name](elements(x), bound)) else [f"{name} {bound:g}"]
        elif not np.all(_ATTRIBUTES[name](elements(x))):
            failed.append(name)
    if failed:
        got = f"{size_text(x)} {class_of(x)}"
        raise invalid(
            f"The input, a {got}, is not: {', '.join(failed)}.",
            f"输入（{got}）不满足：{', '.join(failed)}。",
        )


_VALIDATORS = "Positive Nonnegative Nonzero Integer Finite Real Nonempty NonNan Vector"


def _must_be(attribute: str, x: Value) -> None:
    validateattributes(x, cell([class_of(x)]), cell([attribute]))


def _must_have_class(names: str, x: Value) -> None:
    validateattributes(x, cell(names.split()), cell([]))


def mustBeMember(x: Value, allowed: Value) -> None:
    from matclust.mscript.library.sets import ismember

    if not np.all(ismember(x, allowed, nargout=2)[0]):
        raise invalid("The value is not among those allowed.", "该值不在允许的取值之中。")


def _to_chars(x: Value) -> Value:
    if type(x) is not Strings:
        return x
    return to_text(x) if is_text(x) else cell(to_texts(x), x.data.shape)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_convert, name) for name in _NUMERIC},
    **{f"mustBe{name}": partial(_must_be, name.lower()) for name in _VALIDATORS.split()},
    "mustBeNumeric": partial(_must_have_class, "numeric"),
    "mustBeNumericOrLogical": partial(_must_have_class, "numeric logical"),
    "mustBeText": partial(_must_have_class, "char string cell"),
    "class": class_of,
    "isnumeric": is_numeric,
    "ischar": is_char,
    "isstr": is_char,
    "iscellstr": is_cellstr,
    "islogical": lambda x: _kind(x) == "b",
    "isfloat": lambda x: _kind(x) in "fc",
    "isinteger": lambda x: _kind(x) in "iu",
    "isreal": lambda x: _kind(x) not in "cO",
    "iscell": lambda x: type(x) is Cell,
    "isstring": lambda x: type(x) is Strings,
    "isStringScalar": lambda x: type(x) is Strings and is_text(x),
    "isstruct": lambda x: type(x) in (dict, StructArray),
    "istable": lambda x: type(x) is Table,
    "iscategorical": lambda x: type(x) is Categorical,
    "isdatetime": lambda x: class_of(x) == "datetime",
    "isobject": lambda x: isinstance(x, Object),
    "isequal": partial(_all_equal, False),
    "isequaln": partial(_all_equal, True),
    "isequalwithequalnans": partial(_all_equal, True),
    "convertStringsToChars": lambda *values: tuple(map(_to_chars, values)),
    "gather": lambda *values: values,
    "deal": lambda *values, nargout: values * max(nargout, 1) if len(values) == 1 else values,
}
