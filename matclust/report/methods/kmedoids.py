"""`matclust kmedoids`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from matclust import kmedoids
from matclust.report.clustering import Line, Method, plain_metrics
from matclust.report.distances import Distance
from matclust.report.methods.partition import Fit, Search


@dataclass(frozen=True)
class KMedoids(Search):
    """The best of several runs of `kmedoids`."""

    command = "kmedoids"
    hint = "--metric, --replicates, --seed"
    sample = 1000

    replicates: int = 3

    def call(self, X: np.ndarray, k: int) -> Fit:
        [idx, C, sumd, D, midx] = kmedoids(X, k, Distance=self.metric, Replicates=self.replicates)
        outputs = {"C": C, "sumd": sumd, "midx": midx}
        return Fit(idx, C, outputs, {"total": float(sumd.sum())}, distances=D, medoids=midx - 1)

    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        start = f"[idx, C, sumd, D, midx] = kmedoids(X, {len(fit.centres)}, 'Distance'"
        end = f"'Replicates', {self.replicates})"
        return [Line(*(f"{start}, {code}, {end}" for code in Distance(self.metric).code()))]


METHOD = Method(KMedoids.run, ("k", "replicates", "seed"), plain_metrics())
