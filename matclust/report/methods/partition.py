"""What the methods share that fit k centres: one search for k, and one kind of result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from matclust import rng
from matclust._runtime.progress import Progress
from matclust.errors import InputError
from matclust.report.choice import MOST_K, SAMPLE, Judge, Scan, count_distinct, scan
from matclust.report.clustering import Clustering, Line, Sentence
from matclust.report.dataset.data import Data
from matclust.report.distances import Distance, judge_sample
from matclust.report.words import Words


@dataclass(frozen=True)
class Fit:
    """A method's answer for one k."""

    idx: np.ndarray
    centres: np.ndarray
    outputs: Mapping[str, np.ndarray]  # The other results, under their names in MATLAB.
    measures: Mapping[str, float]  # The evidence for this k. The first is plotted.
    settings: Mapping[str, Any] = field(default_factory=dict)  # What the fit chose for itself.
    distances: np.ndarray | None = None  # From each item to each centre, if the items are few.
    degrees: np.ndarray | None = None  # How far each item belongs to each cluster, from 0 to 1.
    medoids: np.ndarray | None = None  # The items that are the centres, from 0.

    @property
    def smallest(self) -> int:
        """The size of the smallest cluster, which may be 0."""
        return int(np.bincount(self.idx, minlength=len(self.centres) + 1)[1:].min())


@dataclass(frozen=True)
class Search(ABC):
    """How a method is run. Every k starts from the seed, so that it can be repeated alone."""

    command: ClassVar[str]
    hint: ClassVar[str]  # The options that change the method.
    sample: ClassVar[int] = SAMPLE  # The items on which values of k are compared.
    criterion: ClassVar[str] = "silhouette"  # Or a measure, of which the lowest is best.

    metric: str
    seed: int = 0

    @abstractmethod
    def call(self, X: np.ndarray, k: int) -> Fit:
        """Run the method."""

    @abstractmethod
    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        """The statements that repeat `call`."""

    def fit(self, X: np.ndarray, k: int) -> Fit:
        """Run the method from the seed."""
        before = rng(self.seed, nargout=1)
        try:
            return self.call(X, k)
        finally:
            rng(before)

    def choose(self, compared: Comparison, among: Sequence[int]) -> tuple[int, str]:
        """The best k, and what settled it."""
        return compared.scan.best(among), "silhouette"

    @classmethod
    def run(cls, data: Data, metric: str, *, k: Sequence[int] = (), **settings: Any) -> Partition:
        """Split `data` into the best of some numbers `k` of clusters, or of the usual ones."""
        return _partition(data, cls(metric, **settings), k)


class Comparison(NamedTuple):
    """A method's answers for several values of k."""

    scan: Scan
    fits: dict[int, Fit]
    judge: Judge

    def lowest(self, measure: str, among: Sequence[int] = ()) -> int:
        """The k with the lowest `measure`, of those whose clusters all have members."""
        ks = [k for k in among or self.fits if k in self.fits]
        return min(ks, key=lambda k: (not self.fits[k].smallest, self.fits[k].measures[measure]))


@dataclass(frozen=True, kw_only=True)
class Partition(Clustering):
    """K clusters about their centres."""

    search: Search
    fit: Fit
    compared: Comparison | None

    def arrays(self) -> dict[str, np.ndarray]:
        return {"idx": self.labels, **self.fit.outputs}

    def settings(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self.search).items() if name != "metric"}
        return given | dict(self.fit.settings)

    @cached_property
    def comparison(self) -> Comparison:
        """The evidence that chose k, or the same for a k that was given."""
        return self.compared or _compare(self.data, self.search, [self.k])

    @property
    def scan(self) -> Scan:
        return self.comparison.scan

    def sentences(self, say: Words) -> tuple[Sentence, Sentence]:
        fields = self.settings() | {"metric": self.metric_name(say)}
        fields |= {name: say(f"{name}.{value}") for name, value in self.fit.settings.items()}
        method = Sentence(say(f"method.{self.command}", **fields), self.search.hint)
        if self.basis in ("given", "silhouette"):
            return method, self.why_k(say)
        ks = sorted(self.memberships or self.scan.trials)
        lowest = self.comparison.lowest(self.search.criterion, ks)
        value = self.comparison.fits[lowest].measures[self.search.criterion]
        text = say(f"k.{self.basis}", k=self.k, ks=say.span(ks), lowest=lowest, value=value)
        return method, Sentence(say.sentences(text, self.sample_note(say, self.scan.sampled)), "-k")

    def lines(self) -> list[Line]:
        return [Line(f"rng({self.search.seed})"), *self.search.lines(self.data.X, self.fit)]


def variances(X: np.ndarray) -> np.ndarray:
    """Of the columns, for a method that cannot work where squares overflow or underflow."""
    if not 1e-140 < np.ptp(X, axis=0).max() < 1e140:
        raise InputError(
            "matclust:Overflow", "The raw values are too large or too small to square. Scale them."
        )
    return X.var(axis=0, ddof=1)


def compare_ks(judge: Judge, search: Search, also: Sequence[int] = ()) -> Comparison:
    """Fit the judge's items for each usual k, and for `also`."""
    fits: dict[int, Fit] = {}
    distinct = count_distinct(judge.X, max([MOST_K, *also]))
    also = [k for k in also if 2 <= k <= distinct]
    with Progress("choosing k", sum({*judge.usual_ks(distinct), *also})) as progress:

        def partition(k: int) -> tuple[np.ndarray, int]:
            fits[k] = search.fit(judge.X, k)
            progress.reach(sum(fits))
            return fits[k].idx, fits[k].smallest

        # The silhouette cannot judge a single cluster.
        least = 2 if search.criterion == "silhouette" else 1
        return Comparison(scan(judge, partition, distinct, also, least), fits, judge)


def _compare(data: Data, search: Search, also: Sequence[int]) -> Comparison:
    X = data.X
    # With the first item, and the first that differs from it, a sample is never all one point.
    needed = [0, (X[0] != X).argmax() // X.shape[1], *_dominant_outliers(data)]
    judge, _ = judge_sample(data, Distance(search.metric), needed, search.sample)
    return compare_ks(judge, search, also)


def _dominant_outliers(data: Data) -> np.ndarray:
    """Those so far out that they take a centre of their own, which a sample must allow for."""
    if not len(data.outliers):
        return data.outliers
    X = data.X / np.abs(data.X).max()
    squares = np.square(X - X.mean(axis=0)).sum(axis=1)
    return data.outliers[squares[data.outliers] > 0.03 * squares.sum()]


def _partition(data: Data, search: Search, ks: Sequence[int]) -> Partition:
    X = data.X
    most = max([*ks] or [2])
    if (distinct := count_distinct(X, most)) < most:
        raise InputError(
            "matclust:TooManyClusters",
            f"There cannot be {most} clusters, because only {distinct} of the "
            f"{'variables' if data.by_variables else 'rows'} are different.",
        )
    compared = None if len(ks) == 1 else _compare(data, search, ks)
    k, basis = search.choose(compared, ks) if compared else (ks[0], "given")
    known = compared.fits if compared and compared.scan.sampled == len(X) else {}
    fits = {each: known.get(each) or search.fit(X, each) for each in sorted({k, *ks})}
    if not fits[k].smallest:
        raise InputError(
            "matclust:EmptyCluster",
            f"Only {len(set(fits[k].idx.tolist()))} of the {k} clusters got any members. Give a "
            "smaller -k, or use matclust kmeans.",
        )
    return Partition(
        command=search.command,
        data=data,
        metric=search.metric,
        labels=fits[k].idx,
        basis=basis,
        memberships={each: fits[each].idx for each in ks if len(ks) > 1},
        search=search,
        fit=fits[k],
        compared=compared,
    )
