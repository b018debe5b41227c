"""What every section needs to know: which clusters and variables are shown, and their names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matclust.plot.styles import palette
from matclust.report.blocks import Cell, Grid, Swatch
from matclust.report.clustering import Clustering
from matclust.report.profiles import in_words, profiles
from matclust.report.sections.figures import NOISE_COLOUR
from matclust.report.words import Words, shorten

MOST_CLUSTERS, MOST_VARIABLES = 30, 40


class View:
    """As much of one result as a report has room for, in one language."""

    def __init__(self, result: Clustering, say: Words) -> None:
        self.result, self.data, self.say = result, result.data, say
        self.clusters = range(1, min(result.k, MOST_CLUSTERS) + 1)
        self.colours = [*palette(result.k), NOISE_COLOUR]
        self.profiles = profiles(result, len(self.clusters))
        self.phrases = in_words(result, self.profiles, say)
        self.variables = self.profiles.most_varying(MOST_VARIABLES)
        self.titles = [shorten(self.data.titles[place]) for place in self.variables]

    def heads(self, *names: str) -> list[Cell]:
        """Headings for columns."""
        return [self.say(f"head.{name}") for name in names]

    def grid(
        self,
        key: str,
        header: Sequence[Cell],
        rows: Sequence[Sequence[Cell]],
        *notes: str,
        fields: dict[str, Any] | None = None,
        **layout: Any,
    ) -> Grid:
        """A table with the phrases `caption.KEY` and `note.KEY`, which may take more `fields`."""
        say = self.say
        fields = {"k": self.result.k, **(fields or {})}
        usual = say(f"note.{key}", **fields) if f"note.{key}" in say.phrases else ""
        note = say.sentences(usual, *notes)
        note = say("page.note", text=note) if note else ""
        return Grid(key, say(f"caption.{key}", **fields), header, rows, note=note, **layout)

    def few_clusters(self) -> str:
        """That not all clusters are shown, if that is so."""
        shown = len(self.clusters)
        k = self.result.k
        return self.say("page.first_clusters", shown=shown, n=k) if shown < k else ""

    def few_variables(self) -> str:
        """That not all variables are shown, if that is so."""
        shown, p = len(self.variables), len(self.data.titles)
        return self.say("page.some_variables", shown=shown, n=p) if shown < p else ""

    def swatches(self) -> list[Cell]:
        """A heading for each cluster: its bare number, where many must fit across a page."""
        few = len(self.clusters) <= 5
        return [Swatch(c, self.say("cluster.name", number=c) if few else "") for c in self.clusters]
