"""How far the clusters differ on each variable, by one-way analysis of variance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from matclust.report.clustering import Clustering


class Anova(NamedTuple):
    """Tables have a row for each cluster; vectors an entry for each variable. Noise is left out."""

    means: np.ndarray
    deviations: np.ndarray  # NaN for a cluster of one.
    F: np.ndarray  # NaN where it is undefined, and Inf where no cluster has any spread.
    p: np.ndarray
    explained: np.ndarray  # Eta squared: the share of the variance that is between clusters.
    between: int  # The degrees of freedom.
    within: int


def anova(result: Clustering) -> Anova:
    """From the z-scores, whose squares cannot overflow."""
    from scipy.special import fdtrc

    scores, _, deviation = result.data.scores
    clustered = result.labels > 0
    n = int(clustered.sum())
    sizes = result.sizes[:, None]
    centres = result.sums(scores) / sizes
    squares = result.sums(np.square(scores - centres[(result.labels - 1).clip(0)]))
    squares[squares < 1e-24 * sizes] = 0  # What rounding leaves of no spread.
    between_squares = (sizes * np.square(centres - scores[clustered].mean(axis=0))).sum(axis=0)
    between_squares[between_squares < 1e-24 * n] = 0
    within_squares = squares.sum(axis=0)
    between, within = result.k - 1, n - result.k
    with np.errstate(divide="ignore", invalid="ignore"):
        F = (between_squares / between) / (within_squares / within)
        deviations = np.sqrt(squares / (sizes - 1)) * deviation
        explained = between_squares / (between_squares + within_squares)
    means = result.data.from_scores(centres)
    return Anova(means, deviations, F, fdtrc(between, within, F), explained, between, within)
