"""compare: whether two results of one step are the same, and if not, why."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.options import Choices, Options
from matclust.check.arrays.comparison import Comparison, agreement, difference
from matclust.check.arrays.labels import are_cuts, regrouped, relabelled, renumbered, row_mapping
from matclust.check.arrays.pasted import read_pasted
from matclust.check.arrays.scale_slips import flipped_signs, ratio, scale_slip
from matclust.check.arrays.tolerance import Reference, as_table, is_square_form, is_whole
from matclust.check.arrays.trees import compare_trees
from matclust.distance._squareform import to_vector
from matclust.errors import InputError

OPTIONS = Options("compare", "Kind")

_KINDS = Choices.of(
    "Kind", "matclust:UnknownKind", "values", "tree", "labels", "indices", "centroids"
)


def compare(matlab: Any, python: Any, *args: Any, **options: Any) -> Comparison:
    """Say whether MATLAB and Python gave the same result, and if not, why. MATLAB has no such call.

    ::

        c = compare(matlab, python)
        c = compare(matlab, python, 'Kind', kind)

    Parameters
    ----------
    matlab : array_like or str
        An array, or text pasted from the command window, which is held to the digits printed.
    python : array_like
        A 1-D array stands for a row or a column.
    *args, **options
        Options, as name-value pairs or keywords.
    Kind : {'tree', 'labels', 'indices', 'centroids', 'values'}
        What the results are; 'values' is anything whose numbers and order are fixed. By default it
        is judged from MATLAB's result, but rows may stand in another order only with 'centroids'.

    Returns
    -------
    c : Comparison
        `c.same` is True if `c.cause` is 'equal', 'rounding', 'transposed', 'zero-based',
        'relabelled' or 'scipy-tree', and False if it is 'tie', 'divisor', 'squared', 'flipped' or
        'different'.
        For 'relabelled', `c.mapping` has Python's number for each of MATLAB's clusters.
        `c.place`, `c.matlab` and `c.python` are the first difference, counted from 1. For labels,
        `c.moved` has the rows that changed cluster, and `c.adjusted_rand` the adjusted Rand index.

    See Also
    --------
    ties, from_scipy

    Examples
    --------
    >>> compare([1, 1, 2, 3], [2, 2, 0, 1])
    The clusters are the same, with other numbers (MATLAB -> Python): 1 -> 2, 2 -> 0, 3 -> 1.
    >>> compare('Y = 1.4142  2.2361', [2, 5]).cause
    'squared'
    """
    given = OPTIONS.parse(args, options)
    kind = _KINDS.match(given["Kind"]) if "Kind" in given else None
    a, slack = (
        read_pasted(matlab) if isinstance(matlab, str) else (exact_array(matlab, "matlab"), None)
    )
    b = exact_array(python, "python")
    theirs, ours = Reference(a, slack, b.dtype == np.float32), as_table(b)
    if not a.size and not b.size:
        return Comparison("equal", "Both results are empty.")
    if kind in (None, "tree") and (found := compare_trees(theirs, ours)) is not None:
        return _TRANSPOSED if not found and theirs.fits(ours.T) else found
    if a.squeeze().ndim > 2 and a.squeeze().shape != b.squeeze().shape:
        return _misshapen(a, b, theirs, ours)
    if ours.shape != theirs.values.shape:
        turned = b.ndim == 2 and theirs.fits(ours.T)
        if turned:
            return _TRANSPOSED
        flipped = flipped_signs(theirs, ours.T)  # As scikit-learn's components_ are.
        return _misshapen(a, b, theirs, ours) if flipped is None else flipped
    if b.squeeze().ndim > 2 and a.squeeze().ndim <= 2:
        return _misshapen(a, b, theirs, ours)
    if (at := theirs.first_wrong(ours)) is None:
        turned = a.ndim == b.ndim == 2 and a.shape != b.shape
        return _TRANSPOSED if turned else agreement(theirs, ours)
    if theirs.fits(ours.T):
        return _TRANSPOSED
    return _explained(theirs, ours, at, kind or _kind_of(theirs.values), kind is not None)


_TRANSPOSED = Comparison("transposed", "The results are the same, with rows for columns.")


def exact_array(value: Any, name: str) -> np.ndarray:
    """`value` as floats. It is refused if that would make different numbers equal."""
    whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
    if whole and max(int(value.max(initial=0)), -int(value.min(initial=0))) > 1 << 53:
        raise InputError(
            "matclust:DataConversion",
            f"{name} holds whole numbers too large to compare exactly as doubles.",
        )
    return real_array(value, name)


def _kind_of(table: np.ndarray) -> str:
    if are_cuts(table):
        return "labels"
    counted = is_whole(table) and table.min() == 1 and table.max() <= max(table.shape)
    return "indices" if counted and table.size > 1 else "values"


def _explained(
    theirs: Reference, ours: np.ndarray, at: tuple[int, int], kind: str, stated: bool
) -> Comparison:
    """Why two tables of one shape do not fit."""
    whole = kind in ("labels", "indices") and is_whole(theirs.values) and is_whole(ours)
    if whole and np.array_equal(theirs.values, ours + 1, equal_nan=True):
        return Comparison("zero-based", "The results are the same, but Python counts from 0.")
    labels = whole and kind == "labels"
    if labels and (found := relabelled(theirs.values, ours, stated)) is not None:
        return found
    if kind == "centroids" and (mapping := row_mapping(theirs, ours)):
        return renumbered("The centroids are the same, in other rows", mapping)
    if (found := scale_slip(theirs, ours)) is not None:
        return found
    for table in (ours, ours.T):
        if (found := flipped_signs(theirs, table)) is not None:
            return found
    if labels and (found := regrouped(theirs, ours)) is not None:
        return found
    return difference(theirs, ours, at, _pattern(theirs, ours))


@np.errstate(all="ignore")
def _pattern(theirs: Reference, ours: np.ndarray) -> str:
    """What the differences have in common."""
    wrong, table = theirs.wrong(ours), theirs.values
    count = int(np.count_nonzero(wrong))
    is_copied = not theirs.printed and count > 1 and np.array_equal(table[:99], ours[:99].round(4))
    if is_copied and np.array_equal(table, ours.round(4)):
        return "If MATLAB's values were copied from its display, pass them as text."
    if count > max(ours.size // 2, 1):
        if theirs.fits(ours / (factor := ratio(theirs, ours))):
            return f"Every value in Python is {factor:.6g} times MATLAB's."
        if theirs.fits(ours + 1):
            return (
                "Every value in Python is 1 less. That is right only for indices: Kind='indices'."
            )
    has_same_top = np.isclose(table.max(), ours.max(), 1e-9, theirs.slack.max())
    if (
        count > 1
        and has_same_top
        and np.allclose(np.sort(table, None), np.sort(ours, None), 1e-9, theirs.slack.max())
    ):
        advice = " If the rows are centroids, pass Kind='centroids'." if ours.shape[1] > 1 else ""
        return f"The values are the same, in another order.{advice}"
    rows, columns = (np.flatnonzero(wrong.any(axis=axis)) for axis in (1, 0))
    within = ""
    if count > 1 and ours.shape[1] > 1 and 1 in (len(rows), len(columns)):
        within = (
            f", all in row {rows[0] + 1}" if len(rows) == 1 else f", all in column {columns[0] + 1}"
        )
    verb = "differs" if count == 1 else "differ"
    return f"{count:,} of {ours.size:,} values {verb}{within}." if ours.size > 1 else ""


def _misshapen(a: np.ndarray, b: np.ndarray, theirs: Reference, ours: np.ndarray) -> Comparison:
    def shape(array: np.ndarray) -> str:
        return "-by-".join(map(str, array.shape)) if array.ndim > 1 else f"a vector of {array.size}"

    message = f"The shapes differ: MATLAB's result is {shape(a)}, and Python's {shape(b)}."
    if (is_square_form(ours) and theirs.fits(as_table(to_vector(ours)))) or (
        is_square_form(theirs.values)
        and Reference(to_vector(theirs.values), to_vector(theirs.slack.copy())).fits(ours)
    ):
        message += " They hold the same distances, which squareform converts."
    return Comparison("different", message)
