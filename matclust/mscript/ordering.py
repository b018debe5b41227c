"""Numbers that compare as categories or strings do."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from matclust.mscript.text import codes_in, to_strings
from matclust.mscript.values import (
    Categorical,
    Cell,
    Strings,
    Value,
    is_char,
    wrong_class,
)


def category_ranks(a: Value, b: Value, is_equality: bool) -> list[np.ndarray]:
    """Numbers that compare as the categories do, with NaN for one that is undefined."""
    reference = a if type(a) is Categorical else b
    if not (is_equality or reference.ordinal):
        raise wrong_class(reference, "an ordinal categorical array", "有序分类数组")
    codes = [codes_in(reference, operand) for operand in (a, b)]
    return [np.where(code > 0, code, math.nan) for code in codes]


def string_ranks(a: Value, b: Value) -> list[np.ndarray]:
    """Numbers that compare as the strings do, with NaN for one that is missing."""
    for operand in (a, b):
        if not (type(operand) in (Strings, Cell) or is_char(operand)):
            raise wrong_class(operand, "text to compare with a string", "与字符串比较的文本")
    arrays = to_strings(a).data, to_strings(b).data
    texts = sorted({text for array in arrays for text in array.flat if text is not None})
    ranks: dict[Any, float] = {None: math.nan} | {text: i for i, text in enumerate(texts)}
    return [np.reshape([ranks[text] for text in array.flat], array.shape) for array in arrays]
