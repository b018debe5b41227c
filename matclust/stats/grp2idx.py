"""grp2idx: group numbers from labels."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.groups import read_groups
from matclust._compat.outputs import outputs


def grp2idx(s: Any, *, nargout: int | None = None) -> Any:
    """Number the groups in a vector of labels, from 1.

    ::

        [g, gN, gL] = grp2idx(s)

    Parameters
    ----------
    s : array_like
        Numbers and logicals are numbered in rising order, categories in their own, and texts by
        first appearance.

    Returns
    -------
    g : ndarray
        Each element's group. It is float, with NaN, if a label is missing.
    gN : list of str
        The groups' names.
    gL : ndarray
        The groups' labels, so that ``gL[g - 1]`` is `s`.

    See Also
    --------
    grpstats, confusionmat, crosstab

    Examples
    --------
    >>> [g, gN] = grp2idx(['b', 'a', 'b'])
    >>> g, gN
    (array([1, 2, 1]), ['b', 'a'])
    """
    wanted = outputs("grp2idx", 3, nargout)
    groups = read_groups(s, "s")
    g = groups.codes + 1
    if not g.all():
        g = np.where(g > 0, g, np.nan)
    return wanted.give(g, groups.names() if wanted.count > 1 else None, groups.levels)
