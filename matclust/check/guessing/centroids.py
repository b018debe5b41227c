"""Finds the variables that are kmeans' other outputs: centroids, totals and distances."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from matclust.check.findings import MATCH, UNCHECKED, Finding
from matclust.check.guessing.partitions import Partition, implied_partitions
from matclust.check.guessing.sources import Sources
from matclust.check.guessing.workspace import Attempt, Workspace
from matclust.partition._kmeans.metrics import Centre
from matclust.stats._agreement import Overlap


def start_of(workspace: Workspace, partition: Partition) -> str | None:
    """The variable that has been found to hold a partition's centroids."""
    for name, finding in workspace.findings.items():
        own = partition.name in (name, finding.clusters and finding.clusters[0])
        if own and finding.role == "centroids" and finding.status == MATCH:
            return name
    return None


def _outputs(workspace: Workspace, partition: Partition) -> Iterator[tuple[str, Attempt]]:
    """Each open variable with each output that it could be, centroids first."""
    shape = partition.centres.shape
    for name, target in sorted(workspace.open(), key=lambda item: item[1].shape != shape):
        start = start_of(workspace, partition)
        for attempt in partition.outputs(target.shape, start):
            if attempt.role == "centroids":
                attempt = _centroids(partition, start or name)
            if name not in attempt.inputs:
                yield name, attempt


def _centroids(partition: Partition, start: str) -> Attempt:
    attempt = next(partition.outputs(partition.centres.shape, start))
    if not len(partition.strays) or partition.measure.name != "sqeuclidean":
        return attempt
    rows = f"{partition.table.text}[{partition.name}.ravel() == j]"
    return attempt._replace(call=f"[{rows}.mean(axis=0) for j in range(1, {partition.k + 1})]")


def match_outputs(workspace: Workspace, partition: Partition) -> bool:
    """Record the variables that are outputs of a partition. True if there is one.

    Labels that are no fixed point of kmeans have only their clusters' means.
    """
    found = False
    for name, attempt in _outputs(workspace, partition):
        means = attempt.role == "centroids" and partition.measure.name == "sqeuclidean"
        if means or not len(partition.strays):
            found |= workspace.settle(name, [attempt], near=False)
    return found


def blame_outputs(workspace: Workspace, partition: Partition) -> None:
    """Record the variables that are nearly outputs of a partition that is known to be meant."""
    for name, attempt in _outputs(workspace, partition):
        workspace.settle(name, [attempt])


def match_lone_centroids(sources: Sources) -> None:
    """Record the centroids that no saved labels give, if they are a fixed point."""
    workspace = sources.workspace
    for name, _ in workspace.open():
        for partition in implied_partitions(sources, name):
            inputs = partition.table.inputs
            attempt = next(partition.outputs(partition.centres.shape, name))
            workspace.settle(name, [attempt._replace(inputs=inputs, clusters=None)], near=False)
            if not workspace.matched(name):
                continue
            blame_outputs(workspace, partition)
            for other, labels in workspace.labels.items():
                ours = partition.labels
                is_open = len(labels) == len(ours) and not workspace.matched(other)
                if is_open and Overlap.of(labels, ours).same and (labels != ours).any():
                    note = f"These are the clusters of {name}, but not in the order of its rows."
                    workspace.record(other, Finding(UNCHECKED, "labels", note=note))
            break


def wrong_centroids(workspace: Workspace, every: list[Partition]) -> Partition | None:
    """The partition whose centroids a variable is, but for a slip. That variable then differs."""
    # The medians of slightly different clusters mostly coincide, so they show nothing.
    fixed = [p for p in every if not len(p.strays) and p.measure.centre is not Centre.MEDIAN]
    for partition, (name, C) in product(fixed, workspace.open()):
        fitting = C.shape == partition.centres.shape and name not in partition.table.inputs
        if (
            fitting
            and name not in workspace.findings
            and workspace.settle(name, [_centroids(partition, name)])
        ):
            return partition
    return None
