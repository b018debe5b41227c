"""Narrows a result to the part that a stored case gives figures for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Expectation = Mapping[str, Any]
Variables = Mapping[str, Any]


def _by_species(labels: np.ndarray) -> np.ndarray:
    table = np.zeros((int(labels.max()), 3))
    np.add.at(table, (labels.ravel().astype(int) - 1, np.arange(150) // 50), 1)
    return table


def _collapsed_merges(Z: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    lowest, merges = list(leaves), []
    for row in Z[:, :2].astype(int) - 1:
        merges.append(sorted(lowest[node] for node in row))
        lowest.append(merges[-1][0])
    return np.array(merges[1 - leaves.max() :])


def _up_to_column_sign(x: np.ndarray, expected: list[list[float]]) -> np.ndarray:
    return x * np.sign((x * expected).sum(axis=0))


def _up_to_reversal(order: np.ndarray, expected: list[int]) -> np.ndarray:
    return order if order[0] == expected[0] else order[::-1]


_VIEWS: dict[str, Callable[[np.ndarray, Expectation, Variables], Any]] = {
    "sum": lambda x, *_: x.sum(),
    "mean": lambda x, *_: x.mean(),
    "var": lambda x, *_: x.var(ddof=1),
    "sorted": lambda x, *_: np.sort(x, axis=None),
    "counts": lambda x, *_: np.bincount(x.ravel().astype(int))[1:],
    "n-clusters": lambda x, *_: len(np.unique(x)),
    "find": lambda x, e, _: np.flatnonzero(x.ravel("F") == e["equals"]) + 1,
    "mismatches": lambda x, e, _: np.sum(x.ravel() != np.ravel(e["against"])),
    "crosstab-species": lambda x, *_: _by_species(x),
    "counts-species": lambda x, *_: np.bincount((x.ravel().astype(int) - 1) // 50, minlength=3),
    "up-to-column-sign": lambda x, e, _: _up_to_column_sign(x, e["value"]),
    "up-to-reversal": lambda x, e, _: _up_to_reversal(x, e["value"]),
    "collapsed-merges": lambda x, e, variables: _collapsed_merges(x, variables[e["leaves"]]),
}


def narrowed(expectation: Expectation, variables: Variables) -> np.ndarray:
    """The figures that `expectation` is about."""
    name, _, field = expectation["var"].partition(".")
    x = getattr(variables[name], field) if field else variables[name]
    x = np.asarray(x[expectation["cell"] - 1] if "cell" in expectation else x, float)
    if "relabel" in expectation:
        order = np.array(list(dict.fromkeys(variables[expectation["relabel"]]))) - 1
        if expectation["relabel"] == name:
            x = np.argsort(order)[x.astype(int) - 1] + 1.0
        else:
            x = x.take(order, axis=expectation.get("axis", 1) - 1)
    if "columns" in expectation:
        x = x.reshape(len(x), -1)[:, expectation["columns"][0] - 1 : expectation["columns"][1]]
    if "at" in expectation:
        x = x.ravel("F")[np.array(expectation["at"]) - 1]
    if "view" in expectation:
        x = np.asarray(_VIEWS[expectation["view"]](x, expectation, variables), float)
    if "rows" in expectation:
        x = x[expectation["rows"][0] - 1 : expectation["rows"][1]]
    return x
