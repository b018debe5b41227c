"""What sets each cluster apart, in figures and in words."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from matclust.report.clustering import Clustering
from matclust.report.numbers import figures
from matclust.report.words import Words, shorten

if TYPE_CHECKING:
    from matclust.spss._anova import Anova

# A cluster's mean is high or low, and very much so, this many standard deviations from the whole's.
MARKED, EXTREME = 0.5, 1.5
_MOST_TRAITS = 5
_UNIT = re.compile(r"(?<=.)( ?（| \(|(?<=[^ -~])\()[^()（）]*[)）]$")
_WORD = re.compile(r"[\u4e00-\u9fff]{1,3}|[^\W\d_\u4e00-\u9fff]+")


class Profiles(NamedTuple):
    """A row for each cluster, and a column for each variable."""

    means: np.ndarray  # In the file's units. For clusters of variables, the same as `scores`.
    scores: np.ndarray  # The mean z-score, or the variable's mean correlation with the members.

    def most_varying(self, most: int) -> np.ndarray:
        """At most `most` variables, in their order: those on which the clusters differ most."""
        return np.sort(np.argsort(-np.ptp(self.scores, axis=0), kind="stable")[:most])


def profiles(result: Clustering, clusters: int) -> Profiles:
    """The profiles of the first so many clusters."""
    data = result.data
    if data.pairs:
        return Profiles(np.empty((clusters, 0)), np.empty((clusters, 0)))
    if data.by_variables:
        found = np.array([_correlations(result, cluster + 1) for cluster in range(clusters)])
        return Profiles(found, found)
    found = (result.sums(data.scores[0]) / result.sizes[:, None])[:clusters]
    return Profiles(data.from_scores(found), found)


def anova(result: Clustering) -> Anova:
    """Of the z-scores, whose squares cannot overflow. Noise is left out."""
    from matclust.spss._anova import one_way

    scores = result.data.scores[0]
    clustered = result.labels > 0
    centres = result.sums(scores) / result.sizes[:, None]
    found = one_way(scores[clustered], result.labels[clustered].astype(np.int32) - 1, centres)
    # What rounding leaves of no spread.
    found.squares[found.squares < 1e-24 * found.counts] = 0
    found.between[found.between < 1e-24 * len(scores)] = 0
    return found


def _correlations(result: Clustering, cluster: int) -> np.ndarray:
    """Each variable's mean correlation with the cluster's members, itself apart."""
    scores = result.data.scores[0]
    members = result.members(cluster)
    if result.metric == "abscorrelation":
        blocks = np.array_split(members, len(members) // 256 + 1)
        sums = np.sum([np.abs(scores[:, b].T @ scores).sum(axis=0) for b in blocks], axis=0)
    else:
        sums = scores[:, members].sum(axis=1) @ scores
    sums = sums / (len(scores) - 1)
    counts = np.full(scores.shape[1], len(members))
    if len(members) > 1:
        sums[members] -= scores[:, members].any(axis=0)
        counts[members] -= 1
    return sums / counts


def in_words(result: Clustering, found: Profiles, say: Words) -> list[str]:
    """A phrase for each cluster in `found`, such as 'low calories, low alcohol'."""
    if result.data.pairs:
        return [_closeness(result, cluster + 1, say) for cluster in range(len(found.scores))]
    if not result.data.by_variables:
        # A cluster that holds most of the rows draws the overall mean towards its own.
        least = np.where(2 * result.sizes > len(result.labels), MARKED / 2, MARKED)
        titles = in_prose(result.data.titles, say)
        return [traits(*pair, titles, say) for pair in zip(found.scores, least, strict=False)]
    return [
        _correlated(result, scores[result.members(cluster)].mean(), say)
        if size > 1
        else say("profile.alone")
        for cluster, (scores, size) in enumerate(zip(found.scores, result.sizes, strict=False), 1)
    ]


def _closeness(result: Clustering, cluster: int, say: Words) -> str:
    """The mean of a cluster's pairs, in a table of distances or correlations."""
    members = result.members(cluster)
    if (n := len(members)) == 1:
        return say("profile.single")
    mean = result.data.X[np.ix_(members, members)].sum() / (n * (n - 1))
    if result.metric == "given":
        return say("profile.apart", distance=figures([mean])[0])
    return _correlated(result, 1 - mean, say)


def _correlated(result: Clustering, r: float, say: Words) -> str:
    return say("profile.absolute" if result.metric == "abscorrelation" else "profile.together", r=r)


def without_units(titles: list[str]) -> list[str]:
    """Titles for a phrase, less any brackets at their ends that are not needed to tell them apart.

    >>> without_units(["cost ($)", "age (men)", "age (women)", "log(x)", "衣着（元）"])
    ['cost', 'age (men)', 'age (women)', 'log(x)', '衣着']
    """
    bare = [shorten(_UNIT.sub("", shorten(title)), 40) for title in titles]
    counts = Counter(bare)
    return [
        short if counts[short] == 1 else shorten(title)
        for short, title in zip(bare, titles, strict=True)
    ]


def in_prose(titles: list[str], say: Words) -> list[str]:
    """Titles for a sentence: quoted, if most are so long that they would run into its words."""
    titles = without_units(titles)
    long = sum(len(_WORD.findall(title)) > 2 for title in titles)
    return [say("profile.quoted", title=t) for t in titles] if 2 * long > len(titles) else titles


def traits(scores: np.ndarray, least: float, titles: list[str], say: Words) -> str:
    """The variables whose mean z-score is at least `least` from 0, in words."""
    marked = np.flatnonzero(np.abs(scores) >= least)
    if _MOST_TRAITS < len(marked) == len(scores) and abs(np.sign(scores).sum()) == len(scores):
        level = _level(scores[np.abs(scores).argmin()])
        return say(f"profile.all_{level}", n=len(scores))
    strongest = marked[np.argsort(-np.abs(scores[marked]).round(9), kind="stable")]
    found = [
        say(f"profile.{_level(scores[place])}", title=titles[place])
        for place in np.sort(strongest[:_MOST_TRAITS])
    ]
    phrase = say("sign.clause").join(found) or say("profile.average")
    rest = len(marked) - len(found)
    return say("profile.more", traits=phrase, n=rest) if rest else phrase


def _level(score: float) -> str:
    level = "high" if score > 0 else "low"
    return f"very_{level}" if abs(score) >= EXTREME else level
