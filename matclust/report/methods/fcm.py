"""`matclust fcm`: fuzzy c-means. An item is labelled by its highest membership."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from matclust import fcm
from matclust.errors import InputError
from matclust.partition._fcm import xie_beni
from matclust.report.clustering import Line, Method
from matclust.report.methods.partition import Fit, Search, variances
from matclust.report.recipe import arguments


@dataclass(frozen=True)
class FuzzyCMeans(Search):
    """One run of `fcm`, with Bezdek's partition coefficient and the Xie-Beni index."""

    command = "fcm"
    hint = "--fuzziness, --seed"
    sample = 2000

    fuzziness: float = 2.0

    def options(self, X: np.ndarray) -> list[float]:
        """The options of `fcm`. Its test of convergence is absolute, so it is scaled to X."""
        least_improvement = float(f"{1e-8 * len(X) * variances(X).sum():.0e}")
        return [self.fuzziness, 1000, least_improvement, 0]

    def call(self, X: np.ndarray, k: int) -> Fit:
        if k == 1:  # `fcm` starts at two clusters.
            raise InputError("matclust:Usage", "Fuzzy c-means needs -k 2 or more.")
        [centers, U, objective] = fcm(X, k, self.options(X))
        measures = {
            "objective": float(objective[-1]),
            "partition_coefficient": float(np.square(U).sum() / len(X)),
            "xie_beni": xie_beni(float(objective[-1]), centers, len(X)),
        }
        return Fit(
            U.argmax(axis=0) + 1, centers, {"centers": centers, "U": U}, measures, degrees=U.T
        )

    def lines(self, X: np.ndarray, fit: Fit) -> list[Line]:
        return [
            Line(f"[centers, U] = fcm(X, {len(fit.centres)}, [{arguments(*self.options(X))}])"),
            Line("[~, idx] = max(U)", "idx = U.argmax(axis=0) + 1"),
        ]


METHOD = Method(FuzzyCMeans.run, ("k", "fuzziness", "seed"), ["sqeuclidean"])
