"""MATLAB's values, as Python holds them.

==========================  ====================================================================
real double, 1-by-1         ``float``
logical, 1-by-1             ``bool``
other numbers and logicals  ``ndarray`` of two or more dimensions, in any memory order
char row                    ``str``; ``""`` is 0-by-0
other char arrays           ``ndarray`` of dtype ``U1``
struct, 1-by-1              ``dict``
other struct arrays         `StructArray`
cell, string, categorical   `Cell`, `Strings`, `Categorical`
table                       `Table`
function handle             `Function`
anything else               a subclass of `Object`
==========================  ====================================================================

Each value has exactly one form, which `normal` gives. Values are shared freely, so a function must
never change its arguments; it may return them, or views of them. Only assignment writes in place,
and only to a value that nothing else refers to.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from matclust.mscript.errors import ScriptError

if TYPE_CHECKING:
    from matclust.mscript.session import Session

Value: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

PLAIN = frozenset([float, bool, str, np.ndarray])  # The forms of numbers, logicals and char.
CHAR = np.dtype("U1")
EMPTY = np.zeros((0, 0))
EMPTY.flags.writeable = False
DTYPES: dict[str, np.dtype] = {
    "double": np.dtype(float),
    "single": np.dtype(np.float32),
    "logical": np.dtype(bool),
    "char": CHAR,
    **{f"{u}int{bits}": np.dtype(f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32, 64)},
}
_CLASSES: dict[np.dtype, str] = {dtype: name for name, dtype in DTYPES.items()}
_CLASSES |= {np.dtype(complex): "double", np.dtype(np.complex64): "single"}
_LIMITS = {x: (np.iinfo(x).min, np.iinfo(x).max) for x in DTYPES.values() if x.kind in "iu"}
_HALF = math.nextafter(0.5, 0)  # Adding all of a half would round the number just below it up.


@dataclass(slots=True, eq=False)
class Boxed:
    """An array whose elements are not plain numbers. `data` has two or more dimensions."""

    data: np.ndarray

    def like(self, data: np.ndarray) -> Self:
        """An array of the same kind, with other elements."""
        return type(self)(data)

    def items(self) -> list[Any]:
        """The elements, column by column."""
        return self.data.ravel(order="F").tolist()


@dataclass(slots=True, eq=False)
class Cell(Boxed):
    """A cell array. `data` holds values, each in normal form."""


@dataclass(slots=True, eq=False)
class Strings(Boxed):
    """A string array. `data` holds ``str`` objects, and None where a string is missing."""


@dataclass(slots=True, eq=False)
class StructArray(Boxed):
    """A struct array that is not 1-by-1. `data` holds dicts, whose keys are `fields`."""

    fields: tuple[str, ...]

    def like(self, data: np.ndarray) -> Self:
        return type(self)(data, self.fields)


@dataclass(slots=True, eq=False)
class Categorical(Boxed):
    """A categorical array. `data` holds integer codes: 1 is the first category, 0 is undefined."""

    categories: tuple[str, ...]
    ordinal: bool = False

    def like(self, data: np.ndarray) -> Self:
        return type(self)(data, self.categories, self.ordinal)

    def labels(self) -> np.ndarray:
        """Each element's category, or None, in an object array."""
        return np.array([None, *self.categories], dtype=object)[self.data]


@dataclass(slots=True, eq=False)
class Table:
    """A table. Each of `columns` is a value with `height` rows, perhaps of several columns."""

    columns: dict[str, Value]
    height: int
    row_names: tuple[str, ...] = ()
    properties: dict[str, Value] = field(default_factory=dict)  # Description, VariableUnits...


class Function:
    """A function handle. `name` is the function's, or an anonymous function's text."""

    __slots__ = ("name",)
    name: str

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        """Return at least `nargout` outputs. With `nargout` 0 there may be one or none."""
        raise NotImplementedError

    def __call__(self, *args: Value) -> Value:
        """Return the first output."""
        return self.call(args, 1)[0]


class Object:
    """A value that defines its own behaviour, such as a graphics handle or a fitted model.

    Objects are never copied. An array of objects is one `Object` that overrides `shape`, `index`
    and `concatenate`. Results are passed through `normal`.
    """

    class_name = "object"
    shape: Shape = (1, 1)
    is_list = False  # Whether ``obj.name`` is a comma-separated list, as for an array of handles.

    def get(self, name: str) -> Value:
        """``obj.name``."""
        raise ScriptError(
            "MATLAB:noSuchMethodOrField",
            f"A {self.class_name} has no property or method '{name}'.",
            f"{self.class_name} 没有属性或方法 '{name}'。",
        )

    def set(self, name: str, value: Value) -> Value:
        """``obj.name = value``. Returns the variable's new value, which for a handle is itself."""
        raise self.cannot(f".{name} = ...")

    def method(self, name: str) -> Callable[..., Any] | None:
        """What ``name(obj, ...)`` and ``obj.name(...)`` call, or None.

        It is written as a built-in function is, and is given every argument, `obj` included.
        It wins over a built-in of that name, operators such as ``eq`` included.
        """
        return None

    def properties(self) -> dict[str, Value]:
        """The properties that are displayed."""
        return {}

    def display(self, session: Session) -> list[str] | None:
        """The lines that `disp` prints, or None for the class's name and its `properties`."""
        return None

    def index(self, subscripts: Sequence[Value]) -> Value:
        """``obj(...)``. A bare colon arrives as ``":"``."""
        if all(type(s) in (str, float, bool) and s in (":", 1.0) for s in subscripts):
            return self
        raise self.cannot("(...)")

    def assign(self, subscripts: Sequence[Value], value: Value) -> Value:
        """``obj(...) = value``, giving the variable's new value. None as `value` deletes."""
        raise self.cannot("(...) = ...")

    def assign_into(self, target: Value, subscripts: Sequence[Value]) -> Value:
        """``target(...) = obj``, where `target` is no object. A new variable is `EMPTY`."""
        if numel(target) == 0 and self.index(subscripts) is self:
            return self
        raise self.cannot("x(...) = obj")

    def concatenate(self, values: Sequence[Value], axis: int) -> Value:
        """``[a, b]`` (axis 1) or ``[a; b]`` (axis 0), of two or more values that include this."""
        raise self.cannot("[a, b]")

    def cannot(self, form: str) -> ScriptError:
        """The error for a form that this class does not take."""
        return ScriptError(
            "matclust:Unsupported",
            f"A {self.class_name} does not support {form}",
            f"{self.class_name} 不支持 {form}",
        )


def normal(value: Any) -> Value:
    """Put a result in normal form. The results of built-in functions all pass through here.

    A Python ``int`` becomes a double, and a 1-D array a row. NumPy's integer types are kept, so
    convert counts and indices to float first. An object array becomes a cell array.
    """
    kind = type(value)
    if kind is np.ndarray:
        if value.ndim != 2 and (value.ndim < 2 or value.shape[-1] == 1):
            value = value.reshape(trimmed(value.shape))
        if value.dtype.char == "d":
            return value.item() if value.size == 1 else value
        return _normal_array(value)
    if kind is float or kind is bool or kind is str:
        return value
    if kind is int or kind is np.float64:
        return float(value)
    if isinstance(value, Boxed):
        if value.data.ndim != 2 and value.data.shape != trimmed(value.data.shape):
            value = value.like(value.data.reshape(trimmed(value.data.shape)))
        return value.data.item() if kind is StructArray and value.data.size == 1 else value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (complex, np.generic, np.ndarray)):
        return normal(np.asarray(value))
    return value


def _normal_array(array: np.ndarray) -> Value:
    kind = array.dtype.kind
    if kind == "b" and array.size == 1:
        return array.item()
    if kind == "U" and array.ndim == 2:
        if array.shape == (0, 0):
            return ""
        if len(array) == 1 and array.size:
            return char_rows(array)[0]
    if kind == "c" and not array.imag.any():
        return normal(array.real)
    return Cell(array) if kind == "O" else array


def trimmed(shape: Shape) -> Shape:
    """A shape as MATLAB has it: two dimensions at least, and no trailing 1 after the second."""
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return (1,) * (2 - len(shape)) + tuple(shape)


def shape_of(value: Value) -> Shape:
    """MATLAB's ``size``."""
    kind = type(value)
    if kind is np.ndarray or isinstance(value, Object):
        return value.shape
    if kind is str:
        return (1, len(value)) if value else (0, 0)
    if isinstance(value, Boxed):
        return value.data.shape
    return (value.height, len(value.columns)) if kind is Table else (1, 1)


def numel(value: Value) -> int:
    """The number of elements."""
    return value.size if type(value) is np.ndarray else math.prod(shape_of(value))


def size_text(value: Value) -> str:
    """A value's size, as ``3×2``."""
    return "×".join(map(str, shape_of(value)))


_CLASS_NAMES = {
    float: "double",
    bool: "logical",
    str: "char",
    dict: "struct",
    StructArray: "struct",
    Cell: "cell",
    Strings: "string",
    Categorical: "categorical",
    Table: "table",
}


def class_of(value: Value) -> str:
    """MATLAB's ``class``."""
    if type(value) is np.ndarray:
        return _CLASSES[value.dtype]
    if isinstance(value, Function):
        return "function_handle"
    return _CLASS_NAMES.get(type(value)) or value.class_name


def is_char(value: Value) -> bool:
    """Whether a value is a char array of any shape."""
    return type(value) is str or (type(value) is np.ndarray and value.dtype.kind == "U")


def is_numeric(value: Value) -> bool:
    """MATLAB's ``isnumeric``, which is false for logicals and char."""
    return type(value) is float or (type(value) is np.ndarray and value.dtype.kind in "fiuc")


def is_text(value: Value) -> bool:
    """Whether a value is one piece of text: a char row, or a 1-by-1 string."""
    if type(value) is Strings:
        return value.data.size == 1
    return type(value) is str or (is_char(value) and value.size == 0)


def is_cellstr(value: Value) -> bool:
    """Whether a value is a cell array that holds only char arrays."""
    return type(value) is Cell and all(map(is_char, value.data.flat))


def objects(items: Iterable[Any], shape: Shape = (1, -1)) -> np.ndarray:
    """An object array filled column by column, whatever the items are."""
    return np.fromiter(items, dtype=object).reshape(shape, order="F")


def cell(items: Iterable[Any], shape: Shape = (1, -1)) -> Cell:
    """A cell array, by default a row. Give ``(-1, 1)`` for a column."""
    return Cell(objects(map(normal, items), shape))


def strings(items: Iterable[str | None], shape: Shape = (1, -1)) -> Strings:
    """A string array, by default a row."""
    return Strings(objects(items, shape))


def char_matrix(rows: Sequence[str]) -> Value:
    """A char array with these rows, padded with spaces."""
    width = max(map(len, rows), default=0)
    return normal(_chars("".join(row.ljust(width) for row in rows)).reshape(len(rows), width))


def char_rows(value: Value) -> list[str]:
    """The rows of a char array, with their padding."""
    if type(value) is str:
        return [value]
    rows = value.reshape(len(value), math.prod(value.shape[1:]), order="F")
    text, width = rows.tobytes().decode("utf-32-le", "surrogatepass"), rows.shape[1]
    return [text[row * width : (row + 1) * width] for row in range(len(rows))]


def _chars(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=CHAR)


def elements(value: Value) -> np.ndarray:
    """The array of a value's elements. `rebuilt` is the way back."""
    kind = type(value)
    if kind is np.ndarray:
        return value
    if kind is float or kind is bool:
        return np.array(value, ndmin=2)
    if kind is str:
        return _chars(value).reshape(shape_of(value))
    if isinstance(value, Boxed):
        return value.data
    if kind is dict or isinstance(value, Function):
        return objects([value])
    raise wrong_class(value, "an array", "数组")


def rebuilt(value: Value, data: np.ndarray) -> Value:
    """A value of the same class as `value`, from elements taken out of it.

    So ``rebuilt(x, np.flipud(elements(x)))`` flips an array of any class.
    """
    if isinstance(value, Boxed):
        return normal(value.like(data))
    if type(value) is dict:
        return normal(StructArray(data, tuple(value)))
    return data.item() if isinstance(value, Function) else normal(data)


def to_numeric(value: Value) -> np.ndarray:
    """A value as an array of numbers. Logicals and char become double; others keep their class."""
    if type(value) is np.ndarray and value.dtype.char == "d":
        return value
    if type(value) not in PLAIN:
        raise wrong_class(value, "numbers", "数值")
    array = elements(value)
    if array.dtype.kind == "U":
        return array.view(np.uint32).astype(float)
    return array.astype(float) if array.dtype.kind == "b" else array


def to_float(value: Value) -> float:
    """A real scalar of any numeric class."""
    if type(value) is float:
        return value
    array = to_numeric(value)
    if array.size != 1 or array.dtype.kind == "c":
        raise wrong_class(value, "one real number", "一个实数")
    return float(array.item())


def to_int(value: Value) -> int:
    """A scalar that must be a whole number."""
    number = value if type(value) is float else to_float(value)
    if not number.is_integer():
        raise ScriptError(
            "MATLAB:NonIntegerInput",
            f"Expected a whole number, but got {number:g}.",
            f"此处需要整数，但得到 {number:g}。",
        )
    return int(number)


def to_text(value: Value) -> str:
    """A char row, or a 1-by-1 string."""
    if type(value) is str:
        return value
    if not is_text(value):
        raise wrong_class(value, "text", "文本")
    return (value.data.item() or "") if type(value) is Strings else ""


def to_texts(value: Value) -> list[str]:
    """The texts in a string, cell or categorical array, or a char array's unpadded rows."""
    if type(value) is str:
        return [value]
    if is_char(value):
        return [row.rstrip(" ") for row in char_rows(value)]
    if type(value) is Cell:
        return [to_text(item) for item in value.items()]
    if type(value) is Strings:
        return [item or "" for item in value.items()]
    if type(value) is Categorical:
        return [item or "<undefined>" for item in value.labels().ravel(order="F")]
    raise wrong_class(value, "text", "文本")


def cast(array: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """Convert to a class as MATLAB does: integers round half away from zero, and saturate."""
    if array.dtype == dtype:
        return array
    if array.dtype.kind == "U":
        array = array.view(np.uint32)
    if dtype.kind == "U":
        codes = np.trunc(array) if array.dtype.kind == "f" else array
        return cast(codes, np.dtype(np.uint16)).astype(np.uint32).view(CHAR)
    if array.dtype.kind == "c" and dtype.kind != "c":
        if dtype.kind != "f":
            raise wrong_class(array, "real numbers", "实数")
        return array.astype(np.result_type(dtype, np.complex64))
    if dtype.kind == "b" and array.dtype.kind == "f" and np.isnan(array).any():
        raise ScriptError(
            "MATLAB:nologicalnan", "NaN cannot be converted to logical.", "NaN 无法转换为逻辑值。"
        )
    if dtype.kind not in "iu" or array.dtype.kind == "b":
        return array.astype(dtype)
    low, high = _LIMITS[dtype]
    if array.size == 1 and array.dtype.kind == "f" and low < (number := array.item()) < high:
        return np.array(int(number + math.copysign(_HALF, number)), dtype, ndmin=array.ndim)
    if array.dtype.kind == "f":
        array = np.where(np.isnan(array), 0, array.astype(float))
        array = np.trunc(array + np.copysign(_HALF, array))
    result = array.astype(dtype)
    result[array >= high] = high
    result[array <= low] = low
    return result


def is_true(value: Value) -> bool:
    """What ``if`` makes of a value: true when it is not empty, and has no zero."""
    if type(value) is bool:
        return value
    array = value if type(value) is np.ndarray else to_numeric(value)
    return bool(array.size and cast(array, DTYPES["logical"]).all())


def wrong_class(value: Value, expected: str, chinese: str = "") -> ScriptError:
    """The error for a value of the wrong class or size."""
    got = f"{size_text(value)} {class_of(value)}"
    return ScriptError(
        "MATLAB:invalidType",
        f"Expected {expected}, but got a {got}.",
        f"此处需要{chinese or expected}，但得到 {got}。",
    )
