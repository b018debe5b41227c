"""Missing values."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from matclust.mscript.assignment import assign
from matclust.mscript.indexing import index
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    column,
    flat,
    floats,
    is_row,
    options,
    split_options,
)
from matclust.mscript.library.cells import elements_of
from matclust.mscript.library.interpolation import interp1
from matclust.mscript.library.smoothing import moving
from matclust.mscript.library.tables import changed_variables, variable_names
from matclust.mscript.session import Session
from matclust.mscript.values import (
    Categorical,
    Cell,
    Object,
    Strings,
    Table,
    Value,
    cell,
    elements,
    is_char,
    is_numeric,
    is_text,
    normal,
    numel,
    rebuilt,
    shape_of,
    to_int,
    to_text,
    to_texts,
)


class Missing(Object):
    """MATLAB's ``missing``."""

    class_name = "missing"

    def display(self, session: Session) -> list[str]:
        return ["    <missing>"]


def missing() -> Missing:
    return Missing()


def ismissing(x: Value, indicators: Value = None) -> np.ndarray:
    if type(x) is Table:
        masks = [ismissing(items, indicators).any(axis=1) for items in x.columns.values()]
        return np.column_stack(masks)
    if indicators is not None:
        marks = indicators.items() if type(indicators) is Cell else [indicators]
        if is_numeric(x):
            numbers = np.concatenate([[], *(flat(mark) for mark in marks if is_numeric(mark))])
            return np.isin(elements(x), numbers) | (np.isnan(elements(x)) & np.isnan(numbers).any())
        texts = [text for mark in marks if not is_numeric(mark) for text in to_texts(mark)]
        return np.isin(to_texts(x), texts).reshape(shape_of(x), order="F")
    if type(x) is Categorical:
        return x.data == 0
    if type(x) in (Cell, Strings):
        blank = None if type(x) is Strings else ""
        gaps = [type(item) in (str, type(None)) and item == blank for item in x.data.flat]
        return np.array(gaps, bool).reshape(x.data.shape)
    if isinstance(x, Object):
        return np.isnan(x.days) if hasattr(x, "days") else np.full(x.shape, type(x) is Missing)
    return elements(x) == " " if is_char(x) else elements(x) != elements(x)


def anymissing(x: Value) -> bool:
    return bool(ismissing(x).any())


def without_marked(x: Value, marks: np.ndarray, dim: Value, least: Value) -> tuple[Value, Value]:
    """`x` without the rows, or columns, that have so many marks."""
    across = to_int(dim) == 2 if dim is not None else is_row(x) and type(x) is not Table
    gone = marks.sum(axis=0 if across else 1, keepdims=True) >= to_int(least)
    return index(x, [":", normal(~gone)] if across else [normal(~gone), ":"]), gone


def rmmissing(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, given = split_options(args, MinNumMissing=1.0, DataVariables=None)
    marks = ismissing(x)
    if type(x) is Table:
        marks &= np.isin(list(x.columns), variable_names(x, given["DataVariables"]))
    return without_marked(x, marks, at_most(rest, 1)[0], given["MinNumMissing"])


def standardizeMissing(x: Value, indicators: Value, *args: Value) -> Value:
    which = options(args, DataVariables=None)["DataVariables"]
    if type(x) is Table:
        return changed_variables(x, which, lambda items: standardizeMissing(items, indicators))
    marks = normal(ismissing(x, indicators))
    if type(x) is Cell:
        return assign(x, [marks], cell([""]))
    return assign(x, [marks], np.nan if is_numeric(x) else Missing()) if np.any(marks) else x


NEIGHBOURS = ("previous", "next", "nearest")
CURVES = ("linear", "spline", "pchip", "makima")


def _neighbours(gaps: np.ndarray, method: str) -> np.ndarray:
    """The place from which each element is filled, along the last axis. It may be its own."""
    n = gaps.shape[-1]
    places = np.arange(n)
    before = np.maximum.accumulate(np.where(gaps, -2 * n, places), -1)
    after = np.minimum.accumulate(np.where(gaps, 3 * n, places)[..., ::-1], -1)[..., ::-1]
    nearest = np.where(places - before < after - places, before, after)
    found = {"previous": before, "next": after, "nearest": nearest}[method]
    return np.where((found >= 0) & (found < n), found, places)


def _interpolated(values: np.ndarray, method: str) -> np.ndarray:
    known, result = np.flatnonzero(values == values), values.copy()
    if 1 < len(known) < len(values):
        gaps = np.flatnonzero(values != values)
        guesses = interp1(column(known), column(values[known]), column(gaps), method, "extrap")
        result[gaps] = guesses.ravel()
    return result


def _filled(x: Value, method: str, parameter: Value, dim: Value, ends: Value) -> Value:
    """An array with its gaps filled. `parameter` is the constant, or the window."""
    gaps, axis = along(ismissing(x), dim)
    if not gaps.any():
        return x
    if method == "constant":
        if not is_numeric(x):
            is_word = type(x) is Cell and is_text(parameter)
            return assign(x, [normal(gaps)], cell([to_text(parameter)]) if is_word else parameter)
        constants = flat(parameter).reshape((-1, 1) if axis == 1 else -1)
        data = np.where(gaps, constants, elements(x)).astype(elements(x).dtype)
    elif method in NEIGHBOURS:
        places = np.moveaxis(_neighbours(np.moveaxis(gaps, axis, -1), method), -1, axis)
        data = np.take_along_axis(elements(x), places, axis)
    elif method in CURVES:
        data = np.apply_along_axis(_interpolated, axis, floats(x), method)
    else:
        data = np.where(gaps, moving(method[3:], x, parameter, axis + 1.0, "omitnan"), x)
    rule = choice(ends, "extrap", "none", *NEIGHBOURS) if is_text(ends) else "constant"
    if rule != "extrap":
        leading = np.logical_and.accumulate(gaps, axis)
        trailing = np.flip(np.logical_and.accumulate(np.flip(gaps, axis), axis), axis)
        outer = x if rule == "none" else _filled(x, rule, ends, dim, "extrap")
        data = np.where(leading | trailing, elements(outer), data)
    return rebuilt(x, data)


def fillmissing(x: Value, method: Value, *args: Value) -> tuple[Value, Value]:
    how = choice(method, "constant", "movmean", "movmedian", *NEIGHBOURS, *CURVES)
    parameter, *others = [None, *args] if how in NEIGHBOURS + CURVES else args
    rest, given = split_options(others, DataVariables=None, EndValues="extrap")
    if type(x) is not Table:
        result = _filled(x, how, parameter, at_most(rest, 1)[0], given["EndValues"])
        return result, ismissing(x) & ~ismissing(result)
    at_most(rest, 0)
    parameters: Iterator[Value] = itertools.repeat(parameter)
    if how == "constant" and not is_text(parameter) and numel(parameter) > 1:
        parameters = iter(parameter.items() if type(parameter) is Cell else elements_of(parameter))
    result = changed_variables(
        x,
        given["DataVariables"],
        lambda items: _filled(items, how, next(parameters), 1.0, given["EndValues"]),
    )
    return result, ismissing(x) & ~ismissing(result)
