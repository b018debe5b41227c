"""The report of a hierarchical clustering."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from matclust.hierarchy._layout import cut_height, lay_out, pure_groups
from matclust.report import figures as pictures
from matclust.report import story
from matclust.report.blocks import Block, Grid, Paragraph, Picture, Section
from matclust.report.hier import Hierarchy
from matclust.report.sections import Sections
from matclust.report.words import figures, fixed, shorten
from matclust.spss._schedule import schedule

# So many leaves fill a page. A larger tree is shown by its top.
_MOST_LEAVES, _TOP = 60, 30


class HierSections(Sections):
    """Tells of a tree and its cut."""

    result: Hierarchy

    def sections(self) -> list[Section]:
        """The whole report, after its summary."""
        parts = {
            "data": self.method(),
            "tree": self.dendrogram(),
            "schedule": self.stages(),
            "evidence": self.evidence(),
            "profiles": self.profile(),
            "members": self.members(),
            "code": self.code(),
        }
        return [Section(key, list(blocks)) for key, blocks in parts.items()]

    def _leaves(self) -> int:
        n = self.result.tree.leaves
        return n if n <= _MOST_LEAVES else min(max(_TOP, self.result.k), _MOST_LEAVES)

    def dendrogram(self) -> Iterator[Block]:
        """The tree, in its clusters' colours."""
        result, say, tree = self.result, self.say, self.result.tree
        layout, groups = lay_out(tree, self._leaves()), pure_groups(tree, result.labels - 1)
        _, firsts, counts = np.unique(layout.leaf_of, return_index=True, return_counts=True)
        labels = [
            shorten(self.data.names[first], 26) + f" (+{count - 1:,})" * (count > 1)
            for first, count in zip(
                firsts[layout.order].tolist(), counts[layout.order].tolist(), strict=True
            )
        ]
        cut = result.cutoff or cut_height(tree, groups)
        if cut is not None and cut > 2 * tree.heights.max():  # It would crush the tree.
            cut = None
        png = pictures.tree_picture(
            layout, groups[layout.nodes], self.colours, labels, cut, say("axis.height")
        )
        caption = self.caption(
            say("caption.tree"),
            "" if cut is None else say("caption.cut", height=f"{cut:.4g}"),
            say("caption.folded") * (len(labels) < tree.leaves),
        )
        yield Picture("dendrogram.png", png, caption)
        depends = result.ties and result.ties.depends
        yield Paragraph(story.tie_notice(result, say), "caution" if depends else "")

    def stages(self) -> Iterator[Block]:
        """The agglomeration schedule, or its end."""
        data, n = self.data, self.result.tree.leaves
        found, start = schedule(self.result.tree), n - self._leaves()

        def name(item: int) -> str:
            number, text = str(data.numbers[item]), shorten(data.names[item], 26)
            return text if text == number else f"{number}  {text}"

        rows = [
            [
                str(stage + 1),
                *map(name, found.combined[stage]),
                height,
                *map(str, found.first_appears[stage] + 1),
                str(found.next_stage[stage] + 1),
                str(n - 1 - stage),
            ]
            for stage, height in enumerate(figures(found.coefficients[start:]), start)
        ]
        header = self.heads(
            "stage", "first", "second", "height", "first_from", "second_from", "next", "left"
        )
        end = self.say("caption.schedule_end", shown=len(rows), n=n - 1) * (start > 0)
        caption = self.caption(self.say("caption.schedule"), end)
        yield Grid(caption, header, rows, words=(1, 2), ruled=n - self.result.k - start)

    def evidence(self) -> Iterator[Block]:
        """Jumps, silhouettes and the cophenetic correlation."""
        result, say = self.result, self.say
        ks, smallest, silhouettes, cophenetic, sampled = result.evidence
        before, after = np.array([result.step(k) for k in ks]).T
        jumps = (after - before).tolist()
        yield Paragraph(self.caption(story.basis(result, say).text, say("text.jump")))
        yield from self.silhouette(ks, silhouettes, smallest, sampled)
        if not np.isnan(cophenetic):
            text = say("text.cophenetic", c=fixed(cophenetic, 4))
            yield Paragraph(self.caption(text, self.sample_note(sampled)))
        curves = {say("axis.jump"): jumps, say("axis.silhouette"): silhouettes}
        png = pictures.evidence_picture(ks, curves, result.k, say("axis.k"))
        yield Picture("choosing-k.png", png, say("caption.hier_evidence"))
        heights = np.reshape(figures([*before, *after, *jumps]), (3, -1)).tolist()
        columns = map(str, ks), *heights, map(fixed, silhouettes), map("{:,}".format, smallest)
        rows = list(zip(*columns, strict=True))
        header = self.heads("k", "before", "after", "jump", "silhouette", "smallest")
        yield Grid(say("caption.evidence"), header, rows, words=(), marked=ks.index(result.k))
