"""Labels held against k-means: whether they are a fixed point, and what else the run gave."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from matclust.check.arrays.tolerance import is_round
from matclust.check.guessing.sources import Sources, Table, arguments
from matclust.check.guessing.workspace import Attempt, outcome
from matclust.errors import InputError
from matclust.partition._kmeans.data import screen
from matclust.partition._kmeans.metrics import KMEANS_METRICS, Centre, KMeansMetric
from matclust.partition.kmeans import kmeans
from matclust.sampling.seeding import rng
from matclust.stats._agreement import Overlap

_MOST_CLUSTERS = 256
_FEWEST_COLUMNS = {"cosine": 2, "correlation": 3}
_STARTS = list(product((1, 5), (0, 1)))  # Replicates, and the seeds that scripts use most.


class Reruns(NamedTuple):
    """How a fixed point stands beside new runs of kmeans."""

    seeded: str | None  # A call that gives these very labels.
    note: str
    one_off: bool  # It is not the best, and one wrong label in another result would give it.


class Partition:
    """One labelling of one table, under one of k-means' distances."""

    def __init__(self, name: str, labels: np.ndarray, table: Table, measure: KMeansMetric) -> None:
        self.name, self.labels, self.table, self.measure = name, labels, table, measure
        if table.X.shape[1] < _FEWEST_COLUMNS.get(measure.name, 1):
            raise InputError("matclust:Undecided", "With so few columns, rows differ only in sign.")
        rows, kept, _ = screen(np.ascontiguousarray(table.X), measure)
        self._distance = _distance(measure)
        self.kept = ~np.isnan(labels)
        if (self.kept != (True if kept is None else kept)).any():
            raise InputError("matclust:MissingData", "The labels skip other rows than the data.")
        self.rows, self.codes = rows.astype(np.float64), labels[self.kept].astype(np.int64) - 1
        self.k = int(self.codes.max()) + 1
        middle = np.median if measure.centre is Centre.MEDIAN else np.mean
        self.centres = np.array([middle(self.rows[self.codes == j], 0) for j in range(self.k)])
        D = measure.distances(self.rows, self.centres)
        own = D[np.arange(len(D)), self.codes]
        self.totals = np.bincount(self.codes, own)
        # The rows that are nearer to another centre. At a fixed point there is none.
        self._slack = 1e-5 if table.X.itemsize == 4 else 1e-9
        astray = ~(own <= D.min(axis=1) + self._slack * own)
        alike = (np.ptp(self.centres, axis=0) <= self._slack * np.ptp(self.rows, axis=0)).all()
        as_near = np.count_nonzero(own[:, None] * (1 + self._slack) >= D)
        if alike or (not astray.any() and as_near > 1.5 * len(D)):
            raise InputError("matclust:Undecided", "Here any labels would be a fixed point.")
        self.strays = np.flatnonzero(self.kept)[astray]

    @property
    def plain(self) -> bool:
        """Whether this is the default distance, on a variable as it stands."""
        return self.table.saved and not self._distance

    @property
    def usual(self) -> bool:
        """Whether it departs from that in one way at most."""
        return self.table.saved or not self._distance

    def call(self, start: str | None = None) -> str:
        """The call of `kmeans` from the variable `start`, without its closing bracket."""
        text = f"kmeans({self.table.text}, {self.k}{arguments(*self._distance)}"
        return text if start is None else f"{text}, 'Start', {start}"

    def outputs(self, shape: tuple[int, ...], start: str | None) -> Iterator[Attempt]:
        """What kmeans would give beside these labels, in a variable of that shape."""
        inputs, role = (*self.table.inputs, self.name), "kmeans statistic"
        call, rows = self.call(start), (self.name, 0)
        if shape == self.centres.shape:
            yield Attempt("centroids", f"{call}, nargout=2)[1]", inputs, self.centres.view, rows)
        if shape in ((self.k, 1), (1, self.k)):
            yield Attempt(role, f"{call}, nargout=3)[2]", inputs, self.totals.view, rows)
        if shape == (len(self.labels), self.k):
            yield Attempt(role, f"{call}, nargout=4)[3]", inputs, self._distances, (self.name, 1))
        if shape == (1, 1) and not is_round(self.totals.sum(keepdims=True)):
            yield Attempt(role, f"{call}, nargout=3)[2].sum()", inputs, self.totals.sum)

    def _distances(self) -> np.ndarray:
        D = np.full((len(self.labels), self.k), np.nan)
        D[self.kept] = self.measure.distances(self.rows, self.centres)
        return D

    @cached_property
    def reruns(self) -> Reruns:
        """What kmeans gives here, from a few seeds. The random stream is left as it was."""
        before, seeded, least, one_off = rng(), None, np.inf, False
        try:
            for replicates, seed in _STARTS:
                rng(seed)
                rest = ("Replicates", replicates) if replicates > 1 else ()
                idx, _, sumd = kmeans(self.table.X, self.k, *self._distance, *rest)
                least = min(least, float(sumd.sum()))
                one_off |= len(Overlap.of(self.labels, idx).moved()) == 1
                if seeded is None and np.array_equal(idx, self.labels, equal_nan=True):
                    seeded = f"rng({seed}); {self.call()}{arguments(*rest)})"
        finally:
            rng(before)
        total, starts = float(self.totals.sum()), sum(count for count, _ in _STARTS)
        as_good = total <= least * (1 + self._slack)
        verdict = "none has less" if as_good else f"one has {least:.6g}, so this is a local optimum"
        note = f"A fixed point, with total distance {total:.6g}. Of {starts} new starts, {verdict}."
        return Reruns(seeded, note, one_off and not as_good)


def partitions(sources: Sources, name: str) -> list[Partition]:
    """The labels in `name`, on each table and under each distance that can take them."""
    labels = sources.workspace.labels[name]
    if not 1 < (k := np.nanmax(labels)) <= _MOST_CLUSTERS:
        return []
    tables = [
        table
        for table in sources.tables(name, len(labels))
        if table.inputs[0] not in sources.workspace.labels and table.X.shape[1] < 10 * len(labels)
        if not _decides(sources.workspace.arrays[table.inputs[0]], labels, k)
    ]
    each = product(KMEANS_METRICS.values(), tables)
    found = (outcome(partial(Partition, name, labels, table, measure)) for measure, table in each)
    return [partition for partition in found if partition]


def implied_partitions(sources: Sources, name: str) -> Iterator[Partition]:
    """The labels that `name`, taken for centroids, gives the rows of each saved table."""
    C = sources.workspace.arrays[name].astype(np.float64)

    def implied(table: Table, measure: KMeansMetric) -> Partition | None:
        rows, kept, _ = screen(np.ascontiguousarray(table.X), measure)
        labels, nearest = np.full(len(table.X), np.nan), measure.distances(rows, C).argmin(axis=1)
        labels[slice(None) if kept is None else kept] = nearest + 1
        return Partition(name, labels, table, measure) if len(set(nearest)) == len(C) else None

    if not 1 < len(C) <= _MOST_CLUSTERS:
        return
    for measure, table in product(KMEANS_METRICS.values(), sources.parts(name, C.shape[1], axis=1)):
        suits = table.saved and len(table.X) >= 2 * len(C)
        if suits and (partition := outcome(partial(implied, table, measure))):
            yield partition


def _distance(measure: KMeansMetric) -> tuple[str, ...]:
    return ("Distance", measure.name) if measure.name != "sqeuclidean" else ()


def _decides(X: np.ndarray, labels: np.ndarray, k: float) -> bool:
    """Whether X looks like the distances to the centres, and so cannot vouch for the labels."""
    return (
        X.shape == (len(labels), k)
        and not (X < 0).any()
        and (X.argmin(axis=1) + 1 == labels).mean() > 0.9
    )
