"""Assignment through several levels, such as ``x(2).name{3} = new``.

As in `assignment`, a function returns the value that the variable is to hold, and may change a
target that is `owned`.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from itertools import product
from sys import getrefcount
from typing import Any, TypeAlias

import numpy as np

from matclust.mscript.assignment import assign, assign1, assign2, remove, with_fields
from matclust.mscript.concat import fields_of, is_null
from matclust.mscript.errors import ScriptError
from matclust.mscript.indexing import contents, field, index, not_indexable
from matclust.mscript.storing import SOLE, owns_memory, put_one
from matclust.mscript.subscripts import element_key, folded, resolve
from matclust.mscript.values import (
    EMPTY,
    PLAIN,
    Cell,
    Object,
    Shape,
    Strings,
    StructArray,
    Table,
    Value,
    cell,
    numel,
    objects,
    shape_of,
    to_text,
)

# One level of indexing: "(" or "{" with its subscripts, or "." with a name.
Step: TypeAlias = tuple[str, Any]


def store(new: Value, steps: Sequence[Step], owned: bool, target: Value) -> Value:
    """Assign through `steps`. A `target` of None does not exist yet; a `new` of None deletes."""
    (kind, key), rest = steps[0], steps[1:]
    if type(target) is Table:
        from matclust.mscript import table_assignment

        return table_assignment.store(new, steps, owned, target)
    if kind == ".":
        return _store_field(target, key, rest, new, owned)
    if kind == "(" and not rest:
        if new is None:
            return remove(target, key)
        if len(key) == 1:
            return assign1(new, key[0], owned, target)
        if len(key) == 2:
            return assign2(new, key[0], key[1], owned, target)
        return assign(target, key, new, owned)
    if isinstance(target, Object) and kind == "(":
        part = index(target, key)
        changed = store(new, rest, False, part)
        return target if changed is part else assign(target, key, changed)
    if type(target) is Strings and kind == "{":
        text = store(new, rest, False, contents(target, key)[0]) if rest else new
        return assign(target, key, to_text(text), owned)
    return _store_in_element(target, kind == "{", key, rest, new, owned)


def fill_cell(new: Value, i: Value, owned: bool, target: Value) -> Value:
    """``target{i} = new``."""
    if owned and type(target) is Cell and type(i) is float and getrefcount(target.data) == SOLE:
        grown = put_one(target.data, i, new, EMPTY)
        if grown is not None:
            target.data = grown
            return target
    return store(new, [("{", [i])], owned, target)


def _store_field(target: Value, name: str, rest: Sequence[Step], new: Value, owned: bool) -> Value:
    if type(target) is not dict:
        if isinstance(target, Object):
            return _store_property(target, name, rest, new)
        if not (target is None or is_null(target)):
            raise not_indexable(target, f".{name}")
        target = {}
    if rest:
        part_owned = owned and getrefcount(target.get(name)) == SOLE
        new = store(new, rest, part_owned, target.get(name))
    if not owned:
        target = dict(target)
    target[name] = new
    return target


def _store_property(target: Object, name: str, rest: Sequence[Step], new: Value) -> Value:
    if rest:
        part = field(target, name)[0]
        new = store(new, rest, False, part)
        if new is part:  # A handle, which has changed itself.
            return target
    return target.set(name, new)


def _store_in_element(
    target: Value, in_cell: bool, key: Any, rest: Sequence[Step], new: Value, owned: bool
) -> Value:
    """``cells{key}... = new``, or ``structs(key).name... = new``."""
    if target is None or (type(target) in PLAIN and numel(target) == 0):
        nothing = objects([], (0, 0))
        target = Cell(nothing) if in_cell else StructArray(nothing, ())
    if type(target) is dict and not in_cell:
        if _one_place((1, 1), key) is not None:
            return store(new, rest, owned, target)
        target = StructArray(objects([target]), tuple(target))
    if type(target) is not (Cell if in_cell else StructArray):
        raise not_indexable(target, "{}" if in_cell else "a dot after ()")
    place = _one_place(target.data.shape, key)
    in_place = owned and getrefcount(target.data) == SOLE and owns_memory(target.data)
    if place is None:
        blank: Value = EMPTY if in_cell else dict.fromkeys(fields_of(target), EMPTY)
        new = store(new, rest, False, None if in_cell else blank) if rest else new
    elif rest:
        part_owned = in_place and getrefcount(target.data[place]) == SOLE
        new = store(new, rest, part_owned, target.data[place])
    if not in_cell and len(fields_of(new)) > len(fields_of(target)):
        target = with_fields(target, tuple(new))
    elif in_place and place is not None:
        target.data[place] = new
        return target
    elif in_place and len(key) == 1 and type(key[0]) is float:
        grown = put_one(target.data, key[0], new, blank)
        if grown is not None:
            return target.like(grown)
    return assign(target, key, cell([new]) if in_cell else new, owned)


def _one_place(shape: Shape, subscripts: Sequence[Value]) -> tuple[Any, ...] | None:
    """NumPy's key for the one element that subscripts pick, or None if it is past the end."""
    if key := element_key(shape, subscripts):
        return key
    if len(subscripts) == 1 and type(subscripts[0]) is float and len(shape) == 2:
        return None  # Or it is no index at all, which assignment will say.
    seen = folded(shape, len(subscripts))
    resolved = list(map(resolve, subscripts, seen))
    if not resolved or any(subscript.size != 1 for subscript in resolved):
        raise ScriptError(
            "MATLAB:index:expected_one_output_for_assignment",
            "The left side of this assignment must be exactly one cell or struct.",
            "此赋值的左侧必须恰好是一个元胞或结构体。",
        )
    places = [subscript.largest - 1 for subscript in resolved]
    if any(map(operator.ge, places, seen)):
        return None
    return np.unravel_index(np.ravel_multi_index(places, seen, order="F"), shape, order="F")


def existing(target: Value, steps: Sequence[Step]) -> Value:
    """The part that steps lead to, or None if it does not exist yet."""
    try:
        for kind, key in steps:
            if target is None:
                break
            if kind == "(":
                target = index(target, key)
            else:
                found = field(target, key) if kind == "." else contents(target, key)
                target = found[0] if found else None
    except ScriptError:
        return None
    return target


def single_targets(target: Value, steps: Sequence[Step]) -> list[Sequence[Step]]:
    """The steps to each target in a list such as ``[c{1:2}]``, ``[s.a]`` or ``[s(:).a]``."""
    *path, (kind, key) = steps
    tail: list[Step] = []
    if kind == ".":
        tail = [steps[-1]]
        is_indexed = bool(path) and path[-1][0] == "("
        if is_indexed and not isinstance(existing(target, path[:-1]), (Object, Table)):
            kind, key = path.pop()
        else:
            part = existing(target, path)
            if not (type(part) is StructArray or (isinstance(part, Object) and part.is_list)):
                return [steps]
            kind, key = "(", [":"]
    whole = existing(target, path)
    if type(whole) is Table:
        return [steps]
    extents = folded(shape_of(EMPTY if whole is None else whole), len(key))
    places = [(subscript.array() + 1.0).tolist() for subscript in map(resolve, key, extents)]
    return [[*path, (kind, backwards[::-1]), *tail] for backwards in product(*places[::-1])]
