"""`matclust fcm`: fuzzy c-means. An item is labelled by its highest membership."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from matclust import fcm
from matclust.errors import InputError
from matclust.partition._fcm import xie_beni
from matclust.report.choice import sample
from matclust.report.clustering import Line, Method
from matclust.report.dataset.data import Data
from matclust.report.methods.partition import Fit, Partition, Search, variances
from matclust.report.recipe import arguments

_EXPONENTS = (2.0, 1.5, 1.2, 1.1, 1.05)
_LEAST_COEFFICIENT = 0.55  # Two centres in one place give 0.5.


@dataclass(frozen=True)
class FuzzyCMeans(Search):
    """One run of `fcm`, with Bezdek's partition coefficient and the Xie-Beni index."""

    command = "fcm"
    hint = "--fuzziness, --seed"
    sample = 2000

    fuzziness: float = 2.0

    @classmethod
    def run(cls, data: Data, metric: str, **options: Any) -> Partition:
        if "fuzziness" not in options:
            options["fuzziness"] = cls.usual_fuzziness(data.X[sample(len(data.X), cls.sample)])
        return super().run(data, metric, **options)

    @classmethod
    def usual_fuzziness(cls, X: np.ndarray) -> float:
        """2, unless that draws the centres together, as it does on many variables."""
        for fuzziness in _EXPONENTS if np.ptp(X, axis=0).any() else _EXPONENTS[:1]:
            fit = cls("sqeuclidean", fuzziness=fuzziness).fit(X, 2)
            if fit.measures["partition_coefficient"] > _LEAST_COEFFICIENT:
                break
        return fuzziness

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
