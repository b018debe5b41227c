"""The report of a k-means clustering."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from matclust.evaluation._scatter import within_range
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.report import figures as pictures
from matclust.report import story
from matclust.report.blocks import Block, Cell, Grid, Paragraph, Picture, Section, Swatch, narrowed
from matclust.report.clustering import sample
from matclust.report.kmeans import Partition
from matclust.report.sections import Sections
from matclust.report.words import figures, fixed, shorten


class KmeansSections(Sections):
    """Tells of k clusters and their centres."""

    result: Partition

    def sections(self) -> list[Section]:
        """The whole report, after its summary."""
        D, labels = self.result.fit.D, self.result.labels
        own = [] if D is None else self._lengths(D[np.arange(len(D)), labels - 1]).tolist()
        parts = {
            "data": self.method(),
            "centres": self.centres(),
            "evidence": self.evidence(),
            "profiles": self.profile(),
            "members": self.members(own, self._length_name()),
            "code": self.code(),
        }
        return [Section(key, list(blocks)) for key, blocks in parts.items()]

    def _lengths(self, distances: np.ndarray) -> np.ndarray:
        """Distances as SPSS gives them for single pairs: not squared."""
        return np.sqrt(distances) if self.result.metric == "sqeuclidean" else distances

    def _length_name(self) -> str:
        return self.say(f"metric.{self.result.metric.removeprefix('sq')}")

    def centres(self) -> Iterator[Block]:
        """Where the clusters lie, how many they hold, and how far apart they are."""
        result, say, shown = self.result, self.say, len(self.clusters)
        yield self._scatter()
        C, sumd, sizes = result.fit.C[:shown], result.fit.sumd[:shown], result.sizes[:shown]
        if self.data.by_variables:  # A centre then has a value for each row of the table.
            places = np.arange(min(C.shape[1], 30))
            names = [shorten(self.data.row_names[row]) for row in self.data.complete[places]]
            header = self.heads("name")
            limit = say("page.first_rows", shown=len(names), n=C.shape[1]) * (C.shape[1] > 30)
        else:
            places, names = self.variables, self.titles
            header, limit = self.heads("variable"), self.few_variables()
        spell = (lambda scores: map(fixed, scores)) if self.data.standardised else figures
        rows = [[name, *spell(C[:, place])] for name, place in zip(names, places, strict=True)]
        caption = self.caption(say("caption.centres"), self.few_clusters(), limit)
        yield from narrowed(Grid(caption, [*header, *self.swatches()], rows))
        counts: list[tuple[Cell, ...]] = list(
            zip(
                map(Swatch, self.clusters),
                (f"{size:,}" for size in sizes),
                figures(sumd),
                figures(sumd / sizes),
                strict=True,
            )
        )
        caption = say("caption.counts", metric=story.metric_name(result, say))
        yield Grid(caption, self.heads("cluster", "size", "total", "mean_distance"), counts)
        if 1 < shown <= 16:
            measure = KMEANS_METRICS[result.metric]
            apart = self._lengths(measure.distances(measure.prepared(C), C))
            np.fill_diagonal(apart, np.nan)
            cells = np.reshape(figures(apart.ravel()), apart.shape).tolist()
            between = [[Swatch(c), *row] for c, row in zip(self.clusters, cells, strict=True)]
            caption = say("caption.between", metric=self._length_name())
            yield from narrowed(Grid(caption, [*self.heads("cluster"), *self.swatches()], between))

    def _scatter(self) -> Picture:
        say, labels = self.say, self.result.labels
        items = sample(len(labels), np.unique(labels, return_index=True)[1])
        points, shares = principal_plane(
            KMEANS_METRICS[self.result.metric].prepared(self.data.X[items])
        )
        across, up = (say("axis.component", number=n + 1, share=shares[n]) for n in range(2))
        caption = say("caption.scatter", share=shares.sum())
        if not shares[1]:
            points[:, 1], up, caption = (
                labels[items],
                say("axis.cluster"),
                say("caption.scatter_line"),
            )
        png = pictures.scatter_picture(points, labels[items] - 1, self.colours, (across, up))
        note = say("caption.scatter_sampled", n=len(items)) * (len(items) < len(labels))
        return Picture("scatter.png", png, self.caption(caption, note))

    def evidence(self) -> Iterator[Block]:
        """Total distances and silhouettes."""
        result, say = self.result, self.say
        fits, silhouettes, sampled = result.scan
        ks, totals = list(fits), [float(fit.sumd.sum()) for fit in fits.values()]
        yield Paragraph(self.caption(story.basis(result, say).text, say("text.elbow")))
        scores = list(silhouettes.values())
        smallest = [int(np.bincount(fit.idx)[1:].min()) for fit in fits.values()]
        yield from self.silhouette(ks, scores, smallest, sampled)
        curves = {say("axis.total"): totals, say("axis.silhouette"): scores}
        png = pictures.evidence_picture(ks, curves, result.k, say("axis.k"))
        yield Picture("choosing-k.png", png, say("caption.kmeans_evidence"))
        columns = map(str, ks), figures(totals), map(fixed, scores), map("{:,}".format, smallest)
        yield Grid(
            self.caption(say("caption.evidence"), self.sample_note(sampled)),
            self.heads("k", "total", "silhouette", "smallest"),
            list(zip(*columns, strict=True)),
            words=(),
            marked=ks.index(result.k) if result.k in ks else None,
        )


def principal_plane(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' scores on two principal components, and each one's share of the variance.

    >>> points, shares = principal_plane(np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]]))
    >>> points[:, 0].round(9) + 0.0, shares
    (array([-5.,  0.,  5.]), array([1., 0.]))
    """
    X, twos = within_range(X)
    X = X - X.mean(axis=0)
    tall = X.shape[0] >= X.shape[1]
    variances, vectors = np.linalg.eigh(X.T @ X if tall else X @ X.T)
    points, shares = np.zeros((len(X), 2)), np.zeros(2)
    for number, (variance, vector) in enumerate(
        zip(variances[:-3:-1], vectors.T[::-1], strict=False)
    ):
        if variance > 1e-12 * variances[-1]:
            scores = X @ vector if tall else vector * np.sqrt(variance)
            # Of the two signs, take that on which most of the variables rise.
            points[:, number] = np.ldexp(scores, -twos) * (-1 if scores @ X.sum(axis=1) < 0 else 1)
            shares[number] = variance / variances.sum()
    return points, shares
