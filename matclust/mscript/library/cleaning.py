"""Missing values, outliers and summaries."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from matclust.mscript import printf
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
    number_or,
    split_options,
)
from matclust.mscript.library.reductions import mean, median, std
from matclust.mscript.library.statistics import prctile
from matclust.mscript.library.tables import as_table, variable_names
from matclust.mscript.values import (
    Categorical,
    Cell,
    Object,
    Strings,
    Table,
    Value,
    class_of,
    elements,
    is_char,
    is_numeric,
    is_text,
    normal,
    shape_of,
    size_text,
    to_int,
    to_texts,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session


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


def _without(x: Value, marks: np.ndarray, dim: Value, least: int = 1) -> tuple[Value, Value]:
    """`x` without the rows, or columns, that have so many marks."""
    across = to_int(dim) == 2 if dim is not None else is_row(x) and type(x) is not Table
    gone = marks.sum(axis=0 if across else 1, keepdims=True) >= least
    return index(x, [":", normal(~gone)] if across else [normal(~gone), ":"]), gone


def rmmissing(x: Value, *args: Value) -> tuple[Value, Value]:
    rest, given = split_options(args, MinNumMissing=1.0, DataVariables=None)
    marks = ismissing(x)
    if type(x) is Table:
        marks &= np.isin(list(x.columns), variable_names(x, given["DataVariables"]))
    return _without(x, marks, at_most(rest, 1)[0], to_int(given["MinNumMissing"]))


def standardizeMissing(x: Value, indicators: Value) -> Value:
    if type(x) is Table:
        return replace(
            x, columns={n: standardizeMissing(v, indicators) for n, v in x.columns.items()}
        )
    blank = (
        Cell(np.full((1, 1), "", object))
        if type(x) is Cell
        else np.nan
        if is_numeric(x)
        else Missing()
    )
    return assign(x, [normal(ismissing(x, indicators))], blank)


def _filled(values: np.ndarray, method: str, window: Value) -> np.ndarray:
    from matclust.mscript.library.interpolation import interp1
    from matclust.mscript.library.smoothing import FUNCTIONS

    places, known = np.arange(len(values), dtype=float), values == values
    if method.startswith("mov"):
        guesses = FUNCTIONS[method](column(values), window, "omitnan").ravel()
    elif known.sum() < 2:
        return values
    else:
        guesses = flat(
            interp1(column(places[known]), column(values[known]), column(places), method, "extrap")
        )
        if method in ("previous", "next"):
            guesses[
                places < places[known][0] if method == "previous" else places > places[known][-1]
            ] = np.nan
    return np.where(known, values, guesses)


def fillmissing(x: Value, method: Value, *args: Value) -> tuple[Value, Value]:
    how = choice(
        method,
        "constant",
        "previous",
        "next",
        "nearest",
        "linear",
        "spline",
        "pchip",
        "makima",
        "movmean",
        "movmedian",
    )
    count = int(how == "constant" or how.startswith("mov"))
    rest, given = split_options(args[count:], DataVariables=None)
    marks = ismissing(x)
    if type(x) is Table:
        names = variable_names(x, given["DataVariables"])
        filled = {
            name: normal(fillmissing(x.columns[name], how, *args[:count])[0]) for name in names
        }
        result: Value = replace(x, columns=x.columns | filled)
    elif how != "constant":
        array, axis = along(floats(x), *at_most(rest, 1))
        result = np.apply_along_axis(_filled, axis, array, how, args[0] if count else None)
    elif is_numeric(x):
        result = np.where(marks, elements(args[0]), elements(x))
    else:
        result = assign(
            x,
            [normal(marks)],
            Cell(np.full((1, 1), args[0], object))
            if type(x) is Cell and is_text(args[0])
            else args[0],
        )
    return result, marks & ~ismissing(normal(result))


_MAD_SCALE = 1.482602218505602  # The standard deviation of a normal law over its MAD.


def isoutlier(x: Value, *args: Value) -> tuple[Value, ...]:
    rest, given = split_options(args, ThresholdFactor=None)
    how = (
        choice(rest.pop(0), "median", "mean", "quartiles", "percentiles")
        if rest and is_text(rest[0])
        else "median"
    )
    data = (
        np.hstack([floats(items) for items in x.columns.values()])
        if type(x) is Table
        else floats(x)
    )
    percents = flat(rest.pop(0)) if how == "percentiles" else (25, 75)
    dim = along(data, *at_most(rest, 1))[1] + 1.0
    factor = number_or(given["ThresholdFactor"], {"quartiles": 1.5, "percentiles": 0}.get(how, 3))
    low = high = centre = (mean if how == "mean" else median)(data, dim, "omitnan")
    if how == "mean":
        spread = std(data, 0.0, dim, "omitnan")[0]
    elif how == "median":
        spread = _MAD_SCALE * median(abs(data - centre), dim, "omitnan")
    else:
        low, high = (prctile(data, float(percent), dim) for percent in percents)
        spread, centre = high - low, (low + high) / 2
    low, high = low - factor * spread, high + factor * spread
    return (data < low) | (data > high), low, high, centre


def rmoutliers(x: Value, *args: Value) -> tuple[Value, Value]:
    return _without(x, isoutlier(x, *args)[0], None)


def _described(items: Value) -> list[tuple[str, str]]:
    if type(items) is Categorical:
        counts = np.bincount(items.data.ravel(), minlength=len(items.categories) + 1)
        pairs = [
            *zip(items.categories, counts[1:], strict=True),
            *[("<undefined>", counts[0])] * bool(counts[0]),
        ]
    elif class_of(items) == "logical":
        pairs = [("True", flat(items).sum()), ("False", (1 - flat(items)).sum())]
    elif is_numeric(items) and not ismissing(items).all():
        values = flat(items)
        pairs = [
            ("Min", np.nanmin(values)),
            ("Median", np.nanmedian(values)),
            ("Max", np.nanmax(values)),
        ]
        pairs += [("NumMissing", np.isnan(values).sum())] * bool(np.isnan(values).any())
    else:
        pairs = []
    return [(name, printf.number_text(float(value))) for name, value in pairs]


def summary(x: Value, *, session: Session) -> None:
    def listing(items: Value, indent: int) -> str:
        pairs = _described(items)
        width = max((len(name) for name, _ in pairs), default=0)
        return "".join(f"{' ' * indent}{name:<{width}} {text:>10}\n" for name, text in pairs)

    if type(x) is Categorical:
        session.write(listing(x, 5))
        return
    session.write("\nVariables:\n\n")
    for name, items in as_table(x).columns.items():
        kind = "cell array of character vectors" if type(items) is Cell else class_of(items)
        session.write(f"    {name}: {size_text(items)} {kind}\n\n")
        if values := listing(items, 12):
            session.write(f"        Values:\n\n{values}\n")


def filloutliers(x: Value, fill: Value, *args: Value) -> tuple[Value, Value]:
    marks, low, high, centre = isoutlier(x, *args)
    if not is_text(fill):
        filled = floats(fill)
    elif (
        how := choice(
            fill, "center", "clip", "previous", "next", "nearest", "linear", "spline", "pchip"
        )
    ) in ("center", "clip"):
        filled = centre if how == "center" else floats(x).clip(low, high)
    else:
        filled = fillmissing(np.where(marks, np.nan, floats(x)), how)[0]
    return np.where(marks, filled, floats(x)), marks


def anymissing(x: Value) -> bool:
    return bool(ismissing(x).any())
