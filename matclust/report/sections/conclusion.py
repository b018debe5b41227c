"""The findings in prose."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from matclust.report.clustering import Clustering
from matclust.report.numbers import figures
from matclust.report.profiles import MARKED, Profiles, in_prose
from matclust.report.story import item_name
from matclust.report.words import Words, shorten
from matclust.spss._anova import Anova

MOST_DESCRIBED = 10
# Silhouettes from which clusters are fairly and well separated (Kaufman and Rousseeuw 1990), and
# what the same ratios of distances give when squared.
_BANDS, _SQUARED_BANDS = (0.25, 0.5), (0.44, 0.75)


def overview(result: Clustering, say: Words) -> str:
    """How many clusters there are, and how distinct."""
    data = result.data
    items = say("conclusion.variables" if data.by_variables else "conclusion.rows", n=len(data.X))
    sentences = [
        say("conclusion.found", method=say(f"name.{result.command}"), items=items, k=result.k),
        say("conclusion.noise", n=result.noise) if result.noise else "",
    ]
    trial = result.scan.trials.get(result.k)
    if trial and not np.isnan(trial.silhouette):
        bands = _SQUARED_BANDS if result.silhouette_metric == "sqeuclidean" else _BANDS
        level = ("weak", "fair", "good")[np.searchsorted(bands, trial.silhouette)]
        sentences.append(say(f"conclusion.{level}", silhouette=trial.silhouette))
    return say.sentences(*sentences)


def clusters(
    result: Clustering, phrases: Sequence[str], found: Profiles, say: Words
) -> Iterator[str]:
    """A description of each of the first clusters."""
    data = result.data
    n = len(result.labels)
    of_rows = not (data.pairs or data.by_variables)
    for cluster, phrase in enumerate(phrases[:MOST_DESCRIBED], 1):
        members = result.members(cluster)
        key = "conclusion.cluster" if len(members) <= 4 else "conclusion.cluster_examples"
        if of_rows and len(members) > 4:
            members = _most_typical(data.scores[0], members)
        names = say.series([item_name(data, item, say) for item in members[:4].tolist()])
        size = result.sizes[cluster - 1]
        text = say(key, number=cluster, n=size, share=size / n, names=names, profile=phrase)
        yield say.sentences(text, _main_trait(result, found, cluster, say) if of_rows else "")
    if result.k > MOST_DESCRIBED:
        yield say("cluster.rest", n=result.k - MOST_DESCRIBED)


def _most_typical(scores: np.ndarray, members: np.ndarray) -> np.ndarray:
    own = scores[members]
    return members[np.square(own - own.mean(axis=0)).sum(axis=1).argsort(kind="stable")[:3]]


def _main_trait(result: Clustering, found: Profiles, cluster: int, say: Words) -> str:
    gaps = np.abs(found.scores[cluster - 1])
    place = gaps.argmax()
    if gaps[place] < MARKED:
        return ""
    value, overall = figures([found.means[cluster - 1, place], result.data.scores[1][place]])
    title = shorten(result.data.titles[place])
    return say("conclusion.trait", title=title, value=value, overall=overall)


def differences(result: Clustering, found: Anova, say: Words) -> str:
    """Which variables tell the clusters apart, and which do not."""
    p = found.p
    defined = np.flatnonzero(~np.isnan(p))
    if len(defined) < 2:
        return ""
    titles = in_prose(result.data.titles, say)
    with np.errstate(invalid="ignore"):
        explained = found.between / (found.between + found.within)  # Eta squared.
    ranked = defined[np.argsort(-explained[defined], kind="stable")]
    strongest = [
        say("conclusion.share", title=titles[place], share=explained[place])
        for place in ranked[: min(3, len(ranked) // 2)]
    ]
    alike = [titles[place] for place in ranked[len(strongest) :] if p[place] >= 0.05]
    rest = say("conclusion.alike", titles=say.join(alike, 10)) if alike else ""
    if (p[defined] < 0.05).all():
        rest = say("conclusion.all_differ")
    return say.sentences(say("conclusion.strongest", titles=say.series(strongest)), rest)
