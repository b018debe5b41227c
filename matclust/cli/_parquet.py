"""Parquet files as Dask collections, on the local scheduler or on a cluster."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from matclust._runtime.dask_blocks import as_array, split, task
from matclust.errors import InputError
from matclust.stats._moments_dask import column_moments
from matclust.stats._zscore_dask import scores


def connection(address: str | None) -> AbstractContextManager[Any]:
    """Use the cluster whose scheduler is at `address`, if there is one."""
    if address is None:
        return nullcontext()
    from distributed import Client

    try:
        return Client(address, timeout=10)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            "matclust:NoScheduler", f"No Dask scheduler answers at {address}: {error}"
        ) from None


def read_parquet(path: str, rows: int) -> tuple[Any, pd.DataFrame]:
    """A file, or a folder of them, as a lazy frame; and up to that many of its first rows."""
    os.stat(path)
    try:
        frame = dd.read_parquet(os.path.abspath(path))
        heads = (part.map_partitions(lambda p: p.head(rows)).compute() for part in frame.partitions)
        return frame, next(head for head in heads if len(head))
    except (ValueError, StopIteration) as error:
        cause = str(error) or "it has no rows."
        raise InputError(
            "matclust:UnreadableFile", f"{path} is no Parquet table: {cause}"
        ) from None


def _complete_only(X: np.ndarray) -> np.ndarray:
    X, gaps = X.astype(np.float64, copy=False), np.isnan(X).any(axis=1, keepdims=True)
    return np.where(gaps, np.nan, X) if gaps.any() else X


def measurements(frame: Any, standardised: bool) -> tuple[Any, int, np.ndarray, np.ndarray]:
    """The frame as an array; how many rows are complete; and their means and deviations."""
    X = as_array(frame, "The table")
    X = X.map_blocks(_complete_only, meta=np.empty((0, X.shape[1])))
    counts, mean, deviation = column_moments(X)
    if standardised:
        X = X.map_blocks(partial(scores, mu=mean, sigma=deviation), meta=X._meta)
    return X, int(counts[0]), mean, deviation


def _count(labels: np.ndarray, k: int) -> np.ndarray:
    return np.bincount(labels[labels > 0].astype(np.int64), minlength=k + 1)[1:]


def cluster_sizes(idx: Any, k: int) -> np.ndarray:
    """How many of the lazy labels are 1, 2, ... k."""
    return np.sum(dask.compute(*(task(_count, block.rows, k) for block in split(idx))), axis=0)


def _write(labels: np.ndarray, title: str, path: str) -> None:
    pd.DataFrame({title: pd.array(labels, "Int64")}).to_parquet(path, index=False)


def write_labels(idx: Any, title: str, folder: str) -> None:
    """Have the workers write the labels, in row order, as a new folder of Parquet files."""
    os.mkdir(folder)
    parts = [
        task(_write, block.rows, title, os.path.abspath(f"{folder}/part-{number:07}.parquet"))
        for number, block in enumerate(split(idx))
    ]
    dask.compute(*parts)
