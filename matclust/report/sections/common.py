"""The order of a report, and the sections that every method has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from matclust.report import story
from matclust.report.blocks import (
    Block,
    Cell,
    Code,
    Formula,
    Paragraph,
    Picture,
    Points,
    Roll,
    Section,
)
from matclust.report.clustering import NOISE
from matclust.report.formulas import FORMULAS
from matclust.report.groups import CrossTable, cross_table
from matclust.report.numbers import count, fixed, percent
from matclust.report.profiles import anova
from matclust.report.recipe import is_inline, recipe
from matclust.report.sections import cases, conclusion, variables
from matclust.report.sections import figures as pictures
from matclust.report.sections.base import MOST_CLUSTERS, MOST_VARIABLES, View
from matclust.report.words import shorten
from matclust.spss._anova import Anova


class Sections(View, ABC):
    """Tells of one result. Each method that yields blocks fills a section."""

    @abstractmethod
    def own_sections(self) -> dict[str, Iterator[Block]]:
        """The method's result and its evidence, by the keys of their headings."""

    def method_formulas(self) -> list[str]:
        """The keys of the formulas that define the method."""
        return [f"metric.{self.result.metric}", f"formula.{self.result.command}"]

    def own_columns(self) -> tuple[Mapping[str, Sequence[Cell]], str]:
        """What the method adds to the table of items, by heading; and a note on it."""
        return {}, ""

    def checks(self) -> Iterator[str]:
        """What the method adds to the conclusion."""
        return iter(())

    def sections(self) -> list[Section]:
        """The whole report, after its summary."""
        small = len(self.result.labels) <= cases.MOST_IN_MATRIX
        parts: dict[str, Iterable[Block]] = {
            "data": self.method(),
            "formulas": self.formulas(),
            **self.own_sections(),
            "profiles": () if self.data.pairs else variables.profile(self),
            "anova": variables.differences(self, self.anova) if self.anova else (),
            "groups": self.known_groups(self.cross) if self.cross else (),
            "members": self.members(),
            "conclusion": self.conclusion(),
            "distances": [cases.distance_table(self.result, self.say)] if small else (),
            "cases": () if small else self.case_table(),
            "code": self.code(),
        }
        sections = [Section(key, list(blocks)) for key, blocks in parts.items()]
        return [section for section in sections if section.blocks]

    @cached_property
    def anova(self) -> Anova | None:
        """Where there are clusters of rows to compare."""
        comparable = self.result.k > 1 and not (self.data.pairs or self.data.by_variables)
        return anova(self.result) if comparable else None

    @cached_property
    def cross(self) -> CrossTable | None:
        """Where groups are known."""
        return cross_table(self.result, self.data.groups) if self.data.groups else None

    def rolls(self) -> Iterator[tuple[int, int, str]]:
        """Each cluster that is shown, and any noise: its number, its size and its profile."""
        yield from zip(self.clusters, self.result.sizes.tolist(), self.phrases, strict=False)
        if self.result.noise:
            yield NOISE, self.result.noise, self.say("profile.noise")

    def summary(self) -> Iterator[Block]:
        """The clusters, at a glance."""
        total = len(self.result.labels)
        rows: list[list[Cell]] = [
            [cases.swatch(cluster, self.say), count(size), percent(size / total), phrase]
            for cluster, size, phrase in self.rolls()
        ]
        header = self.heads("cluster", "size", "share", "profile")
        yield self.grid("summary", header, rows, self.few_clusters(), words=(0, 3))

    def method(self) -> Iterator[Block]:
        """The data, and the choices made."""
        data, say = self.data, self.say
        sentences = (*story.reading(data, say), *story.choices(self.result, say))
        yield Points([sentence.text for sentence in sentences])
        if len(data.skipped):
            yield Paragraph(story.skipped_rows(data, say, 100), "caution")
        for sentence in story.cautions(self.result, say):
            yield Paragraph(sentence.text, "caution")
        if not data.pairs:
            yield variables.descriptives(self)

    def formulas(self) -> Iterator[Block]:
        """The scaling, the distance, the method and the silhouette."""
        say, result = self.say, self.result
        for key in (f"scale.{self.data.scale}", *self.method_formulas(), "formula.silhouette"):
            if key not in FORMULAS:
                continue
            legend = f"legend.{key.partition('.')[2]}"
            sentences = []
            if key.startswith("metric."):
                sentences.append(say("legend.metric", metric=result.metric_name(say)))
            if key.startswith("linkage."):
                sentences.append(say("legend.clusters"))
            if legend in say.phrases:
                sentences.append(say(legend))
            yield Paragraph(say.sentences(*sentences), "lead-in")
            yield Formula(FORMULAS[key])

    def choice_of_k(
        self, text: str, axis: str, curve: Sequence[float], columns: Mapping[str, Sequence[Cell]]
    ) -> Iterator[Block]:
        """The evidence for each k: the method's own `curve` and `columns`, and the silhouette."""
        result, say = self.result, self.say
        trials, smallest, sampled = result.scan
        ks = list(trials)
        silhouettes, scores, _ = zip(*trials.values(), strict=True)
        yield Paragraph(say.sentences(result.sentences(say)[1].text, text))
        scored = "bic" not in columns or result.basis == "overlap"
        curves = {say("axis.silhouette"): silhouettes}
        if scored:
            curves[say("head.score")] = scores
        png = pictures.evidence_picture(ks, [{axis: curve}, curves], result.k, say("axis.k"))
        yield Picture("choosing-k.png", png, say("caption.choosing_k"))
        table = {"k": list(map(count, ks)), **columns, "silhouette": list(map(fixed, silhouettes))}
        notes = [say("note.silhouette", metric=result.metric_name(say, result.silhouette_metric))]
        if scored:
            table["score"] = list(map(fixed, scores))
            notes.append(say("note.score"))
            notes.append(say("note.unrounded") if self.data.steps.any() else "")
            best = result.scan.best()
            if best != result.k and not np.isnan(trials[best].score):
                notes.append(say("note.better", k=best))
        table["smallest"] = [count(smallest[k]) for k in ks]
        rows = list(zip(*table.values(), strict=True))
        marked = ks.index(result.k) if result.k in ks else None
        notes.append(result.sample_note(say, sampled))
        yield self.grid("evidence", self.heads(*table), rows, *notes, words=(), marked=marked)

    def known_groups(self, cross: CrossTable) -> Iterator[Block]:
        """The cross-table against the known groups."""
        say = self.say
        yield Paragraph(cross.verdict(say))
        shown = [at for at, cluster in enumerate(cross.clusters) if cluster <= MOST_CLUSTERS]
        counts = np.vstack([cross.counts[:MOST_VARIABLES], cross.counts.sum(axis=0)])
        names = [*map(shorten, cross.groups[:MOST_VARIABLES]), say("head.sum")]
        rows = [
            [name, *map(count, row[shown].tolist()), count(row.sum())]
            for name, row in zip(names, counts, strict=True)
        ]
        noise = [cases.swatch(NOISE, say)] if self.result.noise else []
        header: list[Cell] = [shorten(cross.title), *self.swatches(), *noise, say("head.sum")]
        n = len(cross.groups)
        limit = say("page.first_groups", shown=MOST_VARIABLES, n=n) if n > MOST_VARIABLES else ""
        yield self.grid("groups", header, rows, self.few_clusters(), limit, splits=True)

    def members(self) -> Iterator[Block]:
        """Who is in each cluster; and if they are few, a line for each."""
        result, say = self.result, self.say
        most = cases.MOST_CASES if len(result.labels) <= 1000 else 40
        for cluster, size, phrase in self.rolls():
            heading = story.cluster_heading(cluster, size, phrase, say)
            yield Roll(cluster, heading, story.member_list(result, cluster, say, most))
        if note := self.few_clusters():
            yield Paragraph(note, "note")
        elif result.sizes.max() > most:
            yield Paragraph(say("text.members"), "note")
        if result.memberships:
            rows = [
                [count(k), say.join(list(map(count, np.bincount(labels)[1:].tolist())))]
                for k, labels in result.memberships.items()
            ]
            yield self.grid("range", self.heads("k", "sizes"), rows, words=(0, 1))
        if len(result.labels) <= cases.MOST_IN_MATRIX:
            yield from self.case_table()

    def case_table(self) -> Iterator[Block]:
        """A line for each item, unless they are many."""
        if len(self.result.labels) <= cases.MOST_CASES:
            yield cases.case_table(self.result, *self.own_columns(), self.say)

    def conclusion(self) -> Iterator[Block]:
        """The findings."""
        result, say = self.result, self.say
        yield Paragraph(conclusion.overview(result, say))
        yield Points(list(conclusion.clusters(result, self.phrases, self.profiles, say)))
        outliers = say.join(
            [story.item_name(self.data, item, say) for item in self.data.outliers], 10
        )
        paragraphs = [
            conclusion.differences(result, self.anova, say) if self.anova else "",
            self.cross.verdict(say) if self.cross else "",
            say.sentences(
                *self.checks(), say("conclusion.outliers", names=outliers) if outliers else ""
            ),
        ]
        yield from map(Paragraph, filter(None, paragraphs))

    def code(self) -> Iterator[Block]:
        """The lines that repeat the run."""
        yield Paragraph(self.say("text.inline" if is_inline(self.result) else "text.loaded"))
        yield from map(Code, ("MATLAB", "Python"), recipe(self.result))
