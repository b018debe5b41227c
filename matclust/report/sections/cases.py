"""The tables with a line for each item: its cluster, and its distances to the others."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from matclust import squareform
from matclust.io._table import as_text
from matclust.report.blocks import Cell, Grid, Swatch
from matclust.report.clustering import NOISE, Clustering
from matclust.report.distances import Distance
from matclust.report.numbers import count, figures, fixed
from matclust.report.words import Words, shorten

MOST_CASES, MOST_IN_MATRIX = 200, 35
_ROOM_FOR_VALUES = 66  # Characters, on a printed page, beside a name and a cluster.
_MOST_RANGE_COLUMNS = 8


def swatch(cluster: int, say: Words) -> Swatch:
    """The cell for a cluster, or for noise."""
    return Swatch(cluster, say("cluster.noise") if cluster == NOISE else "")


def case_table(
    result: Clustering, own: Mapping[str, Sequence[Cell]], note: str, say: Words
) -> Grid:
    """Each item's cluster for each k, the method's `own` columns, and the values if they fit."""
    data = result.data
    extra = {
        say("head.with_k", k=k): list(map(count, labels.tolist()))
        for k, labels in list(result.memberships.items())[:_MOST_RANGE_COLUMNS]
    } | dict(own)
    header = [say("head.number"), say("head.name"), say("head.cluster"), *extra]
    columns: list[Sequence[Cell]] = [
        list(map(count, data.numbers.tolist())),
        list(map(shorten, data.names)),
        [swatch(label, say) for label in result.labels.tolist()],
        *extra.values(),
    ]
    if not (data.by_variables or data.pairs) and len(data.titles) < _ROOM_FOR_VALUES // 6:
        values = list(map(_as_read, data.values.T.tolist()))
        titles = list(map(shorten, data.titles))
        if sum(map(_least_width, titles, values)) <= _ROOM_FOR_VALUES - 9 * len(extra):
            header += titles
            columns += values
    words: tuple[int, ...] = (1, 2)
    if columns[1] == columns[0]:  # The items have no names but their numbers.
        del header[1], columns[1]
        words = (1,)
    rows = list(zip(*columns, strict=True))
    return Grid("cases", say("caption.cases"), header, rows, words, note=note)


def distance_table(result: Clustering, say: Words) -> Grid:
    """The lower triangle of the distances between the items."""
    data = result.data
    n = len(result.labels)
    distance = Distance(result.length_metric, result.settings().get("exponent"), bool(data.pairs))
    cells = figures(squareform(distance.condensed(data.X, np.arange(n))).ravel(), 4)
    rows = [
        [
            numbered_name(result, item),
            *cells[item * n : item * n + item + 1],
            *[""] * (n - 1 - item),
        ]
        for item in range(n)
    ]
    caption = say("caption.distances", metric=result.metric_name(say, result.length_metric))
    return Grid("distances", caption, ["", *map(str, data.numbers)], rows, splits=True)


def numbered_name(result: Clustering, item: int) -> str:
    """An item's number, and its name if that is another."""
    number = str(result.data.numbers[item])
    name = shorten(result.data.names[item], 24)
    return name if name == number else f"{number}  {name}"


def _least_width(title: str, cells: list[str]) -> int:
    """The characters that a column needs, where a heading wraps at spaces and in Chinese."""
    return 2 + max(map(len, [*cells, "four", *re.findall("[!-\u2e7f]+", title)]))


def _as_read(values: list[float]) -> list[str]:
    """A column with the decimals that it was typed with, unless those are many."""
    texts = list(map(as_text, values))
    places = max(len(text.partition(".")[2]) for text in texts)
    if places > 4 or any("e" in text for text in texts):
        return figures(values, 5)
    return [fixed(value, places) for value in values]
