"""What every clustering command has: its record, its result, and the checks of its data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from matclust.distance._metrics import METRICS
from matclust.errors import InputError

if TYPE_CHECKING:
    from matclust.report.choice import Scan
    from matclust.report.dataset.data import Data
    from matclust.report.words import Words

NOISE = -1


class Method(NamedTuple):
    """A clustering command. Its phrases are `method.NAME`, `page.NAME` and `formula.NAME`."""

    run: Callable[..., Clustering]  # From the data, the metric and the options that were given.
    options: tuple[str, ...]  # From `cli.options.METHOD_OPTIONS`.
    metrics: Sequence[str]  # The first is the default.
    pictures: tuple[str, ...] = ("scatter.png", "choosing-k.png", "profiles.png")
    takes_pairs: bool = False  # Whether it can cluster a table of distances.


class Sentence(NamedTuple):
    """A fact about the run, and the option that would change it."""

    text: str
    option: str = ""


class Line(NamedTuple):
    """A statement in MATLAB and in Python, which mostly spell it alike."""

    matlab: str
    python: str | None = None


@dataclass(frozen=True, kw_only=True)
class Clustering(ABC):
    """The items of `data` in clusters."""

    command: str
    data: Data
    metric: str
    labels: np.ndarray  # From 1, or NOISE.
    basis: str  # What settled k: 'given', 'cutoff', 'silhouette', 'bic', 'overlap' or 'density'.
    memberships: Mapping[int, np.ndarray] = field(default_factory=dict)  # For a range of k.

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many items each cluster has."""
        return np.bincount(self.labels.clip(0))[1:]

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.sizes)

    @property
    def noise(self) -> int:
        """How many items are in no cluster."""
        return len(self.labels) - int(self.sizes.sum())

    def members(self, cluster: int) -> np.ndarray:
        """The items in a cluster, whose number counts from 1."""
        return np.flatnonzero(self.labels == cluster)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Each cluster's column sums, of `values` that have a row for each item."""
        labels = self.labels.clip(0)
        return np.column_stack([np.bincount(labels, column)[1:] for column in values.T])

    def by_row(self, labels: np.ndarray) -> np.ndarray:
        """The items' labels for each row of the table, with NaN for one that is not used."""
        if self.data.by_variables:
            return labels.astype(np.float64)
        spread = np.full(len(self.data.table), np.nan)
        spread[self.data.complete] = labels
        return spread

    @property
    def depends_on_tie(self) -> bool | None:
        """Whether the order of the rows decides the clusters, where that is proved."""
        return None

    @property
    def length_metric(self) -> str:
        """The distance that single pairs are reported in. As in SPSS, k-means' is not squared."""
        return "euclidean" if self.metric == "sqeuclidean" else self.metric

    @property
    def silhouette_metric(self) -> str:
        """The distance that silhouettes are measured in."""
        return silhouette_metric(self.metric)

    @property
    @abstractmethod
    def scan(self) -> Scan:
        """The partitions that were tried. It is worked out when first needed."""

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """The results, under their usual names in MATLAB."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The choices that only this kind of clustering has."""

    @abstractmethod
    def sentences(self, say: Words) -> tuple[Sentence, Sentence]:
        """What the method was, and why there are k clusters."""

    @abstractmethod
    def lines(self) -> list[Line]:
        """The statements that lead from X to the clusters."""

    def cautions(self, say: Words) -> Iterator[Sentence]:
        """What a reader should know of this method's result."""
        return iter(())

    def metric_name(self, say: Words, metric: str = "") -> str:
        """The distance, as a reader knows it."""
        metric = metric or self.metric
        key = f"metric.{metric}" if f"metric.{metric}" in say.phrases else "metric.other"
        return say(key, name=metric, p=self.settings().get("exponent") or 2)

    def why_k(self, say: Words) -> Sentence:
        """Why there are k clusters, where k was given or chosen by the silhouette."""
        if self.basis == "given":
            return Sentence(say("k.given", k=self.k))
        ks = sorted(self.memberships or self.scan.trials)
        if len(ks) == 1 or np.isnan((trial := self.scan.trials[self.k]).score):
            return Sentence(say("k.few", k=self.k), "-k")
        text = say("k.silhouette", k=self.k, ks=say.span(ks), silhouette=trial.silhouette)
        return Sentence(say.sentences(text, self.sample_note(say, self.scan.sampled)), "-k")

    def sample_note(self, say: Words, sampled: int) -> str:
        """That a figure comes from a sample, if that is so."""
        return say("page.sampled", n=sampled) if sampled < len(self.labels) else ""


def plain_metrics() -> list[str]:
    """The distances that need nothing but the rows."""
    return [name for name, spec in METRICS.items() if spec.on_command_line]


def silhouette_metric(metric: str) -> str:
    """Euclidean clusters are judged by squared distances: MATLAB's default, and linear in time."""
    return "sqeuclidean" if metric in ("euclidean", "squaredeuclidean") else metric


def require_k(data: Data, k: int) -> None:
    """Refuse more clusters than there are items."""
    if k > len(data.X):
        items = "variables" if data.by_variables else "complete rows"
        raise InputError(
            "matclust:TooManyClusters", f"-k is {k}, but there are only {len(data.X):,} {items}."
        )


def require_distances(data: Data, metric: str) -> None:
    """Refuse, by its name in the file, an item or a variable that `metric` cannot measure."""
    if (spec := METRICS.get(metric)) is None:
        return
    X = data.X
    if (outside := spec.domain.outside(X)).any():
        refuse_item(data, metric, outside, spec.domain.fault)
    if spec.scales_columns and (flat := (X[0] == X).all(axis=0)).any():
        which = "a row" if data.by_variables else f"the column {data.titles[flat.argmax()]!r}"
        raise InputError(
            "matclust:NoDistance",
            f"The {metric} distance cannot be used, because {which} is constant. Leave it out, or "
            "choose another --metric.",
        )


def refuse_item(data: Data, metric: str, faulty: np.ndarray, fault: str) -> None:
    """Name the first of the `faulty` items."""
    scaled = " That is after scaling, which --raw turns off." if data.scale != "none" else ""
    raise InputError(
        "matclust:NoDistance",
        f"The {metric} distance cannot be used, because {data.describe(int(faulty.argmax()))} "
        f"{fault}.{scaled} Choose another --metric.",
    )
