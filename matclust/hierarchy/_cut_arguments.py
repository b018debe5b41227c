"""Where to cut a tree: the options of `cluster` and `clusterdata`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, number, whole_number
from matclust._runtime.resources import require_memory
from matclust.errors import InputError, InputTypeError
from matclust.hierarchy._cuts import cut_at, cut_into, highest_below
from matclust.hierarchy._inconsistent import inconsistency
from matclust.hierarchy._tree import Tree

CUT_OPTIONS = ("Cutoff", "MaxClust", "Criterion", "Depth")

_CRITERIA = Choices.of("Criterion", "stats:cluster:BadCriterion", "inconsistent", "distance")


class Cuts(NamedTuple):
    """One or more cuts: numbers of clusters, or cutoffs."""

    values: Sequence[Any]
    counts: bool
    by_height: bool
    depth: int

    def apply(self, tree: Tree, dtype: np.dtype) -> np.ndarray:
        """The labels: a vector for one cut, and otherwise a column for each."""
        scores = None
        if not (self.counts and self.by_height):
            own = tree.heights if self.by_height else inconsistency(tree, self.depth)[:, 3]
            scores = highest_below(tree, own).astype(dtype, copy=False)
        if len(self.values) == 1:
            return self._one(tree, scores, self.values[0])
        shape = (len(self.values), tree.leaves)
        require_memory(8 * shape[0] * shape[1], "A column for each cut", "Ask for fewer cuts.")
        labels = np.empty(shape, np.int64)
        for row, value in zip(labels, self.values, strict=True):
            row[:] = self._one(tree, scores, value)
        return labels.T

    def _one(self, tree: Tree, scores: np.ndarray | None, value: Any) -> np.ndarray:
        if scores is None or (self.counts and not 1 < value < tree.leaves):
            return cut_into(tree, value)
        if self.counts:
            value = np.sort(scores)[tree.leaves - value - 1]
        return cut_at(tree, scores, value)


def positional_cut(args: Sequence[Any]) -> Sequence[Any]:
    """The older forms `c` and `c, depth`, as name-value pairs."""
    if not args or isinstance(args[0], str):
        return args
    values = _each(args[0], "The cut")
    counts = all(value >= 2 and value % 1 == 0 for value in values)
    rest = args[1:]
    if rest and not isinstance(rest[0], str):
        rest = ("Depth", *rest)
    return ("MaxClust" if counts else "Cutoff", args[0], *rest)


def _each(value: Any, name: str) -> list[Any]:
    if type(value) in (int, float):
        return [value]
    return [] if is_default(value) else vector(value, name).tolist()


def read_cuts(given: Mapping[str, Any]) -> Cuts:
    """The cuts that the options ask for."""
    counts = "MaxClust" in given
    if counts == ("Cutoff" in given):
        raise InputTypeError(
            "stats:cluster:MissingInput",
            "Give either 'MaxClust', a number of clusters, or 'Cutoff', a threshold.",
        )
    by_height = (
        _CRITERIA.match(given["Criterion"]) == "distance" if "Criterion" in given else counts
    )
    depth = whole_number(given.get("Depth", 2), "Depth", "stats:cluster:BadDepth", least=0)
    if counts:
        each = _each(given["MaxClust"], "MaxClust")
        values: list[Any] = [whole_number(k, "MaxClust", "stats:cluster:BadMaxclust") for k in each]
    else:
        each = _each(given["Cutoff"], "Cutoff")
        values = [number(c, "Cutoff", "stats:cluster:BadCutoff") for c in each]
        if min(values, default=0) < 0:
            raise InputError(
                "stats:cluster:BadCutoff", f"Cutoff cannot be negative; it is {min(values):g}."
            )
    return Cuts(values, counts, by_height, depth)
