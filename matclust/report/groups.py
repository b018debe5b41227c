"""The clusters held against groups that are already known."""

from __future__ import annotations

from bisect import bisect
from typing import NamedTuple

import numpy as np

from matclust._compat.counting import cross_counts
from matclust.errors import InputError
from matclust.io._table import Column, as_text
from matclust.report.clustering import NOISE, Clustering
from matclust.report.dataset.data import Data
from matclust.report.words import Words, shorten
from matclust.stats._agreement import Overlap

_MOST_GROUPS = 200


class CrossTable(NamedTuple):
    """Counts, with a row for each group and a column for each cluster."""

    title: str
    groups: list[str]
    clusters: list[int]
    counts: np.ndarray
    adjusted_rand: float
    unknown: int  # The items that have no group, and are not counted.

    def verdict(self, say: Words) -> str:
        """The index, and what it amounts to."""
        index = self.adjusted_rand
        level = ("low", "partial", "large", "high")[bisect((0.1, 0.5, 0.8), index)]
        text = say("groups.index", title=shorten(self.title), index=index)
        unknown = say("groups.unknown", n=self.unknown) if self.unknown else ""
        return say.sentences(text, say(f"groups.{level}"), unknown)


def known_groups(data: Data, column: Column) -> tuple[list[str], np.ndarray]:
    """The groups' names, and each item's place among them, or -1."""
    all_texts = column.texts()
    texts = [all_texts[row] for row in data.complete.tolist()]
    names = [name for name in dict.fromkeys(texts) if name]
    if not 1 <= len(names) <= min(_MOST_GROUPS, len(texts) - 1):
        raise InputError(
            "matclust:BadGroups",
            f"--groups takes a column of groups, but {column.title!r} has {len(names):,} "
            f"different values in {len(texts):,} rows.",
        )
    if column.values.dtype != object and not column.unread:
        codes = np.unique(column.values[data.complete]).tolist()
        ordered = dict.fromkeys(as_text(column.labels.get(code, code)) for code in codes)
        names = [name for name in ordered if name]
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([places.get(text, -1) for text in texts])


def cross_table(result: Clustering, column: Column) -> CrossTable:
    """Noise counts as one more cluster."""
    names, places = known_groups(result.data, column)
    known = places >= 0
    clusters = list(range(1, result.k + 1))
    if result.noise:
        clusters.append(NOISE)
    codes = np.where(result.labels == NOISE, result.k, result.labels - 1)
    counts = cross_counts([places, codes], (len(names), len(clusters)))
    index = Overlap.of(places[known], result.labels[known]).adjusted_rand()
    title = column.label or column.title
    return CrossTable(title, names, clusters, counts, index, int((~known).sum()))
