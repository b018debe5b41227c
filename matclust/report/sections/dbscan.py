"""The report of a density-based clustering."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from matclust.report.blocks import Block, Cell, Number, Paragraph, Picture, Swatch
from matclust.report.clustering import NOISE
from matclust.report.methods.dbscan import Density
from matclust.report.numbers import count, fixed, percent
from matclust.report.sections import figures as pictures
from matclust.report.sections.common import Sections
from matclust.report.sections.plane import scatter

_FACTORS = (0.5, 0.75, 0.9, 1, 1.1, 1.25, 1.5)  # Multiples of the radius to try,
_MOST_ROWS = 20_000  # on up to this many rows, since each is another run.


class DensitySections(Sections):
    """Tells of dense regions, their noise, and the radius that found them."""

    result: Density

    def own_sections(self) -> dict[str, Iterator[Block]]:
        return {"regions": self.regions(), "radius": self.radius()}

    def own_columns(self) -> tuple[Mapping[str, Sequence[Cell]], str]:
        kinds = np.where(self.result.core, "core", "border")
        kinds[self.result.labels == NOISE] = "noise"
        return {self.say("head.point"): [self.say(f"head.{kind}") for kind in kinds]}, ""

    def regions(self) -> Iterator[Block]:
        """Where the clusters lie, and their core and border points."""
        result = self.result
        if not self.data.pairs:
            yield scatter(result, self.colours, self.say)
        cores = np.bincount(result.labels[result.core])[1:].tolist()
        rows: list[list[Cell]] = [
            [Swatch(cluster), count(size), count(core), count(size - core)]
            for cluster, size, core in zip(
                self.clusters, result.sizes.tolist(), cores, strict=False
            )
        ]
        header = self.heads("cluster", "size", "core", "border")
        yield self.grid("regions", header, rows, self.few_clusters())

    def radius(self) -> Iterator[Block]:
        """The k-distance curve, and what other radii would give."""
        result, say = self.result, self.say
        text = say("text.k_distance", n=result.min_points)
        yield Paragraph(say.sentences(text, result.sentences(say)[1].text))
        names = say("axis.share"), say("axis.k_distance", n=result.min_points)
        png = pictures.k_distance_picture(result.curve, result.radius, names)
        sampled = result.sample_note(say, len(result.curve))
        yield Picture("k-distance.png", png, say.sentences(say("caption.k_distance"), sampled))
        if len(result.labels) > _MOST_ROWS:
            return
        rows = []
        for factor in _FACTORS:
            radius = result.radius if factor == 1 else float(f"{factor * result.radius:.3g}")
            labels = result.labels if factor == 1 else result.at_radius(radius)
            noise = int((labels == NOISE).sum())
            shown = Number(f"{radius:g}", radius), count(max(labels.max(), 0)), count(noise)
            silhouette = result.mean_silhouette(labels)[0]
            rows.append([*shown, percent(noise / len(labels)), fixed(silhouette)])
        header = self.heads("radius", "clusters", "noise", "share", "silhouette")
        notes = (
            say("note.silhouette", metric=result.metric_name(say, result.silhouette_metric)),
            result.sample_note(say, result.scan.sampled),
        )
        yield self.grid("radii", header, rows, *notes, words=(), marked=_FACTORS.index(1))
