"""`matclust dbscan`, with its radius read from the k-distance curve (Ester et al. 1996)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import Any

import numpy as np

from matclust import dbscan, pdist2
from matclust.errors import InputError
from matclust.report.choice import PAIRS_SAMPLE, Scan, Trial, sample
from matclust.report.clustering import Clustering, Line, Method, Sentence, plain_metrics
from matclust.report.dataset.data import Data
from matclust.report.distances import Distance, judge_sample
from matclust.report.recipe import arguments
from matclust.report.words import Words

# If the knee leaves one cluster, the radius is lowered until these shares of the rows are core.
_CORE_SHARES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3)
_MOST_MIN_POINTS = 20
_REAL_SHARE = 0.05  # A second cluster counts if it has this share of the rows.


@dataclass(frozen=True, kw_only=True)
class Density(Clustering):
    """Dense regions, and the noise between them."""

    radius: float
    radius_from: str  # 'given', 'knee' or 'lowered'.
    min_points: int
    core: np.ndarray
    curve: np.ndarray  # The k-distances of a sample, rising.

    def arrays(self) -> dict[str, np.ndarray]:
        return {"idx": self.labels, "corepts": self.core}

    def settings(self) -> dict[str, Any]:
        return {
            "radius": self.radius,
            "radius_from": self.radius_from,
            "min_points": self.min_points,
        }

    @cached_property
    def scan(self) -> Scan:
        silhouette, sampled = self.mean_silhouette(self.labels)
        return Scan({self.k: Trial(silhouette, np.nan)}, {self.k: self.sizes.min()}, sampled)

    def mean_silhouette(self, labels: np.ndarray) -> tuple[float, int]:
        """Of the items that are not noise; and the size of the sample that was measured."""
        judge, items = judge_sample(self.data, Distance(self.metric, None, bool(self.data.pairs)))
        clustered = np.where(labels > 0, labels, np.nan)[items]
        return judge.mean_silhouette(clustered) if (clustered > 1).any() else np.nan, len(items)

    def at_radius(self, radius: float) -> np.ndarray:
        """The labels that another radius gives."""
        return _dbscan(self.data, self.metric, radius, self.min_points)[0]

    def sentences(self, say: Words) -> tuple[Sentence, Sentence]:
        method = say("method.dbscan", metric=self.metric_name(say), n=self.min_points)
        radius = say(f"radius.{self.radius_from}", radius=self.radius)
        found = say("k.density", k=self.k, noise=self.noise)
        return (
            Sentence(method, "--metric, --min-points"),
            Sentence(say.sentences(radius, found), "--radius"),
        )

    def cautions(self, say: Words) -> Iterator[Sentence]:
        if self.k == 1 and self.radius_from != "given":
            yield Sentence(say("caution.no_gap"))

    def lines(self) -> list[Line]:
        start = f"[idx, corepts] = dbscan(X, {arguments(self.radius, self.min_points)}, 'Distance'"
        codes = ["'precomputed'"] * 2 if self.data.pairs else Distance(self.metric).code()
        return [Line(*(f"{start}, {code})" for code in codes))]


def _dbscan(data: Data, metric: str, radius: float, least: int) -> tuple[np.ndarray, np.ndarray]:
    distance = "precomputed" if data.pairs else metric
    [idx, core] = dbscan(data.X, radius, least, Distance=distance)
    return idx, core


def k_distances(data: Data, metric: str, min_points: int) -> np.ndarray:
    """For a sample of the items, the least radius at which each is a core point; rising."""
    items = sample(len(data.X), PAIRS_SAMPLE)
    if data.pairs:
        return np.sort(np.sort(data.X[items])[:, min_points - 1])
    return np.sort(pdist2(data.X, data.X[items], metric, Smallest=min_points, nargout=1)[-1])


def knee(curve: np.ndarray) -> float:
    """The point of a rising curve that is farthest below the line between its ends.

    >>> knee(np.array([1.0, 1.1, 1.2, 1.3, 5.0, 9.0]))
    1.3
    """
    below = np.linspace(curve[0], curve[-1], len(curve)) - curve
    return float(curve[len(curve) - 1 - below[::-1].argmax()])


def _radii(curve: np.ndarray) -> list[float]:
    """The knee, and lower points of the curve. Each is rounded up, off any distance that recurs."""
    top = knee(curve[len(curve) // 2 :])  # A lower knee is the end of the densest cluster.
    lower = [curve[int(share * len(curve))] for share in _CORE_SHARES]
    # Where most rows are repeated, only identical rows are to be neighbours.
    tiny = 0.5 * curve[curve > 0].min() if curve.any() else 1e-12
    radii = [max(radius, tiny) for radius in (top, *lower) if radius <= top]
    return list(dict.fromkeys(float(f"{1.005 * radius:.3g}") for radius in radii))


def _usual_min_points(n: int, dimension: int) -> int:
    """Twice the dimension (Sander et al. 1998). It grows with n, or chance gaps split clusters."""
    wanted = min(max(2 * dimension, round(2 * log(n))), _MOST_MIN_POINTS, n // 10)
    return max(wanted, 3 if n >= 9 else 2)


def run_dbscan(
    data: Data, metric: str, *, radius: float | None = None, min_points: int | None = None
) -> Density:
    """Find the dense regions of `data`."""
    metric = data.pairs or metric
    n = len(data.X)
    least = min_points or _usual_min_points(n, 1 if data.pairs else data.X.shape[1])
    if least > n:
        raise InputError(
            "matclust:TooFewRows", f"--min-points is {least}, but there are only {n:,} to cluster."
        )
    curve = k_distances(data, metric, least)
    first, *lower = _radii(curve) if radius is None else [radius]
    labels, core = _dbscan(data, metric, first, least)
    chosen = first
    radius_from = "knee" if radius is None else "given"
    if not _is_split(labels):
        for other in lower:
            found = _dbscan(data, metric, other, least)
            if _is_split(found[0]):
                (labels, core), chosen, radius_from = found, other, "lowered"
                break
    if labels.max() < 1:
        raise InputError(
            "matclust:AllNoise",
            f"With --radius {chosen:g} every row is noise. Give a radius of {curve[0]:.3g} or "
            "more, or none.",
        )
    return Density(
        command="dbscan",
        data=data,
        metric=metric,
        labels=labels,
        basis="density",
        radius=chosen,
        radius_from=radius_from,
        min_points=least,
        core=core,
        curve=curve,
    )


def _is_split(labels: np.ndarray) -> bool:
    sizes = np.bincount(labels.clip(0))[1:]
    return int((sizes >= _REAL_SHARE * len(labels)).sum()) > 1


METHOD = Method(
    run_dbscan,
    ("radius", "min_points"),
    plain_metrics(),
    ("scatter.png", "k-distance.png", "profiles.png"),
    takes_pairs=True,
)
