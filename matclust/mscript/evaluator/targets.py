"""What translated code calls to assign. A double goes into its array by a short way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import floor, prod
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import ndarray

from matclust.mscript import indexing
from matclust.mscript.assignment import Step, assign, store
from matclust.mscript.concat import concatenate, fields_of
from matclust.mscript.errors import ScriptError
from matclust.mscript.evaluator.functions import Variables
from matclust.mscript.evaluator.runtime import COLON, field_name, only, pixel
from matclust.mscript.storing import SOLE, owns_memory, put_one
from matclust.mscript.subscripts import folded, resolve
from matclust.mscript.values import (
    DTYPES,
    EMPTY,
    Cell,
    Object,
    StructArray,
    Table,
    Value,
    cell,
    normal,
    numel,
    shape_of,
)

_DOUBLE = DTYPES["double"]
_HOLDER = {float: _DOUBLE, bool: DTYPES["logical"]}.get  # Takes a scalar with no conversion.
_GROWN_IN_PLACE = 2000  # Copying a smaller array is quicker than finding room in it.


def put1(variables: Variables, name: str, new: Value, i: Value) -> None:
    """``name(i) = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target = variables.get(name)
    grown = None
    if (
        owned
        and type(target) is ndarray
        and type(i) is float
        and target.dtype is _HOLDER(type(new))
    ):
        grown = put_one(target, i, new)
    variables[name] = assign(target, (i,), new, owned) if grown is None else grown


def put_in_cell(variables: Variables, name: str, new: Value, i: Value) -> None:
    """``name{i} = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target = variables.get(name)
    if owned and type(target) is Cell and type(i) is float and getrefcount(target.data) == SOLE:
        grown = put_one(target.data, i, new)
        if grown is not None:
            target.data = grown
            return
    variables[name] = store(target, [Step("{", [i])], new, owned)


def put2(variables: Variables, name: str, new: Value, i: Value, j: Value) -> None:
    """``name(i, j) = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target: Value = variables.get(name)
    is_plain = owned and type(target) is ndarray and target.ndim == 2
    if is_plain and (target.base is None or owns_memory(target)):
        is_row = type(i) is float and i >= 1.0 and i.is_integer()
        is_column = type(j) is float and j >= 1.0 and j.is_integer()
        try:
            if type(new) is not ndarray:
                if is_row and is_column and target.dtype is _HOLDER(type(new)):
                    target[floor(i) - 1, floor(j) - 1] = new
                    return
            elif new.dtype is target.dtype:
                if is_row and j is COLON and new.shape == (1, target.shape[1]):
                    target[floor(i) - 1, None] = new
                    return
                if is_column and i is COLON and new.shape == (len(target), 1):
                    target[:, floor(j) - 1, None] = new
                    return
        except (IndexError, ValueError, OverflowError):  # It must grow, or is read-only.
            pass
    variables[name] = assign(target, (i, j), new, owned)


def put3(variables: Variables, name: str, new: Value, i: Value, j: Value, k: Value) -> None:
    """``name(i, j, k) = new``."""
    owned = name in variables and getrefcount(variables[name]) == SOLE
    target: Value = variables.get(name)
    if owned and type(target) is ndarray and (place := pixel(target, i, j, k)):
        is_element = type(new) is ndarray and new.size == 1 and new.dtype.kind in "iu"
        if target.dtype is (new.dtype if is_element else _HOLDER(type(new))) and owns_memory(
            target
        ):
            target[place] = new.item() if is_element else new
            return
    variables[name] = assign(target, (i, j, k), new, owned)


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
    if (
        fits
        and numel(target) > _GROWN_IN_PLACE
        and len(shape) == len(added) == 2
        and numel(new)
        and shape[1 - axis] == added[1 - axis]
    ):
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


def _counts(part: Value, subscripts: Sequence[Value]) -> list[int]:
    extents = folded(shape_of(EMPTY if part is None else part), len(subscripts))
    return [subscript.size for subscript in map(resolve, subscripts, extents)]


def count_of(target: Value, steps: Sequence[Step]) -> int:
    """How many values a target takes in ``[target] = ...``: several for ``c{1:2}`` or ``s.a``."""
    kind, key = steps[-1]
    part = _existing(target, steps[:-1])
    if kind == "{" and type(part) is not Table:
        return prod(_counts(part, key))
    is_handles = isinstance(part, Object) and part.is_list
    return numel(part) if kind == "." and (type(part) is StructArray or is_handles) else 1


def put_several(
    variables: Variables, name: str, values: Sequence[Value], steps: Sequence[Step]
) -> None:
    """Assign as many values as `count_of` gave."""
    if len(values) == 1:
        if steps[-1].kind == "{" and not count_of(variables.get(name), steps):
            steps = [*steps[:-1], Step("{", [1.0])]
        put(variables, name, values[0], steps)
    elif steps[-1].kind == "{" and values:
        key = steps[-1].key
        shape = (*_counts(_existing(variables.get(name), steps[:-1]), key), 1)
        put(variables, name, normal(cell(values, shape)), [*steps[:-1], Step("(", key)])
    elif values:
        structs, field = _existing(variables.get(name), steps[:-1]), steps[-1].key
        if isinstance(structs, Object):
            for place, new in enumerate(values, 1):
                structs.index([float(place)]).set(field, new)
            return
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
