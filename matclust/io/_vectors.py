"""Which way a 1-D vector lies in a file, where everything has rows and columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._compat.arrays import n_from_condensed
from matclust._compat.vectors import may_be_table_column


def is_distances(value: Any) -> bool:
    """Whether `value` is a vector that `linkage` would take for distances.

    Such a vector is written as a row, as MATLAB's `pdist` gives it, since `linkage` takes a column
    for observations. Labels, a Series and a column cut from a table are not distances.
    """
    if isinstance(value, (list, tuple)) and all(isinstance(item, (int, float)) for item in value):
        value = np.array(value)
    if not isinstance(value, np.ndarray) or value.ndim != 1 or value.dtype.kind not in "fiu":
        return False
    if not len(value) or n_from_condensed(len(value)) is None or not value.min() > -1e-12:
        return False
    if may_be_table_column(value):
        return False
    if value.dtype.kind == "f":
        return True
    labels = np.unique(value)
    return bool(labels[0] > 1 or labels[-1] - labels[0] >= len(labels))
