"""confusionmat: known classes against predicted ones."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.counting import cross_counts
from matclust._compat.groups import Groups, read_groups
from matclust._compat.options import Options
from matclust._compat.outputs import outputs
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError

OPTIONS = Options("confusionmat", "Order")


def confusionmat(
    group: Any, grouphat: Any, *args: Any, nargout: int | None = None, **options: Any
) -> Any:
    """Count the observations of each known class that were given each predicted class.

    ::

        C = confusionmat(group, grouphat)
        [C, order] = confusionmat(group, grouphat, 'Order', order)

    Parameters
    ----------
    group, grouphat : array_like
        The known and the predicted labels: both numbers, or both texts. A pair with a missing
        label is left out.
    Order : array_like, optional
        The classes, in the order wanted. It must hold every label that occurs.

    Returns
    -------
    C : ndarray
        Square, with a row for each known class and a column for each predicted one. Cluster
        numbers are arbitrary, so a good clustering need not fill the diagonal.
    order : ndarray
        The classes: numbers rising, and texts by first appearance.

    See Also
    --------
    crosstab, grp2idx

    Examples
    --------
    >>> confusionmat([1, 1, 2, 2], [1, 2, 2, 2])
    array([[1, 1],
           [0, 2]])
    """
    wanted = outputs("confusionmat", 2, nargout)
    given = OPTIONS.parse(args, options)
    known = read_groups(group, "group")
    predicted = read_groups(grouphat, "grouphat", len(known.codes))
    if (known.levels.dtype == object) != (predicted.levels.dtype == object):
        raise InputTypeError(
            "stats:confusionmat:GTypeMismatch",
            "group and grouphat must both be numbers, or both be texts. To set names against "
            "cluster numbers, use crosstab, or number the names with grp2idx.",
        )
    order = read_groups(np.concatenate([known.levels, predicted.levels]), "group").levels
    if "Order" in given:
        listed = read_groups(given["Order"], "Order")
        order = listed.levels[list(dict.fromkeys(listed.codes[listed.codes >= 0]))]
        known, predicted = known.used(), predicted.used()
    k = len(order)
    require_memory(8 * k * k, f"A table of {k:,} classes", "Each distinct value is a class.")
    counts = cross_counts([_places(known, order), _places(predicted, order)], (k, k))
    return wanted.give(counts, order)


def _places(groups: Groups, order: np.ndarray) -> np.ndarray:
    """Each observation's place in `order`, or -1 if its label is missing."""
    places = {label: place for place, label in enumerate(order.tolist())}
    if lacking := [label for label in groups.levels.tolist() if label not in places]:
        raise InputError(
            "stats:confusionmat:OrderInsufficientLabels", f"Order lacks the label {lacking[0]!r}."
        )
    return np.array([*map(places.__getitem__, groups.levels.tolist()), -1])[groups.codes]
