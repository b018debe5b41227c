"""vdm: the value difference metric, between the values of an unordered attribute."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import read_groups
from matclust._compat.outputs import outputs
from matclust._runtime.resources import require_memory
from matclust.distance._minkowski import minkowski, read_exponent
from matclust.distance._pairwise import Targets
from matclust.distance._terms import Finish
from matclust.distance._transforms import class_proportions
from matclust.errors import InputError


def vdm(column: Any, labels: Any, p: Any = None, *, nargout: int | None = None) -> Any:
    """Value difference metric between the values of an unordered attribute.

    MATLAB has no such function. ::

        [D, values] = vdm(column, labels)
        [D, values] = vdm(column, labels, p)

    Parameters
    ----------
    column : (n,) array_like
        Each sample's value, as numbers or text.
    labels : (n,) array_like
        Each sample's class. Samples that lack a value or a class are left out.
    p : float, default 2
        The exponent.

    Returns
    -------
    D : (m, m) ndarray
        ``D[a, b]`` sums, over the classes, the difference between the proportions of a's and of
        b's samples in that class, to the power p.
    values : (m,) ndarray
        The distinct values, sorted, in the order of D's rows.

    References
    ----------
    .. [1] C. Stanfill and D. Waltz, "Toward memory-based reasoning", CACM 29 (12), 1986.

    Examples
    --------
    >>> [D, values] = vdm(['red', 'red', 'blue', 'blue'], [1, 2, 1, 1])
    >>> D, values.tolist()
    (array([[0. , 0.5],
           [0.5, 0. ]]), ['blue', 'red'])
    """
    wanted = outputs("vdm", 2, nargout)
    power = read_exponent(p, "matclust:InvalidExponent")
    if power == np.inf:
        raise InputError("matclust:InvalidExponent", "The exponent of VDM must be finite.")
    values = read_groups(column, "column")
    classes = read_groups(labels, "labels", len(values.codes))
    count, kinds = shape = len(values.levels), len(classes.levels)
    require_memory(8 * count * (count + 3 * kinds), "The VDM table", "Group rare values first.")
    shares = class_proportions(values.codes, classes.codes, shape)
    order = np.argsort(values.levels, kind="stable")
    order = order[np.isfinite(shares[order]).any(axis=1)]
    power_sum = minkowski(power)._replace(finish=Finish.IDENTITY)
    D = Targets(power_sum, shares[order]).from_rows(shares[order])
    return wanted.give(D, values.levels[order])
