"""JSON."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from matclust.mscript.library._args import is_vector, options, take_rows
from matclust.mscript.library.maps import Map
from matclust.mscript.library.text import valid_name
from matclust.mscript.values import (
    EMPTY,
    Categorical,
    Cell,
    StructArray,
    Table,
    Value,
    cell,
    char_rows,
    elements,
    is_char,
    is_true,
    normal,
    objects,
    to_text,
    wrong_class,
)


def _plain(value: Value, nulls: bool) -> Any:
    """A value as Python's lists, dicts, texts and numbers."""
    if value is None or type(value) in (str, bool, int):
        return value
    if type(value) is float:
        if not math.isfinite(value):
            return None if nulls else value
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if type(value) is complex:
        raise wrong_class(normal(value), "real numbers", "实数")
    if type(value) is list:
        return [_plain(item, nulls) for item in value]
    if type(value) is dict:
        return {name: _plain(item, nulls) for name, item in value.items()}
    if type(value) is Map:
        return {str(_plain(k, nulls)): _plain(value.items[k], nulls) for k in sorted(value.items)}
    if type(value) is Table:
        return [_plain(_row(value, row), nulls) for row in range(value.height)]
    if type(value) is Cell:
        return _plain(value.items(), nulls)
    if is_char(value):
        return char_rows(value) if value.size else ""
    data = value.labels() if type(value) is Categorical else elements(value)
    if data.size == 1:
        if data.item() is value:
            raise wrong_class(value, "data", "数据")
        return _plain(data.item(), nulls)
    return _plain((data.ravel() if is_vector(value) or not data.size else data).tolist(), nulls)


def _row(table: Table, row: int) -> dict[str, Value]:
    items = take_rows(table, np.array([row])).columns
    return {
        k: x.data.item() if type(x) is Cell and x.data.size == 1 else x for k, x in items.items()
    }


def jsonencode(value: Value, *args: Value) -> str:
    given = options(args, PrettyPrint=False, ConvertInfAndNaN=True)
    plain = _plain(value, is_true(given["ConvertInfAndNaN"]))
    if is_true(given["PrettyPrint"]):
        return json.dumps(plain, ensure_ascii=False, indent=2)
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":"))


def _stackable(item: Any) -> tuple[Any, tuple[int, ...]] | None:
    """The kind of element and the shape, if nested lists make one regular array."""
    if type(item) is list:
        forms = {_stackable(part) for part in item}
        form = forms.pop() if len(forms) == 1 else None
        return form and (form[0], (len(item), *form[1]))
    if type(item) is str:
        return None
    return (tuple(item) if type(item) is dict else float if item is None else type(item)), ()


def _decoded(item: Any) -> Value:
    if type(item) is dict:
        return {valid_name(name): _decoded(part) for name, part in item.items()}
    if item is None or item == []:
        return EMPTY
    if type(item) is not list:
        return item
    form = _stackable(item)
    if form is None:
        return cell(map(_decoded, item), (-1, 1))
    kind, shape = form
    if kind in (float, bool):
        return normal(np.array(item, kind).reshape(*shape, 1))
    records = objects(map(_decoded, np.array(item, object).ravel("F")), (*shape, 1))
    return normal(StructArray(records, tuple(records.flat[0])))


def jsondecode(text: Value) -> Value:
    return _decoded(json.loads(to_text(text), parse_int=float))
