"""The tables and the picture that have a line for each variable."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from matclust.report.blocks import Block, Cell, Grid, Number, Paragraph, Picture, Swatch
from matclust.report.numbers import figures, fixed
from matclust.report.profiles import EXTREME, MARKED
from matclust.report.sections import figures as pictures
from matclust.report.sections.base import View
from matclust.report.words import shorten
from matclust.spss._anova import Anova


def descriptives(view: View) -> Grid:
    """Each variable's mean, deviation and range."""
    data = view.data
    _, mean, deviation = data.scores
    least = data.values.min(axis=0)
    most = data.values.max(axis=0)
    rows = [
        [title, *figures([mean[place], deviation[place], least[place], most[place]])]
        for title, place in zip(view.titles, view.variables, strict=True)
    ]
    header = view.heads("variable", "mean", "deviation", "least", "most")
    return view.grid(
        "variables", header, rows, view.few_variables(), fields={"n": len(data.values)}
    )


def profile(view: View) -> Iterator[Block]:
    """Each cluster's variables, as a picture and as a table."""
    say, data, found = view.say, view.data, view.profiles
    if data.by_variables:
        drawn = tabled = "absolute" if view.result.metric == "abscorrelation" else "correlations"
        order = np.argsort(view.result.labels[view.variables], kind="stable")
    else:
        drawn = "profiles"
        tabled = "means"
        order = np.arange(len(view.variables))
        yield Paragraph(say("text.profiles", marked=MARKED, half=MARKED / 2, extreme=EXTREME))
    places = view.variables[order]
    titles = [view.titles[at] for at in order]
    png = pictures.profile_picture(
        found.scores[:, places],
        [shorten(title, 28) for title in titles],
        1 if data.by_variables else 2,
        say("axis.cluster"),
    )
    limits = view.few_clusters(), view.few_variables()
    yield Picture("profiles.png", png, say.sentences(say(f"caption.{drawn}"), *limits))
    header: list[Cell] = [*view.heads("variable"), *view.swatches()]
    if data.by_variables:
        rows = [list(map(fixed, found.scores[:, place])) for place in places]
    else:
        header += view.heads("all")
        rows = [figures([*found.means[:, place], data.scores[1][place]]) for place in places]
    body = [[title, *row] for title, row in zip(titles, rows, strict=True)]
    yield view.grid(tabled, header, body, splits=True)


def differences(view: View, found: Anova) -> Iterator[Block]:
    """Mean ± SD by cluster, with F and p."""
    say = view.say
    shown = len(view.clusters)
    yield Paragraph(say("text.anova"))
    with np.errstate(invalid="ignore"):  # A cluster of one has no deviation.
        deviations = np.sqrt(found.squares / (found.counts - 1)) * view.data.scores[2]
    F, p = found.F, found.p
    rows = []
    for title, place in zip(view.titles, view.variables, strict=True):
        cells = figures([*view.profiles.means[:, place], *deviations[:shown, place]])
        spreads = [
            mean if deviation == "–" else f"{mean} ± {deviation}"
            for mean, deviation in zip(cells[:shown], cells[shown:], strict=True)
        ]
        rows.append([title, *spreads, _f_ratio(F[place]), _p_value(p[place])])
    clusters: list[Cell] = [
        Swatch(cluster, f"{name}\n(n = {size:,})")
        for cluster, name, size in zip(
            view.clusters, view.swatches(), view.result.sizes, strict=False
        )
    ]
    header = [*view.heads("variable"), *clusters, *view.heads("F", "p")]
    alone = say("note.alone") if (view.result.sizes[:shown] == 1).any() else ""
    limits = alone, view.few_clusters(), view.few_variables()
    between, within = found.freedom[:, 0].astype(int)
    freedom = {"between": between, "within": within}
    grid = view.grid("anova", header, rows, *limits, fields=freedom, splits=True)
    if grid.is_wide():  # Each deviation then goes under its mean.
        stacked = [[row[0], *map(_stacked, row[1:])] for row in rows]
        grid = grid._replace(rows=stacked)
    yield grid


def _stacked(cell: str) -> str:
    return cell.replace(" ± ", "\n± ") if " ± " in cell else cell


def _f_ratio(F: float) -> str:
    return "∞" if np.inf == F else fixed(F, 2) if not F >= 1e7 else Number(f"{F:.3g}", F)


def _p_value(p: float) -> str:
    return Number("<0.001", p) if p < 0.001 else fixed(p)
