"""Groups that are the combinations of several grouping variables."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust._compat.groups import label_array, read_groups
from matclust._compat.scalars import is_default


class Combinations(NamedTuple):
    """The combinations that occur, in the order of the first variable, then the second..."""

    codes: np.ndarray  # Each row's combination, or -1 if one of its labels is missing.
    names: list[tuple[str, ...]]  # Each combination's label in each variable.

    def joined_names(self, separator: str = ",") -> list[str]:
        """One text for each combination."""
        return [separator.join(name) for name in self.names]


def _variables(group: Any, name: str, n: int) -> list[Any]:
    if is_default(group):
        return [np.ones(n, int)]
    if is_pandas(group, "DataFrame"):
        return [column for _, column in group.items()]
    if isinstance(group, (list, tuple)):
        first = group[0]
        if hasattr(first, "__len__") and not isinstance(first, (str, bytes)) and len(first) == n:
            return list(group)
        group = label_array(group, name)
    return list(group.T) if getattr(group, "ndim", 1) == 2 and len(group) == n else [group]


def read_combinations(group: Any, name: str, n: int) -> Combinations:
    """Read n labels; several such vectors, in a list or as columns; or [] for one group."""
    first, *others = (read_groups(each, name, n).used() for each in _variables(group, name, n))
    codes = first.codes
    combined: list[tuple[str, ...]] = [(label,) for label in first.names()]
    for groups in others:
        labels = groups.names()
        missing = (codes < 0) | (groups.codes < 0)
        codes, found = read_groups(
            np.where(missing, np.nan, codes * len(labels) + groups.codes), name
        )
        pairs = (divmod(int(cell), len(labels)) for cell in found)
        combined = [(*combined[before], labels[level]) for before, level in pairs]
    return Combinations(codes, combined)
