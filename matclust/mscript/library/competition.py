"""Competitive layers, and their transfer functions."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from matclust.mscript.library._args import invalid, matrix
from matclust.mscript.library.neural import TRAINING, Network, samples_of
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cell, normal, to_float, to_int


@dataclass(eq=False)
class CompetitiveLayer(Network):
    """Neurons with no neighbours. One that seldom wins gets a larger bias, its conscience."""

    rate: float = 0.01
    conscience_rate: float = 0.001
    shares: np.ndarray = field(default_factory=lambda: np.ones(1))  # Of recent wins.

    def biases(self) -> np.ndarray:
        return math.e / self.shares

    def properties(self) -> dict[str, Value]:
        biases = cell([self.biases()[:, None]])
        return super().properties() | {"name": "Competitive Neural Network", "b": biases}

    def nearest(self, samples: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist

        return (self.biases() - cdist(samples, self.weights)).argmax(axis=1)

    def trained(self, x: Value, session: Session) -> Network:
        """By Kohonen's rule, one sample at a time, from the middle of the data."""
        session.notice(
            "The competitive layer's weights and cluster numbers are not MATLAB's.",
            "竞争网络的权值和类别编号与 MATLAB 不同。",
        )
        samples, shares = samples_of(x), self.shares.copy()
        middle = (samples.min(axis=0) + samples.max(axis=0)) / 2
        is_trained = self.weights.shape[1] == len(middle)
        weights = self.weights.copy() if is_trained else np.tile(middle, (len(shares), 1))
        shuffler = np.random.default_rng(0)
        for _ in range(to_int(self.training["epochs"])):
            for sample in shuffler.permutation(samples):
                gaps = sample - weights
                winner = (math.e / shares - np.sqrt(np.vecdot(gaps, gaps))).argmax()
                weights[winner] += self.rate * gaps[winner]
                shares *= 1 - self.conscience_rate
                shares[winner] += self.conscience_rate
        return replace(self, weights=weights, shares=shares)


def competlayer(count: Value = 5.0, rate: Value = 0.01, conscience: Value = 0.001) -> Network:
    n = to_int(count)
    if n < 1:
        raise invalid("A layer needs at least one neuron.", "网络至少需要一个神经元。")
    check_size((n, n))
    places = np.column_stack([np.arange(n), np.zeros(n)])
    return CompetitiveLayer(
        [n],
        places,
        np.abs(places[:, :1] - places[:, 0]),
        ordering_steps=0,
        first_radius=0,
        weights=np.zeros((n, 0)),
        training=TRAINING | {"epochs": 1000.0},
        rate=to_float(rate),
        conscience_rate=to_float(conscience),
        shares=np.full(n, 1 / n),
    )


def softmax(x: Value) -> Value:
    powers = np.exp(matrix(x) - matrix(x).max(axis=0))
    return powers / powers.sum(axis=0)


def newc(ranges: Value, *args: Value) -> Network:
    """The older form, whose neurons start at the middle of each row's range."""
    layer = competlayer(*args)
    middle = (matrix(ranges).min(axis=1) + matrix(ranges).max(axis=1)) / 2
    return replace(layer, weights=np.tile(middle, (len(layer.places), 1)))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "compet": lambda x: normal(np.eye(len(matrix(x)))[:, matrix(x).argmax(axis=0)]),
}
