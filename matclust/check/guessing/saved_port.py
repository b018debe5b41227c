"""Checks a port against MATLAB's workspace, variable by variable, in the order of the steps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from matclust.check.arrays.comparison import Comparison
from matclust.check.arrays.labels import count_labels, renumbered
from matclust.check.arrays.tolerance import as_table
from matclust.check.arrays.trees import converted
from matclust.check.compare import compare
from matclust.check.findings import MATCH, Finding, Verdict, judged
from matclust.check.guessing.recompute import check_workspace
from matclust.check.guessing.workspace import flattened, numbers_in, unchecked

# Each role, in the order that a script reaches them, with what `compare` may allow for it.
STEPS = {
    "data": "values",
    "moments": "values",
    "z-scores": "values",
    "distances": "values",
    "square form": "values",
    "tree": "tree",
    "tree statistic": "values",
    "order": "indices",
    "cuts": "labels",
    "labels": "labels",
    "centroids": "centroids",
    "kmeans statistic": "values",
    "silhouette": "values",
    "": "values",
}


def check_port(matlab: Mapping[str, Any], python: Mapping[str, Any]) -> dict[str, Finding]:
    """A finding for every variable of either side. The first that differs is the earliest."""
    matlab, python = flattened(matlab), flattened(python)
    findings: dict[str, Finding] = {}
    for name, own in in_order(check_workspace(matlab)).items():
        found = _compared(name, own, matlab, python, findings) if name in python else None
        if found is None:
            findings[name] = _one_sided(matlab[name], python.get(name), own.role)
        else:
            call = own.call * (own.status == MATCH)
            findings[name] = judged(own.role, found, call=call)
    if first := Verdict(findings).earliest:
        note = _ported_call(first, matlab, python, findings)
        findings[first] = findings[first]._replace(note=note)
    findings |= {name: _one_sided(None, python[name], "") for name in python if name not in matlab}
    return dict(sorted(findings.items(), key=lambda item: item[1].comparison is None))


def _one_sided(theirs: Any, ours: Any, role: str) -> Finding:
    """The finding for a variable that holds numbers on one side at most."""
    if numbers_in(theirs) is None:
        return unchecked(ours, role, "Only the port has these numbers.")
    return unchecked(theirs, role, "Only MATLAB has these numbers.")


def in_order(placed: Mapping[str, Finding]) -> dict[str, Finding]:
    """The findings by step, and each after what it was made from."""
    waiting, done = sorted(placed, key=lambda name: list(STEPS).index(placed[name].role)), []
    while waiting:
        ready = (name for name in waiting if not any(i in waiting for i in placed[name].inputs))
        done.append(next(ready, waiting[0]))
        waiting.remove(done[-1])
    return {name: placed[name] for name in done}


def _compared(
    name: str,
    own: Finding,
    matlab: Mapping[str, Any],
    python: Mapping[str, Any],
    findings: Mapping[str, Finding],
) -> Comparison | None:
    a, b = numbers_in(matlab[name]), numbers_in(python[name])
    if a is None or b is None:
        return None
    if own.clusters:
        labels = findings.get(own.clusters[0])
        return _by_cluster(a, b, own.clusters[1], labels and labels.comparison)
    # What only looks like labels is held to labels' usual numbers.
    guessed = own.role == "labels" and own.status != MATCH
    return compare(a, b, Kind=None if guessed else STEPS[own.role])


def _by_cluster(a: np.ndarray, b: np.ndarray, axis: int, labels: Comparison | None) -> Comparison:
    """Compare results that have an entry for each cluster. They must follow their labels."""
    a, b = as_table(a), as_table(b)
    if not labels:
        return compare(a.T, b.T, Kind="centroids") if axis else compare(a, b, Kind="centroids")
    if b.shape not in (a.shape, a.shape[::-1]):
        return compare(a, b, Kind="values")
    mapping = labels.mapping if len(labels.mapping or ()) == a.shape[axis] else {}
    order = np.argsort(np.argsort([mapping[label] for label in sorted(mapping)]))
    upright = b if b.shape == a.shape else b.T
    found = compare(a, upright.take(order, axis) if mapping else b, Kind="values")
    if found and mapping:
        mapping = dict(enumerate((order + 1).tolist(), 1))
        return renumbered("The results are the same, and follow the labels", mapping)
    if not found and _by_cluster(a, upright, axis, None):
        message = "The clusters' values are all there, but not in the order of the port's labels."
        return replace(found, message=message)
    return found


def _ported_call(
    name: str, matlab: Mapping[str, Any], python: Mapping[str, Any], findings: Mapping[str, Finding]
) -> str:
    """Name the call that the port's value of a variable amounts to."""
    theirs, ours = numbers_in(matlab[name]), numbers_in(python[name])
    if theirs is None or ours is None or findings[name].role == "centroids":
        return ""
    if (tree := converted(ours)) is not None:
        ours = tree
    elif findings[name].role == "labels" and count_labels(ours.ravel(), 0):
        ours = ours + 1
    if ours.ndim == 1 and ours.size == theirs.size:
        ours = ours.reshape(theirs.shape)
    earlier = list(findings)[: list(findings).index(name)]
    found = check_workspace({other: matlab[other] for other in earlier} | {name: ours})[name]
    return f"The port's value is that of {found.call}." if found.status == MATCH else ""
