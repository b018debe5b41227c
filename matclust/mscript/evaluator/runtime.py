"""What translated code calls. The commonest forms of indexing have a short way for doubles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from sys import getrefcount
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript import indexing
from matclust.mscript.assignment import Step, assign, store
from matclust.mscript.concat import concatenate, fields_of, is_null
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Builtin, Variables
from matclust.mscript.ranges import unspanned
from matclust.mscript.storing import SOLE, owns_memory
from matclust.mscript.subscripts import folded, resolve
from matclust.mscript.values import (
    DTYPES,
    EMPTY,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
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
ndarray = np.ndarray


def paren(base: Value, *args: Value) -> Value:
    """``base(args)``: a part of an array, or a function's first output."""
    if isinstance(base, Function):
        return base.call([*map(unspanned, args)] if range in map(type, args) else args, 1)[0]
    return indexing.index(base, args)


def paren1(base: Value, i: Value) -> Value:
    """``base(i)``."""
    if type(base) is ndarray and type(i) is float and 1 <= i <= base.size and i.is_integer():
        if base.dtype is _DOUBLE or base.dtype is _LOGICAL:
            return base.T.item(int(i) - 1)
    return paren(base, i)


def paren2(base: Value, i: Value, j: Value) -> Value:
    """``base(i, j)``."""
    if (
        type(base) is ndarray
        and base.ndim == 2
        and (base.dtype is _DOUBLE or base.dtype is _LOGICAL)
    ):
        rows, columns = base.shape
        if type(i) is float and 1 <= i <= rows and i.is_integer():
            row = int(i)
            if type(j) is float and 1 <= j <= columns and j.is_integer():
                return base.item(row - 1, int(j) - 1)
            if type(j) is str and j == ":" and columns > 1:
                return base[row - 1 : row].copy()
        elif type(j) is float and 1 <= j <= columns and j.is_integer():
            if type(i) is str and i == ":" and rows > 1:
                return base[:, int(j) - 1 : int(j)].copy()
    return paren(base, i, j)


def paren_outputs(base: Value, nargout: int, *args: Value) -> Sequence[Value]:
    """``base(args)``, where `nargout` outputs are wanted."""
    if isinstance(base, Function):
        return base.call([*map(unspanned, args)], nargout)
    return [indexing.index(base, args)]


def braces(base: Value, *args: Value) -> list[Value]:
    """``base{args}``."""
    if type(base) is Cell and len(args) == 1:
        i = args[0]
        if type(i) is float and 1 <= i <= base.data.size and i.is_integer():
            return [base.data.T.item(int(i) - 1)]
    return indexing.contents(base, args)


def dot(session: Session, base: Value, name: Value, nargout: int = 1) -> Sequence[Value]:
    """``base.name``, which may call a method."""
    if type(base) is dict and type(name) is str and name in base:
        return [base[name]]
    found = member(session, base, name)
    return found.call([], nargout) if type(found) is _Method else found


def member(session: Session, base: Value, name: Value) -> Any:
    """The values of ``base.name``, or the method of that name."""
    name = field_name(base, name)
    if isinstance(base, Object) and (method := base.method(name)):
        return _Method(Builtin(name, method, session), base)
    return indexing.field(base, name)


def callee(session: Session, base: Value, name: Value) -> Value:
    """The ``base.name`` of ``base.name(...)``."""
    found = member(session, base, name)
    return found if type(found) is _Method else only(found)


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


def only(values: Sequence[Value]) -> Value:
    """The value of a comma-separated list, where exactly one is needed."""
    if len(values) != 1:
        raise _wrong_count(1, len(values))
    return values[0]


def at_least(values: Sequence[Value], count: int) -> Sequence[Value]:
    """The values of a comma-separated list, where `count` are assigned."""
    if len(values) < count:
        raise _wrong_count(count, len(values))
    return values


def _wrong_count(needed: int, found: int) -> ScriptError:
    return ScriptError(
        "MATLAB:needMoreRhsOutputs",
        f"The expression gives {found} value{'s' * (found != 1)}, and must give {needed}.",
        f"此处需要 {needed} 个值，但表达式产生了 {found} 个。",
    )


def cell_row(*values: Value) -> Cell:
    """One row of ``{...}``."""
    return cell(values, (1, -1) if values else (0, 0))


def put1(variables: Variables, name: str, new: Value, i: Value) -> None:
    """``name(i) = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target = variables.get(name)
    if owned and type(target) is ndarray and _holds(target, new) and type(i) is float:
        if 1 <= i <= target.size and i.is_integer() and target.ndim == 2 and owns_memory(target):
            column, row = divmod(int(i) - 1, len(target))
            target[row, column] = new
            return
    variables[name] = assign(target, (i,), new, owned)


def put2(variables: Variables, name: str, new: Value, i: Value, j: Value) -> None:
    """``name(i, j) = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target = variables.get(name)
    if owned and type(target) is ndarray and target.ndim == 2 and owns_memory(target):
        rows, columns = target.shape
        is_row = type(i) is float and 1 <= i <= rows and i.is_integer()
        is_column = type(j) is float and 1 <= j <= columns and j.is_integer()
        if is_row and is_column and _holds(target, new):
            target[int(i) - 1, int(j) - 1] = new
            return
        if type(new) is ndarray and new.dtype is target.dtype:
            if is_row and type(j) is str and j == ":" and new.shape == (1, columns):
                target[int(i) - 1] = new
                return
            if is_column and type(i) is str and i == ":" and new.shape == (rows, 1):
                target[:, int(j) - 1 : int(j)] = new
                return
    variables[name] = assign(target, (i, j), new, owned)


def _holds(array: np.ndarray, new: Value) -> bool:
    """Whether a scalar goes into an array with no conversion."""
    if type(new) is float:
        return array.dtype is _DOUBLE
    return type(new) is bool and (array.dtype is _LOGICAL or array.dtype is _DOUBLE)


def put(variables: Variables, name: str, new: Value, steps: Sequence[Step]) -> None:
    """Assign to a variable through any steps. A `new` of None deletes."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    variables[name] = store(variables.get(name), steps, new, owned)


def append(variables: Variables, name: str, axis: int, new: Value) -> None:
    """``name = [name, new]`` or ``[name; new]``, in place where that gives the same result."""
    owned = getrefcount(variables[name]) == SOLE
    target = variables[name]
    if type(target) is Cell:
        fits = type(new) is Cell
    else:
        fits = type(target) is ndarray and target.dtype is getattr(new, "dtype", _DOUBLE)
        fits = fits and type(new) in (float, ndarray)
    shape, added = shape_of(target), shape_of(new)
    # Copying a small array is quicker than finding room in it.
    if fits and numel(target) > 2000 and len(shape) == len(added) == 2 and numel(new):
        if shape[1 - axis] == added[1 - axis]:
            span = range(shape[axis] + 1, shape[axis] + added[axis] + 1)
            variables[name] = assign(target, (":", span) if axis else (span, ":"), new, owned)
            return
    variables[name] = concatenate((target, new), axis)


def steps_of(target: Value, *pending: tuple[str, Callable[[Value], Any]]) -> list[Step]:
    """The steps of an assignment whose subscripts depend on what is there, as ``end`` does."""
    steps: list[Step] = []
    for kind, key_for in pending:
        part = _existing(target, steps)
        key = key_for(part)
        steps.append(Step(kind, field_name(part, key) if kind == "." else key))
    return steps


def _existing(target: Value, steps: Sequence[Step]) -> Value:
    """The part that steps lead to, or None if it does not exist yet."""
    try:
        for kind, key in steps:
            if kind == "(":
                target = indexing.index(target, key)
            else:
                target = only((indexing.field if kind == "." else indexing.contents)(target, key))
    except (ScriptError, AttributeError):
        return None
    return target


def count_of(target: Value, steps: Sequence[Step]) -> int:
    """How many values a target takes in ``[target] = ...``: several for ``c{1:2}`` or ``s.a``."""
    kind, key = steps[-1]
    part = _existing(target, steps[:-1])
    if kind == "{" and type(part) is not Table:
        extents = folded(shape_of(EMPTY if part is None else part), len(key))
        return int(np.prod([subscript.size for subscript in map(resolve, key, extents)]))
    return numel(part) if kind == "." and type(part) is StructArray else 1


def put_several(
    variables: Variables, name: str, values: Sequence[Value], steps: Sequence[Step]
) -> None:
    """Assign as many values as `count_of` gave."""
    if len(values) == 1:
        put(variables, name, values[0], steps)
    elif steps[-1].kind == "{" and values:
        key = steps[-1].key
        extents = folded(shape_of(_existing(variables.get(name), steps[:-1]) or EMPTY), len(key))
        shape = (*(subscript.size for subscript in map(resolve, key, extents)), 1)
        put(variables, name, normal(cell(values, shape)), [*steps[:-1], Step("(", key)])
    elif values:
        structs, field = _existing(variables.get(name), steps[:-1]), steps[-1].key
        fields = tuple(dict.fromkeys([*fields_of(structs), field]))
        items = [item | {field: new} for item, new in zip(structs.items(), values, strict=True)]
        changed = StructArray(cell(items, structs.data.shape).data, fields)
        if len(steps) == 1:
            variables[name] = changed
        elif steps[-2].kind != "(" or field in structs.fields:
            put(variables, name, changed, steps[:-1])
        else:
            whole = _existing(variables.get(name), steps[:-2])
            places = np.arange(1.0, numel(whole) + 1).reshape(shape_of(whole), order="F")
            for place, new in zip(indexing.take(places, steps[-2].key).T.flat, values, strict=True):
                put(variables, name, new, [*steps[:-2], Step("(", [float(place)]), steps[-1]])


def columns_of(value: Value) -> Iterable[Value]:
    """The values of ``for k = value``."""
    shape = folded(shape_of(value), 2)
    if isinstance(value, (Object, Function)) and shape == (1, 1):
        return [value]
    if type(value) is ndarray and value.dtype is _DOUBLE and shape[0] == 1:
        return value.ravel(order="F").tolist()
    return (indexing.index(value, (":", column + 1.0)) for column in range(shape[1]))


def matches(subject: Value, case: Value) -> bool:
    """Whether ``switch subject`` takes ``case``."""
    if type(case) is Cell:
        return any(matches(subject, option) for option in case.items())
    if type(case) is Strings and numel(case) != 1:
        return any(matches(subject, option) for option in case.items())
    if not (is_text(subject) or numel(subject) == 1 or is_null(subject)) or type(subject) is Cell:
        raise wrong_class(
            subject, "a scalar or text after 'switch'", "标量或文本作为 switch 表达式"
        )
    if is_text(subject) and is_text(case):
        return to_text(subject) == to_text(case)
    from matclust.mscript.operators import eq

    is_comparable = not (is_text(subject) or is_text(case)) or hasattr(subject, "categories")
    return is_comparable and (numel(case) == 1 or is_text(case)) and is_true(eq(subject, case))


def decides(value: Value, outcome: bool) -> bool:
    """Whether the left of ``|`` or ``&`` in a condition is a scalar that settles it."""
    return numel(value) == 1 and is_true(value) == outcome


def fold(value: Value, *rest: tuple[Callable[[Value, Value], Value], Value]) -> Value:
    """Apply operators from left to right."""
    for operator, operand in rest:
        value = operator(value, operand)
    return value


def captures(*candidates: tuple[str, Variables]) -> Variables:
    """Those of an anonymous function's names that are variables now, with their values."""
    return {name: home[name] for name, home in candidates if name in home}
