"""Decides what made each set of labels: a cut, kmeans, or nothing that is known."""

from __future__ import annotations

from itertools import chain
from typing import Any

import numpy as np

from matclust.check.comparison import Comparison
from matclust.check.partitions import Partition, partitions
from matclust.check.place_centroids import (
    blame_outputs,
    match_lone_centroids,
    match_outputs,
    near_centroids,
    start_of,
)
from matclust.check.place_cuts import Cut, nearest_cut, saved_trees, unsaved_trees
from matclust.check.sources import Sources
from matclust.check.workspace import DIFFERS, MATCH, UNCHECKED, Attempt, Finding, Workspace
from matclust.errors import listed


def place_labels(sources: Sources) -> None:
    """Labels, with the centroids and distances that belong to them."""
    workspace = sources.workspace
    names = [name for name in workspace.labels if not workspace.matched(name)]
    cuts, every = {}, {name: partitions(sources, name) for name in names}
    for name in names:
        saved = saved_trees(workspace, len(workspace.labels[name]))
        cuts[name] = cut = nearest_cut(workspace, name, saved, any_numbers=True)
        if cut and not cut.unequal:
            workspace.record(name, cut.finding)
    backed = {
        name: next((p for p in every[name] if match_outputs(workspace, p)), None)
        for name in sorted(names, key=workspace.matched)
    }
    match_lone_centroids(sources, {name for name in names if backed[name]})
    for name in names:
        if name in workspace.findings and not backed[name]:
            continue
        if partition := backed[name] or near_centroids(workspace, every[name]):
            blame_outputs(workspace, partition)
            cut = cuts[name]
            if not workspace.matched(name) and not (
                len(partition.strays) and cut and not cut.moved
            ):
                workspace.record(name, _as_kmeans(workspace, partition))
    trees: dict[str, Any] = {}
    doubtful = {}
    for name in [name for name in names if name not in workspace.findings]:
        found, sure = _unaided(sources, name, cuts[name], every[name], trees)
        if found and sure:
            workspace.record(name, found)
        elif found:
            doubtful[name] = found
    for name, found in doubtful.items():
        # Known classes are often saved beside a clustering, and are close to it.
        if _has_matched_twin(workspace, name):
            note = f"Close to {found.call}, but these may be known classes."
            found = Finding(UNCHECKED, "labels", note=note)
        workspace.record(name, found)


def _as_kmeans(workspace: Workspace, partition: Partition) -> Finding:
    start, inputs = start_of(workspace, partition), partition.table.inputs
    call = f"{partition.call(start)})"
    if count := len(partition.strays):
        note = (
            f"Not a fixed point of kmeans: {listed('row', partition.strays)} "
            f"{'is' if count == 1 else 'are'} nearer to another centroid. Did the run converge?"
        )
        attempt = Attempt("labels", call, inputs, partition.reassigned.view)
        found = workspace.judge(partition.name, attempt, partition.reassigned, note)
        return found._replace(status=DIFFERS)
    seeded, note, _ = partition.reruns
    same = Comparison("equal", "The results are equal.")
    return Finding(MATCH, "labels", seeded or call, same, note, inputs)


def _unaided(
    sources: Sources, name: str, cut: Cut | None, every: list[Partition], trees: dict[str, Any]
) -> tuple[Finding | None, bool]:
    """What labels with no centroids come from, and whether that is sure."""
    workspace = sources.workspace
    n = len(workspace.labels[name])
    few = max(n // 20, 1)
    if cut and not cut.moved:
        return cut.finding, True
    fixed = [partition for partition in every if not len(partition.strays)]
    if cut and cut.unequal <= max(n // 10, 1) and not (fixed and _is_taken(workspace, cut)):
        note = "They are also a fixed point of kmeans; save its centroids to show that."
        return cut.finding._replace(note=note * bool(fixed)), True
    near = min((p for p in every if p.plain), key=lambda p: len(p.strays), default=None)
    near = near if near and len(near.strays) <= few else None
    # A wrong label or two can make another fixed point, so a seed must give these very labels.
    fixed = sorted((p for p in fixed if p.usual), key=lambda p: not p.plain)[:3]
    for each in fixed:
        if (each.plain or not near) and each.reruns.seeded and not each.reruns.one_off:
            return _as_kmeans(workspace, each), True
    unsaved = nearest_cut(
        workspace, name, unsaved_trees(sources, name, n, trees), any_numbers=False
    )
    if unsaved and not unsaved.unequal:
        if unsaved.usual or not near:
            return unsaved.finding, True
        note = "Among so many trees tried, this may be chance. Save the tree, or the centroids."
        return unsaved.finding._replace(status=UNCHECKED, comparison=None, note=note), True
    if fixed:
        call, inputs = f"{fixed[0].call()})", fixed[0].table.inputs
        note = (
            f"{fixed[0].reruns.note} Wrong labels could be one too: save the centroids with them."
        )
        return Finding(UNCHECKED, "labels", call, None, note, inputs), True
    misses = chain(
        [cut.finding] if cut and cut.moved <= few else [],
        [_as_kmeans(workspace, near)] if near else [],
        [unsaved.finding] if unsaved and unsaved.unequal <= few else [],
    )
    return next(misses, None), False


def _is_taken(workspace: Workspace, cut: Cut) -> bool:
    return any(
        f.status == MATCH and f.call == cut.finding.call for f in workspace.findings.values()
    )


def _has_matched_twin(workspace: Workspace, name: str) -> bool:
    own = workspace.labels[name]
    return any(
        workspace.matched(other) and (len(labels), np.nanmax(labels)) == (len(own), np.nanmax(own))
        for other, labels in workspace.labels.items()
    )
