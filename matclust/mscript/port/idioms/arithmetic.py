"""Idioms for functions of each element, and for linear algebra."""

from __future__ import annotations

from functools import partial

from matclust.mscript.port import kinds
from matclust.mscript.port.code import Code, Idioms, Result, call, count, py
from matclust.mscript.port.kinds import kind
from matclust.mscript.port.operators import broadcast, logical, numeric

_SAME_NAME = """sqrt exp log log2 log10 sin cos tan sinh cosh tanh floor ceil abs sign isnan isinf
    isfinite deg2rad rad2deg""".split()
_ELEMENTWISE = {name: name for name in _SAME_NAME}
_ELEMENTWISE |= {"fix": "trunc", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_PAIRWISE = {"rem": "np.fmod(_0, _1)", "atan2": "np.arctan2(_0, _1)", "hypot": "np.hypot(_0, _1)"}
_CONSTANTS = {"pi": "np.pi", "eps": "np.finfo(float).eps", "realmax": "np.finfo(float).max"}
_CONSTANTS |= {"realmin": "np.finfo(float).tiny", "i": "1j", "j": "1j"}
# The template, the result's layout, and whether integers stay integers.
_OF_A_MATRIX = {
    "inv": ("np.linalg.inv(_0)", "matrix", False),
    "det": ("np.linalg.det(_0)", "scalar", False),
    "cov": ("np.cov(_0, rowvar=False)", "matrix", False),
    "norm": ("np.linalg.norm(_0, 2)", "scalar", False),
    "trace": ("np.trace(_0)", "scalar", True),
    "diag": ("np.diag(_0)", "column", True),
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


def pairwise(template: str, a: Code, b: Code) -> Result:
    """A function of two arrays, element by element."""
    if (paired := broadcast(a, b)) is None:
        return None
    is_whole = a.is_whole and b.is_whole and not template.startswith(("np.arctan", "np.hypot"))
    return py(template, *paired[:2]).of(kind("double", paired[2], is_whole))


def _mod(a: Code, b: Code) -> Result:
    """MATLAB's ``mod(x, 0)`` is x, where Python raises an error and NumPy gives NaN."""
    if b.value:
        return pairwise("_0 % _1", a, b)
    if a.is_scalar and b.is_scalar and b.is_name:
        return pairwise("_0 % _1 if _1 else _0", a, b)
    return None


def _linear_algebra(name: str, x: Code) -> Result:
    table = _OF_A_MATRIX if x.is_true_matrix else _OF_A_VECTOR if x.is_vector else {}
    if name not in table:
        return None
    template, layout, keeps_whole = table[name]
    return py(template, x).of(kind("double", layout, keeps_whole and x.is_whole))


def _triangle(name: str, x: Code, *diagonal: Code) -> Result:
    return call(name, x, *map(count, diagonal)).of(x.kind) if x.layout == "matrix" else None


def _double(x: Code) -> Result:
    if x.cls not in ("double", "logical", "single", "uint8", "uint16", "int32") or x.is_scalar:
        return x if x.cls == "double" else None
    return py("_0.astype(float)", x).of(kind("double", x.layout))


def _constant(name: str) -> Result:
    return py(_CONSTANTS[name]).of(kind("other") if name in ("i", "j") else kinds.FLOAT)


OF_NUMBERS: Idioms = {
    **{name: partial(_elementwise, name) for name in _ELEMENTWISE},
    **{name: partial(pairwise, template) for name, template in _PAIRWISE.items()},
    **{name: partial(_linear_algebra, name) for name in _OF_A_MATRIX},
    **{name: partial(_triangle, f"np.{name}") for name in ("tril", "triu")},
    **{name: partial(_constant, name) for name in _CONSTANTS},
    "logical": logical,
    "mod": _mod,
}
OF_ANYTHING: Idioms = {"double": _double}
