"""Decides what made each set of labels: a cut, kmeans, or nothing that is known."""

from __future__ import annotations

from typing import Any

from matclust.check.arrays.comparison import Comparison
from matclust.check.findings import MATCH, UNCHECKED, Finding
from matclust.check.guessing.centroids import (
    blame_outputs,
    match_lone_centroids,
    match_outputs,
    start_of,
    wrong_centroids,
)
from matclust.check.guessing.cuts import Cut, nearest_cut, saved_trees, unsaved_trees
from matclust.check.guessing.partitions import Partition, partitions
from matclust.check.guessing.sources import Sources
from matclust.check.guessing.workspace import Workspace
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
    match_lone_centroids(sources)
    for name in names:
        if name in workspace.findings and not backed[name]:
            continue
        if partition := backed[name] or wrong_centroids(workspace, every[name]):
            blame_outputs(workspace, partition)
            if not len(partition.strays):
                workspace.record(name, _as_kmeans(workspace, partition))
    trees: dict[str, Any] = {}
    for name in names:
        if name not in workspace.findings and (
            found := _unaided(sources, name, cuts[name], every[name], trees)
        ):
            workspace.record(name, found)


def _as_kmeans(workspace: Workspace, partition: Partition) -> Finding:
    call = f"{partition.call(start_of(workspace, partition))})"
    seeded, note, _ = partition.reruns
    same = Comparison("equal", "The results are equal.")
    return Finding(MATCH, "labels", seeded or call, same, note, partition.table.inputs)


def _unaided(
    sources: Sources, name: str, cut: Cut | None, every: list[Partition], trees: dict[str, Any]
) -> Finding | None:
    """What labels with no centroids come from. Exact calls go before near ones."""
    workspace = sources.workspace
    n = len(workspace.labels[name])
    few = max(n // 20, 1)
    if cut and cut.finding.status == MATCH:
        return cut.finding
    near = min((p for p in every if p.plain), key=lambda p: len(p.strays), default=None)
    near = near if near and len(near.strays) <= few else None
    # A wrong label or two can make another fixed point, so a seed must give these very labels.
    fixed = sorted((p for p in every if p.usual and not len(p.strays)), key=lambda p: not p.plain)
    for each in fixed[:3]:
        if (each.plain or not near) and each.reruns.seeded and not each.reruns.one_off:
            return _as_kmeans(workspace, each)
    unsaved = nearest_cut(
        workspace, name, unsaved_trees(sources, name, n, trees), any_numbers=False
    )
    slipped = cut is not None and cut.unequal <= few
    if unsaved and not unsaved.unequal:
        if unsaved.usual or not (near or slipped):
            return unsaved.finding
        if not slipped:
            note = "Among so many trees tried, this may be chance. Save the tree, or the centroids."
            return unsaved.finding._replace(status=UNCHECKED, comparison=None, note=note)
    if fixed and (fixed[0].plain or not (cut and slipped and cut.unequal == 1)):
        call, inputs = f"{fixed[0].call()})", fixed[0].table.inputs
        note = (
            f"{fixed[0].reruns.note} Wrong labels could be one too: save the centroids with them."
        )
        return Finding(UNCHECKED, "labels", call, None, note, inputs)
    if cut and cut.unequal <= 2 * few:
        return cut.finding
    if near:
        rows = listed("row", near.strays)
        note = f"They are nearly a fixed point of {near.call()}), which would move {rows}."
        return Finding(UNCHECKED, note=note)
    return None
