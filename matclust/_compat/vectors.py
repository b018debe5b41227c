"""NumPy's X[:, j] is 1-D, like the result of pdist, but MATLAB's X(:, j) is observations.

A slice keeps its array as `base`, which tells the two apart.
"""

from __future__ import annotations

from typing import Any

import numpy as np


def _larger_base(value: Any) -> np.ndarray | None:
    if not isinstance(value, np.ndarray) or value.ndim != 1 or len(value) < 2:
        return None
    base = value.base
    return base if isinstance(base, np.ndarray) and base.size >= 2 * len(value) else None


def is_table_column(value: Any) -> bool:
    """Whether `value` is a 1-D slice that runs down a column of a wider table."""
    table = _larger_base(value)
    if table is None:
        return False
    step = abs(value.strides[0])
    is_wide = table.ndim > 1 and min(table.shape) > 1
    return bool(step > value.itemsize or (is_wide and step == table.strides[0]))


def may_be_table_column(value: Any) -> bool:
    """Also true of a row of a table, since pandas, for one, keeps its columns as rows."""
    table = _larger_base(value)
    if table is None:
        return False
    return table.ndim > 1 or table.size % len(value) == 0 or is_table_column(value)
