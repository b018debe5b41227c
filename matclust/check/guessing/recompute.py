"""Checks a workspace on its own: finds the call behind each variable, and makes it again."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from matclust.check.arrays.tolerance import Reference, as_table, is_square_form
from matclust.check.findings import DIFFERS, INPUT, Finding
from matclust.check.guessing.cuts import place_cut_tables
from matclust.check.guessing.labels import place_labels
from matclust.check.guessing.sources import Sources, are_scores, leaves_behind
from matclust.check.guessing.trees import place_tree_readings, place_trees
from matclust.check.guessing.values import (
    place_cross_distances,
    place_distances,
    place_scores,
    place_silhouettes,
)
from matclust.check.guessing.workspace import Workspace, close_to, flattened, unchecked
from matclust.errors import MatclustWarning

_PASSES = (
    place_scores,
    place_distances,
    place_trees,
    place_tree_readings,
    place_cut_tables,
    place_silhouettes,
    place_labels,
    place_cross_distances,
)
_STARTING_POINTS = ("data", "distances", "tree")


def check_workspace(variables: Mapping[str, Any]) -> dict[str, Finding]:
    """A finding for every variable, in their own order."""
    variables = flattened(variables)
    sources = Sources(workspace := Workspace(variables))
    # Most of the calls tried are wrong ones, and their complaints say nothing of the script.
    with (
        warnings.catch_warnings(action="ignore", category=MatclustWarning),
        np.errstate(all="ignore"),
    ):
        for place in _PASSES:
            place(sources)
        for name, found in list(workspace.findings.items()):
            if found.status == DIFFERS and _has_innocent_reading(workspace, name, found):
                workspace.hints[name] = close_to(workspace.findings.pop(name).call).note
    findings = {
        name: workspace.findings.get(name) or _unplaced(workspace, name, value)
        for name, value in variables.items()
    }
    # A script starts from one variable. Any other that others were made from may be a wrong result.
    starts = [
        (_STARTING_POINTS.index(found.role), not uses & {"moments", "z-scores"}, -array.size, name)
        for name, array in workspace.arrays.items()
        if name not in workspace.findings and (found := findings[name]).role in _STARTING_POINTS
        if (uses := _uses(workspace, name))
    ]
    if starts:
        name = min(starts)[-1]
        is_scaled = are_scores(workspace.arrays[name])  # The data may have been edited since.
        findings[name] = Finding(
            INPUT, findings[name].role, note=workspace.hints.get(name, "") * is_scaled
        )
    return findings


def _has_innocent_reading(workspace: Workspace, name: str, found: Finding) -> bool:
    """Whether the other variables explain one that differs, now that their matches are known."""
    if workspace.rests_on(name, found.inputs):  # It is the source of what it seemed to come from.
        return True
    if (result := found.result) is None:
        return False
    for other, array in workspace.arrays.items():  # The call's true result is there as well.
        alike = array.shape == result.shape and workspace.matched(other)
        if alike and Reference(array).fits(as_table(result)):
            return True
    # Without one column, most Chebychev distances stay as they are, and the rest shrink.
    earlier = (workspace.findings[i].call for i in found.inputs if workspace.matched(i))
    theirs = workspace.arrays[name]
    has_shrunk = ((theirs <= result) | np.isclose(theirs, result, 1e-9, 0)).all()
    return bool(has_shrunk) and any("chebychev" in call for call in (found.call, *earlier))


def _uses(workspace: Workspace, name: str) -> set[str]:
    """The roles of what was made from a variable."""
    return {finding.role for finding in workspace.findings.values() if name in finding.inputs}


def _unplaced(workspace: Workspace, name: str, value: Any) -> Finding:
    """What a variable is, by what was made from it, or else by its structure."""
    if name not in workspace.arrays:
        return unchecked(value, "", "It is not a matrix.")
    array, uses = workspace.arrays[name], _uses(workspace, name)
    role, clusters = ("data" if uses else ""), None
    if name in workspace.trees:
        role = "tree"
    elif name in workspace.labels and not uses & {"z-scores", "distances", "tree"}:
        role = "labels"
    elif uses and (
        is_square_form(array) or (len(array) == 1 and "tree" in uses and leaves_behind(array))
    ):
        role = "distances"
    elif not uses and _is_order(array):
        role = "order"
    elif not uses and array.size not in array.shape:
        owners = [other for other, T in workspace.labels.items() if np.nanmax(T) == len(array)]
        role, clusters = ("centroids", (owners[0], 0)) if len(owners) == 1 else ("", None)
    note = workspace.hints.get(name, "No call was found that gives it.")
    if uses:
        note += " Others were made from it."
    return unchecked(value, role, note)._replace(clusters=clusters)


def _is_order(array: np.ndarray) -> bool:
    if array.size not in array.shape or not array.max() == array.size > 2:
        return False
    return np.array_equal(np.sort(array, None), np.arange(array.size) + 1)
