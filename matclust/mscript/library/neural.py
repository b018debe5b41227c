"""Self-organizing maps, trained by Kohonen's batch algorithm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

import matclust
from matclust.mscript.library._args import (
    at_most,
    choice,
    invalid,
    is_empty,
    matrix,
    method_only,
    split_options,
    whole_numbers,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, cell, normal, to_int

_METRICS = {"dist": "euclidean", "mandist": "cityblock", "boxdist": "chebychev"}
_SPELLINGS = {"iw": "IW", "trainparam": "trainParam"}
TRAINING = {"epochs": 200.0, "show": 25.0, "showWindow": True, "showCommandLine": False}


@dataclass(eq=False)
class Network(Record):
    """A map. `places` and `weights` have a row for each neuron. Assignment gives a new map."""

    dimensions: list[int]
    places: np.ndarray
    distances: np.ndarray
    ordering_steps: float
    first_radius: float
    weights: np.ndarray
    training: dict[str, Value] = field(default_factory=TRAINING.copy)

    class_name = "network"

    def properties(self) -> dict[str, Value]:
        layer = {
            "dimensions": np.array(self.dimensions, float),
            "distances": self.distances,
            "positions": self.places.T,
            "size": len(self.places),
        }
        return {
            "name": "Self-Organizing Map",
            "layers": cell([{name: normal(value) for name, value in layer.items()}]),
            "trainParam": self.training,
            "IW": cell([self.weights]),
        }

    def get(self, name: str) -> Value:
        return super().get(_SPELLINGS.get(name, name))

    def set(self, name: str, value: Value) -> Value:
        if name == "plotFcns":  # They belong to the training window.
            return self
        if _SPELLINGS.get(name, name) != "trainParam" or type(value) is not dict:
            return super().set(name, value)
        for setting in value:
            choice(setting, *TRAINING, "goal", "lr", "time")  # Scripts set these three in vain.
        return replace(self, training=TRAINING | value)

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)

    def index(self, subscripts: Sequence[Value]) -> Value:
        (x,) = subscripts
        winners = self.winners(x)
        check_size((len(self.places), len(winners)))
        return (np.arange(len(self.places))[:, None] == winners) * 1.0

    def trained_weights(self) -> np.ndarray:
        if not self.weights.size:
            raise invalid("The network has not been trained.", "网络尚未训练。")
        return self.weights

    def winners(self, x: Value) -> np.ndarray:
        """The nearest neuron to each column, from 0."""
        samples, count = samples_of(x), self.trained_weights().shape[1]
        if samples.shape[1] != count:
            raise invalid(
                f"The map takes {count} rows, with a column for each sample.",
                f"网络的输入应有 {count} 行，每列一个样本。",
            )
        return self.nearest(samples)

    def nearest(self, samples: np.ndarray) -> np.ndarray:
        return _nearest(samples, self.weights)

    def trained(self, x: Value, session: Session) -> Network:
        """The neighbourhood shrinks to 1 over the ordering steps. Then only winners learn."""
        session.notice(
            "The self-organizing map's weights and cluster numbers are not MATLAB's.",
            "自组织映射的权值和类别编号与 MATLAB 不同。",
        )
        samples, epochs = samples_of(x), to_int(self.training["epochs"])
        is_trained = self.weights.shape[1] == samples.shape[1]
        weights = self.weights.copy() if is_trained else _first_weights(self.places, samples)
        count = len(weights)
        for epoch in range(epochs):
            left = 1 - epoch / max(self.ordering_steps, 1)
            radius = 1 + (self.first_radius - 1) * left if left > 0 else 0
            pull = (self.distances <= radius + 1e-9) + np.eye(count)  # A neighbour counts half.
            winners = _nearest(samples, weights)
            sums = np.column_stack([np.bincount(winners, values, count) for values in samples.T])
            totals = pull @ np.bincount(winners, minlength=count)
            before, moved = weights.copy(), totals > 0
            weights[moved] = (pull @ sums)[moved] / totals[moved, None]
            if radius == 0 and np.array_equal(weights, before):
                break
        return replace(self, weights=weights)


def samples_of(x: Value) -> np.ndarray:
    if not matrix(x).size or not np.isfinite(matrix(x)).all():
        raise invalid("A map needs samples with no NaN or Inf.", "样本不能为空，或含 NaN、Inf。")
    return matrix(x).T.astype(float)


def _nearest(samples: np.ndarray, weights: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    check_size((len(samples), len(weights)))
    return cdist(samples, weights, "sqeuclidean").argmin(axis=1)


def _places(topology: str, *dimensions: Value) -> np.ndarray:
    """The neurons' positions, as columns."""
    sides = [side for each in dimensions for side in whole_numbers(each)]
    if len(sides) not in (1, 2) or min(sides) < 1:
        raise invalid("A map needs one or two positive dimensions.", "网络需要一个或两个正的维数。")
    check_size(sides * 2)
    x, y = np.indices([*sides, 1][:2], float).reshape(2, -1, order="F")
    return np.array([x + y % 2 / 2, y * np.sqrt(0.75)] if topology == "hextop" else [x, y])


def _neuron_distance(metric: str, w: Value, p: Value = None) -> np.ndarray:
    """Between the rows of `w` and the columns of `p`, or between the columns of `w`."""
    rows = matrix(w).T if p is None else matrix(w)
    distances = matclust.pdist2(rows, rows if p is None else matrix(p).T, metric, nargout=1)
    return np.reshape(distances, (len(rows), -1))


def linkdist(places: Value) -> np.ndarray:
    from scipy.sparse.csgraph import shortest_path

    return shortest_path(_neuron_distance("euclidean", places) < 1.001, unweighted=True)


def selforgmap(*args: Value) -> Network:
    """Its arguments come in this order, or by name."""
    rest, given = split_options(
        args,
        dimensions=np.array([[8.0, 8.0]]),
        coverSteps=100.0,
        initNeighbor=3.0,
        topologyFcn="hextop",
        distanceFcn="linkdist",
    )
    pairs = zip(at_most(rest, 5), given.values(), strict=True)
    sides, steps, radius, topology, distance = (b if is_empty(a) else a for a, b in pairs)
    places = _places(choice(topology, "hextop", "gridtop"), sides)
    distances = FUNCTIONS[choice(distance, "linkdist", *_METRICS)](places)
    untrained = np.zeros((len(distances), 0))
    return Network(whole_numbers(sides), places.T, distances, steps, radius, untrained)


def newsom(ranges: Value, dimensions: Value = None, *args: Value) -> Network:
    """The older form. Training sets the first weights, and its learning rates have no part."""
    sides = np.array([[5.0, 8.0]]) if dimensions is None else dimensions
    return selforgmap(sides, None, None, *args[:2])


def iris_dataset(*, session: Session) -> tuple[np.ndarray, np.ndarray]:
    from matclust.datasets import fisheriris

    session.notice(
        "iris_dataset gives the values of fisheriris. MATLAB's may differ in two flowers.",
        "iris_dataset 给出 fisheriris 的数值，MATLAB 的数据可能有两朵花不同。",
    )
    return fisheriris()[0].T, np.eye(3).repeat(50, axis=1)


def _first_weights(places: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """The grid, laid over the first principal components with its longer side on the first."""
    centre = samples.mean(axis=0)
    _, lengths, directions = np.linalg.svd(samples - centre, full_matrices=False)
    axes = (lengths[:, None] * directions)[:2] / np.sqrt(len(samples))
    spread = places.std(axis=0)
    grid = (places - places.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return centre + grid[:, np.argsort(-spread)[: len(axes)]] @ axes


def _train(net: Network, x: Value, *, session: Session) -> tuple[Network, Value]:
    return net.trained(x, session), {"num_epochs": net.training["epochs"]}


def _view(net: Network, *, session: Session) -> None:
    session.notice("view draws no diagram of a network.", "view 不绘制网络结构图。")


_METHODS: dict[str, Callable[..., Any]] = {
    "train": _train,
    "sim": lambda net, x: net.index([x]),
    "init": lambda net: replace(net, weights=net.weights[:, :0]),
    "configure": lambda net, x: replace(net, weights=_first_weights(net.places, samples_of(x))),
    "view": _view,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **method_only("network", ["train", "sim", "init", "configure"]),
    **{name: partial(_neuron_distance, metric) for name, metric in _METRICS.items()},
    **{name: partial(_places, name) for name in ("hextop", "gridtop")},
    "linkdist": linkdist,
    "negdist": lambda w, p: -_neuron_distance("euclidean", w, p),
}
