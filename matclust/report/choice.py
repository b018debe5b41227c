"""The choice of k, by the silhouette (Rousseeuw 1987).

Left to itself the mean silhouette favours two clusters, and favours splitting off an outlier most
of all. On ratings it favours many, one for each set of equal answers. The score corrects all three.
`python -m benchmarks.labelled` measures the rule.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from matclust.errors import MatclustWarning
from matclust.evaluation.silhouette import silhouette

# Beyond these many items, evidence comes from a sample. The second is for work on every pair.
SAMPLE, PAIRS_SAMPLE = 5000, 2000
USUAL_K, MOST_K = 10, 30
# The search goes past the usual values of k while the score is this high, or rises by this much.
_CLEAR, _STEEP = 0.6, 0.05


class Trial(NamedTuple):
    """How good one partition is."""

    silhouette: float  # The mean of `silhouette`.
    score: float  # NaN if the partition only splits off outliers.
    strays: int = 0  # How many items are in clusters too small to score.


class Scan(NamedTuple):
    """The partitions that were tried, by k."""

    trials: dict[int, Trial]
    smallest: dict[int, int]  # The size of each one's smallest cluster.
    sampled: int  # How many items were measured.

    def best(self, among: Sequence[int] = ()) -> int:
        """The k with the highest score. Of equals, the least that sets all the strays apart."""
        trials = self.trials
        ks = sorted(k for k in among or trials if k in trials)
        scored = [k for k in ks if not np.isnan(trials[k].score)]
        return max(scored, key=lambda k: (trials[k].score, trials[k].strays), default=min(ks))


class Judge(NamedTuple):
    """Scores partitions of some items."""

    X: np.ndarray
    distance: Any  # A metric's name, or the items' condensed distances.
    outliers: np.ndarray  # For each item, whether it is a far outlier.
    unrounded: Judge | None = None  # The same for `dithered` ratings, which gives the score.

    def silhouettes(self, labels: np.ndarray) -> np.ndarray:
        """Each item's silhouette value. Items labelled NaN take no part."""
        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            return silhouette(self.X, labels, self.distance, nargout=1)

    def mean_silhouette(self, labels: np.ndarray) -> float:
        """The mean over the items that have a value, or NaN if none has."""
        values = self.silhouettes(labels)
        return np.nan if np.isnan(values).all() else float(np.nanmean(values))

    def trial(self, labels: np.ndarray) -> Trial:
        """The mean silhouette, and the score."""
        mean = self.mean_silhouette(labels)
        sizes = np.bincount(labels, ~self.outliers)
        real = sizes > max(len(labels) // 100, 1)
        if (k := np.count_nonzero(real)) < 2:
            return Trial(mean, np.nan)
        counted, total = real[labels] & ~self.outliers, mean * len(labels)
        if self.unrounded or not counted.all():
            judge = self.unrounded or self
            total = np.nansum(judge.silhouettes(np.where(counted, labels, np.nan)))
        score = float(total / sizes.sum() * (1 - 1 / k) ** 0.25)
        return Trial(mean, score, int(np.count_nonzero(~real[labels])))

    def usual_ks(self, distinct: int) -> range:
        """The values of k to try, with room for far outliers to be clusters of their own."""
        n = len(self.X)
        # Even noise has high silhouettes in clusters of three or four, so k grows as the root of n.
        most = min(USUAL_K, max(round(n**0.5), min(n // 3, 6), min(n // 2, 4)))
        most += min(int(self.outliers.sum()), 5)
        return range(2, max(min(most, distinct), 2) + 1)


def scan(
    judge: Judge,
    partition: Callable[[int], tuple[np.ndarray, int]],
    distinct: int,
    also: Sequence[int] = (),
    least: int = 2,
) -> Scan:
    """Try the usual values of k from `least`, and `also`. There are `distinct` different items.

    `partition(k)` gives the labels of the judge's items, and the smallest cluster's size.
    """
    found = Scan({}, {}, len(judge.X))

    def attempt(k: int) -> None:
        labels, found.smallest[k] = partition(k)
        trial = judge.trial(labels)
        found.trials[k] = trial if found.smallest[k] else trial._replace(score=np.nan)

    usual = judge.usual_ks(distinct)
    for k in sorted({least, *usual, *also}):
        attempt(k)
    if not also and len(usual) > 1:
        for k in range(usual.stop, min(MOST_K, distinct, len(judge.X) // 3) + 1):
            before, last = (found.trials[each].score for each in (k - 2, k - 1))
            if found.best() < k - 1 or not (last > _CLEAR or last - before > _STEEP):
                break
            attempt(k)
    return found


def dithered(X: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """X with each rating moved at random within the step that it was rounded to.

    The draws go to the rows in an order of their values, so the order in the file does not matter.
    """
    draw = np.random.default_rng(0)
    order = np.argsort(X @ draw.random(X.shape[1]), kind="stable")
    moved = X.copy()
    moved[order] += steps * draw.uniform(-0.5, 0.5, X.shape)
    return moved


def sample(count: int, most: int, needed: Any = ()) -> np.ndarray:
    """All of `count` items in order, or about `most` of them that include those `needed`."""
    if count <= most:
        return np.arange(count)
    drawn = np.zeros(count, bool)
    drawn[np.random.default_rng(0).choice(count, most, replace=False)] = True
    drawn[np.asarray(needed, np.int64)] = True
    return np.flatnonzero(drawn)


def count_distinct(X: np.ndarray, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    seen = set()
    for start in range(0, len(X), 256):
        seen |= {row.tobytes() for row in X[start : start + 256] + 0.0}  # The sum makes -0 into 0.
        if len(seen) >= enough:
            return enough
    return len(seen)
