"""optimalleaforder: the order of a tree's leaves that puts like beside like."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import real_array
from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._runtime.resources import require_memory
from matclust.distance._square_arguments import lower_triangle
from matclust.errors import InputError
from matclust.hierarchy._leaf_order import best_order
from matclust.hierarchy._tree_arguments import distances_of, read_tree

OPTIONS = Options("optimalleaforder", "Criteria", "Transformation")

_BAD = "stats:optimalleaforder:BadTransformation"
_CRITERIA = Choices.of("Criteria", "stats:optimalleaforder:BadCriteria", "adjacent", "group")
_TRANSFORMATIONS = Choices.of("Transformation", _BAD, "linear", "inverse")


def optimalleaforder(
    tree: Any, D: Any, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """Flip the branches of a tree so that neighbouring leaves are as similar as they can be.

    ::

        order = optimalleaforder(tree, D)
        order = optimalleaforder(tree, D, Name, Value)

    Parameters
    ----------
    tree : (n - 1, 3) array_like
        From `linkage`.
    D : array_like
        Its distances, as a vector or a square matrix.
    Criteria : {'adjacent', 'group'}, default 'adjacent'
        'adjacent' sums the similarity of each two neighbouring leaves. 'group' counts each of them
        with all the leaves of the cluster beside it.
    Transformation : {'linear', 'inverse'} or callable, default 'linear'
        From distance to similarity: max(D) - D, 1/D, or a function of the vector of distances.

    Returns
    -------
    order : (n,) ndarray of int
        The leaves, from 1, for `dendrogram`'s Reorder.

    See Also
    --------
    dendrogram, linkage

    References
    ----------
    .. [1] Z. Bar-Joseph, D. K. Gifford and T. S. Jaakkola, "Fast optimal leaf ordering for
       hierarchical clustering", Bioinformatics 17, 2001.

    Examples
    --------
    >>> optimalleaforder([[1, 2, 1], [3, 4, 2]], [1, 2, 3])
    array([3, 1, 2])
    """
    wanted = outputs("optimalleaforder", 1, nargout)
    given = OPTIONS.parse(args, options)
    by_group = _CRITERIA.match(given.get("Criteria", "adjacent")) == "group"
    links, _ = read_tree(tree, "tree")
    n = links.leaves
    D = real_array(D, "D")
    require_memory(28 * n * n, f"Ordering {n:,} leaves", "Order a tree of k-means centres.")
    y = distances_of(lower_triangle(D, "D") if D.shape == (n, n) else D, "D", n)
    if not 0 <= y.min() <= y.max() < np.inf:
        at = int(((y >= 0) & (y < np.inf)).argmin())
        raise InputError(
            "stats:optimalleaforder:InvalidDistance",
            f"D must be finite and not negative, but distance {at + 1} is {y[at]:g}.",
        )
    costs = _costs(y.astype(np.float64, copy=False), n, given.get("Transformation", "linear"))
    return wanted.give(best_order(links, costs, by_group) + 1)


def _costs(y: np.ndarray, n: int, transformation: Any) -> np.ndarray:
    """Minus the similarities, but for a constant and a scale."""
    if callable(transformation):
        costs = -real_array(transformation(y.copy()), "The similarities").astype(np.float64).ravel()
        if costs.shape != y.shape or not np.isfinite(costs).all():
            raise InputError(_BAD, "Transformation must give a finite number for each distance.")
        return costs
    if _TRANSFORMATIONS.match(transformation) == "linear":
        return y if y.max() < 1e290 else y * 2.0**-64
    # Equal rows are infinitely alike: each such pair outweighs all the others together.
    least = y.min(initial=np.inf, where=y > 0)
    return np.divide(-least, y, out=np.full(len(y), -float(n)), where=y > 0)
