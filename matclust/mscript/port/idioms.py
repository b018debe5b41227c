"""The commonest functions in NumPy's own terms, so that a port is independent of the runner.

An idiom takes the arguments, and gives a result for each output, or None if it does not apply.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    call,
    constant,
    count,
    oriented,
    plus,
    py,
    scalar,
)
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.operators import broadcast, numeric
from matclust.mscript.port.shapes import Result, number_of, repmat, reshape, shape_of, size

_ELEMENTWISE = {
    **{
        name: name
        for name in [
            "sqrt",
            "exp",
            "log",
            "log2",
            "log10",
            "sin",
            "cos",
            "tan",
            "sinh",
            "cosh",
            "tanh",
        ]
    },
    **{name: name for name in ("floor", "ceil", "abs", "sign", "isnan", "isinf", "isfinite")},
    **{"fix": "trunc", "asin": "arcsin", "acos": "arccos", "atan": "arctan"},
}
_PAIRWISE = {"rem": "np.fmod(_0, _1)", "atan2": "np.arctan2(_0, _1)"}
_CONSTANTS = {"pi": "np.pi", "eps": "np.finfo(float).eps", "i": "1j", "j": "1j"}
# A scalar, and an array of a size.
_FILLED = {
    "zeros": ("0.0", "np.zeros(_0)", "double"),
    "ones": ("1.0", "np.ones(_0)", "double"),
    "true": ("True", "np.ones(_0, dtype=bool)", "logical"),
    "false": ("False", "np.zeros(_0, dtype=bool)", "logical"),
    **dict.fromkeys(("nan", "NaN"), ("np.nan", "np.full(_0, np.nan)", "double")),
    **dict.fromkeys(("inf", "Inf"), ("np.inf", "np.full(_0, np.inf)", "double")),
}
# Each is a method, unless it starts with "np.". With it, the class of its result if that is fixed.
REDUCTIONS = {
    "sum": ("sum", ""),
    "prod": ("prod", "double"),
    "mean": ("mean", "double"),
    "std": ("std", "double"),
    "var": ("var", "double"),
    "median": ("np.median", "double"),
    "range": ("np.ptp", ""),
    "any": ("any", "logical"),
    "all": ("all", "logical"),
    "cumsum": ("cumsum", ""),
    "diff": ("np.diff", ""),
    "sort": ("np.sort", ""),
    "max": ("np.nanmax", ""),
    "min": ("np.nanmin", ""),
}
# Of one matrix: the template, the result's layout, and whether integers stay integers.
_OF_A_MATRIX = {
    "inv": ("np.linalg.inv(_0)", "matrix", False),
    "det": ("np.linalg.det(_0)", "scalar", False),
    "cov": ("np.cov(_0, rowvar=False)", "matrix", False),
    "trace": ("np.trace(_0)", "scalar", True),
    "diag": ("np.diag(_0)", "column", True),
    "fliplr": ("np.fliplr(_0)", "matrix", True),
    "flipud": ("np.flipud(_0)", "matrix", True),
}
_OF_A_VECTOR = {
    "norm": ("np.linalg.norm(_0)", "scalar", False),
    "diag": ("np.diag(_0)", "matrix", True),
}


def _elementwise(name: str, x: Code) -> Result:
    if name in ("floor", "ceil", "fix") and x.is_scalar:
        return call(f"math.{_ELEMENTWISE[name]}", x).of(kinds.INTEGER)
    cls = "logical" if name.startswith("is") else "double"
    result = kind(cls, x.layout, name == "abs" and x.is_whole, x.kind.varies)
    function = "abs" if name == "abs" and x.is_scalar else f"np.{_ELEMENTWISE[name]}"
    return call(function, numeric(x)).of(result)


def _pairwise(template: str, a: Code, b: Code) -> Result:
    if (paired := broadcast(a, b)) is None:
        return None
    is_whole = a.is_whole and b.is_whole and "arctan" not in template
    return py(template, *paired[:2]).of(kind("double", paired[2], is_whole))


def _mod(a: Code, b: Code) -> Result:
    """MATLAB's ``mod(x, 0)`` is x, where Python raises an error and NumPy gives NaN."""
    if b.value:
        return _pairwise("_0 % _1", a, b)
    if a.is_scalar and b.is_scalar and isinstance(b.tree, ast.Name):
        return _pairwise("_0 % _1 if _1 else _0", a, b)
    return None


def _filled(name: str, *sizes: Code) -> Result:
    one, template, cls = _FILLED[name]
    found = shape_of(sizes) if sizes else (None, "scalar")
    return found and py(one if found[1] == "scalar" else template, found[0]).of(kind(cls, found[1]))


def _reduction(name: str, x: Code, *options: Code, nargout: int = 1) -> Result:
    keywords: dict[str, object] = {}
    if name in ("max", "min") and len(options) == 1:
        is_builtin = all(a.is_scalar and a.is_whole for a in (x, *options))
        return _pairwise(f"{'' if is_builtin else 'np.f'}{name}(_0, _1)", x, options[0])
    if name in ("max", "min", "std", "var") and options:
        if options[0].kind != kinds.EMPTY and options[0].value != 0:
            return None
        options = options[1:]
    dim = options[0].value if options else None
    if len(options) > 1 or (options and (dim not in (1, 2) or name == "diff")):
        return None
    if x.is_vector and dim in (None, 1 if x.layout == "column" else 2):
        layout = "scalar"
    elif x.is_true_matrix or (x.layout == "matrix" and dim):
        keywords["axis"], layout = (dim or 1) - 1, "column" if dim == 2 else "row"
    else:
        return None
    if name == "sum" and layout == "scalar" and ast.unparse(x.tree).endswith(".sum(axis=0)"):
        x = Code(getattr(getattr(x.tree, "func", None), "value", x.tree), x.kind)  # sum(sum(A))
    function, cls = REDUCTIONS[name]
    keeps_layout = name in ("cumsum", "diff", "sort")
    layout, varies = (x.layout, x.kind.varies) if keeps_layout else (layout, False)
    x = numeric(x) if name in ("diff", "range") else x
    is_kept = name in ("max", "min", "sort")
    result = kind(cls or (x.cls if is_kept else "double"), layout, x.is_whole and not cls, varies)
    if name == "prod" and x.is_whole:
        keywords["dtype"] = py("float")
    if name in ("std", "var"):
        keywords["ddof"] = 1
    if name in ("max", "min") and x.is_whole:
        function = name
    is_method = not function.startswith("np.")
    first = (
        call(py(f"_0.{function}", x), **keywords) if is_method else call(function, x, **keywords)
    )
    if nargout < 2:
        return first.of(result)
    if name == "sort":
        where = call("np.argsort", x, kind="stable", **keywords)
    else:
        where = call(f"np.{'' if x.is_whole else 'nan'}arg{name}", x, **keywords)
    return [first.of(result), plus(where, 1).of(kind("double", layout, True))]


def _find(x: Code, nargout: int = 1) -> Result:
    if nargout > 1 or not (x.is_vector or x.is_true_matrix):
        return None
    places = call("np.flatnonzero", x if x.is_vector else x.then("_0.T"))
    return plus(places, 1).of(kind("double", "row" if x.layout == "row" else "column", True, True))


def _unique(x: Code, nargout: int = 1) -> Result:
    if nargout > 1 or not x.is_vector:
        return None
    return x.then("np.unique(_0)" if x.is_whole else "np.unique(_0, equal_nan=False)")


def _linear_algebra(name: str, x: Code) -> Result:
    table = _OF_A_MATRIX if x.is_true_matrix else _OF_A_VECTOR if x.is_vector else {}
    if name not in table:
        return None
    template, layout, keeps_whole = table[name]
    return py(template, x).of(kind("double", layout, keeps_whole and x.is_whole))


def _triangle(name: str, x: Code, *diagonal: Code) -> Result:
    return call(name, x, *map(count, diagonal)).of(x.kind) if x.layout == "matrix" else None


def _linspace(start: Code, stop: Code, n: Code | None = None) -> Result:
    number = count(n) if n else 100
    return call("np.linspace", scalar(start), scalar(stop), number).of(kind("double", "row"))


def _nonzeros(x: Code) -> Result:
    if not isinstance(x.tree, ast.Name) or x.layout != "matrix":
        return None
    return py("_0.T[_0.T != 0]", x).of(replace(x.kind.laid("column"), varies=True))


def _double(x: Code) -> Result:
    if x.cls not in ("double", "logical", "single", "uint8", "uint16", "int32") or x.is_scalar:
        return x if x.cls == "double" else None
    return py("_0.astype(float)", x).of(kind("double", x.layout))


def _digits(x: Code) -> Result:
    is_integer = x.is_scalar and x.is_whole and x.cls == "double"
    return call("str", x).of(kinds.TEXT) if is_integer else None


def _strcmp(a: Code, b: Code) -> Result:
    if b.is_text and (a.is_text or (a.cls == "cell" and a.is_vector)):
        return py("_0 == _1", a, b).of(kind("logical", a.layout))
    return None


def _disp(x: Code) -> Result:
    return call("print", x) if x.is_text else call("matlab.disp", oriented(x))


def _constant(name: str) -> Result:
    return py(_CONSTANTS[name]).of(kind("other") if name in "ij" else kinds.FLOAT)


# These are tried only if every argument is a real number.
OF_NUMBERS: dict[str, Callable[..., Result]] = {
    **{name: partial(_elementwise, name) for name in _ELEMENTWISE},
    **{name: partial(_pairwise, template) for name, template in _PAIRWISE.items()},
    **{name: partial(_filled, name) for name in _FILLED},
    **{name: partial(_reduction, name) for name in REDUCTIONS},
    **{name: partial(_linear_algebra, name) for name in _OF_A_MATRIX | _OF_A_VECTOR},
    **{name: partial(_triangle, f"np.{name}") for name in ("tril", "triu")},
    **{name: partial(_constant, name) for name in _CONSTANTS},
    "eye": lambda n: call("np.eye", count(n)).of(kind("double", "matrix")) if n.is_scalar else None,
    "nnz": lambda x: call("np.count_nonzero", x).of(kinds.INTEGER),
    "logical": lambda x: py("_0 != 0", x).of(kind("logical", x.layout)),
    "immse": lambda a, b: (
        py("np.mean((_0 - _1) ** 2)", a, b).of(kinds.FLOAT) if a.layout == b.layout else None
    ),
    "mod": _mod,
    "find": _find,
    "unique": _unique,
    "reshape": reshape,
    "repmat": repmat,
    "linspace": _linspace,
    "nonzeros": _nonzeros,
    "num2str": _digits,
    "int2str": _digits,
}
OF_ANYTHING: dict[str, Callable[..., Result]] = {
    **{name: partial(number_of, name) for name in ("length", "numel", "isempty")},
    "size": size,
    "double": _double,
    "strcmp": _strcmp,
    "disp": _disp,
    "height": lambda x: size(x, constant(1)),
    "width": lambda x: size(x, constant(2)),
    "lower": lambda x: x.then("_0.lower()") if x.is_text else None,
    "upper": lambda x: x.then("_0.upper()") if x.is_text else None,
}
