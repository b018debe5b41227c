"""Reading the arguments of built-in functions: flags, options, sizes and dimensions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError, unsupported
from matclust.mscript.values import (
    EMPTY,
    Object,
    Shape,
    Table,
    Value,
    elements,
    is_text,
    normal,
    numel,
    rebuilt,
    shape_of,
    size_text,
    to_float,
    to_int,
    to_numeric,
    to_text,
    wrong_class,
)

DOUBLE = np.dtype(float)
SHORT_SIDES = {float(side): side for side in range(1, 1025)}  # Quicker than checking a size.


def invalid(message: str, chinese: str) -> ScriptError:
    """The error for an argument that MATLAB would refuse too."""
    return ScriptError("MATLAB:invalidInput", message, chinese)


def mismatch(a: Value, b: Value) -> ScriptError:
    """The error for two arguments whose sizes do not agree."""
    return ScriptError(
        "MATLAB:sizeDimensionsMustMatch",
        f"The sizes {size_text(a)} and {size_text(b)} do not agree.",
        f"大小 {size_text(a)} 与 {size_text(b)} 不一致。",
    )


def is_empty(value: Value) -> bool:
    """Whether an argument was left out, or given as ``[]``."""
    return value is None or value is EMPTY or (type(value) is not float and numel(value) == 0)


def _match(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` spells in any case, or is the unique start of."""
    word = word.lower()
    found = [name for name in names if word and name.lower().startswith(word)]
    exact = [name for name in found if name.lower() == word]
    return (exact or found)[0] if exact or len(found) == 1 else None


def choice(value: Value, *names: str) -> str:
    """The one of `names` that a text argument means."""
    word = to_text(value)
    name = _match(word, names)
    if name is None:
        known = ", ".join(names)
        raise unsupported(
            f"the option '{word}' here" + (f" (it takes {known})" if names else ""),
            f"此处的选项 '{word}'" + (f"（可用：{known}）" if names else ""),
        )
    return name


def split_flags(args: Sequence[Value], *names: str) -> tuple[list[Value], set[str]]:
    """The arguments that are not text, and the flags among `names` that the others spell."""
    if not args:
        return [], set()
    flags = {choice(arg, *names) for arg in args if is_text(arg)}
    return [arg for arg in args if not is_text(arg)], flags


def options(args: Sequence[Value], **defaults: Any) -> dict[str, Any]:
    """Name-value pairs, laid over their defaults."""
    names = [choice(name, *defaults) for name in args[::2]]
    if len(args) % 2:
        raise invalid(f"The option '{names[-1]}' has no value.", f"选项 '{names[-1]}' 缺少值。")
    return defaults | dict(zip(names, args[1::2], strict=True))


def split_options(args: Sequence[Value], **defaults: Any) -> tuple[list[Value], dict[str, Any]]:
    """The arguments before the first option's name, and the options."""
    for place, arg in enumerate(args[:-1]):
        if is_text(arg) and len(to_text(arg)) > 2 and _match(to_text(arg), defaults):
            return list(args[:place]), options(args[place:], **defaults)
    return list(args), defaults


def at_most(args: Sequence[Value], count: int) -> list[Value]:
    """Exactly `count` arguments, with None for those left out."""
    if len(args) > count:
        for arg in filter(is_text, args[max(count - 1, 0) :]):
            choice(arg)
        raise ScriptError("MATLAB:TooManyInputs", "Too many input arguments.", "输入参数太多。")
    return [*args, *[None] * (count - len(args))]


def floats(value: Value) -> np.ndarray:
    """A value as floating-point numbers. Single and complex values stay so."""
    if type(value) is np.ndarray and value.dtype is DOUBLE:
        return value
    array = to_numeric(value)
    return array if array.dtype.kind in "fc" else array.astype(float)


def matrix(value: Value) -> np.ndarray:
    """A floating-point array that must have two dimensions."""
    array = floats(value)
    if array.ndim != 2:
        raise wrong_class(value, "a 2-D matrix", "二维矩阵")
    return array


def flat(value: Value) -> np.ndarray:
    """A value's numbers in one dimension, column by column."""
    return floats(value).ravel(order="F")


def whole_numbers(value: Value) -> list[int]:
    """The elements of an array of whole numbers."""
    return [to_int(value)] if type(value) is float else list(map(to_int, flat(value).tolist()))


def positions(value: Value, count: int | None = None) -> np.ndarray:
    """1-based indices, none above `count`, as 0-based integers in the same shape."""
    array = floats(value)
    valid = (array >= 1) & (array == np.floor(array)) & (array <= (count or 2**53))
    if not valid.all() or (count == 0 and array.size):
        got = f"{array[~valid][0] if count != 0 else array.flat[0]:g}"
        limit = "" if count is None else f" to {count}"
        raise ScriptError(
            "MATLAB:badsubscript",
            f"An index must be a whole number from 1{limit}, but one is {got}.",
            f"索引必须是范围内的正整数，但得到 {got}。",
        )
    return array.astype(np.intp) - 1


def sizes(args: Sequence[Value]) -> Shape:
    """The shape meant by ``()``, ``(n)``, ``(m, n, ...)`` or ``([m n ...])``."""
    if len(args) == 2 and type(args[0]) is type(args[1]) is float:
        rows, columns = SHORT_SIDES.get(args[0]), SHORT_SIDES.get(args[1])
        if rows and columns:
            return rows, columns
    if len(args) == 1:
        lengths = whole_numbers(args[0])
        lengths = lengths * 2 if len(lengths) == 1 else lengths or [0, 0]
    else:
        lengths = [to_int(arg) if numel(arg) else 0 for arg in args] or [1, 1]
    return tuple([max(length, 0) for length in lengths])


def axis_of(shape: Shape, dim: Value = None) -> int:
    """The 0-based axis for `dim`, by default the first whose length is not 1."""
    if dim is None:
        for axis, length in enumerate(shape):
            if length != 1:
                return axis
        return 0
    axis = to_int(dim) - 1
    if axis < 0:
        raise invalid("A dimension must be a positive whole number.", "维度必须是正整数。")
    return axis


def with_axes(array: np.ndarray, count: int) -> np.ndarray:
    """An array with trailing dimensions of 1 added, so that it has at least `count`."""
    return (
        array if array.ndim >= count else array.reshape(array.shape + (1,) * (count - array.ndim))
    )


def along(array: np.ndarray, dim: Value = None) -> tuple[np.ndarray, int]:
    """An array that has the dimension `dim`, and that dimension's axis."""
    axis = axis_of(array.shape, dim)
    return with_axes(array, axis + 1), axis


def is_row(value: Value) -> bool:
    """Whether a value is 1-by-n."""
    shape = shape_of(value)
    return len(shape) == 2 and shape[0] == 1


def is_vector(value: Value) -> bool:
    """Whether a value is 1-by-n or n-by-1."""
    shape = shape_of(value)
    return len(shape) == 2 and 1 in shape


def oriented(items: np.ndarray, like: Value) -> np.ndarray:
    """A 1-D array as a row if `like` is one, and otherwise as a column."""
    return items.reshape((1, -1) if is_row(like) else (-1, 1))


def column(items: Any) -> np.ndarray:
    """Numbers as a column of doubles."""
    return np.asarray(items, dtype=float).reshape(-1, 1)


def reshaped(value: Value, shape: Shape) -> Value:
    """An array of any class in another shape."""
    if type(value) is np.ndarray:
        return normal(value.reshape(shape, order="F"))
    if isinstance(value, Object):
        order = np.arange(1.0, numel(value) + 1)
        method = value.method("reshape")
        if method is not None:
            return method(value, np.array([order.reshape(shape).shape], float))
        return value.index([normal(order.reshape(shape, order="F"))])
    return rebuilt(value, elements(value).reshape(shape, order="F"))


def take_rows(value: Value, rows: np.ndarray) -> Value:
    """Some rows of an array or a table, by 0-based number."""
    if type(value) is Table:
        columns = {name: take_rows(items, rows) for name, items in value.columns.items()}
        names = tuple(value.row_names[row] for row in rows) if value.row_names else ()
        return Table(columns, len(rows), names, value.properties)
    if isinstance(value, Object):
        return value.index([normal(column(rows + 1)), ":"])
    return rebuilt(value, elements(value)[rows])


def number_or(value: Value, default: float) -> float:
    """A scalar argument, or `default` if it is left out or empty."""
    return default if is_empty(value) else to_float(value)


def method_only(class_name: str, names: Iterable[str]) -> dict[str, Callable[..., Any]]:
    """Entries for names that are only methods. They are reached when no argument has one."""

    def refuse(x: Value, *args: Value) -> None:
        raise wrong_class(x, f"a {class_name}", f" {class_name}")

    return dict.fromkeys(names, refuse)


def by_variable(function: Callable[..., Value], x: Table, *args: Value) -> Table:
    """A function of arrays, applied down each variable of a table."""
    if any(type(arg) is str and arg == "all" for arg in args):
        raise unsupported("'all' with a table", "对表使用 'all'")
    columns = {}
    for name, items in x.columns.items():
        result = function(items, *args)
        columns[name] = normal(result[0] if type(result) is tuple else result)
    height = shape_of(next(iter(columns.values()), EMPTY))[0]
    return Table(columns, height, x.row_names if height == x.height else ())
