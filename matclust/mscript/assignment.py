"""Assignment to part of a value, such as ``x(2).name{3} = new``.

Each function returns the value that the variable is to hold. Where `owned` is true, nothing else
refers to the target, which may then be changed in place.
"""

from __future__ import annotations

from collections.abc import Sequence
from sys import getrefcount
from typing import Any, NamedTuple

import numpy as np

from matclust.mscript.concat import check_fields, fields_of, is_null
from matclust.mscript.errors import ScriptError
from matclust.mscript.indexing import contents, field, index, not_indexable
from matclust.mscript.ranges import unspanned
from matclust.mscript.storing import SOLE, Filler, delete, owns_memory, put
from matclust.mscript.subscripts import folded, resolve
from matclust.mscript.text import codes_in, is_missing_object, to_strings, with_categories
from matclust.mscript.values import (
    EMPTY,
    Boxed,
    Categorical,
    Cell,
    Function,
    Object,
    Strings,
    StructArray,
    Table,
    Value,
    cast,
    cell,
    class_of,
    elements,
    is_char,
    normal,
    numel,
    objects,
    rebuilt,
    shape_of,
    to_text,
    to_texts,
)

_PLAIN = (float, bool, str, np.ndarray)


class Step(NamedTuple):
    """One level of indexing: ``(`` or ``{`` with its subscripts, or ``.`` with a name."""

    kind: str
    key: Any


def store(target: Value, steps: Sequence[Step], new: Value, owned: bool) -> Value:
    """Assign through `steps`. A `target` of None does not exist yet; a `new` of None deletes."""
    (kind, key), rest = steps[0], steps[1:]
    if type(target) is Table:
        from matclust.mscript import tables

        return tables.store(target, steps, new, owned)
    if kind == ".":
        return _store_field(target, key, rest, new, owned)
    if kind == "(" and not rest:
        return remove(target, key) if new is None else assign(target, key, new, owned)
    if isinstance(target, Object) and kind == "(":
        part = index(target, key)
        changed = store(part, rest, new, False)
        return target if changed is part else assign(target, key, changed)
    if type(target) is Strings and kind == "{":
        text = store(contents(target, key)[0], rest, new, False) if rest else new
        return assign(target, key, to_text(text), owned)
    return _store_in_element(target, steps[0], rest, new, owned)


def _store_field(target: Value, name: str, rest: Sequence[Step], new: Value, owned: bool) -> Value:
    if isinstance(target, Object):
        if rest:
            part = field(target, name)[0]
            new = store(part, rest, new, False)
            if new is part:  # A handle, which has changed itself.
                return target
        return target.set(name, new)
    if target is None or is_null(target):
        target = {}
    if type(target) is not dict:
        raise not_indexable(target, f".{name}")
    if rest:
        part_owned = owned and name in target and getrefcount(target[name]) == SOLE
        new = store(target.get(name), rest, new, part_owned)
    if not owned:
        target = dict(target)
    target[name] = new
    return target


def _store_in_element(
    target: Value, step: Step, rest: Sequence[Step], new: Value, owned: bool
) -> Value:
    """``cells{...}... = new``, or ``structs(...).name... = new``."""
    in_cell = step.kind == "{"
    if target is None or (type(target) in _PLAIN and numel(target) == 0):
        nothing = objects([], (0, 0))
        target = Cell(nothing) if in_cell else StructArray(nothing, ())
    if type(target) not in ((Cell,) if in_cell else (dict, StructArray)):
        raise not_indexable(target, "{}" if in_cell else "a dot after ()")
    place = _element_place(shape_of(target), step.key)
    if type(target) is dict and place is not None:
        return store(target, rest, new, owned)
    in_place = place is not None and _data_owned(target, owned) and owns_memory(target.data)
    if rest:
        part_owned = in_place and getrefcount(target.data[place]) == SOLE
        absent = None if in_cell else dict.fromkeys(fields_of(target), EMPTY)
        new = store(absent if place is None else target.data[place], rest, new, part_owned)
    if not in_cell and len(fields_of(new)) > len(fields_of(target)):
        target, in_place = with_fields(target, tuple(new)), False
    if in_place:
        target.data[place] = new
        return target
    return assign(target, step.key, cell([new]) if in_cell else new, owned)


def _element_place(shape: tuple[int, ...], subscripts: Sequence[Value]) -> tuple[int, ...] | None:
    """Where the one element that subscripts pick is, or None if it is past the end."""
    if len(subscripts) == 1 and len(shape) == 2:
        i = subscripts[0]
        if type(i) is float and 1.0 <= i <= shape[0] * shape[1] and i.is_integer():
            return divmod(int(i) - 1, shape[0])[::-1]
    seen = folded(shape, len(subscripts))
    resolved = list(map(resolve, subscripts, seen))
    if not resolved or any(subscript.size != 1 for subscript in resolved):
        raise ScriptError(
            "MATLAB:index:expected_one_output_for_assignment",
            "The left side of this assignment must be exactly one cell or struct.",
            "此赋值的左侧必须恰好是一个元胞或结构体。",
        )
    if any(subscript.largest > extent for subscript, extent in zip(resolved, seen, strict=True)):
        return None
    linear, stride = 0, 1
    for subscript, extent in zip(resolved, seen, strict=True):
        linear += (subscript.largest - 1) * stride
        stride *= extent
    place = []
    for extent in shape:
        linear, position = divmod(linear, extent)
        place.append(position)
    return tuple(place)


def with_fields(structs: Value, fields: tuple[str, ...]) -> StructArray:
    """A struct array with these fields, of which any that are new are empty."""
    data, blank = elements(structs), dict.fromkeys(fields, EMPTY)
    return StructArray(objects((blank | x for x in data.ravel(order="F")), data.shape), fields)


def _data_owned(target: Value, owned: bool) -> bool:
    return owned and isinstance(target, Boxed) and getrefcount(target.data) == SOLE


def assign(target: Value, subscripts: Sequence[Value], new: Value, owned: bool = False) -> Value:
    """``target(subscripts) = new``."""
    if not subscripts:
        raise ScriptError("MATLAB:badsubscript", "An index is missing in ().", "() 中缺少索引。")
    if type(target) is Table or (type(new) is Table and (target is None or is_null(target))):
        from matclust.mscript import tables

        return tables.assign(target if type(target) is Table else Table({}, 0), subscripts, new)
    if isinstance(target, Object):
        change = target.update if owned else target.assign
        return normal(change(list(map(unspanned, subscripts)), new))
    if is_missing_object(new) and type(target) in _PLAIN:
        new = np.nan
    if target is None or (is_null(target) and type(new) not in (*_PLAIN, Strings)):
        target = EMPTY if isinstance(new, (Object, Function)) else _empty_like(new)
    if type(target) in _PLAIN and type(new) in _PLAIN:
        return _assign_plain(target, subscripts, new, owned)
    if isinstance(new, Object) and type(target) in _PLAIN:
        return normal(new.assign_into(target, list(map(unspanned, subscripts))))
    if isinstance(new, Function) and is_null(target) and numel(index(1.0, subscripts)) == 1:
        return new
    if type(target) in _PLAIN and type(new) is Strings:
        return _assign_plain(target, subscripts, _from_strings(target, new), owned)
    owned = _data_owned(target, owned)
    kind, items, fill = _converted_for(target, new)
    return rebuilt(kind, put(elements(target), subscripts, items, owned, fill))


def _empty_like(value: Value) -> Value:
    return rebuilt(value, np.empty((0, 0), elements(value).dtype))


def _assign_plain(target: Value, subscripts: Sequence[Value], new: Value, owned: bool) -> Value:
    data, items = elements(target), elements(new)
    if data.dtype != items.dtype:
        # The target keeps its class, but may become complex.
        items = cast(items, data.dtype)
        data = data.astype(items.dtype, copy=False)
    return normal(put(data, subscripts, items, owned, _fill_zeros))


def _from_strings(target: Value, new: Strings) -> Value:
    """Strings put in a char array are text, and in a numeric one are read as numbers."""
    if is_char(target):
        return to_text(new)
    numbers = []
    for text in new.items():
        try:
            numbers.append(float(text or "nan"))
        except ValueError:
            numbers.append(np.nan)
    return normal(np.reshape(numbers, new.data.shape, order="F"))


def _fill_zeros(region: np.ndarray) -> None:
    region[...] = "" if region.dtype.kind == "U" else 0


def _filler(item: Any) -> Filler:
    return lambda region: np.copyto(region, objects([item], ()))


def _converted_for(target: Value, new: Value) -> tuple[Value, np.ndarray, Filler]:
    """A value of the result's kind, `new` as its elements, and what fills any gap."""
    kind = type(target)
    if kind is Cell and type(new) is Cell:
        return target, new.data, _filler(EMPTY)
    if kind is Cell and type(new) is Strings:
        return target, objects(to_texts(new), new.data.shape), _filler(EMPTY)
    if kind is Strings:
        return target, to_strings(new).data, _filler(None)
    if kind is Categorical:
        merged = with_categories(target, [new])
        return merged, codes_in(merged, new), _fill_zeros
    if kind in (dict, StructArray) and type(new) in (dict, StructArray):
        fields = fields_of(target)
        if fields or numel(target):
            check_fields(fields, new)
        else:
            fields = fields_of(new)
        blank = dict.fromkeys(fields, EMPTY)
        return blank, with_fields(new, fields).data, _filler(blank)
    hint, chinese = (
        (" Use {} to fill a cell.", "请用 {} 为元胞赋值。") if kind is Cell else ("", "")
    )
    raise ScriptError(
        "MATLAB:invalidConversion",
        f"A {class_of(new)} cannot be put in a {class_of(target)} array.{hint}",
        f"无法从 {class_of(new)} 转换为 {class_of(target)}。{chinese}",
    )


def remove(target: Value, subscripts: Sequence[Value]) -> Value:
    """``target(subscripts) = []``."""
    if isinstance(target, Object):
        return normal(target.assign(list(map(unspanned, subscripts)), None))
    if type(target) is Table:
        from matclust.mscript import tables

        return tables.remove(target, subscripts)
    target = EMPTY if target is None else target
    return rebuilt(target, delete(elements(target), subscripts))
