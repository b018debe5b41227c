"""Whether a variable that is close to a call's result is a wrong result of that call.

Mere closeness shows nothing: another column, parameter or algorithm gives that too. What leaves no
innocent reading is agreement to the last digits everywhere but in a few scattered places.
"""

from __future__ import annotations

import numpy as np

from matclust.check.arrays.tolerance import Reference, is_round, is_square_form

_MOST_WRONG_VALUES = 0.05
_MOST_WRONG_LABELS = 0.1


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
    if role in ("labels", "cuts"):
        return _are_wrong_labels(values, ours, wrong)
    if np.isnan(ours[wrong]).all() or _is_assigned(values, wrong):
        return False
    if (columns := np.flatnonzero(2 * wrong.sum(axis=0) > len(wrong))).size:
        # A column may have been replaced. But one changed datum shifts all its column's z-scores.
        alone = role == "z-scores" and len(columns) == 1
        return alone and _is_rescaled_but_for_few(values[:, columns[0]], ours[:, columns[0]])
    pair = role == "tree" or is_square_form(values)  # One slip changes two places.
    # Round numbers agree by chance.
    few = min(1 + pair, wrong.size // (5 if is_round(values[~wrong]) else 3))
    return count <= max(few, _MOST_WRONG_VALUES * wrong.size)


def _are_wrong_labels(theirs: np.ndarray, ours: np.ndarray, wrong: np.ndarray) -> bool:
    in_blocks = (np.diff(theirs, axis=0) >= 0).all()  # As known classes are listed.
    if in_blocks or ours.max() > len(ours) - 2:  # Nearly all different, they are an order.
        return False
    if (count := int(np.count_nonzero(wrong))) == 1:
        return True
    # Beside one large cluster, a few rows are whole clusters.
    sides = ((side, label) for side in (theirs, ours) for label in np.unique(side[wrong]))
    gutted = (2 * (side[wrong] == label).sum() >= (side == label).sum() for side, label in sides)
    return count <= _MOST_WRONG_LABELS * wrong.size and not any(gutted)


def _is_assigned(values: np.ndarray, wrong: np.ndarray) -> bool:
    """Whether the wrong places hold a constant, as after masking a diagonal or clipping."""
    found = np.unique(values[wrong])
    if np.count_nonzero(wrong) > 1 + is_square_form(values) and len(np.unique(np.abs(found))) == 1:
        return True
    outermost = np.isin(found, [values.min(), values.max()]).all()
    return bool(outermost and is_round(found) and not is_round(values[~wrong]))


def _is_rescaled_but_for_few(theirs: np.ndarray, ours: np.ndarray) -> bool:
    order = np.argsort(theirs)
    steps, our_steps = np.diff(theirs[order]), np.diff(ours[order])
    slopes = our_steps[steps > 0] / steps[steps > 0]
    if len(slopes) < 6 or not (slope := np.median(slopes)) > 0:
        return False
    offsets = ours - slope * theirs
    return np.count_nonzero(~np.isclose(offsets, np.median(offsets), 0, 1e-8)) == 1


def is_as_good_a_clustering(theirs: np.ndarray, ours: np.ndarray, X: np.ndarray) -> bool:
    """Whether two labellings differ on several rows, each nearer to the mean of its own cluster.

    Another algorithm would give such labels, and a slip would not.
    """
    same = theirs == ours

    def gap(row: int, label: float) -> float:
        members = X[same & (ours == label)]
        return float(np.square(members.mean(axis=0) - X[row]).sum()) if len(members) else np.inf

    moved = np.flatnonzero(~same & ~np.isnan(ours))[:100].tolist()
    return len(moved) > 1 and all(gap(row, theirs[row]) < gap(row, ours[row]) for row in moved)
