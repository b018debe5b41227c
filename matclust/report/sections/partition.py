"""The report of a method that fits k centres."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from matclust import squareform
from matclust.report.blocks import Block, Cell, Grid, Swatch
from matclust.report.distances import Distance
from matclust.report.methods.partition import Partition
from matclust.report.numbers import count, figures, fixed
from matclust.report.sections.cases import numbered_name
from matclust.report.sections.common import Sections
from matclust.report.sections.plane import scatter
from matclust.report.words import shorten

_MOST_COORDINATES, _MOST_APART, _MOST_DEGREES = 30, 16, 6


class PartitionSections(Sections):
    """Tells of k clusters and their centres."""

    result: Partition

    def own_sections(self) -> dict[str, Iterator[Block]]:
        return {"centres": self.centres(), "evidence": self.evidence()}

    def method_formulas(self) -> list[str]:
        criterion = self.result.search.criterion
        own = f"formula.{self.result.command}"
        if criterion == "silhouette":
            return [f"metric.{self.result.metric}", own]
        return [own, f"formula.{criterion}"]  # A model of the data has no distance.

    def own_columns(self) -> tuple[Mapping[str, Sequence[Cell]], str]:
        fit, say = self.result.fit, self.say
        own = np.arange(len(fit.idx)), fit.idx - 1
        if fit.distances is not None:
            note = say("page.note", text=say("note.to_centre", metric=self._length_name()))
            return {say("head.to_centre"): figures(self._lengths(fit.distances[own]))}, note
        assert fit.degrees is not None
        name = say(f"head.degree_{self.result.command}")
        if self.result.k > _MOST_DEGREES:
            return {name: list(map(fixed, fit.degrees[own]))}, ""
        columns = {
            say("cluster.name", number=cluster): list(map(fixed, degrees))
            for cluster, degrees in enumerate(fit.degrees.T.tolist(), 1)
        }
        return columns, say("page.note", text=say(f"note.degrees_{self.result.command}"))

    def checks(self) -> Iterator[str]:
        degrees = self.result.fit.degrees
        if degrees is not None and (doubtful := int((degrees.max(axis=1) < 0.6).sum())):
            yield self.say("conclusion.doubtful", n=doubtful, share=doubtful / len(degrees))

    def _lengths(self, distances: np.ndarray) -> np.ndarray:
        """The method's distances, in `length_metric`."""
        return np.sqrt(distances) if self.result.metric == "sqeuclidean" else distances

    def _length_name(self) -> str:
        return self.result.metric_name(self.say, self.result.length_metric)

    def centres(self) -> Iterator[Block]:
        """Where the clusters lie, how many they hold, and how far apart they are."""
        yield scatter(self.result, self.colours, self.say)
        yield self._coordinates()
        yield self._counts()
        if 1 < self.result.k <= _MOST_APART:
            yield self._between()

    def _coordinates(self) -> Grid:
        data = self.data
        centres = self.result.fit.centres[: len(self.clusters)]
        if data.by_variables:  # A centre then has a value for each row of the table.
            n = centres.shape[1]
            places = np.arange(min(n, _MOST_COORDINATES))
            names = [shorten(data.row_names[row]) for row in data.complete[places]]
            header = self.heads("name")
            limit = self.say("page.first_rows", shown=len(names), n=n) if len(names) < n else ""
        else:
            places, names = self.variables, self.titles
            header = self.heads("variable")
            limit = self.few_variables()
        spell = figures if data.scale == "none" else (lambda scores: map(fixed, scores))
        rows = [[name, *spell(centres[:, at])] for name, at in zip(names, places, strict=True)]
        notes = self.few_clusters(), limit
        return self.grid("centres", [*header, *self.swatches()], rows, *notes, splits=True)

    def _counts(self) -> Grid:
        result, fit, say = self.result, self.result.fit, self.say
        table: dict[str, Sequence[Cell]] = {
            "cluster": list(map(Swatch, self.clusters)),
            "size": list(map(count, result.sizes.tolist())),
        }
        note = ""
        if "sumd" in fit.outputs:
            table["total"] = figures(fit.outputs["sumd"])
            table["mean_distance"] = figures(fit.outputs["sumd"] / result.sizes)
            note = say("note.totals", metric=result.metric_name(say))
        if "proportions" in fit.outputs:
            table["proportion"] = list(map(fixed, np.ravel(fit.outputs["proportions"])))
        if fit.degrees is not None:
            means = np.bincount(fit.idx, fit.degrees.max(axis=1))[1:] / result.sizes
            table[f"mean_degree_{result.command}"] = list(map(fixed, means))
        if fit.medoids is not None:
            table["medoid"] = [numbered_name(result, item) for item in fit.medoids.tolist()]
        rows = list(zip(*table.values(), strict=False))
        return self.grid("counts", self.heads(*table), rows, note)

    def _between(self) -> Grid:
        fit, k = self.result.fit, self.result.k
        if fit.medoids is not None and fit.distances is not None:
            apart = fit.distances[fit.medoids]
        else:
            apart = squareform(Distance(self.result.metric).condensed(fit.centres, np.arange(k)))
        cells = figures(np.where(np.eye(k), np.nan, self._lengths(apart)).ravel())
        rows: list[list[Cell]] = [[Swatch(c), *cells[(c - 1) * k : c * k]] for c in self.clusters]
        header = [*self.heads("cluster"), *self.swatches()]
        return self.grid(
            "between", header, rows, fields={"metric": self._length_name()}, splits=True
        )

    def evidence(self) -> Iterator[Block]:
        """The method's own measures for each k, and silhouettes."""
        say = self.say
        fits = [self.result.comparison.fits[k] for k in self.result.scan.trials]
        measures = {name: [fit.measures[name] for fit in fits] for name in fits[0].measures}
        columns = {name: figures(values, 5) for name, values in measures.items()}
        for name in fits[0].settings:
            columns[name] = [say(f"{name}.{fit.settings[name]}") for fit in fits]
        plotted, curve = next(iter(measures.items()))
        yield from self.choice_of_k(say(f"text.{plotted}"), say(f"head.{plotted}"), curve, columns)
