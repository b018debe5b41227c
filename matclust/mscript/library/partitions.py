"""Random splits of observations into training and test sets, and bootstrap samples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import matclust
from matclust.mscript.library._args import (
    at_most,
    choice,
    column,
    flat,
    is_vector,
    method_only,
    number_or,
    split_options,
    take_rows,
)
from matclust.mscript.library._objects import Record
from matclust.mscript.library.sets import unique
from matclust.mscript.library.sorting import as_column
from matclust.mscript.session import Session
from matclust.mscript.values import Value, is_true, normal, numel, shape_of, to_float, to_int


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


class Partition(Record):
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

    def method(self, name: str) -> Callable[..., Any] | None:
        return _METHODS.get(name)


def cvpartition(source: Value, kind: Value, *args: Value, session: Session) -> Partition:
    rest, given = split_options(args, Stratify=True)
    count = to_int(source) if numel(source) == 1 else numel(source)
    how = choice(kind, "KFold", "HoldOut", "LeaveOut")
    if how == "LeaveOut":
        return Partition(np.arange(1, count + 1))
    size = number_or(at_most(rest, 1)[0], 10.0 if how == "KFold" else 0.1)
    groups = source if is_true(given["Stratify"]) else float(count)
    return Partition(_folds(groups, kind, size, session))


def crossvalind(kind: Value, source: Value, size: Value, *, session: Session) -> Value:
    folds = column(_folds(source, kind, size, session))
    return folds if choice(kind, "KFold", "HoldOut") == "KFold" else (folds == 0, folds == 1)


def bootstrp(count: Value, f: Value, *data: Value, session: Session) -> tuple[Value, Value]:
    """A statistic of each of `count` samples of the rows, and the rows of each sample."""
    session.notice(
        "bootstrp may not draw the samples that MATLAB would.",
        "bootstrp 的抽样可能与 MATLAB 不同。",
    )
    arrays = [as_column(x) if is_vector(x) else x for x in data]
    n = max(shape_of(x)[0] for x in arrays)
    samples = matclust.randi(n, n, to_int(count), nargout=1).reshape(n, -1)

    def statistic(rows: np.ndarray) -> np.ndarray:
        parts = [x if numel(x) == 1 else take_rows(x, rows) for x in arrays]
        return flat(session.call(f, *parts)[0])

    return np.array([statistic(rows) for rows in samples.T - 1]), samples * 1.0


_METHODS: dict[str, Callable[..., Any]] = {
    "training": lambda partition, k=1.0: partition.folds != k,
    "test": lambda partition, k=1.0: partition.folds == k,
}


FUNCTIONS = method_only("cvpartition", _METHODS)
