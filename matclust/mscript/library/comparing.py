"""Comparing and searching text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from matclust.mscript.library._args import flat, mismatch, options
from matclust.mscript.library.text import char, text_array
from matclust.mscript.values import (
    EMPTY,
    Cell,
    Strings,
    Value,
    cell,
    char_rows,
    is_char,
    is_numeric,
    is_text,
    is_true,
    numel,
    objects,
    to_int,
    to_text,
    to_texts,
)


def _comparable(x: Value, by_row: bool) -> np.ndarray:
    """Texts to compare, with None for what is not text."""
    if type(x) is Cell:
        return objects(
            (
                item if type(item) is str else "" if is_text(item) and is_char(item) else None
                for item in x.items()
            ),
            x.data.shape,
        )
    if type(x) is Strings:
        return x.data
    if not is_char(x):
        return objects([None])
    return text_array(x) if by_row else objects(["\0".join(char_rows(x))])


def _compare(fold: bool, a: Value, b: Value, count: Value = None) -> Value:
    if type(a) is str and type(b) is str and count is None:
        return a.lower() == b.lower() if fold else a == b
    n = None if count is None else to_int(count)

    def same(s: str | None, t: str | None) -> bool:
        if s is None or t is None:
            return False
        return s[:n].lower() == t[:n].lower() if fold else s[:n] == t[:n]

    by_row = bool({type(a), type(b)} & {Cell, Strings})
    x, y = _comparable(a, by_row), _comparable(b, by_row)
    if x.shape != y.shape and 1 not in (x.size, y.size):
        if x.size != y.size or not (is_char(a) or is_char(b)):
            raise mismatch(a, b)
        x, y = (x.reshape(y.shape), y) if is_char(a) else (x, y.reshape(x.shape))
    return np.frompyfunc(same, 2, 1)(x, y).astype(bool)


def _search(test: Callable[[str, str], Any], x: Value, patterns: Value, *args: Value) -> Value:
    fold = str.lower if is_true(options(args, IgnoreCase=False)["IgnoreCase"]) else str
    wanted, texts = [fold(pattern) for pattern in to_texts(patterns)], text_array(x)
    found = [sum(test(fold(text), pattern) for pattern in wanted) for text in texts.flat]
    return np.array(found, float if test is str.count else bool).reshape(texts.shape)


def strfind(x: Value, pattern: Value) -> Value:
    if type(x) in (Cell, Strings) and not is_text(x):
        return cell((strfind(text, pattern) for text in to_texts(x)), x.data.shape)
    if is_numeric(x) and 0 < numel(pattern) <= numel(x):
        found = (sliding_window_view(flat(x), numel(pattern)) == flat(pattern)).all(axis=1)
        return np.flatnonzero(found) + 1.0 if found.any() else EMPTY
    text, wanted = (to_text(char(item)) for item in (x, pattern))
    matches = re.finditer(f"(?={re.escape(wanted)})", text) if wanted else ()
    places = [match.start() + 1.0 for match in matches]
    return np.array(places, ndmin=2) if places else np.zeros((0, 0))


def strmatch(start: Value, texts: Value, exact: Value = None) -> Value:
    test = str.startswith if exact is None else str.__eq__
    wanted = to_texts(start)[0]
    return np.flatnonzero([test(text, wanted) for text in to_texts(texts)])[:, None] + 1.0


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "strcmp": lambda a, b: _compare(False, a, b),
    "strcmpi": lambda a, b: _compare(True, a, b),
    "strncmp": lambda a, b, n: _compare(False, a, b, n),
    "strncmpi": lambda a, b, n: _compare(True, a, b, n),
    "contains": partial(_search, str.__contains__),
    "startsWith": partial(_search, str.startswith),
    "endsWith": partial(_search, str.endswith),
    "matches": partial(_search, str.__eq__),
    "count": partial(_search, str.count),
    "findstr": lambda a, b: strfind(*sorted((to_text(a), to_text(b)), key=len, reverse=True)),
}
