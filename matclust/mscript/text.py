"""Strings and categories, as operators and assignment convert and compare them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from matclust.mscript.printf import number_text
from matclust.mscript.values import (
    Categorical,
    Cell,
    Object,
    Strings,
    Value,
    char_rows,
    elements,
    is_char,
    numel,
    objects,
    strings,
    to_numeric,
    wrong_class,
)


def to_strings(value: Value) -> Strings:
    """MATLAB's ``string(value)``."""
    if type(value) is Strings:
        return value
    if is_char(value):
        return strings(char_rows(value) or [""], (-1, 1))
    if type(value) is Categorical:
        return Strings(value.labels())
    if type(value) is Cell:
        return strings(map(_one_string, value.items()), value.data.shape)
    if is_missing_object(value):
        return strings([None])
    if isinstance(value, Object) and (method := value.method("string")):
        return method(value)
    if type(value) is float:
        return strings([number_text(value) if value == value else None])
    array = elements(value)
    if array.dtype.kind == "b":
        return Strings(np.where(array, "true", "false").astype(object))
    numbers = to_numeric(value).ravel(order="F").tolist()
    return strings((number_text(x) if x == x else None for x in numbers), array.shape)


def is_missing_object(value: Value) -> bool:
    """Whether a value is MATLAB's ``missing``."""
    return getattr(value, "class_name", None) == "missing"


def _one_string(value: Value) -> str | None:
    if type(value) is str:
        return value
    if numel(value) == 0:
        return "" if is_char(value) else None
    data = to_strings(value).data
    if data.size != 1:
        raise wrong_class(value, "one text or number in each cell", "每个元胞为一段文本或一个数")
    return data.item()


def labels_of(value: Value) -> np.ndarray:
    """The category names in a categorical array or text, with None where there is none."""
    if type(value) is Categorical:
        return value.labels()
    if not (is_char(value) or type(value) in (Strings, Cell) or is_missing_object(value)):
        raise wrong_class(value, "categories or text", "分类数组或文本")
    texts = to_strings(value)
    return objects(((text or "").strip() or None for text in texts.items()), texts.data.shape)


def with_categories(array: Categorical, others: Iterable[Value]) -> Categorical:
    """`array`, with any new categories of `others` added after its own."""
    names = dict.fromkeys(array.categories)
    for other in others:
        known = type(other) is Categorical
        found = other.categories if known else labels_of(other).ravel(order="F")
        names.update(dict.fromkeys(filter(None, found)))
    return Categorical(array.data, tuple(names), array.ordinal)


def codes_in(array: Categorical, value: Value) -> np.ndarray:
    """The codes that `value` has among the categories of `array`; -1 for a name that is not one."""
    codes = {name: code for code, name in enumerate((None, *array.categories))}
    if type(value) is Categorical:
        return np.array([codes.get(name, -1) for name in (None, *value.categories)])[value.data]
    labels = labels_of(value)
    return np.array([codes.get(name, -1) for name in labels.flat], int).reshape(labels.shape)


def category_ranks(a: Value, b: Value, is_equality: bool) -> list[np.ndarray]:
    """Numbers that compare as the categories do, with NaN for one that is undefined."""
    reference = a if type(a) is Categorical else b
    if not (is_equality or reference.ordinal):
        raise wrong_class(reference, "an ordinal categorical array", "有序分类数组")
    codes = [codes_in(reference, operand) for operand in (a, b)]
    return [np.where(code > 0, code, np.nan) for code in codes]


def string_ranks(a: Value, b: Value) -> list[np.ndarray]:
    """Numbers that compare as the strings do, with NaN for one that is missing."""
    for operand in (a, b):
        if not (type(operand) in (Strings, Cell) or is_char(operand)):
            raise wrong_class(operand, "text to compare with a string", "与字符串比较的文本")
    arrays = to_strings(a).data, to_strings(b).data
    texts = sorted({text for array in arrays for text in array.flat if text is not None})
    ranks: dict[str | None, float] = {None: np.nan} | {text: i for i, text in enumerate(texts)}
    return [np.reshape([ranks[text] for text in array.flat], array.shape) for array in arrays]
