"""A Dask collection as blocks of whole rows, and where those blocks are kept between passes."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np
from dask.local import get_sync
from dask.optimization import cull

from matclust._compat.arrays import is_tall, observations
from matclust._runtime.resources import available_memory, single_threaded
from matclust.errors import InputError


def _call_single_threaded(function: Callable[..., Any], *args: Any) -> Any:
    with single_threaded():
        return function(*args)


def task(function: Callable[..., Any], *args: Any) -> Any:
    """A lazy call that keeps to the thread that Dask gives it."""
    return dask.delayed(partial(_call_single_threaded, function), pure=False)(*args)


def as_array(value: Any, name: str) -> Any:
    """A Dask array of floats, with one observation a row, whole rows in a chunk and known sizes."""
    if not is_tall(value):
        return da.from_array(observations(value, name), chunks=-1, name=False)
    if isinstance(value, da.Array):
        if value.ndim not in (1, 2):
            raise InputError("matclust:NotAMatrix", f"{name} must have one observation a row.")
        if np.isnan(value.shape).any():
            value = value.copy().compute_chunk_sizes()
        value = (value[:, None] if value.ndim == 1 else value).rechunk({1: -1})
        meta = observations(np.zeros((1, 1), value.dtype), name)[:0]
        return value.map_blocks(partial(observations, name=name), meta=meta)
    if not hasattr(value, "map_partitions"):
        raise InputError("matclust:TallArray", f"{name} must be a Dask array or DataFrame.")
    meta = observations(value._meta_nonempty, name)[:0]
    lengths = value.to_dask_array(lengths=True).chunks[0]  # For Parquet, this reads no rows.
    parts = [task(observations, part, name) for part in value.to_delayed()]
    return stack(parts, lengths, meta.shape[1:], meta.dtype)


def stack(parts: list[Any], lengths: Any, rest: tuple[int, ...], dtype: Any) -> Any:
    """The lazy array that has these lazy blocks of rows."""
    pairs = zip(parts, lengths, strict=True)
    return da.concatenate([da.from_delayed(part, (n, *rest), dtype) for part, n in pairs])


class Block(NamedTuple):
    """Some rows, not yet computed."""

    rows: Any
    before: int  # How many rows come before these.
    size: int


def split(X: Any) -> list[Block]:
    """The blocks of an array from `as_array` that have rows."""
    sizes = X.chunks[0]
    # Optimising a graph lets go of its futures, and the cluster would then forget their data.
    lazy = X.to_delayed(optimize_graph=not _has_futures(X))
    every = map(Block, lazy.ravel(), accumulate(sizes, initial=0), sizes)
    return [block for block in every if block.size]


def _client() -> Any:
    with suppress(KeyError, ValueError):
        return sys.modules["distributed"].get_client()
    return None


def _has_futures(collection: Any) -> bool:
    return "distributed" in sys.modules and bool(sys.modules["distributed"].futures_of(collection))


def is_worth_keeping(X: Any) -> bool:
    """Whether X fits easily in the workers' memory."""
    workers = client.scheduler_info(-1)["workers"] if (client := _client()) else {}
    limits = [worker["memory_limit"] for worker in workers.values()]
    return X.nbytes < (sum(limits) if limits and all(limits) else available_memory()) / 5


def _identity(value: Any) -> Any:
    return value


def kept_evenly(X: Any) -> list[Block]:
    """The blocks of X, in the workers' memory, with no worker holding more than its share.

    Dask may put a few large blocks all on one worker, and would then leave the others idle.
    """
    blocks = split(X := X.persist())
    client = _client()
    if client is None or not blocks:
        return blocks
    sys.modules["distributed"].wait(X)
    holders = client.who_has(X)
    threads = client.nthreads()
    room = {
        w: math.ceil(len(blocks) * count / sum(threads.values())) for w, count in threads.items()
    }
    homes = [next(iter(holders.get(block.rows.key, ())), None) for block in blocks]
    surplus = []
    for number, home in enumerate(homes):
        if room.get(home, 0):
            room[home] -= 1
        else:
            surplus.append(number)
    spare = (worker for worker, count in room.items() for _ in range(count))
    for number, worker in zip(surplus, spare, strict=False):
        moved = client.persist(
            task(_identity, blocks[number].rows), workers=worker, allow_other_workers=True
        )
        blocks[number] = blocks[number]._replace(rows=moved)
    return blocks


class Recipe:
    """The tasks that make one block. A worker that holds it can read the block when it needs to."""

    def __init__(self, graph: dict[Any, Any], key: Any) -> None:
        self._graph, self._key = graph, key

    def __call__(self) -> np.ndarray:
        return get_sync(self._graph, self._key)


def as_recipes(blocks: list[Block]) -> list[Block]:
    """The blocks as recipes that stay on the workers; or as they are, if they share any work.

    Left to the scheduler, a block may be read on another worker than holds its labels.
    """
    if _client() is None or _has_futures(blocks[0].rows):
        return blocks
    graph = dict(blocks[0].rows.dask)
    own = [cull(graph, [block.rows.key])[0] for block in blocks]
    if sum(map(len, own)) > len(graph) + len(blocks):  # They may share one thing: the open file.
        return blocks
    recipes = (Recipe(tasks, block.rows.key) for tasks, block in zip(own, blocks, strict=True))
    kept = dask.persist(*(task(partial(_identity, recipe)) for recipe in recipes))
    return [block._replace(rows=rows) for block, rows in zip(blocks, kept, strict=True)]


def read(rows: np.ndarray | Recipe) -> np.ndarray:
    """A block's numbers, inside a task."""
    return rows() if isinstance(rows, Recipe) else rows
