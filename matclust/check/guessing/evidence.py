"""Whether a variable that is close to a call's result is a wrong result of that call.

Mere closeness shows nothing: another column, parameter or algorithm gives that too. What leaves no
innocent reading is agreement to the last digits everywhere but in a few scattered places.
"""

from __future__ import annotations

import numpy as np

from matclust._compat.arrays import n_from_condensed
from matclust.check.arrays.tolerance import Reference, is_round, is_square_form, is_whole
from matclust.distance.squareform import squareform

_MOST_WRONG_VALUES = 0.05
# The results in which scripts replace zeros, outliers, the nearest pair or the top height.
_EDITED = ("z-scores", "distances", "square form", "tree", "silhouette")


def resemblance(theirs: Reference, ours: np.ndarray) -> float:
    """From 0 to 1: how likely it is that two tables come from one call. 0 means unrelated.

    Either half their values agree, in a way that chance would not give, or all nearly do.
    """
    a, b = (table.flat[:: ours.size // 100_000 * 2 + 1] for table in (theirs.values, ours))
    with np.errstate(all="ignore"):
        known = np.isfinite(a) & np.isfinite(b) & (a != 0)
        a, b = a[known], b[known]
        shared = a[np.abs(a - b) <= np.abs(a) * (1e-5 if theirs.single else 1e-9)]
        telling = not is_round(shared) or (len(shared) >= 5 and np.ptp(shared) > 0)
        if telling and 2 * len(shared) >= len(a):
            return len(shared) / len(a)
        error = np.abs(a - b).sum() / np.abs(a).sum()
        limit = 0.06 if len(np.unique(a[:100])) >= 10 else 0 if is_round(a) else 1e-3
    return 0.4 - float(error) if error < limit else 0.0


def is_wrong_result(theirs: Reference, ours: np.ndarray, role: str) -> bool:
    """Whether `theirs`, which does not fit `ours`, can only be a faulty version of it."""
    values, wrong = theirs.values, theirs.wrong(ours)
    count = int(np.count_nonzero(wrong))
    if role in ("labels", "cuts"):  # Known classes can be as close to a cut as any slip is.
        return count == 1 and not is_whole(values)
    if role == "order" and len(np.unique(values)) == values.size and is_whole(values):
        return False
    if np.isnan(ours[wrong]).all() or _is_assigned(values, wrong):
        return False
    if role in _EDITED and _are_extremes(ours, wrong, role):
        return False
    if role == "moments" or (2 * wrong.sum(axis=0) > len(wrong)).any():  # Of another column.
        return False
    if wrong.shape[1] > 1 and wrong.all(axis=1).any():  # Of an observation that was edited since.
        return False
    if role == "tree" and (values == np.maximum.accumulate(ours))[wrong].all():  # Made monotone.
        return False
    pair = role == "tree" or is_square_form(values)  # One slip changes two places.
    # Round numbers agree by chance.
    if count <= min(1 + pair, wrong.size // (5 if is_round(values[~wrong]) else 3)):
        return True
    return count <= _MOST_WRONG_VALUES * wrong.size and _are_scattered(wrong, role)


def _is_assigned(values: np.ndarray, wrong: np.ndarray) -> bool:
    """Whether the wrong places hold a constant, as after masking a diagonal or clipping."""
    found = np.unique(values[wrong])
    if np.count_nonzero(wrong) > 1 + is_square_form(values) and len(np.unique(np.abs(found))) == 1:
        return True
    outermost = np.isin(found, [values.min(), values.max()]).all()
    return bool(outermost and is_round(found) and not is_round(values[~wrong]))


def _are_extremes(ours: np.ndarray, wrong: np.ndarray, role: str) -> bool:
    """Whether the wrong places are those of the zeros, or of the least or the greatest values."""
    if role == "tree":
        if wrong[:, :2].any() or not wrong[:-1].any():  # The last merge need not be the highest.
            return not wrong[:, :2].any()
        ours, wrong = ours[:, 2:], wrong[:, 2:]
    odd, rest = ours[wrong], ours[~wrong & (ours != 0) & ~np.isnan(ours)]
    if not odd.size or not rest.size:
        return False
    sides = ((odd, rest), (-odd, -rest), (np.abs(odd), np.abs(rest)))
    return not odd.any() or any(a.min() >= b.max() for a, b in sides)


def _are_scattered(wrong: np.ndarray, role: str) -> bool:
    """Whether no observation has many of the wrong values, as one that was edited would."""
    if role == "tree":  # One edited observation changes a few merges.
        return False
    if role == "distances" and wrong.shape[1] == 1 and n_from_condensed(len(wrong)):
        wrong = squareform(wrong.ravel() * 1.0)
    return bool(wrong.sum(axis=1).max() <= (1 if role == "tree statistic" else 2))
