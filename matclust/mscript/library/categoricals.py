"""Categorical arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import printf
from matclust.mscript.library._args import (
    along,
    at_most,
    choice,
    flat,
    floats,
    invalid,
    is_empty,
    is_row,
    mismatch,
    positions,
    split_options,
)
from matclust.mscript.library.dates import Times
from matclust.mscript.library.sets import ismember, unique
from matclust.mscript.library.tables import array2table
from matclust.mscript.values import (
    Categorical,
    Cell,
    Strings,
    Table,
    Value,
    cell,
    class_of,
    is_cellstr,
    is_char,
    is_numeric,
    is_true,
    shape_of,
    to_int,
    to_texts,
    wrong_class,
)


def _levels(x: Value) -> list[Any]:
    """Each element as a number or a trimmed text, or None where it is missing."""
    if type(x) is Categorical:
        return x.labels().ravel(order="F").tolist()
    if type(x) in (Cell, Strings) or is_char(x):
        return [text.strip() or None for text in to_texts(x)]
    if isinstance(x, Times):
        return [None if text == "NaT" else text for text in x.texts()]
    return [number if number == number else None for number in flat(x).tolist()]


def categorical(x: Value, *args: Value) -> Categorical:
    rest, given = split_options(args, Ordinal=False, Protected=False)
    allowed, labels = at_most(rest, 2)
    ordinal = is_true(given["Ordinal"])
    if type(x) is Categorical and allowed is None:
        return Categorical(x.data, x.categories, ordinal)
    items = _levels(x)
    if isinstance(x, Times) and allowed is None:
        allowed = unique(x)[0]
    levels = sorted(set(items) - {None}) if allowed is None else _levels(allowed)
    if labels is not None:
        names = to_texts(labels)
    elif class_of(x) == "logical":
        names = ["true" if level else "false" for level in levels]
    else:
        names = [v if type(v) is str else printf.number_text(v) for v in levels]
    if len(names) != len(levels):
        raise mismatch(allowed, labels)
    distinct = {name: code for code, name in enumerate(dict.fromkeys(names), 1)}
    codes = {level: distinct[name] for level, name in zip(levels, names, strict=True)}
    data = np.array([codes.get(item, 0) for item in items], np.intp)
    return Categorical(
        data.reshape((-1, 1) if is_char(x) else shape_of(x), order="F"), tuple(distinct), ordinal
    )


def _categories(x: Value) -> tuple[str, ...]:
    if type(x) is not Categorical:
        raise wrong_class(x, "a categorical array", "分类数组")
    return x.categories


def _recoded(x: Value, names: Sequence[str], renamed: dict[str, str] | None = None) -> Categorical:
    """`x` with these categories, after any renaming."""
    codes = {name: code for code, name in enumerate(dict.fromkeys(names), 1)}
    table = [codes.get((renamed or {}).get(name, name), 0) for name in _categories(x)]
    return Categorical(np.array([0, *table])[x.data], tuple(codes), x.ordinal)


def countcats(x: Value, dim: Value = None) -> Value:
    count = len(_categories(x))
    codes, axis = along(x.data, dim)
    return (
        np.delete(np.apply_along_axis(np.bincount, axis, codes, minlength=count + 1), 0, axis) * 1.0
    )


def removecats(x: Value, names: Value = None) -> Value:
    kept = set(_levels(x)) if names is None else set(_categories(x)) - set(to_texts(names))
    return _recoded(x, [name for name in _categories(x) if name in kept])


def renamecats(x: Value, old: Value, new: Value = None) -> Value:
    olds, news = (_categories(x), to_texts(old)) if new is None else (to_texts(old), to_texts(new))
    renamed = dict(zip(olds, news, strict=True))
    return _recoded(x, [renamed.get(name, name) for name in _categories(x)], renamed)


def mergecats(x: Value, old: Value, new: Value = None) -> Value:
    return renamecats(x, old, cell(to_texts(old if new is None else new)[:1] * len(to_texts(old))))


def reordercats(x: Value, order: Value = None) -> Value:
    if is_numeric(order):
        order = cell(_categories(x)[place] for place in positions(order).flat)
    names = sorted(_categories(x)) if order is None else to_texts(order)
    if sorted(names) != sorted(_categories(x)):
        raise invalid(
            "The new order must name every category once.", "新顺序必须恰好包含每个类别一次。"
        )
    return _recoded(x, names)


def dummyvar(groups: Value) -> Value:
    if type(groups) is Cell and not is_cellstr(groups):
        return np.hstack([dummyvar(each) for each in groups.items()])
    if type(groups) is Categorical:
        columns, counts = groups.data.reshape(1, -1), [len(groups.categories)]
    else:
        columns = floats(groups) if is_row(groups) else floats(groups).T
        counts = np.nanmax(columns, axis=1)
    blocks = [
        np.where(codes > 0, codes == np.arange(1, count + 1), np.nan)
        for codes, count in zip(columns[:, :, None], counts, strict=True)
    ]
    return np.hstack(blocks)


def onehotencode(x: Value, dim: Value = 2.0) -> Value:
    if type(x) is Table:
        (items,) = x.columns.values()
        return array2table(dummyvar(items), "VariableNames", cell(_categories(items)))
    _categories(x)
    return dummyvar(x) if choice(str(to_int(dim)), "1", "2") == "2" else dummyvar(x).T


def _older(is_ordinal: bool, x: Value, labels: Value = None, levels: Value = None) -> Categorical:
    """`nominal` and `ordinal`, which take the labels before the levels."""
    result = categorical(x, *[] if levels is None else [levels], "Ordinal", is_ordinal)
    return result if is_empty(labels) else renamecats(result, labels)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "nominal": partial(_older, False),
    "ordinal": partial(_older, True),
    "getlabels": lambda x: cell(_categories(x)),
    "categories": lambda x: cell(_categories(x), (-1, 1)),
    "isundefined": lambda x: _recoded(x, _categories(x)).data == 0,
    "isordinal": lambda x: type(x) is Categorical and x.ordinal,
    "iscategory": lambda x, names: ismember(names, cell(_categories(x)), nargout=1)[0],
    "addcats": lambda x, names: _recoded(x, [*_categories(x), *to_texts(names)]),
    "setcats": lambda x, names: _recoded(x, to_texts(names)),
}
