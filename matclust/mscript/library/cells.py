"""Cell arrays and structs."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.errors import ScriptError
from matclust.mscript.indexing import index
from matclust.mscript.library._args import (
    invalid,
    mismatch,
    positions,
    sizes,
    whole_numbers,
    with_axes,
)
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Object,
    Shape,
    StructArray,
    Table,
    Value,
    cell,
    elements,
    is_text,
    normal,
    numel,
    objects,
    rebuilt,
    shape_of,
    to_int,
    to_text,
    to_texts,
    wrong_class,
)


def cell_(*size: Value) -> Value:
    shape = sizes(size or (0.0,))
    check_size(shape)
    data = np.empty(shape, object)
    data.fill(EMPTY)
    return Cell(data)


def cell_data(x: Value) -> np.ndarray:
    """The contents of what must be a cell array."""
    if type(x) is not Cell:
        raise wrong_class(x, "a cell array", "元胞数组")
    return x.data


def cell2mat(x: Value) -> Value:
    def joined(block: np.ndarray) -> Value:
        if block.ndim == 1:
            return concatenate(list(block), 1)
        if block.ndim == 2:
            return concatenate([joined(row) for row in block], 0)
        return concatenate([joined(page) for page in np.moveaxis(block, -1, 0)], block.ndim - 1)

    data = cell_data(x)
    if data.size and all(type(item) is float for item in data.flat):
        return data.astype(float)
    if len({type(item) is str for item in data.flat if numel(item)}) > 1:
        raise invalid(
            "The cells must all hold one class of data.", "所有元胞必须包含同一类型的数据。"
        )
    return joined(data) if data.size else EMPTY


def elements_of(x: Value) -> list[Value]:
    """``x(1)``, ``x(2)`` and so on."""
    if type(x) is np.ndarray and x.dtype.char in "d?":
        return x.ravel(order="F").tolist()
    if isinstance(x, Object):
        return [normal(x.index([k + 1.0])) for k in range(numel(x))]
    return [rebuilt(x, item) for item in elements(x).reshape(-1, 1, 1, order="F")]


def num2cell(x: Value, dims: Value = None) -> Value:
    if dims is None:
        return cell(elements_of(x), shape_of(x))
    whole = set(positions(dims).flat)
    parts = [float(n) if axis in whole else np.ones((1, n)) for axis, n in enumerate(shape_of(x))]
    return mat2cell(x, *parts)


def mat2cell(x: Value, *lengths: Value) -> Value:
    shape = shape_of(x)
    shape += (1,) * (len(lengths) - len(shape))
    parts = [*map(whole_numbers, lengths), *([n] for n in shape[len(lengths) :])]
    if tuple(map(sum, parts)) != shape:
        raise invalid(
            "The lengths must add up to the array's size.", "各段长度之和必须等于数组的大小。"
        )
    ends, data = [np.cumsum([0, *part]) for part in parts], with_axes(elements(x), len(shape))
    blocks = np.empty(tuple(map(len, parts)), object)
    for place in np.ndindex(blocks.shape):
        area = tuple(slice(end[k], end[k + 1]) for end, k in zip(ends, place, strict=True))
        blocks[place] = rebuilt(x, data[area])
    return Cell(blocks)


def celldisp(x: Value, name: Value = None, *, session: Session) -> None:
    title = to_text(name) if name is not None else (*session.argument_names(), "")[0] or "ans"
    data, gap = cell_data(x), "" if session.compact else "\n"
    for k, item in enumerate(x.items()):
        place = [k] if 1 in data.shape[:2] else np.unravel_index(k, data.shape, "F")
        label = f"{title}{{{','.join(str(at + 1) for at in place)}}}"
        if type(item) is Cell:
            celldisp(item, label, session=session)
            continue
        session.write(f"{gap}{label} =\n{gap}")
        if numel(item):
            session.call("disp", item, nargout=0)
        else:
            session.write("     []\n")
        session.write(gap if type(item) is str or not numel(item) else "")


def _field_name(x: Value) -> str:
    name = to_text(x)
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.A):
        raise ScriptError(
            "MATLAB:AddField:InvalidFieldName",
            f"'{name}' is not a valid field name.",
            f"'{name}' 不是有效的字段名。",
        )
    return name


def struct_array(records: list[dict[str, Value]], shape: Shape, fields: Any) -> Value:
    """A struct of any size, filled column by column."""
    return normal(StructArray(objects(records, shape), tuple(fields)))


def struct(*args: Value) -> Value:
    if len(args) == 1:
        if isinstance(args[0], Object):
            return args[0].properties()
        return args[0] if type(args[0]) in (dict, StructArray) else struct_array([], (0, 0), ())
    if len(args) % 2:
        raise invalid("Each field's name needs a value.", "每个字段名都需要一个值。")
    given = {_field_name(name): value for name, value in zip(args[::2], args[1::2], strict=True)}
    arrays = [value for value in given.values() if type(value) is Cell and numel(value) != 1]
    for other in arrays[1:]:
        if shape_of(other) != shape_of(arrays[0]):
            raise mismatch(arrays[0], other)
    count, shape = (numel(arrays[0]), shape_of(arrays[0])) if arrays else (1, (1, 1))
    values = {name: v.items() if type(v) is Cell else [v] for name, v in given.items()}
    records = [{name: v[k % len(v)] for name, v in values.items()} for k in range(count)]
    return struct_array(records, shape, given)


def field_names(x: Value) -> list[str]:
    """The fields of a struct, or the properties of an object."""
    if type(x) is dict:
        return list(x)
    if type(x) is StructArray:
        return list(x.fields)
    if type(x) is Table:
        return [*x.columns, "Properties", "Row", "Variables"]
    if isinstance(x, Object):
        return list(x.properties())
    raise wrong_class(x, "a struct", "结构体")


def records_of(x: Value) -> list[dict[str, Value]]:
    """The elements of a struct of any size, column by column."""
    if type(x) not in (dict, StructArray):
        raise wrong_class(x, "a struct", "结构体")
    return [x] if type(x) is dict else x.items()


def isfield(x: Value, names: Value) -> Value:
    fields = field_names(x) if type(x) in (dict, StructArray) else []
    if type(names) is str:
        return names in fields
    found = [is_text(name) and to_text(name) in fields for name in elements(names).flat]
    return np.reshape(found, shape_of(names))


def _with_fields(x: Value, fields: list[str]) -> Value:
    records = [{name: record[name] for name in fields} for record in records_of(x)]
    return struct_array(records, shape_of(x), fields)


def _known_fields(x: Value, names: list[str]) -> list[str]:
    for name in names:
        if name not in field_names(x):
            raise ScriptError(
                "MATLAB:nonExistentField", f"There is no field '{name}'.", f"不存在字段 '{name}'。"
            )
    return names


def rmfield(x: Value, names: Value) -> Value:
    gone = _known_fields(x, to_texts(names))
    return _with_fields(x, [name for name in field_names(x) if name not in gone])


def orderfields(x: Value, order: Value = None) -> Value:
    if order is None:
        return _with_fields(x, sorted(field_names(x)))
    names = to_texts(order) if type(order) is Cell else field_names(order)
    return _with_fields(x, _known_fields(x, names))


def getfield(x: Value, *steps: Value) -> Value:
    for step in steps:
        if type(step) is Cell:
            x = index(x, step.items())
        elif isinstance(x, Object):
            x = normal(x.get(to_text(step)))
        else:
            x = records_of(x)[0][_known_fields(x, [to_text(step)])[0]]
    return x


def setfield(x: Value, name: Value, *rest: Value) -> Value:
    (record,), field = records_of(x) if numel(x) else [{}], _field_name(name)
    return record | {field: rest[0] if len(rest) == 1 else setfield(record.get(field, {}), *rest)}


def struct2cell(x: Value) -> Value:
    values = (value for record in records_of(x) for value in record.values())
    return cell(values, (len(field_names(x)), *shape_of(x)))


def cell2struct(x: Value, names: Value, dim: Value = 1.0) -> Value:
    fields = [_field_name(name) for name in to_texts(names)]
    data = np.moveaxis(cell_data(x), to_int(dim) - 1, 0)
    if len(data) != len(fields):
        raise mismatch(x, names)
    rows = data.reshape(len(fields), -1, order="F").T
    return struct_array(
        [dict(zip(fields, row, strict=True)) for row in rows], (*data.shape[1:], 1), fields
    )


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fieldnames": lambda x: cell(field_names(x), (-1, 1)),
    "fields": lambda x: cell(field_names(x), (-1, 1)),
}
