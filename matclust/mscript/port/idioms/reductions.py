"""Idioms for sums, extremes and the like, and for sorting and searching."""

from __future__ import annotations

import ast
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    Idioms,
    Result,
    call,
    callee,
    listed,
    method_call,
    plus,
    py,
)
from matclust.mscript.port.idioms.arithmetic import pairwise
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.operators import numeric


class Reduction(NamedTuple):
    """`function` is a method unless it starts with "np.". `cls` is the result's, if fixed."""

    function: str
    cls: str = ""
    keeps_layout: bool = False


REDUCTIONS = {
    **{name: Reduction(name, "double") for name in ("prod", "mean", "std", "var")},
    **{name: Reduction(name, "logical") for name in ("any", "all")},
    **{name: Reduction(f"np.nan{name}") for name in ("max", "min")},
    "sum": Reduction("sum"),
    "median": Reduction("np.median", "double"),
    "range": Reduction("np.ptp"),
    "cumsum": Reduction("cumsum", keeps_layout=True),
    "diff": Reduction("np.diff", keeps_layout=True),
}


class _Along(NamedTuple):
    """The keywords for NumPy, and the layout that is left when that axis is gone."""

    keywords: dict[str, Any]
    layout: str


def _along(x: Code, dim: Code | None) -> _Along | None:
    """The axis along which MATLAB goes."""
    if not x.is_number or (dim and dim.value not in (1, 2, "all")):
        return None
    number = dim and dim.value
    if x.is_vector and number in (None, "all", 1 if x.layout == "column" else 2):
        return _Along({}, "scalar")
    if x.layout in ("matrix", "pages") and number == "all":
        return _Along({}, "scalar")
    if x.is_true_matrix or (x.layout == "matrix" and number):
        return _Along({"axis": 1}, "column") if number == 2 else _Along({"axis": 0}, "row")
    return None


def _whole_array(name: str, x: Code) -> Code:
    """``sum(sum(A))`` and ``sum(A(:))`` are of all of A."""
    if array := method_call(x.tree, "ravel"):
        return array.of(x.kind)
    is_by_columns = [ast.unparse(each) for each in getattr(x.tree, "keywords", [])] == ["axis=0"]
    if is_by_columns and name in ("sum", "max", "min", "any", "all"):
        if callee(x) == f"np.nan{name}":
            return Code(x.tree.args[0], x.kind)
        return (method_call(x.tree, name) or x).of(x.kind)
    return x


def _reduce(name: str, x: Code, dim: Code | None = None, **keywords: Any) -> Code | None:
    function, cls, keeps_layout = REDUCTIONS[name]
    if (along := _along(x, dim)) is None or (keeps_layout and dim and dim.value == "all"):
        return None
    if along.layout == "scalar" and not keeps_layout:
        x = _whole_array(name, x)
    x = numeric(x) if name in ("diff", "range") else x
    is_extreme = name in ("max", "min")
    layout, varies = (x.layout, x.kind.varies) if keeps_layout else (along.layout, False)
    is_whole = x.is_whole and not cls
    result = kind(cls or (x.cls if is_extreme else "double"), layout, is_whole, varies)
    if name == "prod" and x.is_whole:  # Integers would overflow.
        keywords["dtype"] = py("float")
    if is_extreme and x.is_whole:  # It holds no NaN.
        function = name
    if function.startswith("np."):
        return call(function, x, **along.keywords, **keywords).of(result)
    return call(py(f"_0.{function}", x), **along.keywords, **keywords).of(result)


def _plain(name: str, x: Code, dim: Code | None = None) -> Result:
    return None if dim and name == "diff" else _reduce(name, x, dim)


def _spread(name: str, x: Code, weight: Code | None = None, dim: Code | None = None) -> Result:
    if weight is None or weight.kind == kinds.EMPTY or weight.value == 0:
        return _reduce(name, x, dim, ddof=1)
    return _reduce(name, x, dim) if weight.value == 1 else None


def _extreme(
    name: str,
    x: Code,
    other: Code | None = None,
    dim: Code | None = None,
    nargout: int = 1,
    is_hot: bool = False,
) -> Result:
    """``max`` or ``min``, which pass over NaN."""
    if is_hot and x.is_vector and x.is_number and not x.is_whole and other is None:
        # On a short vector, these take a fifth of the time of nanmin and nanargmin.
        best = py(f"np.f{name}.reduce(_0)", x).of(kinds.FLOAT)
        return [best, py("(_0 == _1).argmax() + 1", x, best).of(kinds.INTEGER)][: max(nargout, 1)]
    if other and not dim:
        if not (x.is_number and other.is_number):
            return None
        if x.is_scalar and other.is_scalar:
            # Python's own keeps its first argument if the second is NaN.
            for first, second in ((x, other), (other, x)):
                if first.is_whole or first.value is not None or first.is_never_nan:
                    return pairwise(f"{name}(_0, _1)", first, second)
        return pairwise(f"np.f{name}(_0, _1)", x, other)
    if (other and other.kind != kinds.EMPTY) or not (value := _reduce(name, x, dim)):
        return None
    if nargout < 2:
        return value
    along = _along(x, dim)
    if along is None or (dim and dim.value == "all"):
        return None
    where = call(f"np.{'' if x.is_whole else 'nan'}arg{name}", x, **along.keywords)
    return [value, plus(where, 1).of(kind("double", along.layout, True))]


def _sort(x: Code, *options: Code, nargout: int = 1) -> Result:
    words = [option.value for option in options if option.value in ("ascend", "descend")]
    dims = [option for option in options if option.value not in words]
    along = _along(x, dims[0] if dims else None)
    if along is None or len(dims) > 1 or (dims and dims[0].value == "all"):
        return None
    axis, places = along.keywords, kind("double", x.layout, True)
    if words != ["descend"]:
        ordered, order = call("np.sort", x, **axis), call("np.argsort", x, kind="stable", **axis)
    elif x.is_vector and x.cls == "double" and (x.is_whole or nargout < 2):
        # MATLAB puts NaN first and keeps ties in their order, which no argsort does at once.
        ordered, order = py("np.sort(_0)[::-1]", x), py("np.argsort(-_0, kind='stable')", x)
    else:
        return None
    return [ordered.of(x.kind), plus(order, 1).of(places)][: max(nargout, 1)]


def _find(x: Code, most: Code | None = None, nargout: int = 1) -> Result:
    if not (x.is_vector or x.is_true_matrix) or nargout > 1 or (most and not most.is_whole):
        return None
    places = call("np.flatnonzero", x if x.is_vector else x.then("_0.T"))
    places = py("_0[:_1]", places, most) if most else places
    layout = "short" if most and most.value == 1 else "row" if x.layout == "row" else "column"
    return plus(places, 1).of(kind("double", layout, True, True))


def _nonzeros(x: Code) -> Result:
    if not x.is_name or not (x.is_vector or x.layout == "matrix"):
        return None
    return py("_0[_0 != 0]", x if x.is_vector else x.then("_0.T")).of(
        replace(x.kind.laid("column"), varies=True)
    )


def _unique(x: Code, nargout: int = 1) -> Result:
    if nargout > 1 or not (x.is_vector or x.is_true_matrix):
        return None
    template = "np.unique(_0)" if x.is_whole else "np.unique(_0, equal_nan=False)"
    values = _whole_array("unique", x).then(template)
    return values.of(replace(x.kind if x.is_vector else x.kind.laid("column"), varies=True))


def _set_operation(function: str, a: Code, b: Code, nargout: int = 1) -> Result:
    """Only for whole numbers, since NumPy takes two NaNs for one."""
    are_vectors = all(x.is_vector or x.is_scalar for x in (a, b))
    if nargout > 1 or not (a.is_whole and b.is_whole and are_vectors):
        return None
    is_column = a.layout == "column" or (b.layout == "column" and function != "np.setdiff1d")
    result = kind("double", "column" if is_column else "row", True, True)
    return call(function, listed(a), listed(b)).of(result)


def _isequal(a: Code, b: Code) -> Result:
    return call("np.array_equal", a, b).of(kinds.LOGICAL) if a.layout == b.layout else None


OF_NUMBERS: Idioms = {
    "find": _find,
    "intersect": partial(_set_operation, "np.intersect1d"),
    "isequal": _isequal,
    "nnz": lambda x: call("np.count_nonzero", x).of(kinds.INTEGER),
    "nonzeros": _nonzeros,
    "setdiff": partial(_set_operation, "np.setdiff1d"),
    "union": partial(_set_operation, "np.union1d"),
    "unique": _unique,
}
OF_ANYTHING: Idioms = {
    **{name: partial(_plain, name) for name in REDUCTIONS},
    **{name: partial(_spread, name) for name in ("std", "var")},
    **{name: partial(_extreme, name) for name in ("max", "min")},
    "sort": _sort,
}
