"""k-means' rows, spread over Dask's workers. Each block is a `Rows` that stays where it is."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any

import dask
import numpy as np

from matclust._runtime.dask_blocks import task
from matclust.partition._kmeans.metrics import Guide, Measure
from matclust.partition._kmeans.rows import Rows

Load = Callable[[Any], np.ndarray]  # From what a block's task gives, to its prepared rows.


class _State:
    """A block's labels and bounds, and its answer to the last step."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.step = rows, 0
        self.answer: Any = None

    def __sizeof__(self) -> int:
        return 20 * self.rows.shape[0]


def _advance(
    measure: Measure, load: Load, work: float, step: int, call: Any, block: Any, state: Any
) -> _State:
    """Take a step in place, since a copy would cost more than most steps do.

    A step that Dask repeats on the same state is not taken twice.
    """
    if state is None or state.step < step:
        X = load(block)
        state = state or _State(Rows(measure, X))
        state.rows.X = X
        try:
            state.answer, state.step = call(state.rows), step
        finally:
            state.rows.X = X[:0].copy()
    return state


def _pick(load: Load, places: np.ndarray, block: Any) -> np.ndarray:
    return load(block)[places].astype(np.float64)


def _locate(weight: float, state: _State) -> int:
    return state.rows.locate(weight)


class TallRows:
    """See `core.kmeans.rows.AnyRows`."""

    def __init__(
        self, measure: Measure, blocks: list[Any], load: Load, sizes: list[int], columns: int
    ) -> None:
        self.measure, self.shape = measure, (sum(sizes), columns)
        self._blocks, self._load = blocks, load
        self._firsts = np.cumsum([0, *sizes])
        self._states: list[Any] = [None] * len(blocks)
        self._step = 0
        self._weights = np.zeros(1)

    def _ask(self, call: Any, which: slice = slice(None)) -> Any:
        self._step += 1
        work = 64 * self.shape[0] * self.shape[1]
        advance = partial(_advance, self.measure, self._load, work, self._step, call)
        pairs = zip(self._blocks[which], self._states[which], strict=True)
        self._states[which] = states = dask.persist(*(task(advance, *pair) for pair in pairs))
        return dask.compute(*(task(attrgetter("answer"), state) for state in states))

    def _block_of(self, rows: Any) -> Any:
        return np.searchsorted(self._firsts, rows, "right") - 1

    def take(self, places: np.ndarray) -> np.ndarray:
        homes, rows = self._block_of(places), np.empty((len(places), self.shape[1]))
        picks = {
            home: task(
                partial(_pick, self._load, places[homes == home] - self._firsts[home]),
                self._blocks[home],
            )
            for home in np.unique(homes).tolist()
        }
        for home, picked in dask.compute(picks)[0].items():
            rows[homes == home] = picked
        return rows

    def approach(self, seeds: np.ndarray, more: int) -> float:
        # Blocks are told of no more, so that they keep no copy of their rows.
        self._weights = np.cumsum([0, *self._ask(methodcaller("approach", seeds, 0))])
        return float(self._weights[-1])

    def locate(self, weight: float) -> int:
        home = min(np.searchsorted(self._weights, weight, "right"), self._weights.argmax()) - 1
        found = task(_locate, weight - self._weights[home], self._states[home])
        return int(self._firsts[home] + found.compute())

    def assign(self, guide: Guide, fresh: bool) -> tuple[int, np.ndarray]:
        moved, sums = zip(*self._ask(methodcaller("assign", guide, fresh)), strict=True)
        return sum(moved, 0), np.sum(sums, axis=0)

    def sums(self, k: int) -> np.ndarray:
        return np.sum(self._ask(methodcaller("sums", k)), axis=0)

    def totals(self, C: np.ndarray) -> np.ndarray:
        return np.sum(self._ask(methodcaller("totals", C)), axis=0)

    def farthest(self, C: np.ndarray, movable: np.ndarray) -> tuple[float, int]:
        far, rows = zip(*self._ask(methodcaller("farthest", C, movable)), strict=True)
        home = int(np.argmax(far))
        return far[home], int(self._firsts[home] + rows[home])

    def move(self, row: int, label: int) -> None:
        home = int(self._block_of(row))
        self._ask(methodcaller("move", row - self._firsts[home], label), slice(home, home + 1))

    def labelling(self) -> list[Any]:
        labels = dask.persist(*(task(attrgetter("rows.labels"), state) for state in self._states))
        dask.compute(*(task(len, each) for each in labels))  # Before a later step replaces them.
        return list(labels)
