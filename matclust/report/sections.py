"""The parts of the report that do not depend on the kind of clustering."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from matclust.io._table import as_text
from matclust.plot.styles import palette
from matclust.report import figures as pictures
from matclust.report import story
from matclust.report.blocks import (
    MOST_CLUSTERS,
    MOST_VARIABLES,
    Block,
    Cell,
    Code,
    Grid,
    Paragraph,
    Picture,
    Points,
    Roll,
    Swatch,
    narrowed,
)
from matclust.report.clustering import Clustering
from matclust.report.profiles import EXTREME, MARKED, in_words, profiles
from matclust.report.recipe import is_inline, recipe
from matclust.report.words import Words, figures, fixed, shorten

MOST_CASES = 200
_ROOM_FOR_VALUES = 66  # Characters, on a printed page, beside a name and a cluster.


class Sections:
    """Tells of one result in one language. Each method that yields blocks fills a section."""

    def __init__(self, result: Clustering, say: Words) -> None:
        self.result, self.data, self.say = result, result.data, say
        self.clusters = range(1, min(result.k, MOST_CLUSTERS) + 1)  # Those that are shown.
        self.colours = palette(result.k)
        self.profiles = profiles(result, len(self.clusters))
        self.phrases = in_words(result, self.profiles, say)
        self.variables = self.profiles.telling(MOST_VARIABLES)
        self.titles = [shorten(self.data.titles[place]) for place in self.variables]

    def heads(self, *names: str) -> list[str]:
        """Headings for columns."""
        return [self.say(f"head.{name}") for name in names]

    def caption(self, *sentences: str) -> str:
        """Sentences in a row, without the empty ones."""
        return self.say("sign.space").join(filter(None, sentences))

    def few_clusters(self) -> str:
        """That not all clusters are shown, if that is so."""
        shown, k = len(self.clusters), self.result.k
        return self.say("page.first_clusters", shown=shown, n=k) * (shown < k)

    def few_variables(self) -> str:
        """That not all variables are shown, if that is so."""
        shown, p = len(self.variables), len(self.data.titles)
        return self.say("page.some_variables", shown=shown, n=p) * (shown < p)

    def swatches(self) -> list[Swatch]:
        """A heading for each cluster: its bare number, where many must fit across a page."""
        few = len(self.clusters) <= 5
        return [Swatch(c, self.say("cluster.name", number=c) * few) for c in self.clusters]

    def summary(self) -> Iterator[Block]:
        """The clusters, at a glance."""
        total = len(self.result.labels)
        rows: list[list[Cell]] = [
            [Swatch(cluster), f"{size:,}", f"{size / total:.1%}", phrase]
            for cluster, size, phrase in zip(
                self.clusters, self.result.sizes, self.phrases, strict=False
            )
        ]
        yield Grid("", self.heads("cluster", "size", "share", "profile"), rows, words=(0, 3))
        if self.few_clusters():
            yield Paragraph(self.few_clusters(), "note")

    def method(self) -> Iterator[Block]:
        """The data, and the choices made."""
        data, say = self.data, self.say
        told = (*story.reading(data, say), *story.choices(self.result, say))
        yield Points([sentence.text for sentence in told])
        if len(data.skipped):
            yield Paragraph(story.skipped_rows(data, say, 100), "caution")
        for sentence in story.cautions(self.result, say):
            yield Paragraph(sentence.text, "caution")
        if data.pairs:
            return
        _, mean, deviation = data.scores
        rows = []
        for title, place in zip(self.titles, self.variables, strict=True):
            values = data.values[:, place]
            rows.append(
                [title, *figures([mean[place], deviation[place], values.min(), values.max()])]
            )
        caption = self.caption(say("caption.variables", n=len(data.values)), self.few_variables())
        yield Grid(caption, self.heads("variable", "mean", "deviation", "least", "most"), rows)

    def silhouette(
        self, ks: list[int], scores: list[float], smallest: list[int], sampled: int
    ) -> Iterator[Block]:
        """What the silhouette says of the chosen k, and of a k that it would sooner choose."""
        say, k = self.say, self.result.k
        if k not in ks or np.isnan(own := scores[ks.index(k)]):
            return
        metric = story.metric_name(self.result, say)
        told = [say("text.silhouette", metric=metric, k=k, score=fixed(own))]
        rivals = zip(scores, ks, smallest, strict=True)
        if better := [(score, each) for score, each, size in rivals if score > own and size > 1]:
            told.append(say("text.better", k=max(better)[1], score=fixed(max(better)[0])))
        yield Paragraph(self.caption(*told, self.sample_note(sampled)))

    def sample_note(self, sampled: int) -> str:
        """That a figure comes from a sample, if that is so."""
        return self.say("page.sampled", n=sampled) * (sampled < len(self.result.labels))

    def profile(self) -> Iterator[Block]:
        """Each cluster's variables, as a picture and as a table."""
        say, data, found = self.say, self.data, self.profiles
        if data.pairs:
            return
        if data.by_variables:
            drawn = tabled = (
                "absolute" if self.result.metric == "abscorrelation" else "correlations"
            )
            order = np.argsort(self.result.labels[self.variables], kind="stable")
        else:
            drawn, tabled, order = "profiles", "means", np.arange(len(self.variables))
            yield Paragraph(say("text.profiles", marked=MARKED, half=MARKED / 2, extreme=EXTREME))
        places, titles = self.variables[order], [self.titles[at] for at in order]
        png = pictures.profile_picture(
            found.scores[:, places],
            [shorten(title, 28) for title in titles],
            1 if data.by_variables else 2,
            say("axis.cluster"),
        )
        limits = self.few_clusters(), self.few_variables()
        yield Picture("profiles.png", png, self.caption(say(f"caption.{drawn}"), *limits))
        header: list[Cell] = [*self.heads("variable"), *self.swatches()]
        if data.by_variables:
            rows = [list(map(fixed, found.scores[:, place])) for place in places]
        else:
            header += self.heads("all")
            rows = [figures([*found.means[:, place], data.scores[1][place]]) for place in places]
        body = [[title, *row] for title, row in zip(titles, rows, strict=True)]
        yield from narrowed(Grid(say(f"caption.{tabled}"), header, body))

    def members(self, distances: Sequence[float] = (), metric: str = "") -> Iterator[Block]:
        """Who is in each cluster; and if they are few, a line for each, with `distances`."""
        result, data, say = self.result, self.data, self.say
        few = len(result.labels) <= MOST_CASES
        most = MOST_CASES if len(result.labels) <= 1000 else 40
        for cluster, size, phrase in zip(self.clusters, result.sizes, self.phrases, strict=False):
            heading = say("cluster.heading", number=cluster, size=size, profile=phrase)
            yield Roll(cluster, heading, story.member_list(result, cluster, say, most))
        if note := self.few_clusters() or say("text.members") * bool(result.sizes.max() > most):
            yield Paragraph(note, "note")
        if not few:
            return
        header = self.heads("number", "name", "cluster")
        columns: list[Sequence[Cell]] = [
            list(map(str, data.numbers)),
            list(map(shorten, data.names)),
            list(map(Swatch, result.labels.tolist())),
        ]
        if len(distances):
            header += self.heads("to_centre")
            columns.append(figures(distances))
        if not (data.by_variables or data.pairs) and len(data.titles) == len(self.titles):
            values = list(map(_as_read, data.values.T.tolist()))
            if sum(map(_least_width, self.titles, values)) <= _ROOM_FOR_VALUES - 9 * bool(metric):
                header += self.titles
                columns += values
        caption = say("caption.cases_distance" if metric else "caption.cases", metric=metric)
        yield Grid(caption, header, list(zip(*columns, strict=True)), words=(1, 2))

    def code(self) -> Iterator[Block]:
        """The lines that repeat the run."""
        yield Paragraph(self.say("text.inline" if is_inline(self.result) else "text.loaded"))
        yield from map(Code, ("MATLAB", "Python"), recipe(self.result))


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
