"""inconsistent: how far each link stands above those under it."""

from __future__ import annotations

from typing import Any

from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, whole_number
from matclust.hierarchy._inconsistent import inconsistency
from matclust.hierarchy._tree_arguments import read_tree


def inconsistent(Z: Any, d: Any = None, *, nargout: int | None = None) -> Any:
    """How far each link of a tree stands above the links under it.

    ::

        Y = inconsistent(Z)
        Y = inconsistent(Z, d)

    Parameters
    ----------
    Z : (n - 1, 3) array_like
        A tree from `linkage`.
    d : int, default 2
        The levels to take, the link's own included.

    Returns
    -------
    Y : (n - 1, 4) ndarray
        For each link: the mean height of those links, their standard deviation, their number, and
        (height - mean) / deviation, which is 0 where they do not vary.

    See Also
    --------
    cluster, cophenet

    Examples
    --------
    >>> inconsistent([[1, 2, 1], [3, 4, 4]]).round(4)
    array([[1.    , 0.    , 1.    , 0.    ],
           [2.5   , 2.1213, 2.    , 0.7071]])
    """
    wanted = outputs("inconsistent", 1, nargout)
    depth = 2 if is_default(d) else whole_number(d, "The depth d", least=0)
    tree, dtype = read_tree(Z)
    return wanted.give(inconsistency(tree, depth).astype(dtype, copy=False))
