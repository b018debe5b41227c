"""Operators, under the names of MATLAB's functions. Each tries two real scalars first."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

import numpy as np
from numpy import ndarray

from matclust.mscript.errors import ScriptError
from matclust.mscript.memory import check_size
from matclust.mscript.text import category_ranks, string_ranks, to_strings
from matclust.mscript.values import (
    DTYPES,
    PLAIN,
    Categorical,
    Object,
    Strings,
    Table,
    Value,
    cast,
    class_of,
    elements,
    is_text,
    is_true,
    normal,
    numel,
    rebuilt,
    shape_of,
    size_text,
    to_numeric,
    to_text,
    wrong_class,
)

Operator = Callable[[Value, Value], Value]
_DOUBLE, _LOGICAL = DTYPES["double"], DTYPES["logical"]


def expand(a: ndarray, b: ndarray) -> tuple[ndarray, ndarray]:
    """Line two arrays up for implicit expansion, or say why their sizes do not agree."""
    if a.shape == b.shape:
        return a, b
    if a.ndim == 2 == b.ndim and (b.shape == (1, a.shape[1]) or b.shape == (len(a), 1)):
        return a, b
    if a.ndim != b.ndim:
        ndim = max(a.ndim, b.ndim)
        a, b = (x.reshape(x.shape + (1,) * (ndim - x.ndim)) for x in (a, b))
    shape = []
    for m, n in zip(a.shape, b.shape, strict=True):
        if m != n and m != 1 and n != 1:
            sizes = size_text(a), size_text(b)
            raise ScriptError(
                "MATLAB:sizeDimensionsMustMatch",
                "Arrays of sizes {} and {} are not compatible for this operation.".format(*sizes),
                "对于此运算，数组的大小 {} 和 {} 不兼容。".format(*sizes),
            )
        shape.append(n if m == 1 else m)
    check_size(shape)
    return a, b


def result_type(a: ndarray, b: ndarray) -> np.dtype:
    """The class of arithmetic on two arrays: an integer class wins, then single."""
    integers = {x.dtype for x in (a, b) if x.dtype.kind in "iu"}
    if len(integers) > 1:
        raise ScriptError(
            "MATLAB:mixedClasses",
            f"Integers combine only with their own class or with doubles, not {class_of(a)} "
            f"with {class_of(b)}.",
            f"整数只能与同类整数或双精度值组合，{class_of(a)} 不能与 {class_of(b)} 组合。",
        )
    if integers:
        return integers.pop()
    return DTYPES["single" if a.dtype.char in "fF" or b.dtype.char in "fF" else "double"]


def _on_other_classes(name: str, a: Value, b: Value) -> Value:
    """An operator on objects or tables."""
    for operand in (a, b):
        if isinstance(operand, Object) and (method := operand.method(name)):
            from matclust.mscript.evaluator.functions import Builtin

            return Builtin(name, method, None)(a, b)
    if Table in (type(a), type(b)):
        from matclust.mscript.table_joining import by_column

        return by_column(FUNCTIONS[name], a, b)
    symbol = next(symbol for symbol, known in INFIX.items() if known == name)
    raise ScriptError(
        "MATLAB:UndefinedFunction",
        f"The operator '{symbol}' is not defined for a {class_of(a)} and a {class_of(b)}.",
        f"{class_of(a)} 和 {class_of(b)} 类型的操作数不支持运算符 '{symbol}'。",
    )


def _arithmetic(name: str, compute: Operator, a: Value, b: Value) -> Value:
    """An element-wise operator on anything but two real scalars."""
    if type(a) is ndarray and a.dtype is _DOUBLE:
        if type(b) is float:
            return compute(a, b)
        if type(b) is ndarray and b.dtype is _DOUBLE:
            return compute(a, b) if a.shape == b.shape else compute(*expand(a, b))
    elif type(a) is float and type(b) is ndarray and b.dtype is _DOUBLE:
        return compute(a, b)
    elif type(a) is ndarray and a.dtype.kind in "iu" and type(b) is float:
        return cast(compute(a.astype(float), b), a.dtype)
    if type(a) not in PLAIN or type(b) not in PLAIN:
        return _on_other_classes(name, a, b)
    x, y = expand(to_numeric(a), to_numeric(b))
    if x.dtype is _DOUBLE and y.dtype is _DOUBLE:
        return normal(compute(x, y))
    dtype = result_type(x, y)
    working = dtype if dtype.kind == "f" else _DOUBLE
    if name == "times" and y.dtype.kind == "c":
        x, y = y, x
    if name in ("times", "rdivide") and x.dtype.kind == "c" != y.dtype.kind:
        return normal(cast(_scaled(compute, x, y), dtype))
    return normal(cast(compute(cast(x, working), cast(y, working)), dtype))


def _scaled(compute: Operator, complexes: ndarray, reals: ndarray) -> ndarray:
    """Each part alone. NumPy would make the real factor complex, and so turn Inf into NaN."""
    result = compute(complexes.real, reals).astype(complex)
    result.imag = np.where(complexes.imag == 0, 0, compute(complexes.imag, reals))
    return result


def plus(a: Value, b: Value) -> Value:
    """``a + b``, which joins strings."""
    if type(a) is float and type(b) is float:
        return a + b
    if type(a) is type(b) is ndarray and a.dtype is b.dtype is _DOUBLE and a.shape == b.shape:
        return a + b
    if (type(a) is Strings or type(b) is Strings) and Table not in (type(a), type(b)):
        join = np.frompyfunc(lambda x, y: None if x is None or y is None else x + y, 2, 1)
        return Strings(join(*expand(to_strings(a).data, to_strings(b).data)))
    return _arithmetic("plus", operator.add, a, b)


def minus(a: Value, b: Value) -> Value:
    """``a - b``."""
    if type(a) is float and type(b) is float:
        return a - b
    if type(a) is type(b) is ndarray and a.dtype is b.dtype is _DOUBLE and a.shape == b.shape:
        return a - b
    return _arithmetic("minus", operator.sub, a, b)


def times(a: Value, b: Value) -> Value:
    """``a .* b``."""
    if type(a) is float and type(b) is float:
        return a * b
    if type(a) is type(b) is ndarray and a.dtype is b.dtype is _DOUBLE and a.shape == b.shape:
        return a * b
    return _arithmetic("times", operator.mul, a, b)


def rdivide(a: Value, b: Value) -> Value:
    """``a ./ b``."""
    if type(a) is float and type(b) is float and b:
        return a / b
    return _arithmetic("rdivide", operator.truediv, a, b)


def ldivide(a: Value, b: Value) -> Value:
    r"""``a .\ b``."""
    return rdivide(b, a)


def power(a: Value, b: Value) -> Value:
    """``a .^ b``."""
    if type(b) is float and b == 2.0 and type(a) is ndarray and a.dtype is _DOUBLE:
        return a * a
    if type(a) is float and type(b) is float and (a > 0 or b.is_integer()):
        try:
            return a**b
        except ArithmeticError:  # Python raises where the answer is infinite.
            pass
    return _arithmetic("power", _raised, a, b)


def _raised(base: ndarray, exponent: ndarray | float) -> ndarray:
    if type(exponent) is float and exponent.is_integer():
        return base**exponent
    if np.isrealobj(base) and np.isrealobj(exponent):
        is_complex = (base < 0) & (np.floor(exponent) < exponent)
        if is_complex.any():
            return np.where(is_complex, (base + 0j) ** exponent, base**exponent)
    return base**exponent


def mtimes(a: Value, b: Value) -> Value:
    """``a * b``."""
    if type(a) is float and type(b) is float:
        return a * b
    if type(a) is ndarray and type(b) is ndarray and a.dtype is _DOUBLE is b.dtype:
        x, y = a, b
    elif type(a) is float or type(b) is float or numel(a) == 1 or numel(b) == 1:
        return _arithmetic("times", operator.mul, a, b)
    else:
        x, y = to_numeric(a), to_numeric(b)
    if x.ndim > 2 or y.ndim > 2 or x.shape[1] != len(y):
        sizes = size_text(a), size_text(b)
        raise ScriptError(
            "MATLAB:innerdim",
            "A {} matrix cannot be multiplied by a {} one: the first needs as many columns as the "
            "second has rows. To multiply element by element, use '.*'.".format(*sizes),
            "{} 矩阵不能与 {} 矩阵相乘：前者的列数须等于后者的行数。"
            "要按元素相乘，请使用 '.*'。".format(*sizes),
        )
    if len(x) * y.shape[1] > x.size:
        check_size((len(x), y.shape[1]))
    if x.dtype is _DOUBLE and y.dtype is _DOUBLE:
        return normal(x.dot(y))
    dtype = result_type(x, y)
    return normal(cast(cast(x, _DOUBLE) @ cast(y, _DOUBLE), dtype))


def mrdivide(a: Value, b: Value) -> Value:
    """``a / b``."""
    if type(a) is float and type(b) is float and b:
        return a / b
    if type(b) is float and type(a) is ndarray and a.dtype is _DOUBLE:
        return a / b
    if type(b) is float or numel(b) == 1:
        return _arithmetic("rdivide", operator.truediv, a, b)
    return transpose(mldivide(transpose(b), transpose(a)))


def mldivide(a: Value, b: Value) -> Value:
    r"""``a \ b``."""
    if numel(a) == 1:
        return rdivide(b, a)
    from matclust.mscript.matrices import solve

    x, y = to_numeric(a), to_numeric(b)
    return normal(cast(solve(cast(x, _DOUBLE), cast(y, _DOUBLE)), result_type(x, y)))


def mpower(a: Value, b: Value) -> Value:
    """``a ^ b``."""
    if (type(a) is float and type(b) is float) or numel(a) == numel(b) == 1:
        return power(a, b)
    from matclust.mscript.matrices import matrix_power

    return normal(matrix_power(to_numeric(a), to_numeric(b)))


def _comparison(name: str, compare: Operator) -> Operator:
    is_equality = name in ("eq", "ne")

    def apply(a: Value, b: Value) -> Value:
        if type(a) is float and type(b) is float:
            return compare(a, b)
        if type(a) is ndarray and type(b) is float:
            if a.dtype is _DOUBLE:
                return compare(a, b)
            if a.dtype.kind in "iu":
                return compare(a.item() if a.size == 1 else a, b)
        if type(a) is type(b) is ndarray and a.dtype is b.dtype is _DOUBLE:
            return compare(*expand(a, b))
        if type(a) is str and type(b) is str and len(a) == len(b) == 1:
            return compare(a, b)
        if type(a) in PLAIN and type(b) in PLAIN:
            x, y = expand(to_numeric(a), to_numeric(b))
            if {x.dtype.char, y.dtype.char} == {"f", "d"}:
                x, y = cast(x, DTYPES["single"]), cast(y, DTYPES["single"])
            return normal(compare(x, y) if is_equality else compare(x.real, y.real))
        if Table in (type(a), type(b)):
            return _on_other_classes(name, a, b)
        if Categorical in (type(a), type(b)):
            return normal(compare(*expand(*category_ranks(a, b, is_equality))))
        if Strings in (type(a), type(b)) and not any(isinstance(x, Object) for x in (a, b)):
            if is_text(a) and is_text(b) and (left := to_text(a)) and (right := to_text(b)):
                return compare(left, right)
            return normal(compare(*expand(*string_ranks(a, b))))
        return _on_other_classes(name, a, b)

    return apply


eq, ne, lt, le, gt, ge = (
    _comparison(name, getattr(operator, name)) for name in ("eq", "ne", "lt", "le", "gt", "ge")
)


def to_logical(value: Value) -> ndarray:
    """A value as a logical array."""
    return cast(value if type(value) is ndarray else to_numeric(value), _LOGICAL)


def and_(a: Value, b: Value) -> Value:
    """``a & b``."""
    if type(a) is bool and type(b) is bool:
        return a and b
    return _logic("and", operator.and_, a, b)


def or_(a: Value, b: Value) -> Value:
    """``a | b``."""
    if type(a) is bool and type(b) is bool:
        return a or b
    return _logic("or", operator.or_, a, b)


def _logic(name: str, compute: Operator, a: Value, b: Value) -> Value:
    if type(a) is type(b) is ndarray and a.dtype is b.dtype is _LOGICAL:
        return compute(*expand(a, b))
    if type(a) not in PLAIN or type(b) not in PLAIN:
        return _on_other_classes(name, a, b)
    return normal(compute(*expand(to_logical(a), to_logical(b))))


def not_(a: Value) -> Value:
    """``~a``."""
    if type(a) is bool or (type(a) is float and not math.isnan(a)):
        return not a
    return eq(a, 0.0) if type(a) is Table else normal(~to_logical(a))


def scalar_truth(value: Value) -> bool:
    """An operand of ``&&`` or ``||``."""
    if type(value) is bool:
        return value
    if numel(value) != 1:
        raise ScriptError(
            "MATLAB:nonLogicalConditional",
            f"The operands of && and || must be scalars, not {size_text(value)}. Use any or all.",
            f"&& 和 || 的操作数必须是标量，而不是 {size_text(value)}。请使用 any 或 all。",
        )
    return is_true(value)


def uminus(a: Value) -> Value:
    """``-a``."""
    is_double = type(a) is float or (type(a) is ndarray and a.dtype is _DOUBLE)
    return -a if is_double else times(a, -1.0)


def uplus(a: Value) -> Value:
    """``+a``."""
    return normal(to_numeric(a))


def transpose(a: Value) -> Value:
    """``a.'``."""
    if type(a) is float or (isinstance(a, Object) and a.shape == (1, 1)):
        return a
    if isinstance(a, Object) and (method := a.method("transpose")):
        return normal(method(a))
    if len(shape_of(a)) > 2 or type(a) is Table:
        raise wrong_class(a, "a matrix to transpose", "可转置的矩阵")
    return rebuilt(a, elements(a).T)


def ctranspose(a: Value) -> Value:
    """``a'``."""
    if type(a) is ndarray and a.dtype is _DOUBLE and a.ndim == 2:
        return a.T
    return transpose(a.conj() if type(a) is ndarray and a.dtype.kind == "c" else a)


INFIX = {
    "+": "plus", "-": "minus", ".*": "times", "./": "rdivide", ".\\": "ldivide", ".^": "power",
    "*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower", "&": "and", "|": "or",
    "==": "eq", "~=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
}  # fmt: skip
UNARY = {"-": "uminus", "+": "uplus", "~": "not", "'": "ctranspose", ".'": "transpose"}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    name: globals().get(name) or globals()[f"{name}_"]
    for name in (*INFIX.values(), *UNARY.values())
}
