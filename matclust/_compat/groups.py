"""Grouping variables, in MATLAB's order.

Numbers, logicals and dates ascend, categoricals keep the order of their categories, and text goes
by first appearance. NaN, None, `pandas.NA`, NaT, masked values and empty text are missing.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, MappingView
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from matclust._compat.arrays import is_pandas, is_tall, is_vector, n_from_condensed
from matclust._compat.counting import distinct
from matclust._compat.scalars import shown
from matclust.errors import InputError, InputTypeError, size_text

_BAD = "matclust:BadGroups"
_MISSING_TYPES = ("NoneType", "NAType", "NaTType", "MaskedConstant")


class Groups(NamedTuple):
    """Each observation's group, and what the groups are."""

    codes: np.ndarray  # (n,), int64: the place in `levels`, or -1 where the value is missing
    levels: np.ndarray  # Numbers or logicals; anything else is text, in an object array.

    @property
    def numeric(self) -> bool:
        """Whether the levels are numbers, and not logicals, text or categories."""
        return self.levels.dtype.kind in "iuf"

    def names(self) -> list[str]:
        """The levels as text."""
        return [as_text(level) for level in self.levels]

    def counts(self) -> np.ndarray:
        """The size of each group."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    def used(self) -> Groups:
        """The same groups, without levels that no observation has."""
        present = self.counts() > 0
        if present.all():
            return self
        return Groups(np.append(np.cumsum(present) - 1, -1)[self.codes], self.levels[present])


def as_text(value: Any) -> str:
    """A label as MATLAB writes it: whole numbers and logicals have no decimal point.

    >>> as_text(3.0), as_text(0.25), as_text(True), as_text("a")
    ('3', '0.25', '1', 'a')
    """
    if isinstance(value, (bool, np.bool_)):
        return str(int(value))
    if isinstance(value, (float, np.floating)):
        return str(value + 0).removesuffix(".0")  # Adding 0 turns -0 into 0.
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def read_groups(value: Any, name: str, rows: int | None = None) -> Groups:
    """The groups in a vector of labels, of which there must be `rows` if that is given.

    A categorical keeps its unused categories.

    >>> read_groups(["b", "a", "", "b"], "g")
    Groups(codes=array([ 0,  1, -1,  0]), levels=array(['b', 'a'], dtype=object))
    """
    if is_pandas(value, "DataFrame") and value.shape[1] == 1:
        value = value.iloc[:, 0]
    if getattr(getattr(value, "dtype", None), "name", "") == "category" and not is_tall(value):
        values = getattr(value, "array", value)
        levels = np.array([as_text(category) for category in values.categories], object)
        groups = Groups(values.codes.astype(np.int64), levels)
    else:
        labels = label_vector(value, name)
        groups = _of_numbers(labels) if labels.dtype.kind in "biuf" else _of_others(labels, name)
    if rows is not None:
        _check_length(len(groups.codes), rows, name)
    return groups


def read_names(value: Any, name: str, rows: int) -> list[str]:
    """One text for each of `rows` observations. Their numbers stand in for None."""
    if value is None:
        return list(map(str, range(1, rows + 1)))
    labels = label_vector(value, name).tolist()
    _check_length(len(labels), rows, name)
    if set(map(type, labels)) == {str}:
        return labels
    return ["" if _is_missing(label) else as_text(label) for label in labels]


def _check_length(length: int, rows: int, name: str) -> None:
    if length != rows:
        message = (
            f"{name} must have one entry for each of the {rows} observations; it has {length}."
        )
        if n_from_condensed(length) == rows > 3:
            message += (
                f" If a 1-D array of {length} values went into linkage, it was taken for "
                "distances: pass x.reshape(-1, 1)."
            )
        raise InputError("matclust:InputSizeMismatch", message)


def label_array(value: Any, name: str) -> np.ndarray:
    """Labels as an array of any shape, with text and numbers each kept as they are."""
    if type(value) is np.ndarray:
        return value
    if is_tall(value):
        raise InputTypeError(
            "matclust:TallArray", f"{name} is a Dask collection; pass {name}.compute()."
        )
    if "numpy.ma" in sys.modules and isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.array(None), value.data.astype(object))
    if isinstance(value, set):
        raise InputTypeError(_BAD, f"{name} must be a list of labels; it is {shown(value)}.")
    if isinstance(value, (Iterator, MappingView)):
        value = list(cast("Iterable[Any]", value))
    if not isinstance(value, (list, tuple)):
        return np.asarray(value)
    # NumPy would make text of the numbers beside text, and pad every text to the longest.
    labels = np.array(value, object)
    kinds = set(map(type, labels.flat))
    return np.array(value) if kinds in ({int}, {float}, {np.int64}, {np.float64}) else labels


def label_vector(value: Any, name: str) -> np.ndarray:
    """Labels as a 1-D array, from one label, a row or a column."""
    labels = label_array(value, name)
    if not is_vector(labels):
        raise InputError(
            _BAD, f"{name} must be a vector of labels; it is {size_text(labels.shape)}."
        )
    return labels.ravel()


def _of_numbers(labels: np.ndarray) -> Groups:
    if labels.dtype.kind == "f" and (missing := np.isnan(labels)).any():
        known = _of_numbers(labels[~missing])
        codes = np.full(len(labels), -1)
        codes[~missing] = known.codes
        return Groups(codes, known.levels)
    levels, codes = distinct(labels)
    return Groups(codes, levels)


def _is_missing(label: Any) -> bool:
    if isinstance(label, (str, bytes)):
        return not label
    return type(label).__name__ in _MISSING_TYPES or label != label


def _of_others(labels: np.ndarray, name: str) -> Groups:
    if labels.dtype.kind in "mM":
        missing = np.isnat(labels)
        dates, codes = np.unique(labels, return_inverse=True)  # NaT comes last.
        levels = dates[~np.isnat(dates)].astype(str).astype(object)
        return Groups(np.where(missing, -1, codes), levels)
    items = labels.tolist()
    try:
        places = dict.fromkeys(items, -1)
    except TypeError:
        raise InputTypeError(
            _BAD, f"{name} must hold one label for each observation; it is {shown(items)}."
        ) from None
    found = [label for label in places if not _is_missing(label)]
    if any(isinstance(label, (complex, tuple, dict, set)) for label in found):
        raise InputTypeError(_BAD, f"{name} must hold real numbers or text; it is {shown(items)}.")
    if all(isinstance(label, (Real, np.bool_)) for label in found):
        found.sort()
        levels = np.array(found)
        places.update(zip(found, range(len(found)), strict=True))
    else:
        # 1 and '1' are one group in a column that mixes numbers with text.
        texts: dict[str, int] = {}
        places.update({label: texts.setdefault(as_text(label), len(texts)) for label in found})
        levels = np.array(list(texts), object)
    return Groups(np.fromiter(map(places.__getitem__, items), np.int64, len(items)), levels)
