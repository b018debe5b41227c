"""Compares two plain values of any kind, by way of `compare`."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.tolerance import is_whole
from matclust.check.arrays.trees import as_tree
from matclust.check.compare import compare
from matclust.check.tracing.plain import Columns, Plain, Properties, as_matrix, is_numbers, leaves
from matclust.check.tracing.trace import spelling

EQUAL = Comparison("equal", "The results are equal.")
EXACT = ("equal", "rounding")

_SHOWN = 60  # Characters.


class Leeway(NamedTuple):
    """The conventions that a port may follow in one variable."""

    zero_based: bool = False
    relabelled: bool = False
    transposed: bool = False
    other_algorithm: bool = False  # scikit-learn's distances, for one, have only seven digits.


def compare_values(theirs: Plain, ours: Plain, leeway: Leeway) -> Comparison | None:
    """How two values compare, or None if they are of kinds that cannot be compared."""
    if theirs is None or ours is None:
        return None
    if _is_empty(theirs) and _is_empty(ours):
        return EQUAL
    if isinstance(theirs, str) and isinstance(ours, str):
        message = f"MATLAB has {theirs[:_SHOWN]!r} and Python {ours[:_SHOWN]!r}."
        return EQUAL if theirs.split() == ours.split() else Comparison("different", message)
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return _fields(theirs, ours, leeway)
    if isinstance(theirs, list) and isinstance(ours, dict) and not isinstance(ours, Columns):
        ours = list(ours.values())  # A cell array with a result for each k.
        theirs = [item for item in theirs if not _is_empty(item)]
    if isinstance(theirs, list) and isinstance(ours, list):
        return _items(theirs, ours, leeway)
    a, b = as_matrix(theirs), as_matrix(ours)
    if a is not None and b is not None:
        found = _numbers(a, b, leeway)
        is_alike = is_numbers(theirs) and is_numbers(ours)
        return found if found or is_alike or a.size == b.size else None
    if isinstance(theirs, (str, list)) and isinstance(ours, (str, list)):
        return _items(list(leaves(theirs)), list(leaves(ours)), leeway)
    return None


def _is_empty(value: Plain) -> bool:
    return value is None or not (value.size if is_numbers(value) else len(value))


def _numbers(a: np.ndarray, b: np.ndarray, leeway: Leeway) -> Comparison:
    if a.dtype.kind == "c" or b.dtype.kind == "c":
        a, b = (np.stack([x.real.squeeze(), x.imag.squeeze()], -1) for x in (a, b))
    if leeway.other_algorithm and a.size != b.size and (a.dtype == bool) != (b.dtype == bool):
        # A mask on one side picks the rows that the other lists.
        a, b = (np.flatnonzero(x) + 1.0 if x.dtype == bool else x for x in (a, b))
        leeway = leeway._replace(zero_based=True)
    a, b = (x if x.dtype == np.float32 else x.astype(float, copy=False) for x in (a, b))
    if leeway.other_algorithm and np.isinf(b).any():  # Python's way to write realmax.
        a = np.where(np.abs(a) == np.finfo(float).max, np.copysign(np.inf, a), a)
    if leeway.transposed and a.shape == (b.size, b.size) and _is_diagonal(a):
        a = a.diagonal()  # NumPy gives eigenvalues and singular values as a vector.
    is_turned = leeway.transposed and a.ndim == 2 and a.shape[::-1] == b.shape != a.shape
    if is_turned and 1 not in a.shape and not compare(a, b):
        b = b.T  # So that the message is of the values.
    if a.squeeze().shape == b.squeeze().shape:
        b = b.reshape(a.shape)
        if np.array_equal(a, b):
            return EQUAL
        if leeway.zero_based and np.array_equal(a == -1, b == -1):  # dbscan's noise stays -1.
            a, b = (np.where(x == -1, np.nan, x) for x in (a, b))
        if leeway.zero_based and is_whole(a) and _counts_from_zero(a, b):
            return Comparison("zero-based", "The results are the same, but Python counts from 0.")
    if not a.size or not b.size:
        return Comparison("different", f"It is empty only in {'Python' if a.size else 'MATLAB'}.")
    found = compare(a, b)
    allowed = {"zero-based": leeway.zero_based or leeway.relabelled, **leeway._asdict()}
    if not allowed.get(found.cause, True) and not (found.cause == "transposed" and as_tree(a)):
        found = compare(a, b, Kind="values")
        return replace(found, cause="different") if found else found
    if found.cause == "different" and _is_noise(a, b, leeway.other_algorithm):
        return Comparison("rounding", "The results differ only by rounding.")
    return found


def _is_diagonal(a: np.ndarray) -> bool:
    return np.count_nonzero(a) == np.count_nonzero(a.diagonal())


def _counts_from_zero(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether `b` is 1 less, except perhaps in places that neither side has filled."""
    return bool(((a == b + 1) | ((a == 0) & (b == 0)) | (np.isnan(a) & np.isnan(b))).all())


def _is_noise(a: np.ndarray, b: np.ndarray, is_coarse: bool) -> bool:
    """Whether only rounding parts them, as in the mean of z-scores."""
    if a.shape != b.shape:
        return False
    with np.errstate(invalid="ignore"):
        largest = np.abs(a[np.isfinite(a)]).max(initial=0)
        room = 1e-12 * min(max(largest, 1), 1e3) + 1e-8 * np.abs(a) * (a != np.rint(a))
        if is_coarse and not is_whole(a):
            room += 1e-6 * np.abs(a) + 1e-7 * min(largest, 10)
        near = (np.abs(a - b) <= room) & np.isfinite(a)
    return bool((near | (a == b) | (np.isnan(a) & np.isnan(b))).all())


def _fields(theirs: dict[str, Plain], ours: dict[str, Plain], leeway: Leeway) -> Comparison | None:
    are_tables = isinstance(theirs, Columns) and isinstance(ours, Columns)
    if are_tables and len(theirs) == len(ours) and set(theirs) != set(ours):
        # MATLAB rewrites headings that are not identifiers.
        ours = dict(zip(theirs, ours.values(), strict=True))
    respelled = {spelling(name): value for name, value in ours.items()}
    parts = {
        f"In {name}": compare_values(value, ours.get(name, respelled.get(spelling(name))), leeway)
        for name, value in theirs.items()
        if not _is_empty(value) or not isinstance(theirs, Properties)
    }
    found = _together(parts)
    is_whole_match = all(name in ours or spelling(name) in respelled for name in theirs)
    if found is not None and (not found or is_whole_match):
        return found
    a, b = as_matrix(theirs), as_matrix(ours)  # A table's variable may have several columns.
    return None if a is None or b is None or a.shape != b.shape else _numbers(a, b, leeway)


def _items(theirs: list[Plain], ours: list[Plain], leeway: Leeway) -> Comparison | None:
    if len(theirs) != len(ours):
        a, b = ([x for x in leaves(side) if not _is_empty(x)] for side in (theirs, ours))
        if len(a) != len(b):
            message = f"MATLAB has {len(theirs):,} items and Python {len(ours):,}."
            return Comparison("different", message)
        theirs, ours = a, b
    pairs = enumerate(zip(theirs, ours, strict=True), 1)
    return _together({f"In item {n}": compare_values(a, b, leeway) for n, (a, b) in pairs})


def _together(parts: dict[str, Comparison | None]) -> Comparison | None:
    """The first part that differs, or else the loosest agreement."""
    known = {where: found for where, found in parts.items() if found is not None}
    for where, found in known.items():
        if not found:
            return replace(found, message=f"{where}: {found.message}")
    loose = (found for found in known.values() if found.cause not in EXACT)
    return next(loose, EQUAL if known or not parts else None)
