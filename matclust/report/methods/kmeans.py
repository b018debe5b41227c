"""`matclust kmeans`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust import kmeans
from matclust.partition._kmeans.metrics import KMEANS_METRICS
from matclust.report.choice import SAMPLE
from matclust.report.clustering import Line, Method, refuse_item
from matclust.report.dataset.data import Data
from matclust.report.methods.partition import Fit, Partition, Search
from matclust.report.recipe import name_values


@dataclass(frozen=True)
class KMeans(Search):
    """The best of several runs of `kmeans`."""

    command = "kmeans"
    hint = "--metric, --replicates, --seed"

    replicates: int = 10

    def options(self) -> dict[str, Any]:
        """The options of `kmeans`."""
        return {"Distance": self.metric, "Replicates": self.replicates, "MaxIter": 1000}

    @classmethod
    def run(cls, data: Data, metric: str, **options: Any) -> Partition:
        if metric == "hamming" and (other := ((data.X != 0) & (data.X != 1)).any(axis=1)).any():
            refuse_item(data, metric, other, "has a value other than 0 and 1")
        return super().run(data, metric, **options)

    def call(self, X: np.ndarray, k: int) -> Fit:
        idx, C, sumd, *D = kmeans(X, k, nargout=4 if len(X) <= SAMPLE else 3, **self.options())
        measures = {"total": float(sumd.sum())}
        return Fit(idx, C, {"C": C, "sumd": sumd}, measures, distances=D[0] if D else None)

    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        options = name_values(self.options())
        return [Line(f"[idx, C, sumd] = kmeans(X, {len(fit.centres)}, {options})")]


METHOD = Method(KMeans.run, ("k", "replicates", "seed", "scheduler"), list(KMEANS_METRICS))
