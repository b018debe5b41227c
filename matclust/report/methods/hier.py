"""`matclust hier`: hierarchical clustering."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust import cluster, linkage
from matclust.errors import InputError, MatclustWarning, TooLargeError
from matclust.hierarchy._methods import METHODS
from matclust.report.choice import MOST_K, SAMPLE, Scan, count_distinct, scan
from matclust.report.clustering import Clustering, Line, Method, Sentence, plain_metrics
from matclust.report.dataset.data import Data
from matclust.report.distances import Distance, judge_sample
from matclust.report.recipe import arguments, saves_names
from matclust.report.words import Words

if TYPE_CHECKING:
    from matclust.hierarchy.ties import Ties

# So many leaves fill a page. A larger tree is shown by its top.
_MOST_LEAVES, _TOP = 60, 30
_MOST_REPLAYED = 1500  # Up to this many rows, ties are looked for without a sign of one.
# The story of the run tells of these in the reader's language.
_REPORTED = ("NonMonotonicTree", "NotEuclideanMethod", "SquareInput", "TiesInAnyOrder")


@dataclass(frozen=True, kw_only=True)
class Hierarchy(Clustering):
    """A tree, and a cut through it."""

    method: str
    distance: Distance
    cutoff: float | None
    Z: np.ndarray
    scanned: Scan | None

    def arrays(self) -> dict[str, np.ndarray]:
        return {"Z": self.Z, "T": self.labels}

    def settings(self) -> dict[str, Any]:
        return {"method": self.method, "exponent": self.distance.exponent, "cutoff": self.cutoff}

    @cached_property
    def scan(self) -> Scan:
        near = [self.k - 1, self.k, self.k + 1]
        return self.scanned or _scan_cuts(self.data, self.distance, self.Z, near)

    @property
    def leaves_drawn(self) -> int:
        """How many leaves the dendrogram shows."""
        n = len(self.labels)
        return n if n <= _MOST_LEAVES else min(max(_TOP, self.k), _MOST_LEAVES)

    def step(self, k: int) -> tuple[float, float]:
        """The heights of the merge that leaves k clusters, and of the next. NaN stands for none."""
        heights = self.Z[:, 2]
        done = len(self.Z) + 1 - k
        return heights[done - 1] if done else np.nan, heights[done] if k > 1 else np.nan

    def suits(self, method: str) -> bool:
        """Whether a linkage method is meant for this distance."""
        return not METHODS[method].squared or self.metric in ("euclidean", "given")

    @cached_property
    def ties(self) -> Ties | None:
        """Whether the clusters depend on a tie. None if that was not examined."""
        from matclust import ties

        # On many rows a verdict costs as much as the tree, so it waits for a sign of a tie.
        if len(self.labels) > _MOST_REPLAYED and not self.has_equal_heights:
            return None
        linking = self.distance.linking(self.data.X, self.method)
        with warnings.catch_warnings(action="ignore", category=MatclustWarning):
            try:
                return ties(*linking, Tree=self.Z, MaxClust=self.k)
            except TooLargeError:
                return None

    @property
    def has_equal_heights(self) -> bool:
        """Whether two merges, other than of identical rows, are at one height to 12 digits."""
        heights = np.sort(self.Z[:, 2])
        return bool((np.diff(heights) < 1e-12 * heights[1:]).any())

    def tie_notice(self, say: Words) -> str:
        """Whether the clusters would change if the rows came in another order."""
        found = self.ties
        if found is None:
            return say("ties.unknown" if self.has_equal_heights else "ties.none_seen")
        if not len(found.merges) and not found.depends:
            return say("ties.none" if found.complete else "ties.none_seen")
        verdict = {True: "ties.depends", False: "ties.harmless", None: "ties.likely"}[found.depends]
        return say(verdict, n=max(len(found.merges), 1), k=self.k, trials=found.trials)

    @property
    def depends_on_tie(self) -> bool | None:
        return self.ties.depends if self.ties else None

    def sentences(self, say: Words) -> tuple[Sentence, Sentence]:
        text = say(
            "method.hier", metric=self.metric_name(say), method=linkage_name(self.method, say)
        )
        method = Sentence(text, "--metric, --method")
        if self.cutoff:
            return method, Sentence(say("k.cutoff", k=self.k, height=self.cutoff))
        return method, self.why_k(say)

    def cautions(self, say: Words) -> Iterator[Sentence]:
        if not self.suits(self.method):
            yield Sentence(say("caution.not_euclidean", method=linkage_name(self.method, say)))
        if (self.Z[1:, 2] < self.Z[:-1, 2] * (1 - 1e-12)).any():
            yield Sentence(say("caution.falling"))
        if self.depends_on_tie:
            yield Sentence(self.tie_notice(say))

    def lines(self) -> list[Line]:
        cut = ("Cutoff", self.cutoff, "Criterion", "distance")
        cut_options = arguments(*(cut if self.cutoff else ("MaxClust", self.k)))
        lines = [self.distance.linkage_line(self.method), Line(f"T = cluster(Z, {cut_options})")]
        if self.memberships:
            ks = arguments(*self.memberships)
            lines.append(Line(f"memberships = cluster(Z, 'MaxClust', [{ks}])"))
        if len(self.labels) <= SAMPLE:
            lines.append(Line(*(f"c = cophenet(Z, {call})" for call in self.distance.pdist_call())))
        leaves = 0 if self.leaves_drawn == len(self.labels) else self.leaves_drawn
        labels = ", 'Labels', names" if saves_names(self) else ""
        return [*lines, Line(f"dendrogram(Z, {leaves}{labels}, 'Orientation', 'right')")]


def linkage_name(method: str, say: Words) -> str:
    """A linkage method, as a reader knows it."""
    key = f"linkage.{method}"
    return say(key if key in say.phrases else "linkage.other", name=method)


def branch_leaders(Z: np.ndarray) -> np.ndarray:
    """An item from each top branch, so that no small cluster slips through a sample."""
    return np.unique(cluster(Z, MaxClust=MOST_K), return_index=True)[1]


def _scan_cuts(data: Data, distance: Distance, Z: np.ndarray, also: Sequence[int]) -> Scan:
    judge, items = judge_sample(data, distance, branch_leaders(Z))

    def cut(k: int) -> tuple[np.ndarray, int]:
        labels = cluster(Z, MaxClust=k)
        return labels[items], int(np.bincount(labels)[1:].min())

    distinct = count_distinct(data.X, MOST_K)
    return scan(judge, cut, distinct, [k for k in also if 2 <= k <= len(data.X)])


def run_hier(
    data: Data,
    metric: str = "euclidean",
    *,
    k: Sequence[int] = (),
    method: str | None = None,
    cutoff: float | None = None,
    exponent: float | None = None,
) -> Hierarchy:
    """Cut the tree of `data` at the height `cutoff`, or into the best of some numbers `k`."""
    distance = Distance(data.pairs or metric, exponent, bool(data.pairs))
    method = method or ("ward" if distance.metric == "euclidean" else "average")
    Z = _link(*distance.linking(data.X, method))
    if not np.isfinite(Z[:, 2]).all():
        raise InputError(
            "matclust:NoDistance",
            f"Some {metric} distances are not finite. Look for a wrong value in the data, or "
            "choose another --metric.",
        )
    scanned = None
    if cutoff is not None:
        labels = cluster(Z, Cutoff=cutoff, Criterion="distance")
        basis = "cutoff"
    elif len(k) == 1:
        labels = cluster(Z, MaxClust=k[0])
        basis = "given"
    else:
        scanned = _scan_cuts(data, distance, Z, k)
        labels = cluster(Z, MaxClust=scanned.best(k))
        basis = "silhouette"
    return Hierarchy(
        command="hier",
        data=data,
        metric=distance.metric,
        labels=labels,
        basis=basis,
        memberships={each: cluster(Z, MaxClust=each) for each in k if len(k) > 1},
        method=method,
        distance=distance,
        cutoff=cutoff,
        Z=Z,
        scanned=scanned,
    )


def _link(*arguments: Any) -> np.ndarray:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            Z = linkage(*arguments)
    except TooLargeError as error:
        raise TooLargeError(
            error.identifier,
            f"{str(error).partition('. ')[0]}. With Euclidean distance, --method ward needs "
            "little memory, and so does matclust kmeans.",
        ) from None
    for warning in caught:
        if not getattr(warning.message, "identifier", "").endswith(_REPORTED):
            warnings.warn(warning.message, stacklevel=1)
    return Z


METHOD = Method(
    run_hier,
    ("k", "cutoff", "method", "exponent"),
    plain_metrics(),
    ("dendrogram.png", "choosing-k.png", "profiles.png"),
    takes_pairs=True,
)
