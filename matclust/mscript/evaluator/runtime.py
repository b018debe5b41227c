"""What translated code calls. The commonest forms of indexing have a short way for doubles."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from math import floor, inf
from sys import getrefcount
from typing import TYPE_CHECKING, Any

from numpy import ndarray

from matclust.mscript import indexing
from matclust.mscript.concat import is_null
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Builtin, Variables
from matclust.mscript.nesting import Step, existing, store
from matclust.mscript.operators import Operator, eq, minus
from matclust.mscript.ranges import colon, unspanned, whole_range
from matclust.mscript.storing import SOLE
from matclust.mscript.subscripts import COLON, element_key, folded
from matclust.mscript.values import (
    DTYPES,
    Cell,
    Function,
    Object,
    Strings,
    Table,
    Value,
    cell,
    is_text,
    is_true,
    normal,
    numel,
    shape_of,
    to_int,
    to_text,
    wrong_class,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_DOUBLE, _LOGICAL = DTYPES["double"], DTYPES["logical"]


def paren(base: Value, *args: Value) -> Value:
    """``base(args)``: a part of an array, or a function's first output."""
    if isinstance(base, Function):
        return base.call([*map(unspanned, args)] if range in map(type, args) else args, 1)[0]
    return indexing.index(base, args)


def paren1(base: Value, i: Value) -> Value:
    """``base(i)``."""
    if type(base) is ndarray:
        if type(i) is float and 1.0 <= i <= base.size and i.is_integer():
            dtype = base.dtype
            if dtype is _DOUBLE or dtype is _LOGICAL:
                return base.T.item(floor(i) - 1)
        return normal(indexing.take(base, (i,)))
    if type(base) is str and type(i) is float and 1.0 <= i <= len(base) and i.is_integer():
        return base[floor(i) - 1]
    return paren(base, i)


def paren2(base: Value, i: Value, j: Value) -> Value:
    """``base(i, j)``."""
    if type(base) is not ndarray:
        return paren(base, i, j)
    is_scalar = type(i) is float and type(j) is float and i >= 1.0 and j >= 1.0
    if is_scalar and i.is_integer() and j.is_integer():
        try:
            if base.dtype is _DOUBLE or base.dtype is _LOGICAL:
                return base.item(floor(i) - 1, floor(j) - 1)
            if base.dtype.kind in "iu" and base.ndim == 2:
                return base[floor(i) - 1, floor(j) - 1, None, None].copy()
        except (IndexError, ValueError, OverflowError):  # Out of bounds, or of more dimensions.
            pass
    return normal(indexing.take(base, (i, j)))


def paren3(base: Value, i: Value, j: Value, k: Value) -> Value:
    """``base(i, j, k)``."""
    if type(base) is ndarray and (key := element_key(base.shape, (i, j, k))):
        return base.item(key) if base.dtype is _DOUBLE else normal(base[*key, None, None].copy())
    return paren(base, i, j, k)


def row_of(base: Value, i: Value, j: Value) -> Value:
    """``base(i, :)``."""
    if type(base) is ndarray and type(i) is float and base.ndim == 2 and base.dtype is _DOUBLE:
        rows, columns = base.shape
        if i.is_integer() and 0 < (row := floor(i)) <= rows and columns > 1:
            return base[row - 1, None].copy()
    return paren2(base, i, j)


def combine_rows(operator: Operator, a: Value, i: Value, b: Value, j: Value) -> Value:
    """``a(i, :) - b(j, :)``, or ``+``: the inner step of a distance or a centre, with no copies."""
    if (
        type(a) is type(b) is ndarray
        and type(i) is type(j) is float
        and a.dtype is b.dtype is _DOUBLE
    ):
        try:
            (m, width), (n, other_width) = a.shape, b.shape
        except ValueError:  # One has more dimensions.
            return operator(paren(a, i, COLON), paren(b, j, COLON))
        is_within = 1.0 <= i <= m and 1.0 <= j <= n and i.is_integer() and j.is_integer()
        if is_within and width == other_width > 1:
            x, y = a[floor(i) - 1], b[floor(j) - 1]
            return (x - y if operator is minus else x + y)[None]
    return operator(paren(a, i, COLON), paren(b, j, COLON))


def column_of(base: Value, i: Value, j: Value) -> Value:
    """``base(:, j)``."""
    if type(base) is ndarray and type(j) is float and base.ndim == 2 and base.dtype is _DOUBLE:
        rows, columns = base.shape
        if j.is_integer() and 0 < (column := floor(j)) <= columns and rows > 1:
            return base[:, column - 1, None].copy()
    return paren2(base, i, j)


def paren_outputs(base: Value, nargout: int, *args: Value) -> Sequence[Value]:
    """``base(args)``, where `nargout` outputs are wanted."""
    if isinstance(base, Function):
        return base.call([*map(unspanned, args)], nargout)
    return [indexing.index(base, args)]


def braces(base: Value, *args: Value) -> list[Value]:
    """``base{args}``."""
    return indexing.contents(base, args)


def braces1(base: Value, i: Value) -> Value:
    """``base{i}``, where one value is needed."""
    if type(base) is Cell and type(i) is float and 1 <= i <= base.data.size and i.is_integer():
        return base.data.T.item(floor(i) - 1)
    return only(braces(base, i))


def dot(session: Session, base: Value, name: Value, nargout: int = 1) -> Sequence[Value]:
    """``base.name``, which may call a method."""
    if type(base) is dict and type(name) is str and name in base:
        return [base[name]]
    found = _member(session, base, name)
    return found.call([], nargout) if type(found) is _Method else found


def dot1(session: Session, base: Value, name: Value) -> Value:
    """``base.name``, where one value is needed."""
    if type(base) is dict and type(name) is str and name in base:
        return base[name]
    return only(dot(session, base, name))


def callee(session: Session, base: Value, name: Value) -> Value:
    """The ``base.name`` of ``base.name(...)``."""
    if type(base) is dict and type(name) is str and name in base:
        return base[name]
    found = _member(session, base, name)
    return found if type(found) is _Method else only(found)


def _member(session: Session, base: Value, name: Value) -> Any:
    """The values of ``base.name``, or the method of that name."""
    name = field_name(base, name)
    if isinstance(base, Object) and (method := base.method(name)):
        return _Method(Builtin(name, method, session), base)
    return indexing.field(base, name)


class _Method(Function):
    __slots__ = ("function", "owner")

    def __init__(self, function: Builtin, owner: Object) -> None:
        self.name, self.function, self.owner = function.name, function, owner

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        return self.function.call([self.owner, *args], nargout)


def field_name(base: Value, name: Value) -> str:
    """The name in ``base.(name)``. A table's variable may be given by its number."""
    if type(base) is not Table or is_text(name):
        return to_text(name)
    place = to_int(name)
    if not 1 <= place <= len(base.columns) + 1:
        raise wrong_class(name, "the number of one of the table's variables", "表变量的序号")
    return [*base.columns, f"Var{place}"][place - 1]


def field_in(name: Value, target: Value, steps: Sequence[Step]) -> str:
    """`field_name`, of the part of `target` to which steps lead."""
    return name if type(name) is str else field_name(existing(target, steps), name)


def store_each(
    variables: Variables, name: str, targets: Sequence[Sequence[Step]], values: Sequence[Value]
) -> None:
    """Assign values, for as long as they last, to parts of a variable."""
    for steps, new in zip(targets, values, strict=False):
        owned = getrefcount(variables.get(name)) == SOLE
        variables[name] = store(new, steps, owned, variables.get(name))


def only(values: Sequence[Value]) -> Value:
    """The value of a comma-separated list, where exactly one is needed."""
    if len(values) != 1:
        raise _wrong_count(1, len(values))
    return values[0]


def first(values: Sequence[Value]) -> Value:
    """The value of a comma-separated list that is assigned to one target."""
    return values[0] if values else only(values)


def at_least(values: Sequence[Value], count: int) -> Sequence[Value]:
    """The values of a comma-separated list, where `count` are assigned."""
    if len(values) < count:
        raise _wrong_count(count, len(values))
    return values


def _wrong_count(needed: int, found: int) -> ScriptError:
    return ScriptError(
        "MATLAB:needMoreRhsOutputs",
        f"The expression gives {found} value{'s' if found != 1 else ''}, and must give {needed}.",
        f"此处需要 {needed} 个值，但表达式产生了 {found} 个。",
    )


def cell_row(*values: Value) -> Cell:
    """One row of ``{...}``."""
    return cell(values, (1, -1) if values else (0, 0))


def columns_of(value: Value) -> Iterable[Value]:
    """The values of ``for k = value``."""
    shape = folded(shape_of(value), 2)
    if isinstance(value, (Object, Function)) and shape == (1, 1):
        return [value]
    if type(value) is ndarray and value.dtype is _DOUBLE and shape[0] == 1:
        return value.ravel(order="F").tolist()
    return (indexing.index(value, (":", column + 1.0)) for column in range(shape[1]))


def counted(start: Value, step: Value, stop: Value) -> Iterable[Value]:
    """The values of ``for k = start:step:stop``, without building a range of whole numbers."""
    if (whole := whole_range(start, step, stop)) is not None:
        return map(float, whole)
    if type(start) is type(step) is type(stop) is float and stop * step == inf:
        return itertools.count(start, step)
    return columns_of(colon(start, step, stop))


def matches(subject: Value, case: Value) -> bool:
    """Whether ``switch subject`` takes ``case``."""
    if type(case) is Cell or (type(case) is Strings and numel(case) != 1):
        return any(matches(subject, option) for option in case.items())
    if not (is_text(subject) or numel(subject) == 1 or is_null(subject)) or type(subject) is Cell:
        raise wrong_class(
            subject, "a scalar or text after 'switch'", "标量或文本作为 switch 表达式"
        )
    if is_text(subject) and is_text(case):
        return to_text(subject) == to_text(case)
    is_comparable = not (is_text(subject) or is_text(case)) or hasattr(subject, "categories")
    return is_comparable and (numel(case) == 1 or is_text(case)) and is_true(eq(subject, case))


def decides(value: Value, outcome: bool) -> bool:
    """Whether the left of ``|`` or ``&`` in a condition is a scalar that settles it."""
    return numel(value) == 1 and is_true(value) == outcome


def fold(value: Value, *rest: tuple[Operator, Value]) -> Value:
    """Apply operators from left to right."""
    for operator, operand in rest:
        value = operator(value, operand)
    return value


def captures(*candidates: tuple[str, Variables]) -> Variables:
    """Those of an anonymous function's names that are variables now, with their values."""
    return {name: home[name] for name, home in candidates if name in home}
