"""Random splits of observations into training and test sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

import matclust
from matclust.mscript.library._args import choice, column, method_only
from matclust.mscript.library.sets import unique
from matclust.mscript.values import Object, Value, normal, numel, to_float, to_int

if TYPE_CHECKING:
    from matclust.mscript.session import Session


def _shuffled(source: Value, session: Session) -> np.ndarray:
    """Row numbers from 0 in random order; given groups, one group after another."""
    session.notice(
        "The random split into training and test sets is not the one that MATLAB would draw.",
        "训练集和测试集的随机划分与 MATLAB 不同。",
    )
    groups = np.zeros(to_int(source)) if numel(source) == 1 else unique(source)[2].ravel()
    order = matclust.randperm(len(groups), nargout=1) - 1
    return order[groups[order].argsort(kind="stable")]


def _folds(source: Value, kind: Value, size: Value, session: Session) -> np.ndarray:
    """Each row's test set from 1, or 0 if it is in none. Groups are spread evenly."""
    order = _shuffled(source, session)
    places, amount = order.argsort(), to_float(size)
    if choice(kind, "KFold", "HoldOut") == "KFold":
        return places % to_int(size) + 1
    count = int(amount if amount >= 1 else amount * len(order))
    return (places + 1) * count // len(order) - places * count // len(order)


class Partition(Object):
    """What `cvpartition` gives."""

    class_name = "cvpartition"

    def __init__(self, folds: np.ndarray) -> None:
        self.folds = folds[:, None]

    def properties(self) -> dict[str, Value]:
        tested = np.bincount(self.folds.ravel())[1:] * 1.0
        return {
            "NumObservations": float(len(self.folds)),
            "NumTestSets": float(len(tested)),
            "TrainSize": normal(len(self.folds) - tested),
            "TestSize": normal(tested),
        }

    def get(self, name: str) -> Value:
        return self.properties()[name] if name in self.properties() else super().get(name)

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)


def cvpartition(source: Value, kind: Value, size: Value, *, session: Session) -> Partition:
    return Partition(_folds(source, kind, size, session))


def crossvalind(kind: Value, source: Value, size: Value, *, session: Session) -> Value:
    folds = column(_folds(source, kind, size, session))
    return folds if choice(kind, "KFold", "HoldOut") == "KFold" else (folds == 0, folds == 1)


def dividerand(count: Value, *ratios: Value, session: Session) -> tuple[Value, ...]:
    order, shares = _shuffled(count, session), np.array(ratios or (0.7, 0.15, 0.15))
    validation, test = np.floor(shares[1:] / shares.sum() * len(order) + 0.5).astype(int)
    ends = [len(order) - validation - test, len(order) - test]
    return tuple(np.sort(part) + 1.0 for part in np.split(order, ends))


_METHODS: dict[str, Callable[..., Any]] = {
    "training": lambda partition, k=1.0: partition.folds != k,
    "test": lambda partition, k=1.0: partition.folds == k,
}

FUNCTIONS = method_only("cvpartition", _METHODS)
