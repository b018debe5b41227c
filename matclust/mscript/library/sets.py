"""Sets of numbers, texts, categories and rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matclust.mscript.concat import concatenate
from matclust.mscript.library._args import (
    at_most,
    column,
    flat,
    floats,
    matrix,
    number_or,
    split_flags,
    split_options,
    take_rows,
)
from matclust.mscript.library.sorting import as_column, like_set, sort_keys, text_as_cell
from matclust.mscript.values import (
    Categorical,
    Cell,
    Strings,
    Table,
    Value,
    is_char,
    is_true,
    shape_of,
    strings,
    to_float,
    to_numeric,
    to_texts,
)

_PLAIN = (float, bool, np.ndarray)


def distinct_rows(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each kind, in sorted order, and each row's kind. No NaN equals another."""
    order = np.lexsort(keys.T[::-1]) if keys.shape[1] else np.arange(len(keys))
    ordered = keys[order]
    starts = np.ones(len(keys), bool)
    starts[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    kinds = np.empty(len(keys), np.intp)
    kinds[order] = starts.cumsum() - 1
    return order[starts], kinds


def unique(x: Value, *args: Value) -> tuple[Value, Value, Value]:
    rest, flags = split_flags(args, "rows", "stable", "sorted", "first", "last")
    at_most(rest, 0)
    rows = "rows" in flags and type(x) is not Cell
    if shape_of(x) == (0, 0) and not rows:
        return x if is_char(x) else as_column(x), column([]), column([])
    items = x if rows else as_column(x)
    firsts, kinds = distinct_rows(sort_keys(items))
    if "stable" in flags:
        kinds = firsts.argsort().argsort()[kinds]
        firsts = np.sort(firsts)
    if "last" in flags:
        np.maximum.at(firsts, kinds, np.arange(len(kinds)))
    found = take_rows(items, firsts)
    return found if rows else like_set(found, x), column(firsts + 1), column(kinds + 1)


class _Pool(NamedTuple):
    """The items of two sets, one after the other, and which of them are equal."""

    items: Value
    a: np.ndarray  # The kind of each item of the first set.
    b: np.ndarray
    flags: set[str]
    sources: tuple[Value, Value]

    def firsts(self, kinds: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The places of the first item of each wanted kind, in the order asked for."""
        places = np.unique(kinds, return_index=True)[1]
        places = places[wanted[places]]
        return np.sort(places) if "stable" in self.flags else places

    def take(self, places: np.ndarray, *like: Value) -> Value:
        """These items, as a set."""
        found = take_rows(self.items, places)
        return found if "rows" in self.flags else like_set(found, *like)


def _pool(a: Value, b: Value, args: Sequence[Value], *known: str) -> _Pool:
    rest, flags = split_flags(args, "rows", *known)
    at_most(rest, 0)
    kinds = {type(a), type(b)}
    if kinds & {Cell, Strings, Categorical}:
        a, b = (text_as_cell(x) if is_char(x) else x for x in (a, b))
        flags -= {"rows"} if Cell in kinds else set()
    parts = [x if "rows" in flags else as_column(x) for x in (a, b)]
    filled = [part for part in parts if shape_of(part)[0]]
    items = concatenate(filled, 0) if filled else parts[0]
    codes = distinct_rows(sort_keys(items))[1]
    count = shape_of(parts[0])[0]
    return _Pool(items, codes[:count], codes[count:], flags, (a, b))


def _first_places(wanted: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Where each wanted kind first occurs, from 1, or 0 if it does not."""
    places = np.zeros(len(wanted) + len(kinds) + kinds.max(initial=0) + 1)
    present, firsts = np.unique(kinds, return_index=True)
    places[present] = firsts + 1
    return places[wanted]


def ismember(a: Value, b: Value, *args: Value, nargout: int) -> Value:
    if type(a) in _PLAIN and type(b) in _PLAIN and not args and nargout < 2:
        if type(a) is float:
            return bool(np.count_nonzero(to_numeric(b) == a))
        x, known = to_numeric(a), to_numeric(b).ravel()
        # For the short lists of hot loops, comparing every pair is quickest.
        return (x[..., None] == known).any(-1) if x.size * known.size < 5000 else np.isin(x, known)
    if Categorical in (type(a), type(b)):
        a, b = (Strings(x.labels()) if type(x) is Categorical else x for x in (a, b))
        a, b = (strings(to_texts(x), shape_of(x)) if type(x) is Cell else x for x in (a, b))
    pool = _pool(a, b, args)
    by_row = "rows" in pool.flags or type(a) is Table
    shape = (-1, 1) if by_row else shape_of(pool.sources[0])
    places = _first_places(pool.a, pool.b).reshape(shape, order="F")
    return places > 0, places


def intersect(a: Value, b: Value, *args: Value) -> tuple[Value, Value, Value]:
    pool = _pool(a, b, args, "stable", "sorted")
    places = pool.firsts(pool.a, np.isin(pool.a, pool.b))
    in_b = _first_places(pool.a[places], pool.b)
    return pool.take(places, *pool.sources), column(places + 1), column(in_b)


def setdiff(a: Value, b: Value, *args: Value) -> tuple[Value, Value]:
    pool = _pool(a, b, args, "stable", "sorted")
    places = pool.firsts(pool.a, ~np.isin(pool.a, pool.b))
    return pool.take(places, pool.sources[0]), column(places + 1)


def _from_both(pool: _Pool, wanted: np.ndarray) -> tuple[Value, Value, Value]:
    places, count = pool.firsts(np.concatenate([pool.a, pool.b]), wanted), len(pool.a)
    from_a, from_b = places[places < count], places[places >= count] - count
    return pool.take(places, *pool.sources), column(from_a + 1), column(from_b + 1)


def union(a: Value, b: Value, *args: Value) -> tuple[Value, Value, Value]:
    pool = _pool(a, b, args, "stable", "sorted")
    return _from_both(pool, np.ones(len(pool.a) + len(pool.b), bool))


def setxor(a: Value, b: Value, *args: Value) -> tuple[Value, Value, Value]:
    pool = _pool(a, b, args, "stable", "sorted")
    return _from_both(pool, ~np.concatenate([np.isin(pool.a, pool.b), np.isin(pool.b, pool.a)]))


def uniquetol(x: Value, *args: Value) -> tuple[Value, Value, Value]:
    """In sorted order, each item that is left takes all the others within the tolerance of it."""
    rest, given = split_options(args, ByRows=False, DataScale=None)
    by_rows = is_true(given["ByRows"])
    items = matrix(x) if by_rows else flat(x)[:, None]
    largest = abs(items).max(axis=0, initial=0, where=np.isfinite(items))
    scale = largest if given["DataScale"] is None else flat(given["DataScale"])
    reach = number_or(at_most(rest, 1)[0], 1e-12) * scale
    order = np.lexsort(items.T[::-1])
    ends = items[order, 0].searchsorted(items[order, 0] + reach[0], "right")
    firsts, kinds = [], np.zeros(len(items))
    for place, row in enumerate(order):
        if not kinds[row]:
            firsts.append(row)
            near = order[place : ends[place]]
            near = near[(kinds[near] == 0) & np.isclose(items[near], items[row], 0, reach).all(1)]
            kinds[near] = kinds[row] = len(firsts)
    found = items[firsts]
    return found if by_rows else like_set(found, x), column(firsts) + 1, column(kinds)


def ismembertol(a: Value, b: Value, tolerance: Value = 1e-12) -> Value:
    x, known = floats(a), np.sort(flat(b))
    reach = to_float(tolerance) * max(abs(x).max(initial=0), abs(known).max(initial=0))
    return known.searchsorted(x + reach, "right") > known.searchsorted(x - reach, "left")
