"""k-means' rows, spread over Dask's workers. Each block is a `Rows` that stays where it is."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any

import dask
import numpy as np

from matclust._runtime.dask_blocks import task
from matclust.partition._kmeans.bounds import HamerlyBounds
from matclust.partition._kmeans.metrics import KMeansMetric
from matclust.partition._kmeans.rows import Rows
from matclust.sampling._draws import first_above

Load = Callable[[Any], np.ndarray]  # From what a block's task gives, to its prepared rows.


class _State:
    """A block's labels and bounds, and its answer to the last step."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.step = rows, 0
        self.answer: Any = None

    def __sizeof__(self) -> int:
        return 12 * self.rows.shape[0]


def _advance(
    metric: KMeansMetric, load: Load, step: int, call: Any, block: Any, state: Any
) -> _State:
    """Take a step in place, since a copy would cost more than most steps do.

    A step that Dask repeats on the same state is not taken twice.
    """
    if state is None or state.step < step:
        X = load(block)
        state = state or _State(Rows(metric, X))
        state.rows.X = X
        try:
            state.answer = call(state.rows)
            state.step = step
        finally:
            state.rows.X = X[:0].copy()
    return state


def _pick(load: Load, indices: np.ndarray, block: Any) -> np.ndarray:
    return load(block)[indices].astype(np.float64)


def _locate(weight: float, state: _State) -> int:
    return state.rows.locate(weight)


class TallRows:
    """See `rows.AnyRows` for the methods."""

    def __init__(
        self, metric: KMeansMetric, blocks: list[Any], load: Load, sizes: list[int], columns: int
    ) -> None:
        self.metric = metric
        self.shape = (sum(sizes), columns)
        self._blocks, self._load = blocks, load
        self._firsts = np.cumsum([0, *sizes])
        self._states: list[Any] = [None] * len(blocks)
        self._step = 0
        self._weights = np.zeros(1)

    def _ask(self, call: Any, which: slice = slice(None)) -> Any:
        self._step += 1
        advance = partial(_advance, self.metric, self._load, self._step, call)
        pairs = zip(self._blocks[which], self._states[which], strict=True)
        self._states[which] = states = dask.persist(*(task(advance, *pair) for pair in pairs))
        return dask.compute(*(task(attrgetter("answer"), state) for state in states))

    def _block_of(self, rows: Any) -> Any:
        return np.searchsorted(self._firsts, rows, "right") - 1

    def take(self, indices: np.ndarray) -> np.ndarray:
        block_of_row = self._block_of(indices)
        rows = np.empty((len(indices), self.shape[1]))
        picks = {
            block: task(
                partial(_pick, self._load, indices[block_of_row == block] - self._firsts[block]),
                self._blocks[block],
            )
            for block in np.unique(block_of_row).tolist()
        }
        for block, picked in dask.compute(picks)[0].items():
            rows[block_of_row == block] = picked
        return rows

    def add_seed(self, seeds: np.ndarray, n_to_come: int) -> float:
        # Blocks are told that no seeds are to come, so that they keep no copy of their rows.
        self._weights = np.cumsum([0, *self._ask(methodcaller("add_seed", seeds, 0))])
        return float(self._weights[-1])

    def locate(self, weight: float) -> int:
        block = first_above(self._weights, weight) - 1
        found = task(_locate, weight - self._weights[block], self._states[block])
        return int(self._firsts[block] + found.compute())

    def assign(self, bounds: HamerlyBounds, first_pass: bool) -> tuple[int, np.ndarray]:
        moved, sums = zip(*self._ask(methodcaller("assign", bounds, first_pass)), strict=True)
        return sum(moved, 0), np.sum(sums, axis=0)

    def sums(self, k: int) -> np.ndarray:
        return np.sum(self._ask(methodcaller("sums", k)), axis=0)

    def totals(self, C: np.ndarray) -> np.ndarray:
        return np.sum(self._ask(methodcaller("totals", C)), axis=0)

    def farthest(self, C: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        far, rows = zip(*self._ask(methodcaller("farthest", C, movable)), strict=True)
        block = int(np.argmax(far))
        return far[block], int(self._firsts[block] + rows[block])

    def move(self, row: int, label: int) -> None:
        block = int(self._block_of(row))
        self._ask(methodcaller("move", row - self._firsts[block], label), slice(block, block + 1))

    def labelling(self) -> list[Any]:
        labels = dask.persist(*(task(attrgetter("rows.labels"), state) for state in self._states))
        dask.compute(*(task(len, each) for each in labels))  # Before a later step replaces them.
        return list(labels)
