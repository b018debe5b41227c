"""The report of a hierarchical clustering."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from matclust.hierarchy._layout import cut_height, lay_out, pure_groups
from matclust.hierarchy._tree import Tree
from matclust.hierarchy._tree_arguments import read_tree
from matclust.report.blocks import Block, Paragraph, Picture
from matclust.report.methods.hier import Hierarchy, linkage_name
from matclust.report.numbers import count, figures, fixed, percent
from matclust.report.sections import figures as pictures
from matclust.report.sections.cases import numbered_name
from matclust.report.sections.common import Sections
from matclust.report.sections.linkages import Linkages, compare_linkages
from matclust.report.words import shorten
from matclust.spss._schedule import schedule


class HierSections(Sections):
    """Tells of a tree and its cut."""

    result: Hierarchy

    def own_sections(self) -> dict[str, Iterator[Block]]:
        return {
            "tree": self.dendrogram(),
            "schedule": self.stages(),
            "evidence": self.evidence(),
            "linkages": self.other_linkages(),
        }

    def method_formulas(self) -> list[str]:
        return [f"metric.{self.result.metric}", f"linkage.{self.result.method}"]

    @cached_property
    def tree(self) -> Tree:
        """Z, counted from 0."""
        return read_tree(self.result.Z)[0]

    @cached_property
    def linkages(self) -> Linkages:
        """What each linkage method makes of the same distances."""
        return compare_linkages(self.result)

    def dendrogram(self) -> Iterator[Block]:
        """The tree, in its clusters' colours."""
        result, say, tree = self.result, self.say, self.tree
        layout = lay_out(tree, self.result.leaves_drawn)
        groups = pure_groups(tree, result.labels - 1)
        _, firsts, counts = np.unique(layout.leaf_of, return_index=True, return_counts=True)
        labels = [
            _leaf_label(self.data.names[first], size)
            for first, size in zip(
                firsts[layout.order].tolist(), counts[layout.order].tolist(), strict=True
            )
        ]
        cut = result.cutoff or cut_height(tree, groups)
        if cut is not None and cut > 2 * tree.heights.max():  # It would crush the tree.
            cut = None
        png = pictures.tree_picture(
            layout, groups[layout.nodes], self.colours[:-1], labels, cut, say("axis.height")
        )
        caption = self.say.sentences(
            say("caption.tree"),
            "" if cut is None else say("caption.cut", height=f"{cut:.4g}"),
            say("caption.folded") if len(labels) < tree.leaves else "",
        )
        yield Picture("dendrogram.png", png, caption)
        yield Paragraph(result.tie_notice(say))

    def stages(self) -> Iterator[Block]:
        """The agglomeration schedule, or its end."""
        n = self.tree.leaves
        found = schedule(self.tree)
        start = n - self.result.leaves_drawn

        rows = [
            [
                count(stage + 1),
                *(numbered_name(self.result, item) for item in found.combined[stage]),
                height,
                *map(count, found.first_appears[stage] + 1),
                count(found.next_stage[stage] + 1),
                count(n - 1 - stage),
            ]
            for stage, height in enumerate(figures(found.coefficients[start:], 5), start)
        ]
        header = self.heads(
            "stage", "first", "second", "height", "first_from", "second_from", "next", "left"
        )
        end = self.say("note.schedule_end", shown=len(rows), n=n - 1) if start > 0 else ""
        yield self.grid(
            "schedule", header, rows, end, words=(1, 2), ruled=n - self.result.k - start
        )

    def evidence(self) -> Iterator[Block]:
        """Jumps in height, and silhouettes."""
        say = self.say
        before, after = np.array([self.result.step(k) for k in self.result.scan.trials]).T
        jumps = (after - before).tolist()
        heights = figures([*before, *after, *jumps])
        n = len(jumps)
        columns = {"before": heights[:n], "after": heights[n : 2 * n], "jump": heights[2 * n :]}
        yield from self.choice_of_k(say("text.jump"), say("axis.jump"), jumps, columns)

    def other_linkages(self) -> Iterator[Block]:
        """The linkage methods side by side."""
        result, say = self.result, self.say
        found, sampled = self.linkages
        if len(result.labels) < 3:
            return
        note = result.sample_note(say, sampled)
        if not np.isnan(own := found[result.method].cophenetic):
            yield Paragraph(say.sentences(say("text.cophenetic", c=own), note))
        rows = [
            [
                linkage_name(name, say),
                fixed(tried.cophenetic, 4),
                fixed(tried.silhouette),
                percent(tried.largest),
                fixed(tried.agreement),
            ]
            for name, tried in found.items()
        ]
        header = self.heads("linkage", "cophenetic", "silhouette", "largest", "agreement")
        yield self.grid("linkages", header, rows, note, marked=list(found).index(result.method))

    def checks(self) -> Iterator[str]:
        result, say = self.result, self.say
        others = {
            name: tried for name, tried in self.linkages.by_name.items() if name != result.method
        }
        if 1 < result.k < len(result.labels) - 1:
            agreeing = [linkage_name(name, say) for name in others if others[name].agreement >= 0.8]
            key = "conclusion.linkages" if agreeing else "conclusion.no_linkage"
            yield say(key, n=len(others), methods=say.series(agreeing))
        if result.depends_on_tie:
            yield say("conclusion.tie")


def _leaf_label(name: str, size: int) -> str:
    """The first item's name, and how many more the leaf stands for."""
    label = shorten(name, 26)
    return f"{label} (+{size - 1:,})" if size > 1 else label
