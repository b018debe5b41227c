"""Tells classes that came with the data from the labels of a clustering that went wrong.

A vector that is one row from a cut could be either, so only the other variables can decide.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from matclust._compat.arrays import is_pandas
from matclust.check.findings import Finding
from matclust.check.guessing.workspace import Workspace
from matclust.stats._agreement import Overlap


def are_known_classes(
    workspace: Workspace, name: str, found: Finding, variables: Mapping[str, Any]
) -> bool:
    """Whether labels that seem to differ are accounted for by another variable.

    They are if they number its texts, or are one of its columns, or if it is the very clustering
    that they are near to, under any numbers.
    """
    labels = workspace.labels.get(name)
    if labels is None or found.role != "labels":
        return False
    for other, value in variables.items():
        if other in workspace.labels:
            result = workspace.labels[other]
            is_rival = other != name and workspace.matched(other) and len(result) == len(labels)
            if is_rival and np.nanmax(result) == np.nanmax(labels) and _near(labels, result):
                return True
        elif any(_holds(column, labels) for column in _columns(value, len(labels))):
            return True
    return False


def _near(labels: np.ndarray, result: np.ndarray) -> bool:
    return 0 < len(Overlap.of(labels, result).moved()) <= max(1, len(labels) // 10)


def _columns(value: Any, n: int) -> Iterator[np.ndarray]:
    if is_pandas(value, "DataFrame"):
        yield from (column.to_numpy() for _, column in value.items() if len(column) == n)
    elif 0 < np.ndim(value) <= 2 and n in np.shape(value):
        table = np.asarray(value).reshape(len(value), -1)
        yield from table.T if len(table) == n else table


def _holds(column: np.ndarray, labels: np.ndarray) -> bool:
    if column.dtype.kind in "biuf":
        return np.array_equal(column, labels)
    if not all(isinstance(item, str) for item in column):
        return False
    return Overlap.of(labels, np.unique(column, return_inverse=True)[1] + 1.0).same
